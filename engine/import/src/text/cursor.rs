//! Steps through the lines of one unit, and puts wrapped ones together again.

use std::ops::Range;

use planscope_syntax::{FileId, Span};
use planscope_workspace::detect::transcript::Line;

/// How many ways of ending one wrapped line are tried.
const MOST_ATTEMPTS: usize = 8;

pub(super) struct Cursor<'a> {
    pub(super) lines: &'a [Line<'a>],
    pub(super) at: usize,
    file: FileId,
    /// How lines were read, if that is asked for. A later entry overrules an earlier one.
    pub(super) readings: Option<Vec<(Range<usize>, Reading)>>,
}

/// What became of lines that were not simply taken as they stand.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    /// Each is the rest of the line before it.
    Continued,
    /// A comment within a diff.
    Remark,
    /// Passed over with a warning.
    Unread,
    /// Passed over in silence.
    Skipped,
}

/// What `next` adds to the line that it continues.
pub(super) fn continuation<'t>(line: &Line<'_>, next: &'t str) -> [&'t str; 2] {
    if line.is_full { ["", next] } else { [" ", next.trim_start()] }
}

impl<'a> Cursor<'a> {
    pub(super) fn new(lines: &'a [Line<'a>], file: FileId) -> Self {
        Self { lines, at: 0, file, readings: None }
    }

    pub(super) fn note(&mut self, lines: Range<usize>, reading: Reading) {
        self.readings.iter_mut().for_each(|readings| readings.push((lines.clone(), reading)));
    }

    /// Moves on to the next line that is not blank, and gives it trimmed.
    pub(super) fn peek(&mut self) -> Option<&'a str> {
        while self.lines.get(self.at)?.text.trim().is_empty() {
            self.at += 1;
        }
        Some(self.lines[self.at].text.trim())
    }

    /// From line `first` to the last one that was read and is not blank.
    pub(super) fn span_from(&self, first: usize) -> Span {
        let read = &self.lines[..self.at.max(first + 1).min(self.lines.len())];
        let end = read.iter().rfind(|line| !line.text.trim().is_empty()).map_or(0, |line| line.range.end);
        Span::new(self.file, self.lines.get(first).map_or(end, |line| line.range.start.min(end)), end)
    }

    /// The last line that was read and is not blank.
    pub(super) fn last_span(&self) -> Span {
        let read = &self.lines[..self.at.min(self.lines.len())];
        self.span_from(read.iter().rposition(|line| !line.text.trim().is_empty()).unwrap_or(0))
    }

    /// Takes the current line, and with it as many of the next as `parse` accepts as its continuation.
    /// A line that `stands_alone` continues only one that a terminal cut at its edge, and that needs it.
    ///
    /// If nothing parses, the cursor stays, and the error says how many lines belong together.
    pub(super) fn take<T>(
        &mut self,
        parse: impl Fn(&str) -> Option<T>,
        stands_alone: impl Fn(&str) -> bool,
    ) -> Result<T, usize> {
        let lines = self.lines.get(self.at..).unwrap_or_default();
        let first = lines.first().ok_or(1_usize)?;
        let mut best = parse(&first.text).map(|parsed| (parsed, 1));
        let (mut joined, mut attempts, mut taken) = (String::new(), 0, 1);
        while let Some(next) = lines.get(taken).filter(|_| attempts < MOST_ATTEMPTS) {
            let is_cut = lines[taken - 1].is_full;
            let is_whole = best.as_ref().is_some_and(|(_, count)| *count == taken);
            // What a mail or a web page breaks at a space goes on at the margin.
            let starts_anew = next.text.starts_with("  ") || next.text.trim().is_empty();
            if (!is_cut && starts_anew) || ((is_whole || !is_cut) && stands_alone(&next.text)) {
                break;
            }
            if taken == 1 {
                joined.push_str(&first.text);
            }
            joined.extend(continuation(&lines[taken - 1], &next.text));
            taken += 1;
            let may_end = |after: &Line<'_>| after.text.trim().is_empty() || stands_alone(&after.text);
            if !next.is_full || lines.get(taken).is_none_or(may_end) {
                attempts += 1;
                best = parse(&joined).map(|parsed| (parsed, taken)).or(best);
            }
        }
        let (parsed, count) = best.ok_or(taken)?;
        self.note(self.at + 1..self.at + count, Reading::Continued);
        self.at += count;
        Ok(parsed)
    }
}
