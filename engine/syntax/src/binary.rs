use crate::{Diagnostic, FileId, Span};

/// Refuses a binary file, which is recognised by its first bytes after [`crate::decode_text`].
pub fn check_text(text: &str, file: FileId) -> Result<(), Diagnostic> {
    let (detail, hint) = if text.starts_with("\x1f\u{fffd}") {
        ("It is compressed with gzip.", "Unpack it first, as with `gunzip`.")
    } else if text.starts_with("PK\x03\x04") {
        ("It is a zip archive.", "Unpack it first, and use the files in it.")
    } else if text.bytes().take(16).any(|byte| byte == 0) {
        ("It is binary, or UTF-16 without a byte-order mark.", "If it is text, save it as UTF-8.")
    } else {
        return Ok(());
    };
    Err(Diagnostic::error("Not a text file", detail).at(Span::new(file, 0, 0)).with_hint(hint))
}
