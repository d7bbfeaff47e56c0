//! Evaluates `condition ? then : otherwise`.

use ecow::eco_format;
use planscope_syntax::hcl::Expr;
use planscope_syntax::{Diagnostic, Span};
use planscope_value::{Bound, Origin, Refinements, Type, Value, convert, unify};

use super::{Evaluated, Evaluator, Mode};

impl Evaluator<'_> {
    pub(super) fn conditional(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr) -> Evaluated {
        let branches = [then, otherwise];
        self.choose(condition, then.span.to(otherwise.span), &mut |this, index| this.expr(branches[index]))
    }

    /// Picks a branch by the condition. Both branches are evaluated, since the result's type must suit both.
    /// `branch` gets 0 for the true branch and 1 for the false one.
    pub(super) fn choose(
        &mut self,
        condition: &Expr,
        span: Span,
        branch: &mut dyn FnMut(&mut Self, usize) -> Evaluated,
    ) -> Evaluated {
        let decision = self.expr(condition)?;
        let decision = match decision.is_known() {
            true => self.require(&decision, &Type::Bool, "condition", condition.span)?,
            false => decision,
        };
        let taken = decision.as_bool().map(|truth| usize::from(!truth));
        let mut evaluate = |index| {
            let mode = if taken == Some(index) { self.mode } else { Mode::TypeOnly };
            self.in_mode(mode, |this| branch(this, index))
        };
        let branches = [evaluate(0)?, evaluate(1)?];
        let common = || {
            // The charge is low, because equal types usually share one allocation and so compare quickly.
            self.spend(branches[0].weight().min(branches[1].weight()) / 1024, span)?;
            common_type(&branches).ok_or_else(|| self.fail(|| inconsistent(&branches).at(span)))
        };
        let value = match taken {
            Some(index) => self.budget.memo.cached(["then", "else"][index], &branches, || -> Evaluated {
                let converted = convert(&branches[index], &common()?)
                    .map_err(|_| self.fail(|| inconsistent(&branches).at(span)))?;
                self.hold(converted.footprint_beyond(&branches[index]), span)?;
                Ok(converted)
            })?,
            None => either(&branches, common()?, decision.first_origin().cloned().unwrap_or_default()),
        };
        self.check_type(&value, span)?;
        let secrecy = branches[0].marks().only_secrecy().union(&branches[1].marks().only_secrecy());
        Ok(value.with_marks(&decision.marks().of_choice()).with_marks(&secrecy))
    }
}

fn common_type(branches: &[Value; 2]) -> Option<Type> {
    // The real type of an open object or a placeholder is not known here.
    if branches.iter().any(|branch| branch.holds_open_object() || branch.is_placeholder()) {
        return Some(Type::Dynamic);
    }
    let types = [branches[0].ty(), branches[1].ty()];
    match types.iter().position(|ty| *ty == Type::Dynamic) {
        Some(index) if branches[index].is_null() => Some(types[1 - index].clone()),
        Some(_) => Some(Type::Dynamic),
        None if branches.iter().any(holds_placeholder) => Some(Type::Dynamic),
        None => unify(&types).or_else(|| branches.iter().any(Value::is_provisional).then_some(Type::Dynamic)),
    }
}

fn holds_placeholder(value: &Value) -> bool {
    value.is_placeholder()
        || (value.is_provisional() && value.children().any(|(_, part)| holds_placeholder(part)))
}

/// The result for an unknown condition: an unknown with the refinements that hold for both branches.
fn either([a, b]: &[Value; 2], ty: Type, origin: Origin) -> Value {
    if a.is_null() && b.is_null() {
        return Value::null(ty);
    }
    let (first, second) = (a.range(), b.range());
    let mut facts = Refinements { not_null: first.not_null && second.not_null, ..Refinements::default() };
    if a.ty() == b.ty() {
        let outer = |a: Option<Bound>, b: Option<Bound>, side: std::cmp::Ordering| {
            let (a, b) = a.zip(b)?;
            let order = a.number.compare(&b.number);
            Some(if order == side || (order.is_eq() && a.inclusive) { a } else { b })
        };
        facts.lower = outer(first.lower, second.lower, std::cmp::Ordering::Less);
        facts.upper = outer(first.upper, second.upper, std::cmp::Ordering::Greater);
        if ty.element().is_some() {
            facts.min_length = first.min_length.min(second.min_length);
            facts.max_length = first.max_length.zip(second.max_length).map(|(a, b)| a.max(b));
        }
    }
    Value::refined(ty, origin, facts)
}

fn inconsistent([a, b]: &[Value; 2]) -> Diagnostic {
    let (a_type, b_type) = (a.ty(), b.ty());
    // An object's type lists its keys, which may be secret.
    let is_secret = a.deep_marks().is_secret() || b.deep_marks().is_secret();
    let show = |ty: &Type| {
        let full = ty.to_string();
        if a_type.keyword() == b_type.keyword() && !is_secret && full.len() <= 120 {
            full
        } else {
            ty.describe()
        }
    };
    let detail = eco_format!(
        "The two results must convert to one type, but the first is {} and the second is {}.",
        show(&a_type),
        show(&b_type)
    );
    Diagnostic::error("Inconsistent conditional result types", detail)
        .with_hint("Give both results the same shape, or use null for the one that means nothing.")
}
