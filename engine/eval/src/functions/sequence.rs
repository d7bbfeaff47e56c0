//! Functions on lists and tuples.

use std::collections::HashSet;

use ecow::eco_format;
use planscope_value::{Bound, Marks, Number, Refinements, Type, Value, View, convert, unify};

use super::arguments::{Args, Outcome, bad_argument, bad_call, check_count, identity};
use super::cost::{Cost, SCANNED_PER_STEP};
use super::signature::Shape::{Any, Bool, List, Num, Sequence, Str};
use super::signature::{Function, Param, function};
use crate::expression::origin_among;
use crate::text::graphemes;

const LIST: Param = Sequence.named("list");
const ANY_LIST: Param = List(&Any).named("list");

pub(super) const FUNCTIONS: &[Function] = &[
    function("alltrue", &[List(&Bool).named("list")], Bool, alltrue),
    function("anytrue", &[List(&Bool).named("list")], Bool, anytrue),
    function("chunklist", &[ANY_LIST.marked(), Num.named("size")], Any, chunklist)
        .costing(Cost::Rearranges)
        .typed(|args| Ok(Type::list(args[0].ty()))),
    function("coalesce", &[VALUE], Any, coalesce).costing(Cost::Picks).variadic(VALUE),
    function("coalescelist", &[LIST.or_anything()], Any, coalescelist)
        .costing(Cost::Picks)
        .variadic(LIST.or_anything()),
    function("compact", &[List(&Str).named("list")], List(&Str), compact),
    function("concat", &[LIST.marked()], Any, concat)
        .costing(Cost::Rearranges)
        .variadic(LIST.marked())
        .typed(concat_type),
    function("contains", &[LIST, Any.named("value").or_null().or_unknown().or_untyped()], Bool, contains)
        .costing(Cost::Searches),
    function("distinct", &[ANY_LIST], Any, distinct).typed(|args| Ok(args[0].ty())),
    function("element", &[LIST.marked(), Num.named("index")], Any, element)
        .costing(Cost::Picks)
        .typed(element_type)
        .nullable(),
    function("flatten", &[LIST.marked()], Any, flatten).costing(Cost::Picks),
    function("index", &[LIST, Any.named("value")], Num, index).costing(Cost::Searches),
    function("length", &[Sequence.named("value").or_unknown().or_untyped().marked()], Num, length)
        .costing(Cost::Picks),
    function(
        "matchkeys",
        &[List(&Any).named("values"), List(&Any).named("keys"), List(&Any).named("searchset")],
        Any,
        matchkeys,
    )
    .typed(|args| key_type(args).map(|_| args[0].ty())),
    function("one", &[LIST], Any, one).costing(Cost::Picks).typed(one_type).nullable(),
    function("range", &[Num.named("limit")], List(&Num), range).variadic(Num.named("number")),
    function("reverse", &[LIST.marked()], Any, reverse).costing(Cost::Rearranges).typed(reverse_type),
    function("slice", &[LIST.marked(), Num.named("start"), Num.named("end")], Any, slice)
        .costing(Cost::Picks)
        .typed(slice_type),
    function("sort", &[List(&Str).named("list").or_unknown()], List(&Str), sort),
    function("sum", &[LIST], Num, sum),
];

const VALUE: Param = Any.named("value").or_anything();

/// Checks that an argument is a list or tuple. A set is refused, because it has no order.
fn require_ordered(args: &Args, index: usize) -> Outcome<()> {
    match args[index].ty() {
        Type::List(_) | Type::Tuple(_) => Ok(()),
        Type::Set(_) => Err(args.wrong_type(index, "a list (see tolist)")),
        _ => Err(args.wrong_type(index, "a list or tuple")),
    }
}

fn require_sequence<'a>(args: &'a Args, index: usize) -> Outcome<&'a [Value]> {
    args[index].as_elements().ok_or_else(|| args.wrong_type(index, "a list, set or tuple"))
}

/// Builds a tuple if `model` is a tuple, and otherwise a list with the element type of `model`.
fn like(model: &Value, elements: impl IntoIterator<Item = Value>) -> Value {
    match model.ty().element() {
        Some(element) => Value::list(element.clone(), elements),
        None => Value::tuple(elements),
    }
}

fn alltrue(args: &Args) -> Outcome {
    Ok(match args.elements(0).iter().find(|element| element.as_bool() != Some(true)) {
        Some(element) if !element.is_known() => args.unknown(Type::Bool),
        found => found.is_none().into(),
    })
}

fn anytrue(args: &Args) -> Outcome {
    let found = args.elements(0).iter().any(|element| element.as_bool() == Some(true));
    Ok(if found || args.are_wholly_known() { found.into() } else { args.unknown(Type::Bool) })
}

fn chunklist(args: &Args) -> Outcome {
    let size = Some(args.natural(1)?).filter(|&size| size > 0).unwrap_or(usize::MAX);
    args.hold(
        args.elements(0).len().div_ceil(size) as u64 * Value::tuple([]).own_footprint()
            + args[0].own_footprint(),
    )?;
    let chunks = args.elements(0).chunks(size).map(|chunk| like(&args[0], chunk.iter().cloned()));
    Ok(Value::list(args[0].ty(), chunks))
}

fn coalesce(args: &Args) -> Outcome {
    let mismatch = || bad_call("its arguments must all convert to one type");
    let types: Vec<Type> = args.iter().map(Value::ty).collect();
    let ty = match args.iter().any(|value| value.holds_open_object() || value.is_placeholder()) {
        true => Type::Dynamic,
        false => unify(&types).ok_or_else(mismatch)?,
    };
    let found = args.iter().find(|value| !value.is_null() && value.as_str() != Some(""));
    match found.ok_or_else(|| bad_call("all of its arguments are null or empty strings"))? {
        found if found.is_known() => {
            let converted = convert(found, &ty).map_err(|_| mismatch())?;
            args.hold(converted.footprint_beyond(found))?;
            Ok(converted)
        }
        found => Ok(Value::unknown(ty, origin_among([found]))),
    }
}

fn coalescelist(args: &Args) -> Outcome {
    (0..args.len())
        .take_while(|&index| args[index].is_known())
        .try_for_each(|index| require_ordered(args, index))?;
    match args.iter().find(|list| !list.is_null() && list.size() != Some(0)) {
        Some(list) if list.is_known() => Ok(list.clone()),
        Some(_) => Ok(args.unknown(Type::Dynamic)),
        None => Err(bad_call("all of its arguments are null or empty")),
    }
}

fn compact(args: &Args) -> Outcome {
    if !args.are_wholly_known() {
        return Ok(args.unknown(args[0].ty()));
    }
    Ok(like(&args[0], args.elements(0).iter().filter(|element| !element.is_blank()).cloned()))
}

/// The list type of the result, if every argument is a list and they unify.
fn common_list_type(args: &Args) -> Outcome<Option<Type>> {
    (0..args.len()).try_for_each(|index| require_ordered(args, index))?;
    let types: Vec<Type> = args.iter().map(Value::ty).collect();
    let are_lists =
        types.iter().all(|ty| ty.element().is_some()) && !args.iter().any(Value::holds_open_object);
    Ok(are_lists.then(|| unify(&types)).flatten())
}

fn concat_type(args: &Args) -> Outcome<Type> {
    let types = |value: &Value| match (value.ty(), value.size()) {
        (Type::List(element), size) => size.map(|size| vec![Type::clone(&element); size]),
        (ty, _) => Some(ty.children()),
    };
    let tuple =
        || args.iter().map(types).collect::<Option<Vec<_>>>().map(|types| Type::tuple(types.concat()));
    Ok(common_list_type(args)?.or_else(tuple).unwrap_or(Type::Dynamic))
}

fn concat(args: &Args) -> Outcome {
    check_count(args.iter().filter_map(Value::size).sum())?;
    let elements = (0..args.len()).flat_map(|index| args.elements(index)).cloned();
    let Some(Type::List(element)) = common_list_type(args)? else { return Ok(Value::tuple(elements)) };
    let converted = elements.map(|value| convert(&value, &element)).collect::<Result<Vec<_>, _>>();
    Ok(Value::list(Type::clone(&element), converted.map_err(|error| bad_call(eco_format!("{error}")))?))
}

fn contains(args: &Args) -> Outcome {
    if !args[1].is_known() {
        let is_untyped = args[1].ty() == Type::Dynamic;
        return Ok(if is_untyped { args[1].clone() } else { args.unknown(Type::Bool) });
    }
    let mut is_certain = true;
    for element in require_sequence(args, 0)? {
        match args[1].equals(element) {
            Some(true) => return Ok(true.into()),
            verdict => is_certain &= verdict.is_some(),
        }
    }
    Ok(if is_certain { false.into() } else { args.unknown(Type::Bool) })
}

fn distinct(args: &Args) -> Outcome {
    if !args.are_wholly_known() && !args[0].holds_open_object() {
        return Ok(args.unknown(args[0].ty()));
    }
    let mut seen = HashSet::new();
    let is_new = |element: &&Value| !element.is_wholly_known() || seen.insert(identity(element));
    Ok(like(&args[0], args.elements(0).iter().filter(is_new).cloned()))
}

/// The index argument modulo `length`. A negative index counts from the end.
fn wrapped_index(args: &Args, length: usize) -> Outcome<usize> {
    let index = args.whole(1)?.checked_rem_euclid(length as i64);
    index.map(|index| index as usize).ok_or_else(|| bad_argument(0, "it is empty"))
}

fn element_type(args: &Args) -> Outcome<Type> {
    require_ordered(args, 0)?;
    Ok(match args[0].ty() {
        Type::Tuple(types) if args[1].is_known() => types[wrapped_index(args, types.len())?].clone(),
        ty => ty.element().cloned().unwrap_or(Type::Dynamic),
    })
}

fn element(args: &Args) -> Outcome {
    require_ordered(args, 0)?;
    let elements = args.elements(0);
    Ok(elements[wrapped_index(args, elements.len())?].clone())
}

fn flatten(args: &Args) -> Outcome {
    /// Appends the leaves of `value` to `flat`. Returns the first part whose number of elements is not known yet.
    fn gather<'a>(value: &'a Value, flat: &mut Vec<Value>, marks: &mut Marks) -> Option<&'a Value> {
        let may_nest = value.as_elements().is_some() || value.may_become_sequence();
        if !may_nest {
            flat.push(value.clone());
            return None;
        }
        marks.add(value.marks());
        let elements = value.as_elements().unwrap_or_default().iter();
        let inner = elements.fold(None, |first, element| first.or(gather(element, flat, marks)));
        if value.has_known_length() { inner } else { Some(value) }
    }
    /// Counts the parts to visit. Sequences count too, since many shared empty ones take time although they add no
    /// element.
    fn count(value: &Value, parts: &mut usize) -> Outcome<()> {
        *parts += 1;
        check_count(*parts)?;
        value.as_elements().unwrap_or_default().iter().try_for_each(|element| count(element, parts))
    }
    require_sequence(args, 0)?;
    let mut parts = 0;
    count(&args[0], &mut parts)?;
    args.spend(parts as u64 / 2)?;
    let (mut flat, mut marks) = (Vec::new(), Marks::NONE);
    let result = match gather(&args[0], &mut flat, &mut marks) {
        Some(pending) => Value::unknown(Type::Dynamic, origin_among([pending])),
        None => Value::tuple(flat),
    };
    args.hold(result.own_footprint())?;
    Ok(result.with_marks(&marks))
}

fn index(args: &Args) -> Outcome {
    require_ordered(args, 0)?;
    let verdicts = args.elements(0).iter().map(|element| element.equals(&args[1]));
    match verdicts.enumerate().find(|(_, verdict)| *verdict != Some(false)) {
        Some((index, Some(_))) => Ok(index.into()),
        Some((_, None)) => Ok(args.unknown(Type::Number)),
        None => Err(bad_argument(1, "the list has no element equal to it")),
    }
}

fn length(args: &Args) -> Outcome {
    let value = &args[0];
    if let Some(size) = value.size().filter(|_| value.has_known_length()) {
        return Ok(size.into());
    }
    let range = value.range();
    let (lower, upper) = match value.ty() {
        Type::Bool | Type::Number => return Err(args.wrong_type(0, "a string or a collection")),
        Type::Dynamic => return Ok(args.unknown(Type::Number)),
        ty @ (Type::Tuple(_) | Type::Object(_)) => return Ok(ty.children().len().into()),
        Type::String if value.is_known() => {
            args.spend(value.weight() / SCANNED_PER_STEP)?;
            return Ok(graphemes(args.str(0)).count().into());
        }
        Type::String => (graphemes(&range.prefix).count(), None),
        _ => (range.min_length, Some(range.max_length.map_or(Bound::inclusive(i64::MAX), Bound::inclusive))),
    };
    let facts = Refinements { lower: Some(Bound::inclusive(lower)), upper, ..Refinements::not_null() };
    Ok(Value::refined(Type::Number, origin_among([value]), facts))
}

fn key_type(args: &Args) -> Outcome<Type> {
    unify(&[args[1].ty(), args[2].ty()])
        .ok_or_else(|| bad_call("the keys and the search set must be of one type"))
}

fn matchkeys(args: &Args) -> Outcome {
    let ty = key_type(args)?;
    if args[0].size() != args[1].size() {
        return Err(bad_call("there must be as many keys as values"));
    }
    if args.elements(2).is_empty() {
        return Ok(like(&args[0], []));
    }
    if !args[..2].iter().all(Value::is_wholly_known) {
        return Ok(args.unknown(args[0].ty()));
    }
    // The real tools plan an empty list, not an unknown one, when the search set holds an unknown.
    if !args.are_wholly_known() {
        return Ok(like(&args[0], []));
    }
    let identities = |index: usize| -> Outcome<Vec<String>> {
        let list = convert(&args[index], &ty).map_err(|error| bad_argument(index, eco_format!("{error}")))?;
        Ok(list.children().map(|(_, key)| identity(key)).collect())
    };
    let wanted: HashSet<String> = identities(2)?.into_iter().collect();
    let matches = identities(1)?.into_iter().zip(args.elements(0)).filter(|(key, _)| wanted.contains(key));
    Ok(like(&args[0], matches.map(|(_, value)| value.clone())))
}

fn one_type(args: &Args) -> Outcome<Type> {
    match (args[0].ty().is_sequence(), args[0].ty().children().as_slice()) {
        (true, []) => Ok(Type::Dynamic),
        (true, [only]) => Ok(only.clone()),
        _ => Err(args.wrong_type(0, "a list, set or tuple of at most one element")),
    }
}

fn one(args: &Args) -> Outcome {
    match require_sequence(args, 0)? {
        [] => Ok(Value::null(one_type(args)?)),
        [only] => Ok(only.clone()),
        _ if !args[0].has_known_length() => Ok(args.unknown(one_type(args)?)),
        // A placeholder's length of three is made up, so it is not an error here.
        [first, ..] if args[0].marks().provisional => Ok(first.clone()),
        elements => {
            Err(bad_argument(0, eco_format!("it must have at most one element, but has {}", elements.len())))
        }
    }
}

fn range(args: &Args) -> Outcome {
    /// The real tools have the same limit.
    const MAX_LENGTH: usize = 1024;
    let (start, limit) = match args.len() {
        1 => (Number::from(0), args.number(0)),
        2 | 3 => (args.number(0), args.number(1)),
        _ => {
            return Err(bad_call("it takes a limit, or a start and a limit, or a start, a limit and a step"));
        }
    };
    let direction = if limit.compare(&start).is_lt() { -1 } else { 1 };
    let step = if args.len() == 3 { args.number(2) } else { Number::from(direction) };
    let is_before =
        |a: &Number, b: &Number| if step.is_negative() { a.compare(b).is_gt() } else { a.compare(b).is_lt() };
    if is_before(&limit, &start) {
        return Err(bad_argument(1, "the step leads away from it"));
    }
    let numbers = std::iter::successors(Some(start), |number| number.plus(&step));
    let numbers = numbers.take_while(|number| is_before(number, &limit));
    let numbers: Vec<Value> = numbers.take(MAX_LENGTH + 1).map(Value::from).collect();
    match numbers.len() > MAX_LENGTH {
        true if step.is_zero() => Err(bad_argument(2, "the step must not be zero")),
        true => Err(bad_call(eco_format!("it gives at most {MAX_LENGTH} numbers"))),
        false => Ok(Value::list(Type::Number, numbers)),
    }
}

fn reverse_type(args: &Args) -> Outcome<Type> {
    match args[0].ty() {
        Type::Tuple(types) => Ok(Type::tuple(types.iter().rev().cloned())),
        Type::List(element) | Type::Set(element) => Ok(Type::List(element)),
        _ => Err(args.wrong_type(0, "a list, set or tuple")),
    }
}

fn reverse(args: &Args) -> Outcome {
    Ok(like(&args[0], require_sequence(args, 0)?.iter().rev().cloned()))
}

/// The range to slice, if both bounds are known. A known bound is checked even if the other is not.
fn slice_bounds(args: &Args) -> Outcome<Option<std::ops::Range<usize>>> {
    require_ordered(args, 0)?;
    let length = if let Type::Tuple(types) = args[0].ty() { Some(types.len()) } else { args[0].size() };
    let bound =
        |index: usize| match (args[index].is_known().then(|| args.natural(index)).transpose()?, length) {
            (Some(bound), Some(length)) if bound > length => {
                Err(bad_argument(index, eco_format!("it must be at most {length}, the length of the list")))
            }
            (bound, _) => Ok(bound),
        };
    match bound(1)?.zip(bound(2)?) {
        Some((start, end)) if start > end => Err(bad_argument(1, "it must not be greater than the end")),
        bounds => Ok(bounds.map(|(start, end)| start..end)),
    }
}

fn slice_type(args: &Args) -> Outcome<Type> {
    Ok(match (args[0].ty(), slice_bounds(args)?) {
        (Type::Tuple(types), bounds) => {
            bounds.map_or(Type::Dynamic, |bounds| Type::tuple(types[bounds].to_vec()))
        }
        (list, _) => list,
    })
}

fn slice(args: &Args) -> Outcome {
    let part = sliced(args)?;
    args.hold(part.own_footprint())?;
    Ok(part)
}

fn sliced(args: &Args) -> Outcome {
    // A made-up list is assumed to be long enough, and is extended with placeholders.
    if let (true, Ok(start), Ok(end)) = (args[0].marks().provisional, args.natural(1), args.natural(2))
        && let Some(length) = args[0].size().filter(|&length| start <= end && end > length)
    {
        check_count(end)?;
        args.spend(((end - length) as u64).saturating_mul(args[0].weight()) / SCANNED_PER_STEP)?;
        let more =
            (length..end).map(|index| Value::placeholder_for("element", &[args[0].clone(), index.into()]));
        return Ok(Value::tuple(args.elements(0).iter().cloned().chain(more).skip(start)));
    }
    Ok(like(&args[0], args.elements(0)[slice_bounds(args)?.unwrap_or_default()].iter().cloned()))
}

fn sort(args: &Args) -> Outcome {
    if !args.are_wholly_known() {
        let facts = Refinements { not_null: true, ..args[0].range() };
        return Ok(Value::refined(args[0].ty(), origin_among([&args[0]]), facts));
    }
    let mut strings = args.strings(0)?;
    strings.sort_unstable();
    Ok(Value::list(Type::String, strings.into_iter().map(Value::from)))
}

fn sum(args: &Args) -> Outcome {
    let elements = require_sequence(args, 0)?;
    if !args.are_wholly_known() {
        return Ok(args.unknown(Type::Number));
    }
    let mut total: Option<Number> = None;
    for (index, element) in elements.iter().enumerate() {
        let converted = convert(element, &Type::Number).unwrap_or(Value::NULL);
        let View::Number(number) = converted.view() else {
            return Err(bad_argument(0, eco_format!("element {index} is not a number")));
        };
        let next = total.map_or_else(|| Some(number.clone()), |total| total.plus(number));
        total = Some(next.ok_or_else(|| bad_call("the sum is not a number"))?);
    }
    total.map(Value::from).ok_or_else(|| bad_argument(0, "it is empty"))
}
