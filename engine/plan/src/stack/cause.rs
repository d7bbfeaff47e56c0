//! The links of the way back from a value that differs to the edit or the parameter behind it.

use ecow::EcoString;
use planscope_syntax::Span;
use planscope_value::{Path, Value};

use super::{ChangeSource, Evaluation};

/// One reason for which a resource, output, condition, mapping or parameter is not what it was.
#[derive(Debug, Clone)]
pub struct StackCause {
    /// The part that differs. A resource's starts with a property or an attribute. Empty for the whole.
    pub path: Path,
    /// That part on each side: null where it is absent, and on both sides if it is not told.
    pub before: Value,
    pub after: Value,
    pub kind: CauseKind,
    pub span: Option<Span>,
}

impl StackCause {
    /// A cause that tells no values.
    pub fn new(path: Path, kind: CauseKind, span: Option<Span>) -> Self {
        Self { path, before: Value::NULL, after: Value::NULL, kind, span }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum CauseKind {
    /// Its text is not what it was.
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
