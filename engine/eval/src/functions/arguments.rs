//! The arguments that a function's body receives, and the errors that it returns.

use std::cell::RefCell;

use ecow::{EcoString, eco_format};
use planscope_syntax::hcl::Expr;
use planscope_syntax::{Diagnostic, Span, grouped};
use planscope_value::{Attributes, Marks, Number, Origin, Quoted, Type, Value, is_identifier};

use crate::expression::{Evaluated, origin_among};
use crate::{Assumed, Flavor, OverBudget, Phase, Scope, limits};

/// The part of the evaluator that the template functions need.
pub(crate) trait Caller {
    /// Evaluates `template` with `variables` in place of the caller's local names.
    fn render(&mut self, template: &Expr, variables: &Attributes, call: Span) -> Evaluated;

    fn is_rendering(&self) -> bool;
}

/// Why a call failed. Each reason is a clause without a capital or a full stop, and a `usize` is the index of an
/// argument or, for `Count`, their number.
#[derive(Debug)]
pub(crate) enum FunctionError {
    Count(usize),
    /// An argument has the wrong type. The reason quotes no value.
    Unsuitable(usize, EcoString),
    Argument(usize, EcoString),
    Call(EcoString),
    /// An error with a summary and hint of its own.
    Worded(Box<Diagnostic>),
    /// The file at this path is not in the workspace.
    NoFile(String, Box<Diagnostic>),
    /// An error that `try` does not catch.
    Fatal(Box<Diagnostic>),
}

pub(super) type Outcome<T = Value> = Result<T, FunctionError>;

impl From<OverBudget> for FunctionError {
    #[cold]
    fn from(overdraft: OverBudget) -> Self {
        Self::fatal(overdraft.into())
    }
}

impl FunctionError {
    pub(super) fn fatal(diagnostic: Diagnostic) -> Self {
        Self::Fatal(Box::new(diagnostic))
    }

    pub(crate) fn may_quote_values(&self) -> bool {
        !matches!(self, Self::Count(_) | Self::Unsuitable(..))
    }

    /// Whether the error may be caused by a made-up argument rather than by the user.
    pub(super) fn may_come_from_stand_in(&self, arguments: &[Value]) -> bool {
        match self {
            Self::Unsuitable(index, _) => arguments.get(*index).is_some_and(Value::is_provisional),
            _ => arguments.iter().any(Value::is_provisional),
        }
    }
}

pub(super) fn bad_argument(index: usize, reason: impl Into<EcoString>) -> FunctionError {
    FunctionError::Argument(index, reason.into())
}

pub(super) fn bad_call(reason: impl Into<EcoString>) -> FunctionError {
    FunctionError::Call(reason.into())
}

/// Fails if a string of `length` bytes would be beyond the limit.
pub(super) fn check_length(length: usize) -> Outcome<()> {
    limits::check_length(length).map_err(FunctionError::fatal)
}

/// Fails if a collection of `count` elements would be beyond the limit.
pub(super) fn check_count(count: usize) -> Outcome<()> {
    let what = || format!("This would make more than {} elements", grouped(limits::MAX_ELEMENTS as u64));
    if count > limits::MAX_ELEMENTS { Err(FunctionError::fatal(limits::exceeded(&what()))) } else { Ok(()) }
}

/// Fails unless every key of `entries`, which is the argument at `index`, can name a variable.
pub(super) fn check_variable_names(entries: &Attributes, index: usize) -> Outcome<()> {
    let Some(key) = entries.keys().find(|key| !is_identifier(key)) else { return Ok(()) };
    Err(bad_argument(index, eco_format!("its key {} cannot be the name of a variable", Quoted(key))))
}

/// The error for a first argument, `text`, that does not parse. `wanted` is a phrase such as "valid JSON".
pub(super) fn bad_syntax(text: &str, error: &Diagnostic, wanted: &str) -> FunctionError {
    let (line, detail) = (line_of(text, error.span), error.detail.trim_end_matches('.'));
    bad_argument(0, eco_format!("its line {line} is not {wanted}. {detail}"))
}

/// A key for hashing values: equal values of one type give equal text. The value must be wholly known and not
/// secret.
pub(super) fn identity(value: &Value) -> String {
    if value.as_number().is_some_and(Number::is_zero) { "0".into() } else { value.to_string() }
}

/// The line of `text`, counted from 1, on which `span` starts.
pub(super) fn line_of(text: &str, span: Option<Span>) -> usize {
    text.bytes().take(span.map_or(0, |span| span.start as usize)).filter(|&byte| byte == b'\n').count() + 1
}

/// The arguments of one call, converted as the signature says.
pub(super) struct Args<'a> {
    pub(super) name: &'static str,
    pub(super) values: Vec<Value>,
    /// Whether any argument is secret. `values` may have had those marks removed.
    pub(super) holds_secret: bool,
    pub(super) scope: &'a dyn Scope,
    pub(super) span: Span,
    pub(super) caller: RefCell<&'a mut dyn Caller>,
}

impl std::ops::Deref for Args<'_> {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.values
    }
}

impl Args<'_> {
    pub(super) fn str(&self, index: usize) -> &str {
        self.get(index).and_then(Value::as_str).unwrap_or_default()
    }

    pub(super) fn number(&self, index: usize) -> Number {
        self.get(index).and_then(Value::as_number).cloned().unwrap_or_else(|| 0.into())
    }

    pub(super) fn whole(&self, index: usize) -> Outcome<i64> {
        self.number(index)
            .to_i64()
            .ok_or_else(|| bad_argument(index, "it must be a whole number that fits in 64 bits"))
    }

    pub(super) fn natural(&self, index: usize) -> Outcome<usize> {
        let whole =
            u64::try_from(self.whole(index)?).map_err(|_| bad_argument(index, "it must not be negative"))?;
        Ok(whole.try_into().unwrap_or(usize::MAX))
    }

    pub(super) fn elements(&self, index: usize) -> &[Value] {
        self.get(index).and_then(Value::as_elements).unwrap_or_default()
    }

    /// The elements of a wholly known list of strings. A null element is an error.
    pub(super) fn strings(&self, index: usize) -> Outcome<Vec<&str>> {
        let null = |at| bad_argument(index, eco_format!("element {at} is null"));
        self.elements(index).iter().enumerate().map(|(at, it)| it.as_str().ok_or_else(|| null(at))).collect()
    }

    /// The error for an argument of the wrong type. `wanted` is a phrase such as "a list".
    pub(super) fn wrong_type(&self, index: usize, wanted: &str) -> FunctionError {
        let actual = self.get(index).map_or(Type::Dynamic, Value::ty).describe();
        FunctionError::Unsuitable(index, eco_format!("{wanted} is required, but this is {actual}"))
    }

    /// The error for an argument of the wrong form. `wanted` is a phrase such as "in CIDR notation".
    pub(super) fn is_not(&self, index: usize, wanted: &str) -> FunctionError {
        bad_argument(index, eco_format!("{} is not {wanted}", self[index]))
    }

    pub(super) fn are_wholly_known(&self) -> bool {
        self.iter().all(Value::is_wholly_known)
    }

    /// An unknown result with the origin of the first unknown argument.
    pub(super) fn unknown(&self, ty: Type) -> Value {
        Value::unknown(ty, origin_among(&self.values))
    }

    /// The result of a clock or random function: unknown in a plan, and `stand_in` in a simulated apply.
    pub(super) fn at_apply(&self, stand_in: &str) -> Value {
        match self.scope.phase() {
            Phase::Plan => Value::unknown(Type::String, Origin::function(self.name)),
            Phase::Apply => stand_in.into(),
        }
    }

    pub(super) fn spend(&self, steps: u64) -> Outcome<()> {
        Ok(self.scope.budget().spend(steps, self.span)?)
    }

    pub(super) fn hold(&self, bytes: u64) -> Outcome<()> {
        Ok(self.scope.budget().hold(bytes, self.span)?)
    }

    pub(super) fn check_room(&self, bytes: u64) -> Outcome<()> {
        Ok(self.scope.budget().check_room(bytes, self.span)?)
    }

    pub(super) fn flavor(&self) -> Flavor {
        self.scope.flavor()
    }

    /// Records an assumption about this call, and returns `stand_in` marked with it.
    pub(super) fn assume(&self, stand_in: impl Into<Value>, description: impl Into<EcoString>) -> Value {
        let subject = eco_format!("{}()", self.name);
        let assumed = Assumed { subject, description: description.into(), span: self.span };
        stand_in.into().with_marks(&Marks::approximation(self.name)).assuming(self.scope.assume(assumed))
    }
}
