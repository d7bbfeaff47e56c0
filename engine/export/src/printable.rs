use std::borrow::Cow;
use std::fmt::Write;
use std::io;

/// Escapes each control character as `\uXXXX`, so that a terminal does not obey it. Tabs and line feeds stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    if is_plain(text) || !text.contains(is_control_code) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len());
    text.chars().for_each(|character| push_printable(&mut safe, character));
    Cow::Owned(safe)
}

/// A quick test that nearly all text passes: ASCII with nothing to escape.
pub(crate) fn is_plain(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
}

/// `text` as a printable string literal on one line.
pub(crate) fn quoted(text: &str) -> String {
    if is_plain(text) && !text.bytes().any(|byte| matches!(byte, b'"' | b'\\')) {
        return ["\"", text, "\""].concat();
    }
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

/// Overrides of text direction count too, since they can make a line read differently from what it says.
fn is_control_code(character: char) -> bool {
    (character.is_control() && !matches!(character, '\n' | '\t'))
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A writer that escapes control characters in JSON, which leaves its values the same. It is needed because
/// `serde_json` escapes only C0 codes, and works because that never writes half a character.
pub(crate) struct PrintableJson<W>(pub(crate) W);

impl<W: io::Write> io::Write for PrintableJson<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if bytes.iter().all(|&byte| byte <= b'~') {
            return self.0.write_all(bytes);
        }
        self.0.write_all(printable(&String::from_utf8_lossy(bytes)).as_bytes())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
