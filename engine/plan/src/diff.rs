//! The attribute diff of a change, as a tree that holds no secret.

mod align;
mod compare;
mod mask;

use ecow::EcoString;
use planscope_secrets::NameContext;
use planscope_value::{AssumptionId, Origin, Value};

use self::compare::{Flags, Layout};
use crate::{Action, Change, Doubt, Invocation, OutputChange};

/// What happens to one value. All that lies inside a created or removed value is so too.
#[derive(Debug, Clone, PartialEq)]
pub struct Diff {
    pub action: DiffAction,
    pub shape: DiffShape,
    /// Set on the innermost part that can be blamed, which may itself be unchanged.
    pub forces_replacement: bool,
    pub may_replace: Option<Doubt>,
    /// What the value rests on. Its parts rest on these too, without repeating them.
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
    /// One value gives way to another that it cannot be compared with part by part.
    /// `before` is `Removed` and `after` is `Created`.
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

/// A value that must not be shown. Neither side is, even if only one is sensitive.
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

impl Change {
    /// Each attribute and type of nested block that is set on either side, in the order of the names.
    pub fn diff(&self) -> Vec<DiffEntry> {
        let mut entries = self.unmasked_diff();
        // Only a provider's schema says what is sensitive. CloudFormation's do not.
        let has_schema = self.has_schema && !self.address.is_stack_resource();
        mask::entries(&mut entries, NameContext::of_type(self.address.type_name()), has_schema);
        entries
    }

    fn unmasked_diff(&self) -> Vec<DiffEntry> {
        if let Some(stated) = &self.stated_diff {
            return stated.to_vec();
        }
        let after = if self.action == Action::Forget { &self.before } else { &self.after };
        let flags = Flags::of(self);
        let entries = |keeps_blanks| {
            let layout = Layout::Body { block_names: Some(&self.block_names), keeps_blanks };
            compare::entries(present(&self.before), present(after), layout, &flags)
        };
        // To CloudFormation, "" is a value like any other.
        if self.address.is_stack_resource() {
            return entries(true);
        }
        // Older providers mix up null and "", so that difference shows only when it is the only one.
        let usual = entries(false);
        let explains_nothing = usual.iter().all(|entry| entry.diff.action == DiffAction::Unchanged);
        if self.action == Action::Update && explains_nothing { entries(true) } else { usual }
    }
}

impl OutputChange {
    pub fn diff(&self) -> Diff {
        let mut diff = self.unmasked_diff();
        mask::value(&mut diff, NameContext::of_address(&self.name), false);
        diff
    }

    fn unmasked_diff(&self) -> Diff {
        if let Some(stated) = &self.stated_diff {
            return stated.clone();
        }
        let before = (self.action != Action::Create).then_some(&self.before);
        let after = (self.action != Action::Delete).then_some(&self.after);
        let mut diff = compare::values(before, after, Layout::Value, &Flags::default());
        if self.sensitive && !matches!(diff.shape, DiffShape::Masked(_)) {
            let value_changes = diff.action == DiffAction::Updated;
            diff.shape = DiffShape::Masked(Masked { sensitivity: Sensitivity::Kept, value_changes });
        }
        if self.action == Action::Update {
            diff.action = DiffAction::Updated;
        }
        diff
    }
}

impl Invocation {
    /// The arguments that are set in its `config` block, all unchanged.
    pub fn arguments(&self) -> Vec<DiffEntry> {
        diff_of_arguments(&self.config, &self.config)
    }
}

/// The diff of two objects of arguments. Either is null if there is no such side.
pub fn diff_of_arguments(before: &Value, after: &Value) -> Vec<DiffEntry> {
    let layout = Layout::Body { block_names: Some(&[]), keeps_blanks: true };
    let mut entries = compare::entries(present(before), present(after), layout, &Flags::default());
    mask::entries(&mut entries, NameContext::Open, false);
    entries
}

impl Diff {
    pub fn new(action: DiffAction, shape: DiffShape) -> Self {
        Self { action, shape, forces_replacement: false, may_replace: None, assumptions: Vec::new() }
    }

    /// A value that does not change, for showing it by itself.
    pub fn of_value(value: &Value) -> Self {
        let mut diff = compare::values(Some(value), Some(value), Layout::Value, &Flags::default());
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

fn present(value: &Value) -> Option<&Value> {
    Some(value).filter(|value| !value.is_null())
}
