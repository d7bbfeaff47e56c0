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
pub(super) const MAX_SPELLED_OUT: u64 = 1024;

/// The state of the repeated evaluation of an expression that failed.
#[derive(Default)]
pub(super) struct Trial {
    premise: Marks,
    /// The marks of all the guesses that were replaced by unknowns.
    pub(super) blamed: Marks,
    /// The values of the references. They go into the placeholder's name, so that it changes when one of them does.
    inputs: Vec<Value>,
    /// Whether redacted secrets are replaced by unknowns too.
    pub(super) doubts_secrets: bool,
    pub(super) met_secret: bool,
}

impl Trial {
    pub(super) fn of_secrets() -> Self {
        Self { doubts_secrets: true, ..Self::default() }
    }
}

impl Evaluator<'_> {
    /// Returns a placeholder for `expr` if only a stand-in makes it fail, and otherwise its `failure`.
    #[cold]
    pub(super) fn excuse(&mut self, expr: &Expr, failure: Failure) -> Evaluated {
        let Some(scope) = self.scope.filter(|_| self.trial.is_none()) else { return Err(failure) };
        let premise = scope.premise();
        if (self.consulted.is_guess() || premise.is_guess())
            && let Some(trial) = self.passed(expr, Trial { premise: premise.clone(), ..Trial::default() })?
            && trial.blamed.is_guess()
        {
            return self.placeholder(expr, trial);
        }
        if scope.has_stand_ins()
            && let Some(trial) = self.passed(expr, Trial { premise, ..Trial::of_secrets() })?
            && trial.met_secret
            && let Some(assumption) = scope.assume_secret(self.template_call.unwrap_or(expr.span))
        {
            return Ok(self.placeholder(expr, trial)?.assuming(assumption));
        }
        Err(failure)
    }

    /// Evaluates `expr` again under `retry`. Returns the finished retry if that passes, and `None` if it fails.
    fn passed(&mut self, expr: &Expr, trial: Trial) -> Evaluated<Option<Trial>> {
        self.trial = Some(trial);
        let outcome = self.in_mode(Mode::Catch, |this| this.expr(expr));
        match (outcome, self.trial.take()) {
            (Ok(_), trial) => Ok(trial),
            (Err(fatal @ Failure::Fatal(_)), _) => Err(fatal),
            (Err(_), _) => Ok(None),
        }
    }

    fn placeholder(&self, expr: &Expr, Trial { premise, blamed, inputs, .. }: Trial) -> Evaluated {
        self.spend(inputs.iter().map(|input| input.weight() / 16).sum(), expr.span)?;
        let mut name = String::new();
        outline(expr, &mut name);
        let marks = if premise.is_guess() { blamed.union(&premise) } else { blamed };
        Ok(Value::placeholder_for(&name, &inputs).with_marks(&marks.of_part()))
    }

    /// During a retry, replaces a guess by an unknown. Any other value stays as it is.
    pub(super) fn doubted(&mut self, value: Value) -> Value {
        match &mut self.trial {
            Some(trial) if value.marks().is_guess() => {
                trial.blamed.add(value.marks());
                unknown_dynamic(Origin::default())
            }
            Some(trial) if trial.doubts_secrets => self.without_secrets(value),
            _ => value,
        }
    }

    /// Like [`Self::unknown_if_guess`], for the value of a reference. If a stand-in switched the block on, an input
    /// may be blank only because the block is really off, so a blank value counts as a guess too.
    pub(super) fn doubted_input(&mut self, value: Value) -> Value {
        let marks = match &self.trial {
            Some(trial) if value.is_blank() => trial.premise.clone(),
            _ => Marks::NONE,
        };
        self.doubted(value.with_marks(&marks))
    }

    pub(super) fn note_input(&mut self, value: &Value) {
        if let Some(trial) = self.trial.as_mut().filter(|_| value.weight() <= MAX_SPELLED_OUT) {
            trial.inputs.push(value.clone());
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
        ExprKind::String(literal) => write_digest(literal, text),
        ExprKind::Template(parts) => parts.iter().try_for_each(|part| match part {
            TemplatePart::Literal(literal) => write_digest(literal, text),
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

fn write_digest(literal: &str, text: &mut String) -> std::fmt::Result {
    write!(text, "#{:08x}", digest(literal))
}
