//! Tells an error that only a stand-in causes from an error of the user's.
//!
//! An expression that fails gets a second trial, in which every guess is unknown. The language reports no
//! error that some value of an unknown would avoid. So if the trial passes, the real values may pass too,
//! and a placeholder is the result. If it fails, a further trial takes the stand-ins for secrets for unknown too.

use std::fmt::Write;

use planscope_syntax::hcl::{Expr, ExprKind, TemplatePart};
use planscope_value::{Marks, Origin, Value, digest};

use super::{Evaluated, Evaluator, Failure, Mode, unknown_dynamic};

/// The weight beyond which a value is too slow to spell out for each instance.
pub(super) const MAX_SPELLED_OUT: u64 = 1024;

/// The second evaluation of an expression that failed.
#[derive(Default)]
pub(super) struct Trial {
    premise: Marks,
    /// The marks of all that was taken for unknown.
    pub(super) blamed: Marks,
    /// The values of the references, so that the placeholder changes when one of them does.
    inputs: Vec<Value>,
    /// Whether the stand-ins for secrets are unknown too.
    pub(super) doubts_secrets: bool,
    pub(super) met_secret: bool,
}

impl Trial {
    pub(super) fn of_secrets() -> Self {
        Self { doubts_secrets: true, ..Self::default() }
    }
}

impl Evaluator<'_> {
    /// The placeholder for `expr` if only a stand-in makes it fail, and otherwise its `failure`.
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

    /// The finished trial, unless `expr` fails in it too.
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

    /// During a trial, an unknown in the place of a guess. Any other value stays as it is.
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

    /// As [`Self::doubted`], for what a reference gives. Where a stand-in switched a block on, its inputs
    /// may be blank because the block is really off, so those are in doubt too.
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

/// Writes what tells the expression from an edited one, whatever its place and spacing. Literal text may be
/// secret, so only its digest is written.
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
