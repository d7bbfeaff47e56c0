//! Tells an error that only a stand-in causes from an error of the user's.
//!
//! An expression that fails gets a second trial, in which every guess is unknown. The language reports no
//! error that some value of an unknown would avoid. So if the trial passes, the real values may pass too,
//! and a placeholder is the result.

use std::fmt::Write;

use planscope_syntax::hcl::{Expr, ExprKind, TemplatePart};
use planscope_value::{Marks, Origin, Value, digest};

use super::{Evaluated, Evaluator, Failure, Mode, unknown_dynamic};

/// The weight beyond which a value is too slow to spell out for each instance.
pub(super) const MAX_SPELLED_OUT: u64 = 1024;

/// The second evaluation of an expression that failed.
pub(super) struct Trial {
    premise: Marks,
    /// The marks of all that was taken for unknown.
    blamed: Marks,
    /// The values of the references, so that the placeholder changes when one of them does.
    inputs: Vec<Value>,
}

impl Evaluator<'_> {
    /// The placeholder for `expr` if only a stand-in makes it fail, and otherwise its `failure`.
    #[cold]
    pub(super) fn excuse(&mut self, expr: &Expr, failure: Failure) -> Evaluated {
        let premise = self.scope.map(|scope| scope.premise()).unwrap_or_default();
        if self.trial.is_some() || !(self.consulted.is_guess() || premise.is_guess()) {
            return Err(failure);
        }
        self.trial = Some(Trial { premise, blamed: Marks::NONE, inputs: Vec::new() });
        let outcome = self.in_mode(Mode::Catch, |this| this.expr(expr));
        match (outcome, self.trial.take()) {
            (Ok(_), Some(Trial { premise, blamed, inputs })) if blamed.is_guess() => {
                self.spend(inputs.iter().map(|input| input.weight() / 16).sum(), expr.span)?;
                let mut name = String::new();
                outline(expr, &mut name);
                let marks = if premise.is_guess() { blamed.union(&premise) } else { blamed };
                Ok(Value::placeholder_for(&name, &inputs).with_marks(&marks.of_part()))
            }
            (Err(fatal @ Failure::Fatal(_)), _) => Err(fatal),
            _ => Err(failure),
        }
    }

    /// During a trial, an unknown in the place of a guess. Any other value stays as it is.
    pub(super) fn doubted(&mut self, value: Value) -> Value {
        match &mut self.trial {
            Some(trial) if value.marks().is_guess() => {
                trial.blamed.add(value.marks());
                unknown_dynamic(Origin::default())
            }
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
