use planscope_page_model::paste::{Paste, PasteTarget};
use planscope_protocol::{File, Side, Workspace};
use planscope_workspace::TextKind;

const TEMPLATE: &str = "Resources:\n  A:\n    Type: AWS::SNS::Topic\n";

fn paste(workspace: &mut Workspace, text: &str, target: PasteTarget<'_>) -> Vec<String> {
    let paste = Paste::read(text);
    assert!(paste.needs_placing(target));
    paste.place(workspace, Side::After, target);
    workspace.after.iter().map(|file| file.path.clone()).collect()
}

#[test]
fn a_template_and_its_values_get_their_own_tabs() {
    let mut workspace = Workspace { after: vec![File::new("main.tf", "locals {}")], ..Workspace::default() };
    assert_eq!(paste(&mut workspace, TEMPLATE, PasteTarget::WholeFile("main.tf")), ["template.yaml"]);
    assert_eq!(
        paste(&mut workspace, r#"{"Stage": "prod"}"#, PasteTarget::Page),
        ["template.yaml", "parameters.json"]
    );
    let json = r#"{"Resources":{"A":{"Type":"AWS::SNS::Topic"}}}"#;
    assert_eq!(
        paste(&mut workspace, json, PasteTarget::WholeFile("template.yaml")),
        ["template.json", "parameters.json"]
    );
    assert!(workspace.is_stack());
    assert!(
        paste(&mut workspace, "resource \"a\" \"b\" {}", PasteTarget::WholeFile("template.json"))
            .contains(&"main.tf".into())
    );
    assert!(!workspace.is_stack());
}

#[test]
fn terraform_that_holds_a_template_is_terraform() {
    let text =
        format!("resource \"aws_cloudformation_stack\" \"a\" {{\n  template_body = <<EOT\n{TEMPLATE}EOT\n}}");
    assert!(matches!(Paste::read(&text), Paste::Text(TextKind::Configuration, _)));
    let beside = Workspace {
        after: vec![File::new("main.tf", text), File::new("stack.yaml", TEMPLATE)],
        ..Workspace::default()
    };
    assert!(!beside.is_stack());
}
