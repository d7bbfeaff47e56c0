//! The top-level items of a configuration or a variable file.
//!
//! This goes by lines and brackets, because the page has no parser and must take broken text too.

use std::collections::BTreeSet;
use std::ops::Range;

use planscope_workspace::lines::{is_name_character, lines_outside_heredocs};
use planscope_workspace::{File, kind};
use serde_json::Value;

/// A block, or an assignment.
pub(super) struct Item {
    /// What identifies it within a module: `resource.aws_vpc.main`, or the name that is assigned.
    pub(super) key: String,
    /// The byte range of its whole lines.
    pub(super) range: Range<usize>,
}

pub(super) fn items(text: &str) -> Vec<Item> {
    let (mut items, mut depth, mut start) = (Vec::new(), 0_usize, None);
    for (offset, line) in lines_outside_heredocs(text) {
        let code = line.trim_start();
        if code.starts_with('#') || code.starts_with("//") {
            continue;
        }
        if depth == 0 && code.starts_with(char::is_alphabetic) && code.contains(['{', '=']) {
            start = Some(offset);
        }
        depth = (depth + code.matches(['{', '[']).count()).saturating_sub(code.matches(['}', ']']).count());
        if let Some(start) = start.take_if(|_| depth == 0) {
            let range = start..offset + line.len();
            items.push(Item { key: key(&text[range.clone()]), range });
        }
    }
    // A block that is never closed has no known end, so it stands for its first line.
    items.extend(start.map(|start| {
        let line = text[start..].lines().next().unwrap_or_default();
        Item { key: key(line), range: start..start + line.len() }
    }));
    items
}

fn key(item: &str) -> String {
    let (head, body) = item.split_once(['{', '=']).unwrap_or((item, ""));
    let head: Vec<&str> = words(head).collect();
    let code = || body.lines().map(str::trim_start).filter(|line| !line.starts_with(['#', '/']));
    // A module may have several blocks of these kinds with the same header, so their bodies tell them apart.
    let rest: Vec<&str> = match head.first().copied() {
        Some("locals" | "terraform") => code().flat_map(words).take(1).collect(),
        Some("provider") => code().filter(|line| line.starts_with("alias")).flat_map(words).collect(),
        Some("moved" | "import" | "removed") => code().flat_map(words).collect(),
        _ => Vec::new(),
    };
    [head, rest].concat().join(".")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_name_character(c)).filter(|word| !word.is_empty())
}

/// The keys of a file's items. In the JSON syntax, only blocks with labels get one.
pub(super) fn keys(file: &File) -> BTreeSet<String> {
    if !kind::is_json(&file.path) {
        return items(&file.text).into_iter().map(|item| item.key).collect();
    }
    let json: Value = serde_json::from_str(&file.text).unwrap_or_default();
    let mut keys = BTreeSet::new();
    for (kind, labels) in [("resource", 2), ("data", 2), ("module", 1), ("variable", 1), ("output", 1)] {
        let mut level = Vec::from_iter(json.get(kind).map(|value| (kind.to_owned(), value)));
        for _ in 0..labels {
            for (key, value) in std::mem::take(&mut level) {
                let members = value.as_object().into_iter().flatten();
                level.extend(members.map(|(label, value)| (format!("{key}.{label}"), value)));
            }
        }
        keys.extend(level.into_iter().map(|(key, _)| key));
    }
    keys
}
