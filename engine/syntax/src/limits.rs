//! Bounds on the text that is parsed. `docs/limits.md` lists them with those of the other crates.

use ecow::eco_format;

use crate::Diagnostic;

/// How deep a syntax tree may be. Walks over trees recurse, and must fit the stack of WebAssembly.
pub const MAX_NESTING: usize = 200;

/// The most bytes in the source files of one side.
const MAX_SOURCE_BYTES: usize = 32 << 20;

/// The most [`symbols`] in them.
const MAX_SOURCE_SYMBOLS: usize = 2_000_000;

/// How many punctuation marks and line ends `text` has. Each node of a tree needs one, so this bounds the
/// memory of parsing far more closely than the length does.
pub fn symbols(text: &str) -> usize {
    let is_symbol = |byte: u8| byte == b'\n' || (byte.is_ascii_punctuation() && byte != b'_' && byte != b'"');
    // Sums that fit a byte let the compiler count many at once.
    let count =
        |chunk: &[u8]| usize::from(chunk.iter().fold(0u8, |sum, &byte| sum + u8::from(is_symbol(byte))));
    text.as_bytes().chunks(192).map(count).sum()
}

/// How much source one side has had parsed.
#[derive(Debug, Default)]
pub struct SourceSize {
    bytes: usize,
    symbols: usize,
}

impl SourceSize {
    /// Counts a file that is about to be parsed, unless there is no room for it.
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

/// A limit as messages and the docs write it: `200,000`.
pub fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}
