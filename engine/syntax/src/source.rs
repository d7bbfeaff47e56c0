use std::sync::OnceLock;

use ecow::EcoString;
use planscope_workspace::Side;

/// Every source file of one plan. Each side numbers its files separately, so that a span in Before stays valid
/// however many files After has.
#[derive(Debug, Clone, Default)]
pub struct Sources {
    after: Vec<Source>,
    before: Vec<Source>,
}

const FIRST_OF_BEFORE: u32 = 1 << 31;

impl Sources {
    pub fn add(&mut self, side: Side, path: impl Into<EcoString>, text: impl Into<String>) -> FileId {
        let text = text.into();
        let breaks = text.match_indices('\n').map(|(offset, _)| offset as u32 + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        self.push(Source { side, path: path.into(), text, line_starts, characters: OnceLock::new() })
    }

    pub fn push(&mut self, source: Source) -> FileId {
        let (files, first) = match source.side {
            Side::After => (&mut self.after, 0),
            Side::Before => (&mut self.before, FIRST_OF_BEFORE),
        };
        files.push(source);
        FileId(first + files.len() as u32 - 1)
    }

    pub fn get(&self, file: FileId) -> Option<&Source> {
        match file.0.checked_sub(FIRST_OF_BEFORE) {
            Some(index) => self.before.get(index as usize),
            None => self.after.get(file.0 as usize),
        }
    }

    /// The files in the order of their ids, so After's come first.
    pub fn iter(&self) -> impl Iterator<Item = (FileId, &Source)> {
        let numbered = |first: u32, files| (first..).map(FileId).zip(files);
        numbered(0, &self.after).chain(numbered(FIRST_OF_BEFORE, &self.before))
    }

    /// The text that `span` covers.
    pub fn text(&self, span: Span) -> &str {
        self.get(span.file).and_then(|source| source.text.get(span.range())).unwrap_or_default()
    }
}

#[derive(Debug, Clone)]
pub struct Source {
    pub side: Side,
    /// Relative to the root module, with forward slashes.
    pub path: EcoString,
    text: String,
    line_starts: Vec<u32>,
    /// The number of characters before each stretch of `STRETCH_BYTES`. It keeps columns quick to compute in a JSON
    /// plan, which is one line of many megabytes.
    characters: OnceLock<Vec<usize>>,
}

const STRETCH_BYTES: usize = 1024;

impl Source {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let (start, offset) = (self.line_starts[line - 1] as usize, offset as usize);
        let before = match self.text.get(start..offset).unwrap_or_default() {
            short if short.len() <= STRETCH_BYTES => short.chars().count(),
            _ => self.characters_before(offset) - self.characters_before(start),
        };
        Position { line: line as u32, column: before as u32 + 1 }
    }

    fn characters_before(&self, offset: usize) -> usize {
        let count = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
        let bytes = self.text.as_bytes();
        let totals = self.characters.get_or_init(|| {
            let running = bytes.chunks(STRETCH_BYTES).scan(0, |total, stretch| {
                *total += count(stretch);
                Some(*total)
            });
            std::iter::once(0).chain(running).collect()
        });
        let stretch = offset / STRETCH_BYTES;
        totals[stretch] + count(&bytes[stretch * STRETCH_BYTES..offset])
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(u32);

impl FileId {
    /// The id for text that lies in no file, such as a command-line argument. [`Sources`] never holds it.
    pub const NONE: Self = Self(u32::MAX);
}

/// Lines and columns count from 1. A column counts characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// A range of UTF-8 bytes in one file. Offsets count from 0, and `end` is excluded.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, start: usize, end: usize) -> Self {
        Self { file, start: start as u32, end: end as u32 }
    }

    /// The smallest span that covers both. They must lie in one file.
    pub fn to(self, other: Span) -> Span {
        Span { file: self.file, start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn contains(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_counts_characters_on_a_long_line_too() {
        let mut sources = Sources::default();
        let file = sources.add(Side::After, "plan.json", format!("é\n{}", "a€".repeat(2000)));
        let position = |pairs: u32| sources.get(file).map(|source| source.position(3 + 4 * pairs));
        for pairs in [0, 256, 257, 1999, 2000] {
            assert_eq!(position(pairs), Some(Position { line: 2, column: 2 * pairs + 1 }));
        }
    }
}
