use std::collections::HashSet;

use ecow::eco_format;
use planscope_value::{Refinements, Type, Value, convert, unify};

use super::arguments::{Args, Outcome, bad_argument, bad_call, check_count, identity};
use super::signature::Shape::{Any, Sequence, Set};
use super::signature::{Function, Param, function};
use crate::budget::BYTES_PER_STEP;
use crate::expression::origin_among;

const SET: Param = Set(&Any).named("set").or_untyped();
const FACTOR: Param = Sequence.named("set").or_unknown().marked();

pub(super) const FUNCTIONS: &[Function] = &[
    function("setintersection", &[SET], Any, |args| filter_first(args, true)).variadic(SET).typed(set_type),
    function("setproduct", &[FACTOR, FACTOR], Any, setproduct).variadic(FACTOR),
    function("setsubtract", &[SET, SET], Any, |args| filter_first(args, false)).typed(set_type),
    function("setunion", &[SET], Any, setunion).variadic(SET).typed(set_type),
];

fn element_type(args: &Args) -> Outcome<Type> {
    // An empty `[]` says nothing about the element type.
    let types: Vec<Type> = (args.iter().filter_map(|set| Some((set.ty().element()?.clone(), set.size()))))
        .filter(|(element, size)| *element != Type::Dynamic || *size != Some(0))
        .map(|(element, _)| element)
        .collect();
    let unified = if types.is_empty() { Some(Type::Dynamic) } else { unify(&types) };
    unified.ok_or_else(|| bad_call("the elements of all its sets must convert to one type"))
}

fn set_type(args: &Args) -> Outcome<Type> {
    element_type(args).map(Type::set)
}

fn members(args: &Args, index: usize, element: &Type) -> Outcome<Vec<Value>> {
    let converted = args.elements(index).iter().map(|member| convert(member, element));
    converted.collect::<Result<_, _>>().map_err(|error| bad_argument(index, eco_format!("{error}")))
}

fn setunion(args: &Args) -> Outcome {
    let element = element_type(args)?;
    let sets = (0..args.len()).map(|index| members(args, index, &element)).collect::<Outcome<Vec<_>>>()?;
    Ok(Value::set(element, sets.concat()))
}

/// The members of the first set that are in all the others if `keep_shared`, and otherwise those that are in none.
fn filter_first(args: &Args, keep_shared: bool) -> Outcome {
    let element = element_type(args)?;
    if !args.are_wholly_known() {
        return Ok(args.unknown(Type::set(element)));
    }
    let mut kept = members(args, 0, &element)?;
    for index in 1..args.len() {
        let others: HashSet<String> = members(args, index, &element)?.iter().map(identity).collect();
        kept.retain(|member| others.contains(&identity(member)) == keep_shared);
    }
    Ok(Value::set(element, kept))
}

fn factor_type(args: &Args, index: usize) -> Outcome<Type> {
    match args[index].ty() {
        Type::List(element) | Type::Set(element) => Ok(Type::clone(&element)),
        Type::Tuple(types) if types.is_empty() || args[index].holds_open_object() => Ok(Type::Dynamic),
        Type::Tuple(types) => {
            unify(&types).ok_or_else(|| bad_argument(index, "its elements must convert to one type"))
        }
        _ => Err(args.wrong_type(index, "a set or list")),
    }
}

fn setproduct(args: &Args) -> Outcome {
    let types = (0..args.len()).map(|index| factor_type(args, index)).collect::<Outcome<Vec<_>>>()?;
    let row_type = Type::tuple(types.clone());
    let is_set = args.iter().any(|factor| matches!(factor.ty(), Type::Set(_)));
    if !args.iter().all(Value::has_known_length) {
        return Ok(unknown_product(args, if is_set { Type::set(row_type) } else { Type::list(row_type) }));
    }
    let count = args.iter().filter_map(Value::size).fold(1, usize::saturating_mul);
    check_count(count)?;
    // Each row is copied once for each factor, and the rows of the last two rounds are in memory together.
    let factors = args.len() as u64;
    args.spend((count as u64).saturating_mul(factors.saturating_mul(factors)) / 4)?;
    args.check_room(count as u64 * (200 + 80 * factors))?;
    if is_set {
        // Sorting the set converts every row to text.
        let mean = |factor: &Value| factor.weight() / factor.size().unwrap_or(1).max(1) as u64;
        let text = (count as u64).saturating_mul(args.iter().map(mean).sum());
        args.check_room(text)?;
        args.spend(text / BYTES_PER_STEP)?;
    }
    let mut rows: Vec<Vec<Value>> = vec![Vec::new(); count.min(1)];
    for (index, ty) in types.iter().enumerate() {
        let members = members(args, index, ty)?;
        let extend = |row: &Vec<Value>, member: &Value| row.iter().chain([member]).cloned().collect();
        rows = rows.iter().flat_map(|row| members.iter().map(move |member| extend(row, member))).collect();
    }
    let rows = rows.into_iter().map(Value::tuple);
    Ok(if is_set { Value::set(row_type, rows) } else { Value::list(row_type, rows) })
}

/// An unknown product. The real tools bound its length only if every factor is known to be short.
fn unknown_product(args: &Args, ty: Type) -> Value {
    let longest = args.iter().try_fold(1, |product: usize, factor| {
        let most = factor.range().max_length.filter(|&most| most <= 1024)?;
        Some(product * most).filter(|&product| product <= 2048)
    });
    let facts = Refinements { max_length: longest, ..Refinements::not_null() };
    Value::refined(ty, origin_among(args.iter()), facts)
}
