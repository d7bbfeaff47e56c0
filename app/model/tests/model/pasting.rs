use planscope_page_model::files::{prepare, rename, renamed_path};
use planscope_page_model::paste::{Paste, PasteTarget};
use planscope_page_model::private::drop_stale_marks;
use planscope_protocol::{File, Side, Workspace};
use planscope_workspace::TextKind;

const BLOCK: &str = "resource \"a\" \"b\" {\n  c = 1\n}\n";
const STATE: &str = r#"{"version": 4, "lineage": "x", "resources": []}"#;

fn pasted_into(after: &[File], text: &str, target: PasteTarget<'_>) -> Workspace {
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
    assert_eq!(pasted_into(&[], &text, PasteTarget::WholeFile("main.tf")).after, expected);
}

#[test]
fn text_above_the_first_name_and_under_a_repeated_name_is_kept() {
    let text = format!("{BLOCK}# a.tf\n{BLOCK}# a.tf\n{BLOCK}");
    let expected = [File::new("main.tf", BLOCK), File::new("a.tf", format!("{BLOCK}\n{BLOCK}"))];
    assert_eq!(pasted_into(&[], &text, PasteTarget::Page).after, expected);
}

#[test]
fn a_mention_of_a_file_does_not_split() {
    for text in [
        "# see main.tf\n",
        "  # main.tf\n",
        "# https://example.com/main.tf\n",
        "locals {\n  a = <<-EOT\n# main.tf\nEOT\n}\n",
    ] {
        assert_eq!(Paste::read(text), Paste::Text(TextKind::Configuration, text.into()));
    }
}

#[test]
fn a_state_file_goes_to_the_before_side() {
    let mine = [File::new("main.tf", BLOCK)];
    let workspace = pasted_into(&mine, STATE, PasteTarget::Cursor);
    assert_eq!(
        (workspace.after, workspace.before),
        (mine.to_vec(), vec![File::new("terraform.tfstate", STATE)])
    );
}

#[test]
fn variable_values_get_a_file_that_is_read() {
    let (values, old) = ("# zones\nazs = [\n  \"a\",\n]\n", File::new("terraform.tfvars", "n = 1"));
    let workspace =
        pasted_into(&[old.clone(), File::new("new.tf", "")], values, PasteTarget::WholeFile("new.tf"));
    assert_eq!(workspace.after, [old, File::new("terraform-2.auto.tfvars", values)]);
    assert!(!Paste::read(values).needs_placing(PasteTarget::Cursor));
    assert!(!Paste::read(values).needs_placing(PasteTarget::WholeFile("prod.auto.tfvars")));
}

#[test]
fn a_paste_outside_the_editor_that_repeats_nothing_is_a_new_file() {
    let mine = File::new("main.tf", "locals {}");
    assert_eq!(
        pasted_into(std::slice::from_ref(&mine), BLOCK, PasteTarget::Page).after,
        [mine, File::new("main-2.tf", BLOCK)]
    );
}

fn blocks(names: &str) -> String {
    names.chars().map(|name| format!("resource \"t\" \"{name}\" {{\n  x = [{{}}]\n}}\n")).collect()
}

#[test]
fn a_paste_outside_the_editor_replaces_what_it_repeats() {
    type Files<'a> = &'a [(&'a str, &'a str)];
    let cases: [(Files, &str, Files); 6] = [
        (&[("main.tf", "ab"), ("net.tf", "cd")], "ce", &[("main.tf", "ab"), ("net.tf", "ce")]),
        // All the files in one text, and a block that has moved to another file.
        (&[("main.tf", "ab"), ("net.tf", "c")], "abc", &[("main.tf", "abc")]),
        (&[("main.tf", "ab"), ("net.tf", "cd")], "abc", &[("main.tf", "abc"), ("net.tf", "d")]),
        (&[("main.tf", "a"), ("m/main.tf", "bc")], "bcd", &[("main.tf", "a"), ("m/main.tf", "bcd")]),
        // Another module and an override file may use the same names.
        (&[("m/main.tf", "abc")], "ax", &[("m/main.tf", "abc"), ("main.tf", "ax")]),
        (&[("main.tf", "a"), ("override.tf", "a")], "ab", &[("main.tf", "ab"), ("override.tf", "a")]),
    ];
    let files =
        |list: Files| list.iter().map(|&(path, names)| File::new(path, blocks(names))).collect::<Vec<_>>();
    for (old, pasted, new) in cases {
        assert_eq!(pasted_into(&files(old), &blocks(pasted), PasteTarget::Page).after, files(new), "{old:?}");
    }
}

#[test]
fn an_excerpt_replaces_only_its_blocks() {
    let old = format!("{}# About c {{\n{}", blocks("ab"), blocks("cde"));
    let edited = "  resource \"t\" \"b\" {\n    x = <<-E\n    }\n    E\n  }\n";
    let workspace =
        pasted_into(&[File::new("main.tf", old)], &format!("{edited}{}", blocks("z")), PasteTarget::Page);
    let new = format!("{}{edited}# About c {{\n{}\n{}", blocks("a"), blocks("cde"), blocks("z"));
    assert_eq!(workspace.after, [File::new("main.tf", new)]);
}

#[test]
fn json_and_variable_values_replace_their_own_kind() {
    let json = |n| format!(r#"{{"resource": {{"t": {{"a": {{"x": {n}}}}}}}}}"#);
    for (path, old, new) in
        [("a.tf.json", json(1), json(2)), ("p.auto.tfvars", "n = 1".into(), "n = 2".into())]
    {
        assert_eq!(
            pasted_into(&[File::new(path, old)], &new, PasteTarget::Page).after,
            [File::new(path, new)]
        );
    }
}

#[test]
fn blocks_that_may_share_a_heading_are_no_repeats() {
    let old = File::new("main.tf", "locals {\n  a = 1\n}\nprovider \"aws\" {}\nmoved {\n  from = t.a\n}\n");
    let new = "locals {\n  b = 1\n}\nprovider \"aws\" {\n  alias = \"us\"\n}\nmoved {\n  from = t.b\n}\n";
    let workspace = pasted_into(std::slice::from_ref(&old), new, PasteTarget::Page);
    assert_eq!(workspace.after, [old, File::new("main-2.tf", new)]);
}

#[test]
fn other_formats_are_recognised() {
    assert!(matches!(Paste::read(r#"{"resource": {}}"#), Paste::Text(TextKind::JsonConfiguration, _)));
    assert!(matches!(Paste::read("Resources:\n  A: {}"), Paste::Text(TextKind::Template, _)));
}

#[test]
fn a_tab_takes_a_clean_unused_name() {
    let files = [File::new("a.tf", ""), File::new("b.tf", "")];
    assert_eq!(renamed_path(&files, "a.tf", " ./modules\\x//a.tf"), Ok("modules/x/a.tf".into()));
    for refused in ["b.tf", "", "modules/"] {
        assert!(renamed_path(&files, "a.tf", refused).is_err(), "{refused}");
    }
}

#[test]
fn a_listed_variable_file_takes_a_new_version_and_stays_listed_until_it_is_closed() {
    let mut workspace =
        Workspace { after: vec![File::new("prod.tfvars", "n = 1\n")], ..Workspace::default() };
    workspace.settings.variable_files = vec!["prod.tfvars".into()];
    Paste::read("n = 2\n").place(&mut workspace, Side::After, PasteTarget::Page);
    rename(&mut workspace, Side::After, "prod.tfvars", "live.tfvars");
    assert_eq!(workspace.variable_files(Side::After), [&File::new("live.tfvars", "n = 2\n")]);
    workspace.after.clear();
    drop_stale_marks(&mut workspace);
    assert!(workspace.settings.variable_files.is_empty());
}
