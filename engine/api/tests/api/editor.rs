//! Marks and places in the source.

use planscope_protocol::{Action, Side, SourceRange};

use crate::page::Page;

/// The text at a place, as an editor holds it.
fn text_at(source: &str, place: &SourceRange) -> String {
    let held: Vec<u16> = source.trim_start_matches('\u{feff}').replace("\r\n", "\n").encode_utf16().collect();
    String::from_utf16(&held[place.start as usize..place.end as usize]).unwrap()
}

#[test]
fn places_count_as_an_editor_does() {
    let source = "\u{feff}# Größe 🚀\r\n\r\nresource \"terraform_data\" \"a\" { input = \"é\" }\r\n";
    let block = Page::new(source).view().blocks.remove(0);
    assert_eq!(text_at(source, &block.place), "resource \"terraform_data\" \"a\" { input = \"é\" }");
    assert_eq!((block.place.line, block.action), (3, Some(Action::Create)));
}

#[test]
fn the_forcing_line_has_one_hint_for_all_instances() {
    let config = |version| {
        format!("resource \"terraform_data\" \"a\" {{\ncount = 3\ntriggers_replace = {version}\n}}")
    };
    let hints = Page::changing(&config(1), &config(2)).view().hints;
    assert_eq!(
        hints.iter().map(|hint| (hint.place.line, hint.text.as_str())).collect::<Vec<_>>(),
        [(3, "forces replacement")]
    );
}

#[test]
fn a_removed_block_is_marked_in_before() {
    let blocks = Page::changing("resource \"terraform_data\" \"a\" {}", "").view().blocks;
    let marks: Vec<_> =
        blocks.iter().map(|block| (block.place.side, block.node.as_str(), block.action)).collect();
    assert_eq!(marks, [(Side::Before, "terraform_data.a (destroy)", Some(Action::Delete))]);
}
