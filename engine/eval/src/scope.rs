use ecow::EcoString;
use planscope_syntax::hcl::Traversal;
use planscope_syntax::{Diagnostic, FileUse, Files, Span, WithheldFiles};
use planscope_value::{AssumptionId, Marks, Value};
use planscope_workspace::Flavor;

use crate::Budget;

/// What an expression can see of the world around it.
pub trait Scope {
    /// The value of the traversal's root and as many of its steps as name one thing, with the number of
    /// those steps: 1 for `var.a.b`. The evaluator takes the remaining steps.
    ///
    /// An error here is final: neither `try` nor an untaken branch hides it. So leave an index that may
    /// be out of range to the evaluator. References in the body of a `for` over nothing never get here.
    fn resolve(&self, traversal: &Traversal) -> Result<(Value, usize), Diagnostic>;

    fn flavor(&self) -> Flavor;

    /// What file functions read, by paths relative to the root module.
    fn files(&self) -> &dyn Files;

    /// The files that exist for the real tool although [`Self::files`] may lack them.
    fn withheld_files(&self) -> Option<&WithheldFiles> {
        None
    }

    /// Records that the call at `span` used one of [`Self::files`]. One call may be reported many times.
    fn note_read(&self, _path: &str, _span: Span, _: FileUse) {}

    /// What the hash function at `span` gives, where `digest` is what it computed. That is another only if its
    /// argument is made of withheld files.
    fn hashed(&self, digest: Value, _span: Span) -> Value {
        digest
    }

    fn phase(&self) -> Phase;

    /// What all evaluation for this plan draws on.
    fn budget(&self) -> &Budget;

    /// Records that a function's result cannot be known here. One call may be reported many times.
    fn assume(&self, assumed: Assumed) -> AssumptionId;

    /// The assumption that an absent file will be there when the real tool runs. `None` leaves it an error.
    fn assume_file(&self, _: &AbsentFile<'_>) -> Option<AssumptionId> {
        None
    }

    /// The marks of the `count` or `for_each` without which the expression would not be evaluated.
    fn premise(&self) -> Marks {
        Marks::NONE
    }

    /// Whether some secret of the workspace has a stand-in. The first answer may be slow.
    fn has_stand_ins(&self) -> bool {
        false
    }

    /// The assumption on which the expression at `span` rests, where such a stand-in made it fail.
    fn assume_secret(&self, _span: Span) -> Option<AssumptionId> {
        None
    }
}

/// A file or folder that is asked for and is not in the workspace.
#[derive(Debug, Clone, Copy)]
pub struct AbsentFile<'a> {
    /// As [`Files`] takes it.
    pub path: &'a str,
    /// Whether the path must not be shown.
    pub is_secret: bool,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// Clock and random functions are unknown.
    Plan,
    /// A simulated apply, in which they give fixed stand-ins.
    Apply,
}

/// A function result that the real tool would know and planscope makes up.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Assumed {
    /// The function, such as `plantimestamp()`.
    pub subject: EcoString,
    /// Whole sentences on why it is not known and what stands in for it.
    pub description: EcoString,
    /// The call.
    pub span: Span,
}

/// A scope with more names, such as the iterator of a `dynamic` block. Later names hide earlier ones.
pub struct Bindings<'a> {
    parent: &'a dyn Scope,
    names: Vec<(EcoString, Value)>,
    premise: Marks,
}

impl<'a> Bindings<'a> {
    pub fn over(parent: &'a dyn Scope) -> Self {
        Self { parent, names: Vec::new(), premise: Marks::NONE }
    }

    /// Adds the marks of the collection that the names go through to the [`Scope::premise`].
    pub fn resting_on(self, premise: Marks) -> Self {
        Self { premise, ..self }
    }

    pub fn with(mut self, name: impl Into<EcoString>, value: Value) -> Self {
        self.names.push((name.into(), value));
        self
    }
}

impl Scope for Bindings<'_> {
    fn resolve(&self, traversal: &Traversal) -> Result<(Value, usize), Diagnostic> {
        match self.names.iter().rfind(|(name, _)| *name == traversal.root.text) {
            Some((_, value)) => Ok((value.clone(), 0)),
            None => self.parent.resolve(traversal),
        }
    }

    fn flavor(&self) -> Flavor {
        self.parent.flavor()
    }

    fn files(&self) -> &dyn Files {
        self.parent.files()
    }

    fn withheld_files(&self) -> Option<&WithheldFiles> {
        self.parent.withheld_files()
    }

    fn note_read(&self, path: &str, span: Span, usage: FileUse) {
        self.parent.note_read(path, span, usage);
    }

    fn hashed(&self, digest: Value, span: Span) -> Value {
        self.parent.hashed(digest, span)
    }

    fn phase(&self) -> Phase {
        self.parent.phase()
    }

    fn budget(&self) -> &Budget {
        self.parent.budget()
    }

    fn assume(&self, assumed: Assumed) -> AssumptionId {
        self.parent.assume(assumed)
    }

    fn assume_file(&self, file: &AbsentFile<'_>) -> Option<AssumptionId> {
        self.parent.assume_file(file)
    }

    fn premise(&self) -> Marks {
        self.parent.premise().union(&self.premise)
    }

    fn has_stand_ins(&self) -> bool {
        self.parent.has_stand_ins()
    }

    fn assume_secret(&self, span: Span) -> Option<AssumptionId> {
        self.parent.assume_secret(span)
    }
}
