//! The signatures of functions, and the one wrapper that enforces them.
//!
//! The wrapper converts arguments and handles nulls, unknowns, marks and placeholders. So a body sees only known,
//! unmarked arguments, unless a parameter opts in to more.

use std::cell::RefCell;

use ecow::eco_format;
use itertools::Itertools;
use planscope_syntax::{Diagnostic, Span};
use planscope_value::{Marks, Type, Value, convert};

use super::arguments::{Args, Caller, FunctionError, Outcome};
use super::cost::{Cost, reading_steps};
use crate::budget::BYTES_PER_STEP;
use crate::expression::origin_among;
use crate::scope::is_withheld;
use crate::{AbsentFile, Flavor, Scope, limits};

/// The functions that return some inputs unchanged, as `lower` does with text that is already in lower case.
const MAY_KEEP_VALUE: [&str; 24] = [
    "abs",
    "basename",
    "ceil",
    "chomp",
    "compact",
    "distinct",
    "floor",
    "lower",
    "max",
    "min",
    "regex",
    "replace",
    "setintersection",
    "setsubtract",
    "slice",
    "sort",
    "substr",
    "title",
    "trim",
    "trimprefix",
    "trimspace",
    "trimsuffix",
    "upper",
    "urlencode",
];

pub(crate) struct Function {
    pub(super) name: &'static str,
    /// The only tool that has the function in this form. `None` if both have it.
    pub(super) flavor: Option<Flavor>,
    params: &'static [Param],
    /// The parameter for further arguments, and the maximum number of them.
    rest: Option<(Param, usize)>,
    returns: Returns,
    /// Whether an unknown result may turn out null.
    nullable: bool,
    /// Whether the result depends on the scope as well as on the arguments.
    reads_scope: bool,
    cost: Cost,
    body: fn(&Args) -> Outcome,
}

/// The type of the result when an unknown argument keeps the body from running.
enum Returns {
    Fixed(Shape),
    Computed(fn(&Args) -> Outcome<Type>),
}

/// A type that can be written in a constant table.
#[derive(Debug, Clone, Copy)]
pub(super) enum Shape {
    Any,
    /// Any type. A placeholder is turned into a tuple.
    Sequence,
    /// Any type. A placeholder is turned into an object.
    Mapping,
    Bool,
    Num,
    Str,
    List(&'static Shape),
    Set(&'static Shape),
    Map(&'static Shape),
}

impl Shape {
    fn ty(self) -> Type {
        match self {
            Self::Any | Self::Sequence | Self::Mapping => Type::Dynamic,
            Self::Bool => Type::Bool,
            Self::Num => Type::Number,
            Self::Str => Type::String,
            Self::List(element) => Type::list(element.ty()),
            Self::Set(element) => Type::set(element.ty()),
            Self::Map(element) => Type::map(element.ty()),
        }
    }

    pub(super) const fn named(self, name: &'static str) -> Param {
        Param { name, shape: self, null: false, unknown: false, untyped: false, marks: Spread::Deep }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Param {
    name: &'static str,
    shape: Shape,
    null: bool,
    unknown: bool,
    untyped: bool,
    marks: Spread,
}

/// Which of an argument's marks the wrapper puts on the result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Spread {
    /// The marks at every depth. The body gets the argument without its secrecy.
    Deep,
    Outermost,
    Nothing,
}

impl Param {
    pub(super) const fn or_null(self) -> Self {
        Self { null: true, ..self }
    }

    pub(super) const fn or_unknown(self) -> Self {
        Self { unknown: true, ..self }
    }

    /// Accepts a null or unknown whose type is not decided. Without this, such an argument makes the result an
    /// unknown of no type.
    pub(super) const fn or_untyped(self) -> Self {
        Self { untyped: true, ..self }
    }

    /// Lets the argument's parts keep their own marks. Only the marks on the argument as a whole go to the result.
    pub(super) const fn marked(self) -> Self {
        Self { marks: Spread::Outermost, ..self }
    }

    /// Leaves the argument's marks to the body.
    pub(super) const fn own_marks(self) -> Self {
        Self { marks: Spread::Nothing, ..self }
    }

    /// Accepts null, unknown and untyped values.
    pub(super) const fn or_anything(self) -> Self {
        self.or_null().or_unknown().or_untyped()
    }

    fn accept(&self, index: usize, value: &Value) -> Outcome {
        let converted = match self.shape {
            Shape::Sequence => value.unfold_as_sequence(),
            Shape::Mapping => value.unfold_as_mapping(),
            shape => convert(value, &shape.ty())
                .map_err(|error| FunctionError::Unsuitable(index, eco_format!("{error}")))?,
        };
        if converted.is_null() && !self.null {
            return Err(FunctionError::Unsuitable(index, "it must not be null".into()));
        }
        Ok(converted)
    }
}

pub(super) const fn function(
    name: &'static str,
    params: &'static [Param],
    returns: Shape,
    body: fn(&Args) -> Outcome,
) -> Function {
    let returns = Returns::Fixed(returns);
    Function {
        name,
        flavor: None,
        params,
        rest: None,
        returns,
        nullable: false,
        reads_scope: false,
        cost: Cost::Reads,
        body,
    }
}

impl Function {
    pub(super) const fn variadic(self, param: Param) -> Self {
        Self { rest: Some((param, usize::MAX)), ..self }
    }

    pub(super) const fn optional(self, param: Param) -> Self {
        Self { rest: Some((param, 1)), ..self }
    }

    pub(super) const fn typed(self, returns: fn(&Args) -> Outcome<Type>) -> Self {
        Self { returns: Returns::Computed(returns), ..self }
    }

    pub(super) const fn nullable(self) -> Self {
        Self { nullable: true, ..self }
    }

    pub(super) const fn reading_scope(self) -> Self {
        Self { reads_scope: true, ..self }
    }

    pub(super) const fn costing(self, cost: Cost) -> Self {
        Self { cost, ..self }
    }

    pub(super) const fn only(self, flavor: Flavor) -> Self {
        Self { flavor: Some(flavor), ..self }
    }

    pub(super) fn exists_in(&self, flavor: Flavor) -> bool {
        self.flavor.is_none_or(|only| only == flavor)
    }

    fn param(&self, index: usize) -> Option<&Param> {
        let rest = || self.rest.as_ref().filter(|(_, most)| index - self.params.len() < *most);
        self.params.get(index).or_else(|| rest().map(|(param, _)| param))
    }

    pub(crate) fn call(
        &self,
        given: &[Value],
        scope: &dyn Scope,
        span: Span,
        caller: &mut dyn Caller,
    ) -> Outcome {
        let params: Vec<&Param> = (0..given.len()).map_while(|index| self.param(index)).collect();
        if given.len() < self.params.len() || params.len() < given.len() {
            return Err(FunctionError::Count(given.len()));
        }
        let (name, holds_secret) = (self.name, given.iter().any(Value::holds_secret));
        let args = Args { name, values: Vec::new(), holds_secret, scope, span, caller: RefCell::new(caller) };
        let run = || self.run(given, &params, args);
        let outcome = match self.reads_scope {
            true => run(),
            false => scope.budget().memo.cached(format_args!("{name}/{}", scope.flavor()), given, run),
        };
        let names_withheld_file = |error: &FunctionError| matches!(error, FunctionError::NoFile(path, _) if is_withheld(path, scope));
        outcome.or_else(|error| match error {
            FunctionError::Fatal(_) => {
                // The function may have built a string up to the size limit before it failed.
                scope.budget().spend(limits::MAX_STRING as u64 / BYTES_PER_STEP / 8, span)?;
                Err(error)
            }
            _ if error.may_come_from_stand_in(given) && !names_withheld_file(&error) => {
                scope.budget().spend(reading_steps(given), span)?;
                Ok(self.made_up_result(given))
            }
            FunctionError::NoFile(ref path, _) => {
                let is_secret = given.first().is_some_and(Value::holds_secret);
                let assumption = scope.assume_file(&AbsentFile { path, is_secret, span });
                let Some(assumption) = assumption else { return Err(error) };
                scope.budget().spend(reading_steps(given), span)?;
                // The stand-in changes with the file. It names no digest, which could give a secret away.
                let edit = scope.is_edited_file(path).then(|| "edited".into());
                let inputs: Vec<Value> = given.iter().cloned().chain(edit).collect();
                let result = self.made_up_result(&inputs).assuming(assumption);
                Ok(match given.iter().find_map(Value::first_origin) {
                    Some(origin) => Value::unknown(Type::Dynamic, origin.clone()).with_marks(result.marks()),
                    None => result,
                })
            }
            _ => Err(error),
        })
    }

    fn made_up_result(&self, given: &[Value]) -> Value {
        let placeholder = Value::placeholder_for(self.name, given);
        match self.returns {
            Returns::Fixed(shape) => convert(&placeholder, &shape.ty()).unwrap_or(placeholder),
            Returns::Computed(_) => placeholder,
        }
    }

    fn run(&self, given: &[Value], params: &[&Param], mut args: Args) -> Outcome {
        self.cost.pay_for_arguments(given, &args)?;
        let mut marks = Marks::NONE;
        for (index, (value, param)) in given.iter().zip(params).enumerate() {
            let value = param.accept(index, value)?;
            match param.marks {
                Spread::Deep => marks.add(&value.deep_marks()),
                Spread::Outermost => marks.add(value.marks()),
                Spread::Nothing => {}
            }
            if param.marks == Spread::Deep && marks.is_secret() {
                let plain = value.clone().without_secrecy();
                args.hold(plain.footprint_beyond(&value))?;
                args.values.push(plain);
            } else {
                args.values.push(value);
            }
        }
        let pairs = || args.values.iter().zip(params);
        let is_untyped = |value: &Value| value.size().is_none() && value.ty() == Type::Dynamic;
        let ty = if pairs().any(|(value, param)| is_untyped(value) && !param.untyped) {
            Type::Dynamic
        } else if pairs().any(|(value, param)| !value.is_known() && !param.unknown) {
            match self.returns {
                Returns::Fixed(shape) => shape.ty(),
                Returns::Computed(returns) => returns(&args)?,
            }
        } else {
            let result = (self.body)(&args)?;
            self.cost.pay_for_result(&result, &args)?;
            marks.add(&self.own_stand_in(given));
            return Ok(self.refine(result).with_marks(&marks));
        };

        Ok(self.refine(Value::unknown(ty, origin_among(&args.values))).with_marks(&marks))
    }

    /// Marks the result as a new stand-in if a function in [`MAY_KEEP_VALUE`] got one.
    ///
    /// Whether such a function changes the stand-in says nothing about the real value. So after an edit such as
    /// adding `lower(…)`, the result must not count as certainly equal or certainly different.
    fn own_stand_in(&self, given: &[Value]) -> Marks {
        let is_stand_in = |value: &Value| value.marks().provisional && !value.marks().stand_ins().is_empty();
        if !given.iter().any(is_stand_in) || !MAY_KEEP_VALUE.contains(&self.name) {
            return Marks::NONE;
        }
        let settings = given.iter().filter(|value| !is_stand_in(value) && value.size().is_none());
        Marks::approximation(&format!("{}({})", self.name, settings.map(Value::to_json).format(",")))
    }

    fn refine(&self, result: Value) -> Value {
        if self.nullable { result } else { result.refine_not_null() }
    }

    pub(crate) fn explain(
        &self,
        error: FunctionError,
        call: Span,
        argument: &dyn Fn(usize) -> Span,
    ) -> Diagnostic {
        let (name, usage) = (self.name, eco_format!("Call it as {}.", self.usage()));
        match error {
            FunctionError::Count(given) => {
                let (summary, span) = match given < self.params.len() {
                    true => ("Not enough arguments", call),
                    false => ("Too many arguments", argument(given - 1)),
                };
                let plural = if given == 1 { "" } else { "s" };
                Diagnostic::error(summary, eco_format!("{name}() cannot take {given} argument{plural}."))
                    .at(span)
                    .with_hint(usage)
            }
            FunctionError::Unsuitable(index, reason) | FunctionError::Argument(index, reason) => {
                let param = self.param(index).map_or("", |param| param.name);
                let detail = eco_format!("{name}() cannot use this \"{param}\": {reason}.");
                Diagnostic::error("Invalid function argument", detail).at(argument(index)).with_hint(usage)
            }
            FunctionError::Call(reason) => {
                Diagnostic::error("Function call failed", eco_format!("{name}() failed: {reason}.")).at(call)
            }
            FunctionError::Worded(diagnostic)
            | FunctionError::NoFile(_, diagnostic)
            | FunctionError::Fatal(diagnostic) => diagnostic.at(call),
        }
    }

    fn usage(&self) -> String {
        let required = self.params.iter().map(|param| param.name.to_owned());
        let rest = self.rest.map(
            |(Param { name, .. }, most)| if most == 1 { format!("[{name}]") } else { format!("{name}…") },
        );
        format!("{}({})", self.name, required.chain(rest).format(", "))
    }
}
