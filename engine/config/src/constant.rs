//! Evaluates the arguments that must be constants.

use planscope_syntax::Diagnostic;
use planscope_syntax::hcl::{Expr, ExprKind};
use planscope_value::Value;

/// Evaluates an expression that may hold no reference and no call. One that did not parse gives `None` and no
/// second error.
pub(crate) fn evaluate(expr: &Expr, diagnostics: &mut Vec<Diagnostic>) -> Option<Value> {
    if expr.kind == ExprKind::Invalid {
        return None;
    }
    planscope_eval::evaluate_constant(expr).map_err(|error| diagnostics.push(error)).ok()
}
