//! The boundary at which bytes become text. Code behind it never sees a byte-order mark at the start of a file.

use std::borrow::Cow;

/// Decodes a file as UTF-8, or in the encoding that its byte-order mark names. The mark is dropped.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Drops the mark from text that something else decoded, such as a paste or a file inside a link.
pub fn without_byte_order_mark(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}
