use planscope_protocol::link::Link;
use planscope_protocol::{Export, ExportFormat, File, Query, Reply, Tab};

use crate::page::Page;

fn exported(page: &mut Page, format: ExportFormat) -> String {
    let export = Export { format, base_url: Some("https://plans.example/#old".into()), ..Export::default() };
    match page.ask(Query::Export(Box::new(export))) {
        Reply::Export(text) => text,
        other => panic!("no export: {other:?}"),
    }
}

#[test]
fn a_link_holds_only_the_files_that_the_plan_read() {
    let mut page = Page::changing(
        "resource \"terraform_data\" \"a\" {}\n#- notes.txt\nunread",
        "module \"m\" { source = \"./m\" }\n#- m/main.tf\noutput \"o\" { value = file(\"${path.module}/read.txt\") }\n\
         #- m/read.txt\nyes\n#- .env\nunread\n#- other/main.tf\n# unread",
    );
    let comment = exported(&mut page, ExportFormat::Markdown);
    let (_, rest) = comment.split_once("(<https://plans.example/#").unwrap();
    let workspace = Link::from_fragment(rest.split('>').next().unwrap()).unwrap().workspace;
    let paths = |files: &[File]| files.iter().map(|file| file.path.clone()).collect::<Vec<_>>();
    assert_eq!(paths(&workspace.after), ["main.tf", "m/main.tf", "m/read.txt"]);
    assert_eq!(paths(&workspace.before), ["main.tf"]);
}

#[test]
fn a_picture_follows_the_tab_and_the_folds() {
    let mut page = Page::new("resource \"terraform_data\" \"a\" { count = 2 }");
    let cards = |page: &mut Page| exported(page, ExportFormat::Svg).matches("data-node=").count();
    assert_eq!(cards(&mut page), 2);
    page.state.tab = Tab::Changes;
    assert_eq!(cards(&mut page), 2);
    page.fold("terraform_data.a", true);
    assert_eq!(cards(&mut page), 1);
    page.state.tab = Tab::Dependencies;
    assert!(exported(&mut page, ExportFormat::Svg).contains(">Dependencies"));
}

#[test]
fn a_diagram_too_large_for_a_comment_keeps_the_destructive_changes() {
    let new: String =
        (0..70).map(|index| format!("module \"m{index}\" {{ source = \"x/y/z\" }}\n")).collect();
    let mut page = Page::changing("resource \"terraform_data\" \"old\" {}", &new);
    page.state.unfolded = true;
    let comment = exported(&mut page, ExportFormat::Markdown);
    assert!(comment.contains("only the destructive changes") && comment.contains("<b>old</b>"), "{comment}");
    assert!(!comment.contains("<b>m1</b>"));
}

#[test]
fn a_stand_in_is_marked_inside_a_list_too() {
    let side = |version, input| {
        format!(
            "resource \"terraform_data\" \"a\" {{ triggers_replace = {version} }}
            resource \"terraform_data\" \"b\" {{ input = {input} }}"
        )
    };
    let comment = exported(
        &mut Page::changing(&side(1, "[terraform_data.a.id]"), &side(2, "terraform_data.a.id")),
        ExportFormat::Markdown,
    );
    assert!(comment.contains("! input = ≈ [\""), "{comment}");
}
