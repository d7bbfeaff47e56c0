//! Tells whether a failure is caused by a redacted secret.
//!
//! A link has a text such as `RedactedSecret01` where its sender had a secret. That text is an ordinary string, so
//! the plan keeps its definite actions. But it gets the `redacted` mark, which spreads to what is computed from it,
//! and an expression that fails is retried with such values unknown.

use planscope_secrets::holds_stand_in;
use planscope_syntax::hcl::Expr;
use planscope_value::{Marks, Origin, Value};

use super::retry::Retry;
use super::{Evaluator, Mode, unknown_dynamic};
use crate::Scope;

/// A value above this weight is too slow to search for each instance. A large collection's elements are still
/// searched when they are read from it.
const MAX_SEARCHED_WEIGHT: u64 = 16 * 1024;

/// Evaluates `expr` with the redacted secrets unknown. `None` if it uses none of them, or fails.
pub fn evaluate_without_secrets(expr: &Expr, scope: &dyn Scope) -> Option<Value> {
    let retry = Some(scope.has_stand_ins().then(Retry::of_secrets)?);
    let mut evaluator = Evaluator { mode: Mode::Catch, retry, ..Evaluator::new(Some(scope), scope.budget()) };
    let value = evaluator.expr(expr).ok()?;
    evaluator.retry?.met_secret.then_some(value)
}

/// Applies `replace` to each part of the value that depends on a redacted secret. `None` if there is no such part.
pub fn replace_redacted(value: &Value, replace: &mut dyn FnMut(&Value) -> Value) -> Option<Value> {
    let is_redacted = |part: &Value| part.marks().redacted || part.size().is_none() && holds_stand_in(part);
    (value.deep_marks().redacted || holds_stand_in(value))
        .then(|| value.transform(&mut |_, part| is_redacted(part).then(|| replace(part))))
}

impl Evaluator<'_> {
    /// Adds the `redacted` mark to a string or number that holds the stand-in for a secret. It may come from a
    /// file, a flag or a state, so it is recognised by its text, before a function such as `length` loses that
    /// text.
    #[inline]
    pub(super) fn marked_if_redacted(&self, value: Value) -> Value {
        let is_searched =
            || value.weight() <= MAX_SEARCHED_WEIGHT || self.scope.is_some_and(Scope::has_stand_ins);
        match value.size().is_none() && !value.marks().redacted && is_searched() && holds_stand_in(&value) {
            true => value.with_marks(&Marks::redacted()),
            false => value,
        }
    }

    pub(super) fn without_secrets(&mut self, value: Value) -> Value {
        if !value.marks().redacted && value.weight() > MAX_SEARCHED_WEIGHT {
            return value;
        }
        let replaced = replace_redacted(&value, &mut |part| {
            self.note_input(part);
            if let Some(retry) = &mut self.retry {
                retry.met_secret = true;
                retry.replaced_marks.add(&part.deep_marks().only_secrecy());
            }
            unknown_dynamic(Origin::default())
        });
        replaced.unwrap_or(value)
    }
}
