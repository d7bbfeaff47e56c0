//! Reads quoted strings and their escapes.

use super::TextMatch;

/// The text between the quote that `text` starts with and the matching quote on the same line.
pub(super) fn quoted(text: &str) -> Option<&str> {
    let (&quote, rest) = text.as_bytes().split_first().filter(|(first, _)| b"\"'".contains(first))?;
    let mut length = 0;
    loop {
        length += match rest.get(length..)? {
            [b'\n', ..] | [] => return None,
            [b'\\', b'"' | b'\\', ..] if quote == b'"' => 2,
            // YAML and SQL escape a single quote by doubling it.
            [b'\'', b'\'', ..] if quote == b'\'' && length > 0 => 2,
            [byte, ..] if *byte == quote => break,
            _ => 1,
        };
    }
    Some(&text[1..=length])
}

/// Resolves the escapes in `written`, searches the result, and maps the matches back to offsets in `written`.
pub(super) fn search_unescaped(written: &str, search: impl Fn(&str) -> Vec<TextMatch>) -> Vec<TextMatch> {
    if !written.contains('\\') {
        return search(written);
    }
    // For each escape, the offset after it in `text` and in `written`.
    let (mut text, mut escapes, mut rest) = (String::new(), vec![(0, 0)], written);
    while let Some((plain, escape)) = rest.split_once('\\') {
        let code = || char::from_u32(u32::from_str_radix(escape.get(1..5)?, 16).ok()?);
        let (character, length) = match escape.bytes().next() {
            Some(b'n') => ('\n', 1),
            Some(b'r') => ('\r', 1),
            Some(b't') => ('\t', 1),
            Some(b'u') => code().map_or(('\\', 0), |character| (character, 5)),
            Some(byte @ (b'"' | b'\\' | b'/')) => (char::from(byte), 1),
            _ => ('\\', 0),
        };
        text += plain;
        text.push(character);
        rest = &escape[length..];
        escapes.push((text.len(), written.len() - rest.len()));
    }
    text += rest;
    let locate = |offset: usize| {
        let (in_text, in_written) = escapes[escapes.partition_point(|(end, _)| *end <= offset) - 1];
        in_written + offset - in_text
    };
    let located =
        |found: TextMatch| TextMatch { range: locate(found.range.start)..locate(found.range.end), ..found };
    search(&text).into_iter().map(located).collect()
}
