//! Steps through the lines of one unit, and rejoins lines that were wrapped.

use std::ops::Range;

use planscope_syntax::{FileId, Span};
use planscope_workspace::detect::transcript::Line;

/// How many possible ends of one wrapped line are tried.
const MAX_ATTEMPTS: usize = 8;

pub(super) struct Cursor<'a> {
    pub(super) lines: &'a [Line<'a>],
    pub(super) at: usize,
    file: FileId,
    /// How each range of lines was used. It is recorded only for trimming. A later entry overrides an earlier one.
    pub(super) line_uses: Option<Vec<(Range<usize>, LineUse)>>,
}

/// What the reader did with lines that it did not simply parse one by one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LineUse {
    /// Each line continues the line before it.
    Continued,
    /// A comment within a diff.
    Comment,
    /// Skipped with a warning.
    Unread,
    /// Skipped silently.
    Skipped,
}

/// The separator and the text that `next` adds to the wrapped `line`.
pub(super) fn continuation<'t>(line: &Line<'_>, next: &'t str) -> [&'t str; 2] {
    if line.is_full { ["", next] } else { [" ", next.trim_start()] }
}

impl<'a> Cursor<'a> {
    pub(super) fn new(lines: &'a [Line<'a>], file: FileId) -> Self {
        Self { lines, at: 0, file, line_uses: None }
    }

    pub(super) fn record_use(&mut self, lines: Range<usize>, line_use: LineUse) {
        self.line_uses.iter_mut().for_each(|line_uses| line_uses.push((lines.clone(), line_use)));
    }

    /// Skips blank lines, and returns the next line trimmed without consuming it.
    pub(super) fn peek(&mut self) -> Option<&'a str> {
        while self.lines.get(self.at)?.text.trim().is_empty() {
            self.at += 1;
        }
        Some(self.lines[self.at].text.trim())
    }

    /// The span from line `first` to the last non-blank line that was read.
    pub(super) fn span_from(&self, first: usize) -> Span {
        let read = &self.lines[..self.at.max(first + 1).min(self.lines.len())];
        let end = read.iter().rfind(|line| !line.text.trim().is_empty()).map_or(0, |line| line.range.end);
        Span::new(self.file, self.lines.get(first).map_or(end, |line| line.range.start.min(end)), end)
    }

    /// The span of the last non-blank line that was read.
    pub(super) fn last_span(&self) -> Span {
        let read = &self.lines[..self.at.min(self.lines.len())];
        self.span_from(read.iter().rposition(|line| !line.text.trim().is_empty()).unwrap_or(0))
    }

    /// Parses the current line, joined with as many following lines as `parse` accepts. A line that `stands_alone`
    /// is joined only if a terminal wrapped the line before it and that line does not parse without it.
    ///
    /// If nothing parses, the cursor does not move, and the error is the number of lines that belong together.
    pub(super) fn take<T>(
        &mut self,
        parse: impl Fn(&str) -> Option<T>,
        stands_alone: impl Fn(&str) -> bool,
    ) -> Result<T, usize> {
        let lines = self.lines.get(self.at..).unwrap_or_default();
        let first = lines.first().ok_or(1_usize)?;
        let mut best = parse(&first.text).map(|parsed| (parsed, 1));
        let (mut joined, mut attempts, mut taken) = (String::new(), 0, 1);
        while let Some(next) = lines.get(taken).filter(|_| attempts < MAX_ATTEMPTS) {
            let is_cut = lines[taken - 1].is_full;
            let is_whole = best.as_ref().is_some_and(|(_, count)| *count == taken);
            // Mail and web pages wrap at a space and continue with no indent, so an indented line is a new one.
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
        self.record_use(self.at + 1..self.at + count, LineUse::Continued);
        self.at += count;
        Ok(parsed)
    }
}
