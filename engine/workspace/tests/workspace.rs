//! What files and texts are taken for, whichever host brings them.

use planscope_workspace::{File, Input, InputKind, TextKind, Workspace, decode_text, kind};

const CONFIGURATION: &str = "resource \"terraform_data\" \"a\" {}\n";
const TEMPLATE: &str = "Resources:\n  Queue:\n    Type: AWS::SQS::Queue\n";
const GRAPH: &str = "digraph G {\n  \"terraform_data.a\" [label=\"terraform_data.a\"];\n}\n";

#[test]
fn the_command_line_and_the_page_take_a_file_for_the_same_input() {
    for (path, text, expected) in [
        ("main.tf", CONFIGURATION, InputKind::Configuration),
        ("template.yaml", TEMPLATE, InputKind::Stack),
        ("graph.dot", GRAPH, InputKind::Output),
    ] {
        let file = File::new(path, text);
        assert_eq!(InputKind::of(&file), expected, "{path}");
        let in_page = match Input::of(&Workspace { after: vec![file], ..Workspace::default() }) {
            Input::Configuration { .. } => InputKind::Configuration,
            Input::Stack { .. } => InputKind::Stack,
            Input::Output { .. } => InputKind::Output,
        };
        assert_eq!(in_page, expected, "{path}");
    }
}

#[test]
fn a_paste_is_told_by_its_text() {
    for (text, expected) in [
        (CONFIGURATION, TextKind::Configuration),
        (r#"{"resource": {}}"#, TextKind::JsonConfiguration),
        ("# Production\n\nsize = 3\n", TextKind::Variables),
        (r#"{"version": 4, "lineage": "x", "resources": []}"#, TextKind::State),
        (TEMPLATE, TextKind::Template),
        (r#"[{"ParameterKey": "Size", "ParameterValue": "3"}]"#, TextKind::Parameters),
    ] {
        assert_eq!(TextKind::of(text), expected, "{text}");
        assert_eq!(TextKind::of(&text.replace('\n', "\r\n")), expected, "{text}");
    }
}

#[test]
fn a_byte_order_mark_says_how_to_read_the_bytes() {
    let marked = "\u{feff}name = \"é\"";
    let in_utf_16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    for bytes in [marked.into(), in_utf_16(u16::to_le_bytes), in_utf_16(u16::to_be_bytes)] {
        assert_eq!(decode_text(&bytes), "name = \"é\"");
    }
}

#[test]
fn variable_files_load_in_the_order_of_the_real_tools() {
    let paths = ["b.auto.tfvars", "prod.tfvars", "terraform.tfvars", "m/c.auto.tfvars", "a.auto.tfvars.json"];
    assert_eq!(
        kind::automatic_variable_files(paths),
        ["terraform.tfvars", "a.auto.tfvars.json", "b.auto.tfvars"]
    );
}
