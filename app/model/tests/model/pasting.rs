use planscope_page_model::files::{prepare, renamed_path};
use planscope_page_model::paste::{Paste, Target};
use planscope_protocol::{File, Side, Workspace};

const BLOCK: &str = "resource \"a\" \"b\" {\n  c = 1\n}\n";
const STATE: &str = r#"{"version": 4, "lineage": "x", "resources": []}"#;

fn pasted_into(after: &[File], text: &str, target: Target<'_>) -> Workspace {
    let mut workspace = Workspace { after: after.to_vec(), ..Workspace::default() };
    prepare(&mut workspace);
    let paste = Paste::read(text);
    assert!(paste.needs_placing(target));
    paste.place(&mut workspace, Side::After, target);
    workspace
}

#[test]
fn file_name_comments_split_a_paste() {
    let text = format!(
        "\u{feff}# main.tf\r\n{BLOCK}\n// --- File: ./modules\\a/x.tf ---\n{BLOCK}==> terraform.tfvars <==\nn = 1"
    );
    let expected = [
        File::new("main.tf", BLOCK),
        File::new("modules/a/x.tf", BLOCK),
        File::new("terraform.tfvars", "n = 1\n"),
    ];
    assert_eq!(pasted_into(&[], &text, Target::WholeFile("main.tf")).after, expected);
}

#[test]
fn text_above_the_first_name_and_under_a_repeated_name_is_kept() {
    let text = format!("{BLOCK}# a.tf\n{BLOCK}# a.tf\n{BLOCK}");
    let expected = [File::new("main.tf", BLOCK), File::new("a.tf", format!("{BLOCK}\n{BLOCK}"))];
    assert_eq!(pasted_into(&[], &text, Target::Page).after, expected);
}

#[test]
fn a_mention_of_a_file_does_not_split() {
    for text in [
        "# see main.tf\n",
        "  # main.tf\n",
        "# https://example.com/main.tf\n",
        "locals {\n  a = <<-EOT\n# main.tf\nEOT\n}\n",
    ] {
        assert_eq!(Paste::read(text), Paste::Configuration(text.into()));
    }
}

#[test]
fn a_state_file_goes_to_the_before_side() {
    let mine = [File::new("main.tf", BLOCK)];
    let workspace = pasted_into(&mine, STATE, Target::Cursor);
    assert_eq!(
        (workspace.after, workspace.before),
        (mine.to_vec(), vec![File::new("terraform.tfstate", STATE)])
    );
}

#[test]
fn variable_values_get_a_file_that_is_read() {
    let (values, old) = ("# zones\nazs = [\n  \"a\",\n]\n", File::new("terraform.tfvars", "n = 1"));
    let workspace = pasted_into(&[old.clone(), File::new("new.tf", "")], values, Target::WholeFile("new.tf"));
    assert_eq!(workspace.after, [old, File::new("terraform-2.auto.tfvars", values)]);
    assert!(!Paste::read(values).needs_placing(Target::Cursor));
    assert!(!Paste::read(values).needs_placing(Target::WholeFile("prod.auto.tfvars")));
}

#[test]
fn a_paste_outside_the_editor_overwrites_nothing() {
    let mine = File::new("main.tf", "locals {}");
    assert_eq!(
        pasted_into(std::slice::from_ref(&mine), BLOCK, Target::Page).after,
        [mine, File::new("main-2.tf", BLOCK)]
    );
}

#[test]
fn other_formats_are_recognised() {
    assert!(matches!(Paste::read(r#"{"resource": {}}"#), Paste::JsonConfiguration(_)));
    assert!(matches!(Paste::read("Resources:\n  A: {}"), Paste::Template(_)));
}

#[test]
fn a_tab_takes_a_clean_unused_name() {
    let files = [File::new("a.tf", ""), File::new("b.tf", "")];
    assert_eq!(renamed_path(&files, "a.tf", " ./modules\\x//a.tf"), Ok("modules/x/a.tf".into()));
    for refused in ["b.tf", "", "modules/"] {
        assert!(renamed_path(&files, "a.tf", refused).is_err(), "{refused}");
    }
}
