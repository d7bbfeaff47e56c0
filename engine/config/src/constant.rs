use planscope_syntax::Diagnostic;
use planscope_syntax::hcl::{Expr, ExprKind};
use planscope_value::Value;

/// The value of an expression that may hold no reference and no call. What did not parse has no
/// value, and its error is not repeated.
pub(crate) fn evaluate(expr: &Expr, diagnostics: &mut Vec<Diagnostic>) -> Option<Value> {
    if expr.kind == ExprKind::Invalid {
        return None;
    }
    planscope_eval::evaluate_constant(expr).map_err(|error| diagnostics.push(error)).ok()
}
