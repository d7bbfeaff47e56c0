//! OpenTofu's `assume…` functions, with which an author promises something about a value that is not known yet.

use ecow::eco_format;
use planscope_value::{Refinements, Type, Value, convert};

use super::arguments::{Args, Outcome, bad_argument};
use super::signature::Shape::{self, Any, List, Map, Num, Set, Str};
use super::signature::{Function, Param, function};
use crate::Flavor::OpenTofu;

const MIN: Param = Num.named("min_length");
const MAX: Param = Num.named("max_length");

const fn subject(shape: Shape) -> Param {
    shape.named("value").or_anything()
}

const fn assuming(name: &'static str, params: &'static [Param], body: fn(&Args) -> Outcome) -> Function {
    function(name, params, Any, body).nullable().only(OpenTofu)
}

pub(super) const FUNCTIONS: &[Function] = &[
    assuming(
        "assumeequal",
        &[subject(Any).own_marks(), Any.named("expected").or_anything().own_marks()],
        equal,
    ),
    assuming("assumenotnull", &[subject(Any)], not_null),
    assuming("assumestringprefix", &[subject(Str), Str.named("prefix")], prefix),
    assuming("assumelistlength", &[subject(List(&Any)), MIN, MAX], length),
    assuming("assumelistlengthmin", &[subject(List(&Any)), MIN], length),
    assuming("assumelistlengthmax", &[subject(List(&Any)), MAX], length),
    assuming("assumesetlength", &[subject(Set(&Any)), MIN, MAX], length),
    assuming("assumesetlengthmin", &[subject(Set(&Any)), MIN], length),
    assuming("assumesetlengthmax", &[subject(Set(&Any)), MAX], length),
    assuming("assumemaplength", &[subject(Map(&Any)), MIN, MAX], length),
    assuming("assumemaplengthmin", &[subject(Map(&Any)), MIN], length),
    assuming("assumemaplengthmax", &[subject(Map(&Any)), MAX], length),
];

fn equal(args: &Args) -> Outcome {
    let actual = convert(&args[0], &args[1].ty()).map_err(|error| bad_argument(0, eco_format!("{error}")))?;
    // A stand-in says nothing against the author's word.
    let is_upheld = actual.equals(&args[1]) != Some(false) || actual.is_provisional();
    upheld(is_upheld.then(|| args[1].clone()))
}

fn not_null(args: &Args) -> Outcome {
    if !args[0].is_known() && args[0].ty() == Type::Dynamic {
        return Err(bad_argument(0, "its type is not known. Give it one with convert()"));
    }
    upheld((!args[0].is_null()).then(|| args[0].clone().refine_not_null()))
}

fn prefix(args: &Args) -> Outcome {
    let (range, promised) = (args[0].range(), args.str(1));
    match args[0].as_str() {
        Some(text) => upheld(text.starts_with(promised).then(|| args[0].clone())),
        None if args[0].is_null() || range.prefix.starts_with(promised) => Ok(args[0].clone()),
        None => {
            let is_possible = promised.starts_with(range.prefix.as_str());
            upheld(is_possible.then(|| refined(&args[0], Refinements { prefix: promised.into(), ..range })))
        }
    }
}

fn length(args: &Args) -> Outcome {
    let (min, max) = match args.name {
        name if name.ends_with("min") => (args.natural(1)?, None),
        name if name.ends_with("max") => (0, Some(args.natural(1)?)),
        _ => (args.natural(1)?, Some(args.natural(2)?)),
    };
    if args[0].is_null() {
        return Ok(args[0].clone());
    }
    let range = args[0].range();
    let (min_length, max_length) = (range.min_length.max(min), range.max_length.into_iter().chain(max).min());
    let is_possible = max_length.is_none_or(|max| min_length <= max);
    upheld(is_possible.then(|| refined(&args[0], Refinements { min_length, max_length, ..range })))
}

fn refined(value: &Value, refinements: Refinements) -> Value {
    match value.as_unknown() {
        Some(unknown) => Value::refined(unknown.ty.clone(), unknown.origin.clone(), refinements),
        None => value.clone(),
    }
}

fn upheld(result: Option<Value>) -> Outcome {
    result.ok_or_else(|| bad_argument(0, "what is assumed of it does not hold"))
}
