//! Evaluates arithmetic, comparisons and logic.

use std::cmp::Ordering;

use ecow::eco_format;
use planscope_syntax::hcl::{BinaryOp, Expr, UnaryOp};
use planscope_syntax::{Diagnostic, Span};
use planscope_value::{Bound, Number, Type, Value, View};

use super::{Evaluated, Evaluator, Failure, Mode, origin_among};
use crate::budget::COMPARED_PER_STEP;

pub(super) fn unary_type(op: UnaryOp) -> Type {
    match op {
        UnaryOp::Negate => Type::Number,
        UnaryOp::Not => Type::Bool,
    }
}

pub(super) fn result_type(op: BinaryOp) -> Type {
    if arithmetic(op).is_some() { Type::Number } else { Type::Bool }
}

fn arithmetic(op: BinaryOp) -> Option<fn(&Number, &Number) -> Option<Number>> {
    match op {
        BinaryOp::Add => Some(Number::plus),
        BinaryOp::Subtract => Some(Number::minus),
        BinaryOp::Multiply => Some(Number::times),
        BinaryOp::Divide => Some(Number::divided_by),
        BinaryOp::Modulo => Some(Number::modulo),
        _ => None,
    }
}

/// Builds an operator's result with the marks of its operands. If `known` is `None`, the result is an unknown with
/// their origin.
fn result(known: Option<Value>, ty: Type, operands: &[&Value]) -> Value {
    let value =
        known.unwrap_or_else(|| Value::unknown(ty, origin_among(operands.iter().copied())).refine_not_null());
    operands.iter().fold(value, |value, operand| value.with_marks(&operand.deep_marks()))
}

impl Evaluator<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: &Expr) -> Evaluated {
        let value = self.operand(operand, &unary_type(op))?;
        let known = match value.view() {
            View::Number(number) => Some(number.negate().into()),
            View::Bool(truth) => Some((!truth).into()),
            _ => None,
        };
        Ok(result(known, unary_type(op), &[&value]))
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> Evaluated {
        match op {
            BinaryOp::And | BinaryOp::Or => self.logic(op == BinaryOp::Or, left, right),
            BinaryOp::Equal | BinaryOp::NotEqual => {
                let span = left.span.to(right.span);
                let (left, right) = (self.expr(left)?, self.expr(right)?);
                self.spend(left.weight().min(right.weight()) / COMPARED_PER_STEP, span)?;
                let known = left.equals(&right).map(|equal| (equal == (op == BinaryOp::Equal)).into());
                // Whether an object is null tells nothing of the secrets in it.
                let outline = |value: &Value| match left.is_null() || right.is_null() {
                    true => value.clone().without_secrecy().with_marks(value.marks()),
                    false => value.clone(),
                };
                Ok(result(known, Type::Bool, &[&outline(&left), &outline(&right)]))
            }
            _ => {
                let operands = [self.operand(left, &Type::Number)?, self.operand(right, &Type::Number)?];
                self.numeric(op, &operands, left.span.to(right.span))
            }
        }
    }

    fn operand(&mut self, expr: &Expr, ty: &Type) -> Evaluated {
        let value = self.expr(expr)?;
        self.require(&value, ty, "operand", expr.span)
    }

    fn numeric(&self, op: BinaryOp, operands: &[Value; 2], span: Span) -> Evaluated {
        let [left, right] = operands;
        let known = match (arithmetic(op), left.as_number().zip(right.as_number())) {
            (None, _) => compare(op, left, right).map(Value::from),
            (Some(_), None) => None,
            (Some(calculate), Some((a, b))) => Some(match calculate(a, b) {
                Some(number) => number.into(),
                None => return Err(self.fail(|| undefined(op).at(span))),
            }),
        };
        Ok(result(known, result_type(op), &[left, right]))
    }

    /// Evaluates `&&` or `||`. `decisive` is false for `&&` and true for `||`: an operand with that value settles
    /// the result, even if the other is unknown or fails.
    fn logic(&mut self, decisive: bool, left: &Expr, right: &Expr) -> Evaluated {
        let left_value = match self.expr(left) {
            Err(fatal @ Failure::Fatal(_)) => return Err(fatal),
            Err(error) => Err(error),
            Ok(value) => Ok(self.truth(&value, left.span)?),
        };
        // For settling the result, a null counts as false.
        let settles = |value: &Value| value.is_known() && (value.as_bool() == Some(true)) == decisive;
        let right_matters = left_value.as_ref().is_ok_and(|value| value.is_known() && !settles(value));
        let right_value =
            self.in_mode(if right_matters { self.mode } else { Mode::TypeOnly }, |this| this.expr(right))?;
        let right_value = self.truth(&right_value, right.span)?;
        let left_value = match left_value {
            Err(_) if settles(&right_value) => {
                return Ok(result(Some(decisive.into()), Type::Bool, &[&right_value]));
            }
            left_value => left_value?,
        };
        let known = if settles(&left_value) || settles(&right_value) {
            Some(decisive.into())
        } else if left_value.is_known() && right_value.is_known() {
            self.require(&left_value, &Type::Bool, "operand", left.span)?;
            self.require(&right_value, &Type::Bool, "operand", right.span)?;
            Some((!decisive).into())
        } else {
            None
        };
        // If a certain operand settles the result, a guess in the other one does not make the result a guess.
        let (left_value, right_value) = match (settles(&left_value), settles(&right_value)) {
            (_, true) if left_value.marks().is_guess() && !right_value.marks().is_guess() => {
                (only_secrecy(left_value), right_value)
            }
            (true, _) => (left_value, only_secrecy(right_value)),
            _ => (left_value, right_value),
        };
        Ok(result(known, Type::Bool, &[&left_value, &right_value]))
    }

    /// Converts `value` to a bool, but lets null pass.
    fn truth(&self, value: &Value, span: Span) -> Evaluated {
        if value.is_null() { Ok(value.clone()) } else { self.require(value, &Type::Bool, "operand", span) }
    }
}

/// Keeps only the secrecy marks of an operand that did not affect the result.
fn only_secrecy(value: Value) -> Value {
    let marks = value.marks().only_secrecy();
    value.replace_marks(marks)
}

fn undefined(op: BinaryOp) -> Diagnostic {
    let detail = eco_format!("The result of this {} is not a number, or is too large.", op.symbol());
    Diagnostic::error("Operation failed", detail).with_hint("Check for a division of zero by zero.")
}

/// Compares two numbers. Unknown ones give an answer only if their ranges do not overlap.
fn compare(op: BinaryOp, left: &Value, right: &Value) -> Option<bool> {
    let order = match left.as_number().zip(right.as_number()) {
        Some((a, b)) => a.compare(b),
        None => {
            let (a, b) = (left.range(), right.range());
            let below = |upper: Option<Bound>, lower: Option<Bound>| {
                upper.zip(lower).is_some_and(|(upper, lower)| upper.number.compare(&lower.number).is_lt())
            };
            match (below(a.upper, b.lower), below(b.upper, a.lower)) {
                (true, _) => Ordering::Less,
                (_, true) => Ordering::Greater,
                _ => return None,
            }
        }
    };
    let is_equal = || left.equals(right) == Some(true);
    Some(match op {
        BinaryOp::Less => order.is_lt(),
        BinaryOp::Greater => order.is_gt(),
        BinaryOp::LessOrEqual => order.is_lt() || is_equal(),
        _ => order.is_gt() || is_equal(),
    })
}
