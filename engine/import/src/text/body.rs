//! Builds a diff from the rows between a pair of brackets.

use ecow::EcoString;
use planscope_plan::{Diff, DiffAction, DiffEntry, DiffShape, Sensitivity};
use planscope_syntax::{Side, Span};

use super::cursor::{Cursor, LineUse};
use super::headline::is_boundary;
use super::row::{self, Bracket, DiffLine, Row, RowKey};
use super::sides::{forces, side_of};

/// Deeper rows are skipped, because the code that shows a diff recurses over it.
const MAX_DEPTH: usize = 64;
/// How many columns the text of a heredoc is indented beyond its attribute's name.
const INDENT: usize = 4;

pub(super) struct DiffParser<'c, 'a> {
    cursor: &'c mut Cursor<'a>,
    depth: usize,
    /// Whether the text ends, or something else begins, before the last bracket is closed.
    pub(super) is_cut: bool,
    /// The lines that were not understood.
    pub(super) unread: Vec<Span>,
}

pub(super) struct Member {
    pub(super) key: RowKey,
    pub(super) diff: Diff,
    pub(super) span: Span,
}

impl<'c, 'a> DiffParser<'c, 'a> {
    pub(super) fn new(cursor: &'c mut Cursor<'a>) -> Self {
        Self { cursor, depth: 0, is_cut: false, unread: Vec::new() }
    }

    /// Reads the members up to the row that closes `bracket`. Returns that row too, unless the text is truncated.
    pub(super) fn members(&mut self, bracket: Bracket) -> (Vec<Member>, Option<Row>) {
        let (mut members, mut comments) = (Vec::new(), String::new());
        while !self.is_cut && self.cursor.peek().is_some_and(|line| !is_boundary(line)) {
            let first = self.cursor.at;
            let (key, diff) = match self.item(bracket) {
                Ok(DiffLine::Comment(text)) => {
                    comments += &text;
                    self.cursor.record_use(first..first + 1, LineUse::Comment);
                    continue;
                }
                Ok(DiffLine::Hidden { count, are_blocks }) => {
                    let key = if are_blocks { RowKey::Block("".into(), None) } else { RowKey::None };
                    (key, Diff::new(DiffAction::Unchanged, DiffShape::Hidden(count)))
                }
                Ok(DiffLine::Row(row)) if row.closes == Some(bracket) => {
                    if members.is_empty() && comments.contains("contents will not be displayed") {
                        let diff = Diff::new(DiffAction::Unchanged, row::masked(Sensitivity::Kept, false));
                        members.push(Member { key: RowKey::None, diff, span: self.cursor.span_from(first) });
                    }
                    return (members, Some(row));
                }
                Ok(DiffLine::Row(row)) if row.closes.is_none() && self.depth < MAX_DEPTH => {
                    (row.key.clone(), self.value(row, &std::mem::take(&mut comments)))
                }
                other => {
                    self.cursor.at += other.err().unwrap_or(0);
                    self.cursor.record_use(first..self.cursor.at, LineUse::Unread);
                    self.unread.push(self.cursor.span_from(first));
                    continue;
                }
            };
            members.push(Member { key, diff, span: self.cursor.span_from(first) });
        }
        self.is_cut = true;
        (members, None)
    }

    /// Reads the next change to an output. These rows have no enclosing bracket.
    pub(super) fn output(&mut self) -> Option<Member> {
        let mut comments = String::new();
        while self.cursor.peek().is_some_and(|line| !is_boundary(line)) {
            let first = self.cursor.at;
            match self.item(Bracket::Brace) {
                Ok(DiffLine::Comment(text)) if text.starts_with(' ') => {
                    comments += &text;
                    self.cursor.record_use(first..first + 1, LineUse::Comment);
                }
                Ok(DiffLine::Row(row)) if row.action != DiffAction::Unchanged && row.key != RowKey::None => {
                    let (key, diff) = (row.key.clone(), self.value(row, &comments));
                    return Some(Member { key, diff, span: self.cursor.span_from(first) });
                }
                other => {
                    self.cursor.at = first;
                    let is_last = other.is_err_and(|count| first + count >= self.cursor.lines.len());
                    self.is_cut |= is_last && self.cursor.lines[first].text.starts_with("  ");
                    break;
                }
            }
        }
        None
    }

    fn item(&mut self, within: Bracket) -> Result<DiffLine, usize> {
        let parse = |line: &str| row::parse(line, within);
        self.cursor.take(parse, |line| is_boundary(line.trim()) || parse(line).is_some())
    }

    /// Reads the value that `row` starts, including every bracket that it opens. `comments` are the lines above it.
    fn value(&mut self, mut row: Row, comments: &str) -> Diff {
        let action = row.action;
        let (mut values, mut is_forcing) = (Vec::new(), false);
        loop {
            is_forcing |= row.forces_replacement;
            values.append(&mut row.values);
            let Some(bracket) = row.opens else { break };
            self.depth += 1;
            let (shape, closing) = match bracket {
                Bracket::Heredoc => self.heredoc(&row, action),
                _ => {
                    let (members, closing) = self.members(bracket);
                    (enclosed(bracket, members), closing)
                }
            };
            self.depth -= 1;
            values.push(shape);
            let Some(closing) = closing else { break };
            row = closing;
        }
        let mut values = values.into_iter().map(|shape| with_action(action, shape, comments));
        let first = values.next().unwrap_or_else(|| Diff::new(action, DiffShape::Null));
        let whole = match values.next_back() {
            Some(last) if action == DiffAction::Created => last,
            Some(last) if action != DiffAction::Removed || last.shape != DiffShape::Null => {
                is_forcing |= forces(&first) || forces(&last);
                swap(first, last)
            }
            _ => first,
        };
        Diff { forces_replacement: is_forcing, ..whole }
    }

    fn heredoc(&mut self, opening: &Row, action: DiffAction) -> (DiffShape, Option<Row>) {
        let first = self.cursor.at;
        let lines = &self.cursor.lines[first..];
        let indent = |line: &str| line.len() - line.trim_start().len();
        // The heredoc's own text may have a line that says EOT, but that line is indented further.
        let is_end = |line: &str| {
            let text = line.trim();
            indent(line) < opening.column + INDENT && (text.starts_with("EOT") || is_boundary(text))
        };
        let length = lines.iter().position(|line| is_end(&line.text)).unwrap_or(lines.len());
        self.cursor.at += length;
        let closing = match self.item(Bracket::Heredoc) {
            Ok(DiffLine::Row(row)) if row.closes == Some(Bracket::Heredoc) => Some(row),
            _ => None,
        };
        self.is_cut |= closing.is_none();
        let margin = closing.as_ref().unwrap_or(opening).column + INDENT;
        let mut read: Vec<(DiffAction, EcoString)> = Vec::new();
        for (index, line) in lines[..length].iter().enumerate() {
            let text: &str = &line.text;
            if let Some((_, last)) = read.last_mut().filter(|_| index > 0 && lines[index - 1].is_full)
                && text.get(..margin.min(text.len())).is_none_or(|it| it.trim().len() > 1)
            {
                last.push_str(text);
                self.cursor.record_use(first + index..first + index + 1, LineUse::Continued);
                continue;
            }
            let start = indent(text);
            let sign = text.get(start..).and_then(|it| row::sign(it.split(' ').next()?));
            let sign = sign.filter(|&sign| {
                start < margin && sign != DiffAction::Updated && action == DiffAction::Updated
            });
            let after_sign = if sign.is_some() { start + 1 } else { 0 };
            let padding = text[after_sign..].bytes().take_while(|&byte| byte == b' ').count();
            let unsigned = if action == DiffAction::Updated { DiffAction::Unchanged } else { action };
            read.push((sign.unwrap_or(unsigned), text[(after_sign + padding).min(margin)..].into()));
        }
        (DiffShape::Lines(read), closing)
    }
}

/// Makes a diff of `shape` with the action of its row. The text does not repeat that action inside `jsonencode`.
fn with_action(action: DiffAction, shape: DiffShape, comments: &str) -> Diff {
    let shape = match shape {
        DiffShape::Masked(_) => {
            let sensitivity = match () {
                () if comments.contains("will be marked as sensitive") => Sensitivity::Gained,
                () if comments.contains("no longer be marked") => Sensitivity::Lost,
                () => Sensitivity::Kept,
            };
            row::masked(sensitivity, action == DiffAction::Updated && !comments.contains("is unchanged"))
        }
        DiffShape::Json(content) if action != DiffAction::Updated => {
            DiffShape::Json(Box::new(Diff { action, ..*content }))
        }
        other => other,
    };
    Diff::new(action, shape)
}

fn swap(first: Diff, last: Diff) -> Diff {
    let alone = |it: Diff, side| side_of(&Diff { action: DiffAction::Updated, ..it }, side).map(Box::new);
    match alone(first, Side::Before).zip(alone(last, Side::After)) {
        Some((before, after)) => Diff::new(DiffAction::Updated, DiffShape::Swap { before, after }),
        None => Diff::new(DiffAction::Updated, DiffShape::Null),
    }
}

fn enclosed(bracket: Bracket, mut members: Vec<Member>) -> DiffShape {
    match bracket {
        Bracket::Json => {
            let content =
                members.pop().map_or(Diff::new(DiffAction::Unchanged, DiffShape::Null), |it| it.diff);
            DiffShape::Json(Box::new(content))
        }
        Bracket::Square | Bracket::Heredoc => {
            DiffShape::List(members.into_iter().map(|it| it.diff).collect())
        }
        Bracket::Brace => match &members[..] {
            [Member { key: RowKey::None, diff: Diff { shape: masked @ DiffShape::Masked(_), .. }, .. }] => {
                masked.clone()
            }
            all if !all.is_empty()
                && all.iter().all(|it| matches!(it.key, RowKey::Quoted(_) | RowKey::None)) =>
            {
                DiffShape::Map(entries(members))
            }
            _ => DiffShape::Object(entries(members)),
        },
    }
}

/// Converts members to diff entries. Consecutive blocks of one type become one entry.
pub(super) fn entries(members: Vec<Member>) -> Vec<DiffEntry> {
    let mut entries: Vec<DiffEntry> = Vec::new();
    for Member { key, diff: part, .. } in members {
        let RowKey::Block(name, label) = key else {
            entries.push(DiffEntry { name: key.name().unwrap_or_default(), diff: part });
            continue;
        };
        let action = part.action;
        let block = match label {
            Some(name) => Diff::new(action, DiffShape::Object(vec![DiffEntry { name, diff: part }])),
            None => part,
        };
        match entries.last_mut().filter(|last| last.name == name).map(|last| &mut last.diff) {
            Some(Diff { action: all, shape: DiffShape::Blocks(blocks), .. }) => {
                blocks.push(block);
                *all = if *all == action { action } else { DiffAction::Updated };
            }
            _ => entries.push(DiffEntry { name, diff: Diff::new(action, DiffShape::Blocks(vec![block])) }),
        }
    }
    entries
}
