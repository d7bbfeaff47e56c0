use ecow::EcoString;
use planscope_syntax::Diagnostic;
use planscope_syntax::hcl::Expr;
use planscope_value::{Marks, Value};

use super::{Evaluator, Failure};
use crate::{Budget, Scope};

/// A scope with more names, such as the iterator of a `dynamic` block. Later names hide earlier ones.
#[derive(Clone)]
pub struct Bindings<'a> {
    scope: &'a dyn Scope,
    names: Vec<(EcoString, Value)>,
    premise: Marks,
}

impl<'a> Bindings<'a> {
    pub fn over(scope: &'a dyn Scope) -> Self {
        Self { scope, names: Vec::new(), premise: Marks::NONE }
    }

    /// Adds the marks of the collection that is being iterated to the [`Scope::premise`].
    pub fn resting_on(self, premise: &Marks) -> Self {
        Self { premise: self.premise.union(premise), ..self }
    }

    pub fn with(mut self, name: impl Into<EcoString>, value: Value) -> Self {
        self.names.push((name.into(), value));
        self
    }

    pub fn budget(&self) -> &'a Budget {
        self.scope.budget()
    }

    pub fn premise(&self) -> Marks {
        self.scope.premise().union(&self.premise)
    }

    /// The value of `expr`, or its first error.
    pub fn evaluate(&self, expr: &Expr) -> Result<Value, Diagnostic> {
        let mut evaluator = Evaluator::new(Some(self.scope), self.budget());
        (evaluator.locals, evaluator.premise) = (self.names.clone(), self.premise.clone());
        evaluator.expr(expr).map_err(Failure::into_diagnostic)
    }
}
