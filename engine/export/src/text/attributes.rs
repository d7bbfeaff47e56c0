//! Attribute diffs, laid out as the real tools do.

use std::borrow::Cow;

use planscope_plan::{AssumptionKind, Diff, DiffAction, DiffEntry, DiffShape, Masked, Plan, Sensitivity};
use planscope_value::is_identifier;
use planscope_vocabulary::counted;

use super::notation::Notation;
use super::writer::{Style, TextWriter};
use crate::printable::quoted;

const INDENT: usize = 4;

/// These identify an object, so they are shown even when they do not change.
const ALWAYS_SHOWN: [&str; 3] = ["id", "name", "tags"];

pub(super) struct DiffWriter<'a> {
    pub(super) out: &'a mut TextWriter,
    pub(super) plan: &'a Plan,
    /// The address whose attributes are written. Unknowns that it computes itself get no "waits for" note.
    pub(super) subject: &'a str,
    pub(super) shows_unchanged: bool,
}

/// Where a value is written, and what follows it.
#[derive(Clone, Copy, Default)]
struct Position {
    /// The column at which the text of the value's first line begins.
    column: usize,
    /// Whether the value is an attribute of a block, whose removal is written as `-> null`.
    removes_to_null: bool,
    /// Whether the value is an element of a list or set, or an entry of such an element.
    is_element: bool,
    shows_unchanged: bool,
    ending: &'static str,
}

impl Position {
    fn inside(self, ending: &'static str) -> Self {
        Self { column: self.column + INDENT, removes_to_null: false, ending, ..self }
    }
}

/// What the comment at the end of a line says.
#[derive(Clone, Copy, Default)]
struct LineComment {
    forces_replacement: bool,
    may_replace: bool,
}

impl LineComment {
    fn and(self, diff: &Diff) -> Self {
        Self {
            forces_replacement: self.forces_replacement || diff.forces_replacement,
            may_replace: self.may_replace || diff.may_replace.is_some(),
        }
    }
}

impl DiffWriter<'_> {
    fn notation(&self) -> &'static Notation {
        Notation::of(self.plan)
    }

    /// Writes the lines between a block's braces: its attributes, then its nested blocks.
    pub(super) fn body(&mut self, entries: &[DiffEntry], column: usize) {
        let position = Position {
            column,
            removes_to_null: true,
            shows_unchanged: self.shows_unchanged,
            ..Position::default()
        };
        let (blocks, attributes): (Vec<_>, Vec<_>) =
            entries.iter().partition(|entry| holds_blocks(&entry.diff));
        self.assignments(&attributes, position, self.notation().attribute, name_as_written);
        let mut hidden = 0;
        for (index, entry) in blocks.iter().enumerate() {
            let mut wants_gap = index > 0 || !attributes.is_empty();
            for (block, comment) in blocks_of(&entry.diff) {
                if is_hidden(block) || (!position.shows_unchanged && !block.is_notable()) {
                    hidden += weight(block);
                    continue;
                }
                if std::mem::take(&mut wants_gap) {
                    self.out.gap();
                }
                self.block(&entry.name, block, comment, column);
            }
        }
        if hidden > 0 {
            self.out.gap();
            self.hidden(hidden, "block", column);
        }
    }

    /// Writes lines of `name = value` outside any block. Unchanged ones are left out and not counted.
    pub(super) fn outputs(&mut self, entries: &[DiffEntry]) {
        let width = entries.iter().map(|entry| entry.name.chars().count()).max().unwrap_or(0);
        let position = Position { column: INDENT, removes_to_null: true, ..Position::default() };
        for entry in entries.iter().filter(|entry| entry.diff.is_notable()) {
            self.assignment(&entry.name, width, &entry.diff, position);
        }
    }

    fn block(&mut self, name: &str, block: &Diff, comment: LineComment, column: usize) {
        self.out.sign(column, block.action).put(name);
        let DiffShape::Object(entries) = &block.shape else {
            let position = Position { column, ..Position::default() };
            self.out.put(" ");
            return self.value(block, position, comment);
        };
        self.out.put(if entries.is_empty() { " {}" } else { " {" });
        self.end_line(comment.and(block));
        if !entries.is_empty() {
            self.body(entries, column + INDENT);
            self.out.spaces(column).line("}");
        }
    }

    fn assignments(
        &mut self,
        entries: &[&DiffEntry],
        position: Position,
        noun: &str,
        spell: fn(&str) -> Cow<'_, str>,
    ) {
        let width = entries.iter().map(|entry| spell(&entry.name).chars().count()).max().unwrap_or(0);
        let mut hidden = 0;
        for entry in entries {
            let is_always_shown = match position.removes_to_null {
                true => ALWAYS_SHOWN.contains(&entry.name.as_str()),
                false => position.is_element && entry.is_key(),
            };
            if !is_hidden(&entry.diff)
                && (position.shows_unchanged || is_always_shown || entry.diff.is_notable())
            {
                let shows_unchanged = position.shows_unchanged || is_always_shown;
                self.assignment(
                    &spell(&entry.name),
                    width,
                    &entry.diff,
                    Position { shows_unchanged, is_element: false, ..position },
                );
            } else {
                hidden += weight(&entry.diff);
            }
        }
        self.hidden(hidden, noun, position.column);
    }

    fn assignment(&mut self, name: &str, width: usize, diff: &Diff, position: Position) {
        let (close, padded) = self.notation().assigns;
        self.out
            .sign(position.column, diff.action)
            .put(name)
            .put(close)
            .spaces(width - name.chars().count())
            .put(padded);
        self.value(diff, position, LineComment::default());
    }

    fn hidden(&mut self, count: usize, noun: &str, column: usize) {
        if count > 0 {
            let text = format!("# ({} hidden)", counted(count, &format!("unchanged {noun}")));
            self.out.spaces(column).style(Style::Faint, &text).end();
        }
    }

    /// Writes a value, with the comments and the line feed after it.
    fn value(&mut self, diff: &Diff, position: Position, comment: LineComment) {
        let mut comment = comment.and(diff);
        let last = match &diff.shape {
            DiffShape::Swap { before, after } => {
                self.shape(before, position, &mut LineComment::default());
                self.out.put(" ").style(Style::Yellow, "->").put(" ");
                after
            }
            _ => diff,
        };
        self.shape(last, position, &mut comment);
        if position.removes_to_null && diff.action == DiffAction::Removed && self.notation().has_null {
            self.out.put(" ").style(Style::Faint, "-> null");
        }
        self.out.put(position.ending);
        self.comment(comment);
        if let Some(note) = self.note(last) {
            self.out.put(" ").style(Style::Faint, &format!("# {note}"));
        }
        self.out.end();
    }

    fn note(&self, diff: &Diff) -> Option<String> {
        match &diff.shape {
            // An imported plan does not say what an unknown waits for.
            DiffShape::Unknown(_) if !self.plan.capabilities().is_planned_here => None,
            DiffShape::Unknown(origin) if !origin.address.is_empty() && origin.address != self.subject => {
                Some(format!("waits for {origin}"))
            }
            DiffShape::Masked(masked) => sensitivity_note(*masked).map(String::from),
            DiffShape::Json(inner) if diff.action == DiffAction::Updated && !inner.is_notable() => {
                Some("only its formatting changes".into())
            }
            _ => None,
        }
    }

    /// Writes only the text of a value. If it takes several lines, `comment` is written on the first and cleared.
    fn shape(&mut self, diff: &Diff, position: Position, comment: &mut LineComment) {
        let notation = self.notation();
        let Some((opening, closing)) = brackets(&diff.shape, notation) else {
            self.out.put(&one_line(&diff.shape, self.plan));
            return self.assumptions(diff);
        };
        self.out.put(opening);
        self.assumptions(diff);
        self.end_line(std::mem::take(comment));
        let shows_unchanged = position.shows_unchanged || diff.action == DiffAction::Unchanged;
        let position = Position { shows_unchanged, ..position };
        match &diff.shape {
            DiffShape::Object(entries) => {
                self.assignments(
                    &Vec::from_iter(entries),
                    position.inside(""),
                    notation.attribute,
                    name_as_written,
                );
            }
            DiffShape::Map(entries) => {
                self.assignments(&Vec::from_iter(entries), position.inside(""), "element", |key| {
                    quoted(key).into()
                });
            }
            DiffShape::List(parts) | DiffShape::Blocks(parts) => {
                self.elements(parts, position.inside(","), 1)
            }
            DiffShape::Set(parts) => self.elements(parts, position.inside(","), 0),
            DiffShape::Json(inner) => {
                let sign =
                    if inner.action == DiffAction::Updated { inner.action } else { DiffAction::Unchanged };
                self.out.sign(position.column + INDENT, sign);
                self.value(inner, position.inside(""), LineComment::default());
            }
            DiffShape::Lines(lines) => {
                for (action, line) in lines {
                    let sign =
                        if diff.action == DiffAction::Updated { *action } else { DiffAction::Unchanged };
                    // A carriage return at the end of an unchanged line is dropped, since escaping it would only
                    // add noise.
                    let line = if sign == DiffAction::Unchanged { line.trim_end_matches('\r') } else { line };
                    self.out.sign(position.column + INDENT, sign).line(line);
                }
            }
            _ => {}
        }
        self.out.spaces(position.column).put(closing);
    }

    /// Writes the elements of a list or set. Unchanged ones are hidden, except for `context` of them on each side
    /// of a change.
    fn elements(&mut self, parts: &[Diff], position: Position, context: usize) {
        let mut hidden = 0;
        for (index, part) in parts.iter().enumerate() {
            let near = &parts[index.saturating_sub(context)..parts.len().min(index + context + 1)];
            if !is_hidden(part) && (position.shows_unchanged || near.iter().any(Diff::is_notable)) {
                self.hidden(std::mem::take(&mut hidden), self.notation().element, position.column);
                self.out.sign(position.column, part.action);
                self.value(part, Position { is_element: true, ..position }, LineComment::default());
            } else {
                hidden += weight(part);
            }
        }
        self.hidden(hidden, self.notation().element, position.column);
    }

    fn assumptions(&mut self, diff: &Diff) {
        let all = diff.assumptions.iter().filter_map(|&id| self.plan.assumption(id));
        let named = all.filter(|assumption| assumption.kind != AssumptionKind::Existing);
        let keys: Vec<&str> = named.map(|assumption| assumption.key.as_str()).collect();
        let mark = match keys[..] {
            [] if diff.assumptions.is_empty() => return,
            [] => "(stand-in)".to_owned(),
            [key] => format!("(assumed: {key})"),
            [key, ..] => format!("(assumed: {key} and {} more)", keys.len() - 1),
        };
        self.out.put(" ").style(Style::Magenta, &mark);
    }

    fn end_line(&mut self, comment: LineComment) {
        self.comment(comment);
        self.out.end();
    }

    fn comment(&mut self, comment: LineComment) {
        if comment.forces_replacement {
            self.out.put(" ").style(Style::Red, "# forces replacement");
        } else if comment.may_replace {
            self.out.put(" ").style(Style::Yellow, "# may force replacement");
        }
    }
}

fn is_hidden(diff: &Diff) -> bool {
    matches!(diff.shape, DiffShape::Hidden(_))
}

/// How many values the diff stands for.
fn weight(diff: &Diff) -> usize {
    if let DiffShape::Hidden(count) = diff.shape { count as usize } else { 1 }
}

fn holds_blocks(diff: &Diff) -> bool {
    match &diff.shape {
        DiffShape::Swap { before, after } => holds_blocks(before) || holds_blocks(after),
        shape => matches!(shape, DiffShape::Blocks(_)),
    }
}

/// The blocks of one type. Each changed block gets the line comment that belongs to the type as a whole.
fn blocks_of(diff: &Diff) -> Vec<(&Diff, LineComment)> {
    let blocks = match &diff.shape {
        DiffShape::Swap { before, after } => {
            [before, after].into_iter().flat_map(|side| blocks_of(side)).collect()
        }
        DiffShape::Blocks(blocks) => blocks.iter().map(|block| (block, LineComment::default())).collect(),
        _ => vec![(diff, LineComment::default())],
    };
    let blame = |(block, comment): (_, LineComment)| {
        (block, if Diff::is_notable(block) { comment.and(diff) } else { comment })
    };
    blocks.into_iter().map(blame).collect()
}

/// What opens and closes a value of several lines.
fn brackets(shape: &DiffShape, notation: &Notation) -> Option<(&'static str, &'static str)> {
    match shape {
        DiffShape::Object(entries) | DiffShape::Map(entries) if !entries.is_empty() => Some(("{", "}")),
        DiffShape::List(parts) | DiffShape::Set(parts) | DiffShape::Blocks(parts) if !parts.is_empty() => {
            Some(("[", "]"))
        }
        DiffShape::Json(inner)
            if brackets(&inner.shape, notation).is_some() || inner.action == DiffAction::Updated =>
        {
            Some(notation.json)
        }
        DiffShape::Lines(_) => Some(notation.lines),
        _ => None,
    }
}

/// The text of a value that fits on one line, and so has no [`brackets`].
fn one_line<'a>(shape: &'a DiffShape, plan: &Plan) -> Cow<'a, str> {
    match shape {
        DiffShape::Literal(text) => text.as_str().into(),
        DiffShape::String(text) => quoted(text).into(),
        DiffShape::Unknown(_) => plan.dialect().words().unknown_value.into(),
        DiffShape::Masked(_) => plan.dialect().words().sensitive_value.into(),
        DiffShape::Object(_) | DiffShape::Map(_) => "{}".into(),
        DiffShape::List(_) | DiffShape::Set(_) | DiffShape::Blocks(_) => "[]".into(),
        DiffShape::Json(inner) => {
            let (opening, closing) = Notation::of(plan).json;
            [opening, &one_line(&inner.shape, plan), closing].concat().into()
        }
        DiffShape::Null | DiffShape::Lines(_) | DiffShape::Swap { .. } | DiffShape::Hidden(_) => {
            "null".into()
        }
    }
}

fn sensitivity_note(masked: Masked) -> Option<&'static str> {
    match (masked.sensitivity, masked.value_changes) {
        (Sensitivity::Kept, _) => None,
        (Sensitivity::Gained, false) => Some("becomes sensitive; the value stays the same"),
        (Sensitivity::Gained, true) => Some("changes, and becomes sensitive"),
        (Sensitivity::Lost, false) => Some("stops being sensitive; the value stays the same"),
        (Sensitivity::Lost, true) => Some("changes, and stops being sensitive"),
    }
}

fn name_as_written(name: &str) -> Cow<'_, str> {
    if is_identifier(name) { name.into() } else { quoted(name).into() }
}
