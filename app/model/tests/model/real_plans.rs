use planscope_page_model::paste::{Paste, PasteTarget};
use planscope_page_model::timeline::{duration, fitting_speed};
use planscope_protocol::{File, Side, Workspace};
use planscope_workspace::TextKind;

const BLOCK: &str = "resource \"a\" \"b\" {}\n";
const TEXT: &str =
    "12:00:01 OpenTofu will perform the following actions:\n12:00:01   # a.b will be created\n";
const GRAPH: &str = "digraph G {\n}\n";

/// The paths of the After side, and what the page says.
fn paste(after: &[(&str, &str)], text: &str, target: PasteTarget<'_>) -> (Vec<String>, String) {
    let after = after.iter().map(|&(path, text)| File::new(path, text)).collect();
    let mut workspace = Workspace { after, ..Workspace::default() };
    let paste = Paste::read(text);
    assert!(paste.needs_placing(target));
    let message = paste.place(&mut workspace, Side::After, target).message;
    (workspace.after.into_iter().map(|file| file.path).collect(), message)
}

#[test]
fn each_kind_gets_its_file_and_is_named() {
    let log = r#"{"@level":"info","@message":"OpenTofu 1.11.5","type":"version"}"#;
    for (text, path, words) in [
        (TEXT, "plan.txt", "the text of a plan"),
        (log, "log.jsonl", "the JSON log"),
        (GRAPH, "graph.dot", "a dependency graph"),
        (r#"{"format_version":"1.2","resource_changes":[]}"#, "plan.json", "a plan in JSON"),
        (r#"{"Changes": [{"ResourceChange": {}}]}"#, "change-set.json", "change set"),
    ] {
        let (paths, message) = paste(&[("main.tf", "")], text, PasteTarget::WholeFile("main.tf"));
        assert_eq!(paths, [path]);
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_plan_keeps_its_source_and_replaces_the_last_plan() {
    let (paths, message) = paste(&[("graph.dot", GRAPH), ("main.tf", BLOCK)], TEXT, PasteTarget::Page);
    assert_eq!(paths, ["plan.txt", "main.tf"]);
    assert!(message.ends_with("taken for its source."));
    let unrelated = [("main.tf", "resource \"a\" \"bb\" {}\n")];
    assert_eq!(paste(&unrelated, TEXT, PasteTarget::Page).0, ["plan.txt"]);
    assert_eq!(paste(&[("main.tf", BLOCK)], GRAPH, PasteTarget::Page).0, ["graph.dot"]);
}

#[test]
fn a_configuration_joins_a_plan_unless_it_lands_on_it() {
    assert_eq!(paste(&[("plan.txt", TEXT)], BLOCK, PasteTarget::Page).0, ["plan.txt", "main.tf"]);
    assert_eq!(paste(&[("plan.txt", TEXT)], BLOCK, PasteTarget::WholeFile("plan.txt")).0, ["main.tf"]);
}

#[test]
fn a_plan_quoted_in_a_configuration_is_no_plan() {
    let text = format!("# a.b will be created\n{BLOCK}/*\nPlan: 1 to add, 0 to change, 0 to destroy.\n*/\n");
    assert!(matches!(Paste::read(&text), Paste::Text(TextKind::Configuration, _)));
    assert!(!Paste::read("  # a.b will be created\n").needs_placing(PasteTarget::Cursor));
}

#[test]
fn a_replay_is_timed_in_units_that_suit_it() {
    assert_eq!([8, 2_149, 245_000, 3_720_000].map(duration), ["8 ms", "2.1 s", "4 min 05 s", "1 h 02 min"]);
    assert_eq!([3_000, 600_000, u32::MAX].map(fitting_speed), [1, 20, 500]);
}
