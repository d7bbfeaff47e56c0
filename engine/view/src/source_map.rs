//! Converts spans of bytes to the lines and UTF-16 offsets that an editor counts. No other code does this.

use planscope_protocol::{Reason, Side, SourceRange};
use planscope_syntax::{Source, Sources, Span};
use rustc_hash::FxHashMap;

pub struct SourceMap(FxHashMap<planscope_syntax::FileId, FileIndex>);

struct FileIndex {
    side: Side,
    path: String,
    line_starts: Vec<u32>,
    /// For each character that has more bytes than editor units: the byte offset after it, and the total of extra
    /// bytes up to there.
    surplus: Vec<(u32, u32)>,
}

impl SourceMap {
    pub fn new(sources: &Sources) -> Self {
        Self(sources.iter().map(|(file, source)| (file, FileIndex::new(source))).collect())
    }

    pub(crate) fn of(&self, span: impl Into<Option<Span>>) -> Option<SourceRange> {
        let span = span.into()?;
        let file = self.0.get(&span.file)?;
        Some(SourceRange {
            side: file.side,
            path: file.path.clone(),
            line: file.line_starts.partition_point(|&start| start <= span.start) as u32,
            start: file.units(span.start),
            end: file.units(span.end),
        })
    }

    /// The span of the character at an editor's offset.
    pub(crate) fn point(&self, sources: &Sources, side: Side, path: &str, offset: u32) -> Option<Span> {
        let is_it = |file: &&FileIndex| file.side == side && file.path == path;
        let (file, source, index) = sources
            .iter()
            .find_map(|(file, source)| Some((file, source, self.0.get(&file).filter(is_it)?)))?;
        let (start, character) =
            source.text().char_indices().find(|&(start, _)| index.units(start as u32) >= offset)?;
        Some(Span::new(file, start, start + character.len_utf8()))
    }

    pub fn reason(&self, text: impl Into<String>, span: impl Into<Option<Span>>) -> Reason {
        Reason { text: text.into(), place: self.of(span) }
    }
}

impl FileIndex {
    /// An editor counts UTF-16 code units, and counts `\r\n` as one.
    fn new(source: &Source) -> Self {
        let text = source.text();
        let (mut line_starts, mut surplus, mut total) = (vec![0], Vec::new(), 0);
        for (offset, character) in text.char_indices() {
            let end = offset + character.len_utf8();
            let extra = match character {
                '\r' => usize::from(text[end..].starts_with('\n')),
                _ => character.len_utf8() - character.len_utf16(),
            };
            if character == '\n' {
                line_starts.push(end as u32);
            } else if extra > 0 {
                total += extra as u32;
                surplus.push((end as u32, total));
            }
        }
        Self { side: source.side, path: source.path.to_string(), line_starts, surplus }
    }

    fn units(&self, offset: u32) -> u32 {
        let earlier = &self.surplus[..self.surplus.partition_point(|&(end, _)| end <= offset)];
        offset - earlier.last().map_or(0, |&(_, total)| total)
    }
}
