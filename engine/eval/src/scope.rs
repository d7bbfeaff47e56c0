use ecow::EcoString;
use planscope_syntax::hcl::Traversal;
use planscope_syntax::{Diagnostic, FileUse, Files, Span, WithheldFiles};
use planscope_value::{AssumptionId, Marks, Value};
use planscope_workspace::Flavor;

use crate::Budget;

/// Everything outside an expression that its evaluation needs: references, files, the budget and the table of
/// assumptions.
pub trait Scope {
    /// Resolves the start of a reference. Returns the value and the number of steps used, such as 1 for `var.a.b`.
    /// The evaluator applies the remaining steps.
    ///
    /// An error here is fatal: neither `try` nor an untaken branch hides it. So leave an index that may be out of
    /// range to the evaluator. References in the body of a `for` over an empty collection are never resolved.
    fn resolve(&self, traversal: &Traversal) -> Result<(Value, usize), Diagnostic>;

    fn flavor(&self) -> Flavor;

    /// The name under which planscope knows the provider that the module calls `local_name`, if it knows it.
    fn provider_name(&self, local_name: &str) -> Option<EcoString> {
        Some(local_name.into())
    }

    /// The files that file functions read, by paths relative to the root module.
    fn files(&self) -> &dyn Files;

    /// The files that a link left out. They exist for the real tool, although [`Self::files`] may lack them.
    fn withheld_files(&self) -> Option<&WithheldFiles> {
        None
    }

    /// Whether this is After, and the withheld file at `path` is known to differ from Before's.
    fn is_edited_file(&self, _path: &str) -> bool {
        false
    }

    /// For a path at which [`Self::files`] gives nothing: if it may exist all the same, as one that a fetched module is
    /// not allowed to read does, records that as an assumption.
    fn unread_file(&self, _path: &str, _span: Span) -> Option<AssumptionId> {
        None
    }

    /// Records that the call at `span` used one of [`Self::files`]. One call may be reported many times.
    fn note_read(&self, _path: &str, _span: Span, _: FileUse) {}

    /// The result of the hash function at `span`, given the `digest` that it computed. A scope returns another
    /// value only if the hashed text came from withheld files.
    fn hashed(&self, digest: Value, _span: Span) -> Value {
        digest
    }

    fn phase(&self) -> Phase;

    /// The budget that all evaluation for this plan shares.
    fn budget(&self) -> &Budget;

    /// Records that a function's result cannot be known here. One call may be reported many times.
    fn assume(&self, assumed: Assumed) -> AssumptionId;

    /// Records the assumption that an absent file will exist when the real tool runs. With `None`, the absent file
    /// is an error.
    fn assume_file(&self, _: &AbsentFile<'_>) -> Option<AssumptionId> {
        None
    }

    /// The marks of the enclosing `count` or `for_each`, which decided that the expression is evaluated at all.
    fn premise(&self) -> Marks {
        Marks::NONE
    }

    /// Whether the workspace holds a redacted secret. The first call may be slow.
    fn has_stand_ins(&self) -> bool {
        false
    }

    /// Records that the expression at `span` failed because of a redacted secret, and is assumed to pass with the
    /// real one.
    fn assume_secret(&self, _span: Span) -> Option<AssumptionId> {
        None
    }
}

/// Whether the file at `path` exists, but its bytes are not here.
pub(crate) fn is_withheld(path: &str, scope: &dyn Scope) -> bool {
    scope.withheld_files().is_some_and(|withheld| withheld.contains(path))
}

/// A file or folder that a function asked for and that is not in the workspace.
#[derive(Debug, Clone, Copy)]
pub struct AbsentFile<'a> {
    /// The path in the form that [`Files`] takes.
    pub path: &'a str,
    /// Whether the path must not be shown.
    pub is_secret: bool,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// Clock and random functions return unknowns.
    Plan,
    /// A simulated apply, in which clock and random functions return fixed stand-ins.
    Apply,
}

/// A function result that the real tool would know and planscope makes up.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Assumed {
    /// The function, such as `plantimestamp()`.
    pub subject: EcoString,
    /// Whole sentences that say why the result is not known and what stands in for it.
    pub description: EcoString,
    /// The span of the call.
    pub span: Span,
}
