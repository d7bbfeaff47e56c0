//! The order in which a set yields its elements.

use std::cmp::Ordering;

use crate::{Value, View};

/// Sorts the elements, and drops those that are certainly equal to an earlier one.
pub(crate) fn arrange(elements: Vec<Value>) -> Vec<Value> {
    let mut keyed: Vec<(String, Value)> =
        elements.into_iter().map(|value| (sort_text(&value), value)).collect();
    keyed.sort_by(compare);
    let mut kept: Vec<Value> = Vec::with_capacity(keyed.len());
    for ties in keyed.chunk_by(|a, b| compare(a, b).is_eq()) {
        let start = kept.len();
        for (_, value) in ties {
            if !(value.is_wholly_known() && kept[start..].contains(value)) {
                kept.push(value.clone());
            }
        }
    }
    kept
}

fn compare((a_text, a): &(String, Value), (b_text, b): &(String, Value)) -> Ordering {
    let rank = |value: &Value| match value.view() {
        View::Bool(_) => 0,
        View::Number(_) => 1,
        View::String(_) => 2,
        View::Unknown(_) => 4,
        View::Null => 5,
        _ => 3,
    };
    match (a.view(), b.view()) {
        (View::Bool(a), View::Bool(b)) => a.cmp(&b),
        (View::Number(a), View::Number(b)) => a.compare(b),
        (View::String(a), View::String(b)) => a.cmp(b),
        _ => rank(a).cmp(&rank(b)).then_with(|| a_text.cmp(b_text)),
    }
}

/// The text by which a collection is sorted. It is compared as text, so `{ n = 10 }` comes before `{ n = 9 }`.
fn sort_text(value: &Value) -> String {
    let mut text = String::new();
    if value.size().is_some() {
        write_text(value, &mut text);
    }
    text
}

pub(crate) fn write_text(value: &Value, text: &mut String) {
    let (open, close) = match value.view() {
        View::Null => return text.push('~'),
        View::Unknown(_) => return text.push('?'),
        View::Bool(value) => return text.push(if value { 'T' } else { 'F' }),
        View::Number(number) => return text.push_str(&number.to_general(Some(10))),
        View::String(string) => return write_string(string, text),
        View::List(_) | View::Set(_) => ('[', ']'),
        View::Map(_) => ('{', '}'),
        View::Tuple(_) | View::Object(_) => ('<', '>'),
    };
    text.push(open);
    for (step, child) in value.children() {
        if let crate::PathStep::Key(key) = step {
            write_string(&key, text);
            text.push(':');
        }
        write_text(child, text);
        text.push(';');
    }
    text.push(close);
}

fn write_string(string: &str, text: &mut String) {
    text.push('"');
    for character in string.chars() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => text.extend(character.escape_default()),
            _ if character.is_ascii_control() => *text += &format!("\\x{:02x}", character as u32),
            _ => text.push(character),
        }
    }
    text.push('"');
}
