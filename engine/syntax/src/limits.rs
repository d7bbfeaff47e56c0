//! Limits on the text that is parsed. `docs/limits.md` lists them with those of the other crates.

use ecow::eco_format;

use crate::Diagnostic;

/// The maximum depth of a syntax tree. Walks over trees recurse, and must fit in WebAssembly's stack.
pub const MAX_NESTING: usize = 200;

/// The maximum size of all the source files of one side.
const MAX_SOURCE_BYTES: usize = 32 << 20;

/// The maximum number of [`symbols`] in all the source files of one side.
const MAX_SOURCE_SYMBOLS: usize = 2_000_000;

/// Counts the punctuation marks and line ends in `text`. Each node of a tree needs one, so this predicts the
/// parser's memory far better than the length does.
pub fn symbols(text: &str) -> usize {
    let is_symbol = |byte: u8| byte == b'\n' || (byte.is_ascii_punctuation() && byte != b'_' && byte != b'"');
    // A sum that fits in a byte lets the compiler vectorise the loop.
    let count =
        |chunk: &[u8]| usize::from(chunk.iter().fold(0u8, |sum, &byte| sum + u8::from(is_symbol(byte))));
    text.as_bytes().chunks(192).map(count).sum()
}

/// A running total of the source that was parsed for one side.
#[derive(Debug, Default)]
pub struct SourceSize {
    bytes: usize,
    symbols: usize,
}

impl SourceSize {
    /// Adds a file that is about to be parsed, or returns an error if it would pass a limit.
    pub fn admit(&mut self, path: &str, text: &str) -> Result<(), Diagnostic> {
        let total = Self { bytes: self.bytes + text.len(), symbols: self.symbols + symbols(text) };
        let limit = if total.bytes > MAX_SOURCE_BYTES {
            eco_format!("{} MiB", MAX_SOURCE_BYTES >> 20)
        } else if total.symbols > MAX_SOURCE_SYMBOLS {
            eco_format!("{} punctuation marks and line ends", grouped(MAX_SOURCE_SYMBOLS as u64))
        } else {
            *self = total;
            return Ok(());
        };
        let detail = eco_format!(
            "With {path}, the source passes planscope's limit of {limit}, so that file is not read."
        );
        Err(Diagnostic::error("Too much source", detail).with_hint("Plan a smaller part of it by itself."))
    }

    pub fn symbols(&self) -> usize {
        self.symbols
    }
}

/// Formats a number with commas, as in `200,000`.
pub fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}
