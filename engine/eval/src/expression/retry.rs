//! Tells an error that only a stand-in causes from a real error in the configuration.
//!
//! An expression that fails is evaluated again with every guess replaced by an unknown. The language reports no
//! error that some value of an unknown would avoid. So if this retry passes, the real values may pass too, and the
//! result is a placeholder. If it fails, a second retry also makes the redacted secrets unknown.

use std::fmt::Write;

use planscope_syntax::hcl::{Expr, ExprKind, TemplatePart};
use planscope_value::{Marks, Origin, Value, digest};

use super::{Evaluated, Evaluator, Failure, Mode, unknown_dynamic};

/// A value above this weight is left out of a placeholder's name, since printing it for each instance would be too
/// slow.
pub(super) const MAX_PRINTED_WEIGHT: u64 = 1024;

/// The state of the repeated evaluation of an expression that failed.
#[derive(Default)]
pub(super) struct Retry {
    premise: Marks,
    /// The marks of all the guesses that were replaced by unknowns.
    pub(super) replaced_marks: Marks,
    /// The values of the references. They go into the placeholder's name, so that it changes when one of them does.
    inputs: Vec<Value>,
    /// Whether redacted secrets are replaced by unknowns too.
    pub(super) replaces_secrets: bool,
    pub(super) met_secret: bool,
}

impl Retry {
    pub(super) fn of_secrets() -> Self {
        Self { replaces_secrets: true, ..Self::default() }
    }
}

impl Evaluator<'_> {
    /// Returns a placeholder for `expr` if only a stand-in makes it fail, and otherwise its `failure`.
    #[cold]
    pub(super) fn retry_failure(&mut self, expr: &Expr, failure: Failure) -> Evaluated {
        let Some(scope) = self.scope.filter(|_| self.retry.is_none()) else { return Err(failure) };
        let premise = scope.premise().union(&self.premise);
        if (self.consulted.is_guess() || premise.is_guess())
            && let Some(retry) = self.retried(expr, Retry { premise: premise.clone(), ..Retry::default() })?
            && retry.replaced_marks.is_guess()
        {
            return self.placeholder(expr, retry);
        }
        if scope.has_stand_ins()
            && let Some(retry) = self.retried(expr, Retry { premise, ..Retry::of_secrets() })?
            && retry.met_secret
            && let Some(assumption) = scope.assume_secret(self.template_call.unwrap_or(expr.span))
        {
            return Ok(self.placeholder(expr, retry)?.assuming(assumption));
        }
        Err(failure)
    }

    /// Evaluates `expr` again under `retry`. Returns the finished retry if that passes, and `None` if it fails.
    fn retried(&mut self, expr: &Expr, retry: Retry) -> Evaluated<Option<Retry>> {
        self.retry = Some(retry);
        let outcome = self.in_mode(Mode::Catch, |this| this.expr(expr));
        match (outcome, self.retry.take()) {
            (Ok(_), retry) => Ok(retry),
            (Err(fatal @ Failure::Fatal(_)), _) => Err(fatal),
            (Err(_), _) => Ok(None),
        }
    }

    fn placeholder(&self, expr: &Expr, Retry { premise, replaced_marks, inputs, .. }: Retry) -> Evaluated {
        self.spend(inputs.iter().map(|input| input.weight() / 16).sum(), expr.span)?;
        let mut name = String::new();
        outline(expr, &mut name);
        let marks = if premise.is_guess() { replaced_marks.union(&premise) } else { replaced_marks };
        Ok(Value::placeholder_for(&name, &inputs).with_marks(&marks.of_part()))
    }

    /// During a retry, replaces a guess by an unknown. Any other value stays as it is.
    pub(super) fn unknown_if_guess(&mut self, value: Value) -> Value {
        match &mut self.retry {
            Some(retry) if value.marks().is_guess() => {
                retry.replaced_marks.add(value.marks());
                unknown_dynamic(Origin::default())
            }
            Some(retry) if retry.replaces_secrets => self.without_secrets(value),
            _ => value,
        }
    }

    /// Like [`Self::unknown_if_guess`], for the value of a reference. If a stand-in switched the block on, an input
    /// may be blank only because the block is really off, so a blank value counts as a guess too.
    pub(super) fn unknown_if_guessed_input(&mut self, value: Value) -> Value {
        let marks = match &self.retry {
            Some(retry) if value.is_blank() => retry.premise.clone(),
            _ => Marks::NONE,
        };
        self.unknown_if_guess(value.with_marks(&marks))
    }

    pub(super) fn note_input(&mut self, value: &Value) {
        if let Some(retry) = self.retry.as_mut().filter(|_| value.weight() <= MAX_PRINTED_WEIGHT) {
            retry.inputs.push(value.clone());
        }
    }
}

/// Writes a summary of the expression that changes with an edit, but not with position or spacing. Literal text may
/// be secret, so only its digest is written.
fn outline(expr: &Expr, text: &mut String) {
    let _ = match &expr.kind {
        ExprKind::Traversal(traversal) => write!(text, "{traversal}"),
        ExprKind::Call(call) => write!(text, "{}", call.name.text),
        ExprKind::Number(number) => write!(text, "{number}"),
        ExprKind::Bool(truth) => write!(text, "{truth}"),
        ExprKind::Binary { op, .. } => write!(text, "{}", op.symbol()),
        ExprKind::String(literal) => write!(text, "#{:08x}", digest(literal)),
        ExprKind::Template(parts) => parts.iter().try_for_each(|part| match part {
            TemplatePart::Literal(literal) => write!(text, "#{:08x}", digest(literal)),
            _ => Ok(()),
        }),
        ExprKind::Steps { steps, .. } => steps.iter().try_for_each(|step| write!(text, "{step}")),
        _ => Ok(()),
    };
    for child in expr.children() {
        if !text.is_empty() {
            text.push(' ');
        }
        outline(child, text);
    }
}
