//! Builds a diff from the rows between a pair of brackets.

use ecow::EcoString;
use planscope_plan::{Diff, DiffAction, DiffEntry, DiffShape, Sensitivity};
use planscope_syntax::{Side, Span};

use super::cursor::{Cursor, Reading};
use super::headline::is_boundary;
use super::projection::{diff, forces, side_of};
use super::row::{self, Bracket, Item, Key, Row};

/// Deeper rows are not read. Whatever shows a diff recurses over it.
const DEEPEST: usize = 64;
/// How much further in than its name the text of a heredoc stands.
const INDENT: usize = 4;

pub(super) struct Body<'c, 'a> {
    cursor: &'c mut Cursor<'a>,
    depth: usize,
    /// Whether the text ends, or something else begins, before the last bracket is closed.
    pub(super) is_cut: bool,
    /// The lines that were passed over.
    pub(super) unread: Vec<Span>,
}

pub(super) struct Member {
    pub(super) key: Key,
    pub(super) diff: Diff,
    pub(super) span: Span,
}

impl<'c, 'a> Body<'c, 'a> {
    pub(super) fn new(cursor: &'c mut Cursor<'a>) -> Self {
        Self { cursor, depth: 0, is_cut: false, unread: Vec::new() }
    }

    /// The members up to the row that closes `bracket`, and that row.
    pub(super) fn members(&mut self, bracket: Bracket) -> (Vec<Member>, Option<Row>) {
        let (mut members, mut remarks) = (Vec::new(), String::new());
        while !self.is_cut && self.cursor.peek().is_some_and(|line| !is_boundary(line)) {
            let first = self.cursor.at;
            let (key, diff) = match self.item(bracket) {
                Ok(Item::Remark(text)) => {
                    remarks += &text;
                    self.cursor.note(first..first + 1, Reading::Remark);
                    continue;
                }
                Ok(Item::Hidden { count, are_blocks }) => {
                    let key = if are_blocks { Key::Block("".into(), None) } else { Key::None };
                    (key, diff(DiffAction::Unchanged, DiffShape::Hidden(count)))
                }
                Ok(Item::Row(row)) if row.closes == Some(bracket) => {
                    if members.is_empty() && remarks.contains("contents will not be displayed") {
                        let diff = diff(DiffAction::Unchanged, row::masked(Sensitivity::Kept, false));
                        members.push(Member { key: Key::None, diff, span: self.cursor.span_from(first) });
                    }
                    return (members, Some(row));
                }
                Ok(Item::Row(row)) if row.closes.is_none() && self.depth < DEEPEST => {
                    (row.key.clone(), self.value(row, &std::mem::take(&mut remarks)))
                }
                other => {
                    self.cursor.at += other.err().unwrap_or(0);
                    self.cursor.note(first..self.cursor.at, Reading::Unread);
                    self.unread.push(self.cursor.span_from(first));
                    continue;
                }
            };
            members.push(Member { key, diff, span: self.cursor.span_from(first) });
        }
        self.is_cut = true;
        (members, None)
    }

    /// The next of the changes to outputs, which no bracket encloses.
    pub(super) fn output(&mut self) -> Option<Member> {
        let mut remarks = String::new();
        while self.cursor.peek().is_some_and(|line| !is_boundary(line)) {
            let first = self.cursor.at;
            match self.item(Bracket::Brace) {
                Ok(Item::Remark(text)) if text.starts_with(' ') => {
                    remarks += &text;
                    self.cursor.note(first..first + 1, Reading::Remark);
                }
                Ok(Item::Row(row)) if row.action != DiffAction::Unchanged && row.key != Key::None => {
                    let (key, diff) = (row.key.clone(), self.value(row, &remarks));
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

    fn item(&mut self, within: Bracket) -> Result<Item, usize> {
        let parse = |line: &str| row::parse(line, within);
        self.cursor.take(parse, |line| is_boundary(line.trim()) || parse(line).is_some())
    }

    /// The value that `row` starts, through every bracket that it opens. `remarks` stand above it.
    fn value(&mut self, mut row: Row, remarks: &str) -> Diff {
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
        let mut values = values.into_iter().map(|shape| settled(action, shape, remarks));
        let first = values.next().unwrap_or_else(|| diff(action, DiffShape::Null));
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
        // The text may itself hold a line that says EOT, but further in.
        let is_end = |line: &str| {
            let text = line.trim();
            indent(line) < opening.column + INDENT && (text.starts_with("EOT") || is_boundary(text))
        };
        let length = lines.iter().position(|line| is_end(&line.text)).unwrap_or(lines.len());
        self.cursor.at += length;
        let closing = match self.item(Bracket::Heredoc) {
            Ok(Item::Row(row)) if row.closes == Some(Bracket::Heredoc) => Some(row),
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
                self.cursor.note(first + index..first + index + 1, Reading::Continued);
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

/// Gives `shape` the action of its row, which the text does not repeat inside `jsonencode`.
fn settled(action: DiffAction, shape: DiffShape, remarks: &str) -> Diff {
    let shape = match shape {
        DiffShape::Masked(_) => {
            let sensitivity = match () {
                () if remarks.contains("will be marked as sensitive") => Sensitivity::Gained,
                () if remarks.contains("no longer be marked") => Sensitivity::Lost,
                () => Sensitivity::Kept,
            };
            row::masked(sensitivity, action == DiffAction::Updated && !remarks.contains("is unchanged"))
        }
        DiffShape::Json(content) if action != DiffAction::Updated => {
            DiffShape::Json(Box::new(Diff { action, ..*content }))
        }
        other => other,
    };
    diff(action, shape)
}

fn swap(first: Diff, last: Diff) -> Diff {
    let alone = |it: Diff, side| side_of(&Diff { action: DiffAction::Updated, ..it }, side).map(Box::new);
    match alone(first, Side::Before).zip(alone(last, Side::After)) {
        Some((before, after)) => diff(DiffAction::Updated, DiffShape::Swap { before, after }),
        None => diff(DiffAction::Updated, DiffShape::Null),
    }
}

fn enclosed(bracket: Bracket, mut members: Vec<Member>) -> DiffShape {
    match bracket {
        Bracket::Json => {
            let content = members.pop().map_or(diff(DiffAction::Unchanged, DiffShape::Null), |it| it.diff);
            DiffShape::Json(Box::new(content))
        }
        Bracket::Square | Bracket::Heredoc => {
            DiffShape::List(members.into_iter().map(|it| it.diff).collect())
        }
        Bracket::Brace => match &members[..] {
            [Member { key: Key::None, diff: Diff { shape: masked @ DiffShape::Masked(_), .. }, .. }] => {
                masked.clone()
            }
            all if !all.is_empty() && all.iter().all(|it| matches!(it.key, Key::Quoted(_) | Key::None)) => {
                DiffShape::Map(entries(members))
            }
            _ => DiffShape::Object(entries(members)),
        },
    }
}

/// Blocks of one type, which the text lists together, become one entry.
pub(super) fn entries(members: Vec<Member>) -> Vec<DiffEntry> {
    let mut entries: Vec<DiffEntry> = Vec::new();
    for Member { key, diff: part, .. } in members {
        let (name, label) = match key {
            Key::Block(name, label) => (name, label),
            Key::Attribute(name) | Key::Quoted(name) => {
                entries.push(DiffEntry { name, diff: part });
                continue;
            }
            Key::None => {
                entries.push(DiffEntry { name: EcoString::new(), diff: part });
                continue;
            }
        };
        let action = part.action;
        let block = match label {
            Some(name) => diff(action, DiffShape::Object(vec![DiffEntry { name, diff: part }])),
            None => part,
        };
        match entries.last_mut().filter(|last| last.name == name).map(|last| &mut last.diff) {
            Some(Diff { action: all, shape: DiffShape::Blocks(blocks), .. }) => {
                blocks.push(block);
                *all = if *all == action { action } else { DiffAction::Updated };
            }
            _ => entries.push(DiffEntry { name, diff: diff(action, DiffShape::Blocks(vec![block])) }),
        }
    }
    entries
}
