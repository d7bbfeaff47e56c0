//! The causes that lead from a value that differs back to the edit or the parameter behind it.

use ecow::EcoString;
use planscope_syntax::Span;
use planscope_value::{Path, Value};

use super::{ChangeSource, Evaluation};

/// One reason for which a resource, output, condition, mapping or parameter is not what it was.
#[derive(Debug, Clone)]
pub struct StackCause {
    /// The path to the part that differs, or empty for the whole. For a resource it starts with a property or an
    /// attribute.
    pub path: Path,
    /// The value at `path` on each side, or null where it is absent. Both are null if the cause shows no values.
    pub before: Value,
    pub after: Value,
    pub kind: CauseKind,
    pub span: Option<Span>,
}

impl StackCause {
    /// A cause that shows no values.
    pub fn new(path: Path, kind: CauseKind, span: Option<Span>) -> Self {
        Self { path, before: Value::NULL, after: Value::NULL, kind, span }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum CauseKind {
    /// The declaration's text was edited.
    Edit,
    /// Its text is the same, and an alias, a loop or a secret key makes the difference.
    Unedited,
    /// A parameter is given another value.
    Given,
    /// A parameter that was given a value falls back to its default.
    Defaulted,
    /// A parameter has no value any more.
    Assumed,
    /// It reads a parameter that has a new value, perhaps as a key of a mapping.
    Parameter { name: EcoString, mapping: Option<EcoString> },
    /// It tests a condition that flips.
    Condition(EcoString),
    /// It looks up an entry that was edited.
    Mapping { name: EcoString, keys: Path },
    /// The list of an `Fn::ForEach` gains or loses the item that makes this resource.
    Loop { name: EcoString, item: EcoString, parameter: Option<EcoString> },
    /// What a detail of the change set says.
    Source(ChangeSource, Evaluation),
}
