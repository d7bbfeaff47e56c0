use std::borrow::Cow;
use std::fmt::Write;

/// `text` with each character that a terminal would obey written as `\uXXXX`.
///
/// Tabs and line feeds stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control_code) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len());
    text.chars().for_each(|character| push_printable(&mut safe, character));
    Cow::Owned(safe)
}

/// `text` as a printable string literal on one line.
pub(crate) fn quoted(text: &str) -> String {
    let mut literal = String::with_capacity(text.len() + 2);
    literal.push('"');
    for character in text.chars() {
        match character {
            '"' => literal.push_str("\\\""),
            '\\' => literal.push_str("\\\\"),
            '\n' => literal.push_str("\\n"),
            '\r' => literal.push_str("\\r"),
            '\t' => literal.push_str("\\t"),
            _ => push_printable(&mut literal, character),
        }
    }
    literal.push('"');
    literal
}

fn push_printable(text: &mut String, character: char) {
    if is_control_code(character) {
        let _ = write!(text, "\\u{:04x}", u32::from(character));
    } else {
        text.push(character);
    }
}

/// Direction overrides count, since they make a line read differently from what it says.
fn is_control_code(character: char) -> bool {
    (character.is_control() && !matches!(character, '\n' | '\t'))
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
