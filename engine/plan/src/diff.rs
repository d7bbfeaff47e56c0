//! The attribute diff of a change, as a tree that holds no secret.

mod align;
pub(crate) mod compare;
pub(crate) mod mask;

use ecow::EcoString;
use planscope_secrets::NameContext;
use planscope_value::{AssumptionId, Origin, Value};

use self::compare::{ReplacePaths, Syntax};
use crate::Doubt;

/// What happens to one value. Everything inside a created or removed value is created or removed too.
#[derive(Debug, Clone, PartialEq)]
pub struct Diff {
    pub action: DiffAction,
    pub shape: DiffShape,
    /// Set on the innermost part that is to blame for a replacement. That part may itself be unchanged.
    pub forces_replacement: bool,
    pub may_replace: Option<Doubt>,
    /// The assumptions that the value rests on. They apply to its parts too, which do not repeat them.
    pub assumptions: Vec<AssumptionId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DiffAction {
    Created,
    Removed,
    Updated,
    Unchanged,
}

#[derive(Debug, Clone, PartialEq)]
pub enum DiffShape {
    Null,
    /// A number or a bool, as it is written.
    Literal(EcoString),
    /// A string of one line, without quotes.
    String(EcoString),
    /// A string of several lines. A line is never `Updated`.
    Lines(Vec<(DiffAction, EcoString)>),
    /// A string that holds a JSON object or array. If the string is updated and the content is
    /// unchanged, only the formatting differs.
    Json(Box<Diff>),
    Unknown(Origin),
    Masked(Masked),
    /// A value is replaced by one that cannot be compared with it part by part. `before` is `Removed` and `after`
    /// is `Created`.
    Swap {
        before: Box<Diff>,
        after: Box<Diff>,
    },
    /// In the order of the names.
    Object(Vec<DiffEntry>),
    /// In the order of the keys.
    Map(Vec<DiffEntry>),
    /// A list or tuple, aligned by a longest common subsequence.
    List(Vec<Diff>),
    /// Its removed elements come first, then its created ones, then the unchanged.
    Set(Vec<Diff>),
    /// The nested blocks of one type. Each is an `Object` without its unset attributes, unless it is
    /// masked or unknown.
    Blocks(Vec<Diff>),
    /// Stands for this many unchanged entries, elements or blocks that the text of a plan hides.
    /// As an entry it has no name.
    Hidden(u32),
}

/// A value that must not be shown. Both sides are hidden, even if only one is sensitive.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Masked {
    pub sensitivity: Sensitivity,
    /// False if the sensitivity alone changes, or nothing does.
    pub value_changes: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sensitivity {
    Kept,
    Gained,
    Lost,
}

#[derive(Debug, Clone, PartialEq)]
pub struct DiffEntry {
    pub name: EcoString,
    pub diff: Diff,
}

impl DiffEntry {
    /// Whether the entry tells which element of a list its object is, so that it is shown beside a change.
    pub fn is_key(&self) -> bool {
        const KEYS: [&str; 6] = ["id", "key", "name", "sid", "containerPort", "mountPath"];
        matches!(self.diff.shape, DiffShape::String(_) | DiffShape::Literal(_))
            && KEYS.iter().any(|key| self.name.eq_ignore_ascii_case(key))
    }
}

/// The diff of two objects of arguments. Either is null if there is no such side.
pub fn diff_of_arguments(before: &Value, after: &Value) -> Vec<DiffEntry> {
    let layout = Syntax::Body { block_names: Some(&[]), keeps_blanks: true };
    let mut entries = compare::entries(present(before), present(after), layout, &ReplacePaths::default());
    mask::entries(&mut entries, NameContext::Open, false);
    entries
}

impl Diff {
    pub fn new(action: DiffAction, shape: DiffShape) -> Self {
        Self { action, shape, forces_replacement: false, may_replace: None, assumptions: Vec::new() }
    }

    /// The diff of a value with itself, which is how a single value is shown masked.
    pub fn of_value(value: &Value) -> Self {
        let mut diff = compare::values(Some(value), Some(value), Syntax::Value, &ReplacePaths::default());
        mask::value(&mut diff, NameContext::Open, false);
        diff
    }

    /// Whether a view that hides what is unchanged should show this.
    pub fn is_notable(&self) -> bool {
        self.action != DiffAction::Unchanged
            || self.holds(&|part| part.forces_replacement || part.may_replace.is_some())
    }

    /// Whether this or any part of it passes `test`.
    fn holds(&self, test: &dyn Fn(&Diff) -> bool) -> bool {
        test(self)
            || match &self.shape {
                DiffShape::Object(entries) | DiffShape::Map(entries) => {
                    entries.iter().any(|entry| entry.diff.holds(test))
                }
                DiffShape::List(parts) | DiffShape::Blocks(parts) => {
                    parts.iter().any(|part| part.holds(test))
                }
                _ => false,
            }
    }
}

pub(crate) fn present(value: &Value) -> Option<&Value> {
    Some(value).filter(|value| !value.is_null())
}
