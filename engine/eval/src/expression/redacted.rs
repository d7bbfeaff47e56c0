//! Evaluation in which the stand-ins for secrets are unknown, to tell whether a failure rests on one.
//!
//! A link has `RedactedSecret01` where its sender had a secret. That is an ordinary string until something fails,
//! so the plan keeps its firm actions, and a plan in which nothing fails never looks for one.

use planscope_secrets::holds_stand_in;
use planscope_syntax::hcl::{Expr, Traversal};
use planscope_value::{Origin, Value};

use super::excuse::Trial;
use super::{Evaluator, Mode, unknown_dynamic};
use crate::Scope;

/// The weight beyond which a collection is too slow to search for each instance. Its parts are still searched
/// as they are picked from it.
const MAX_SEARCHED: u64 = 16 * 1024;

/// Following a name to its definition takes far more stack than one level of an expression.
const LEVELS_PER_DEFINITION: u32 = 4;

/// The value of `expr` with the stand-ins for secrets unknown. `None` if it meets none, or fails.
pub fn evaluate_without_secrets(expr: &Expr, scope: &dyn Scope) -> Option<Value> {
    scope.redactions().and_then(|_| evaluate_at_depth(expr, scope, 0))
}

/// The value with what `replace` gives for each string or number from which a secret was taken.
/// `None` if it has none.
pub fn replace_redacted(value: &Value, replace: &mut dyn FnMut(&Value) -> Value) -> Option<Value> {
    let is_redacted = |part: &Value| part.size().is_none() && holds_stand_in(part);
    holds_stand_in(value).then(|| value.transform(&mut |_, part| is_redacted(part).then(|| replace(part))))
}

fn evaluate_at_depth(expr: &Expr, scope: &dyn Scope, recursion: u32) -> Option<Value> {
    let trial = Some(Trial::of_secrets());
    let mut evaluator =
        Evaluator { mode: Mode::Catch, trial, recursion, ..Evaluator::new(Some(scope), scope.budget()) };
    let value = evaluator.expr(expr).ok()?;
    evaluator.trial?.met_secret.then_some(value)
}

impl Evaluator<'_> {
    /// What a reference gives with the secrets behind it unknown, and how many steps that takes. `None` if it
    /// rests on none, or no trial asks. `actual` is what it really gives.
    pub(super) fn recomputed(&mut self, traversal: &Traversal, actual: &Value) -> Option<(Value, usize)> {
        self.trial.as_ref().filter(|trial| trial.doubts_secrets)?;
        let depth = self.recursion + LEVELS_PER_DEFINITION;
        let evaluate = |expr: &Expr, scope: &dyn Scope| evaluate_at_depth(expr, scope, depth);
        let recomputed = self.scope?.redactions()?.recompute(traversal, &evaluate)?;
        self.blame_secret(actual);
        Some(recomputed)
    }

    pub(super) fn without_secrets(&mut self, value: Value) -> Value {
        if value.size().is_some() && value.weight() > MAX_SEARCHED {
            return value;
        }
        let replaced = replace_redacted(&value, &mut |part| {
            self.blame_secret(part);
            unknown_dynamic(Origin::default())
        });
        replaced.unwrap_or(value)
    }

    fn blame_secret(&mut self, value: &Value) {
        self.note_input(value);
        if let Some(trial) = &mut self.trial {
            trial.met_secret = true;
            trial.blamed.add(&value.deep_marks().only_secrecy());
        }
    }
}
