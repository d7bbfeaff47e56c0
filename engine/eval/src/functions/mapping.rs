//! Functions on maps and objects.

use std::collections::BTreeMap;

use ecow::{EcoString, eco_format};
use planscope_value::{Type, Value, View, convert};

use super::arguments::{Args, Outcome, bad_argument, bad_call};
use super::cost::Cost;
use super::signature::Shape::{Any, List, Map, Mapping, Sequence, Str};
use super::signature::{Function, Param, function};

const MAP: Param = Mapping.named("map").marked();

pub(super) const FUNCTIONS: &[Function] = &[
    function("keys", &[MAP.or_unknown()], Any, keys).costing(Cost::Rearranges),
    function("lookup", &[MAP, Str.named("key")], Any, lookup)
        .costing(Cost::Picks)
        .optional(Any.named("default").or_anything().own_marks())
        .typed(lookup_type)
        .nullable(),
    function("merge", &[], Any, merge)
        .costing(Cost::Rearranges)
        .variadic(MAP.or_null().or_untyped())
        .typed(merge_type),
    function("transpose", &[Map(&List(&Str)).named("map")], Map(&List(&Str)), transpose),
    function("values", &[MAP], Any, values).costing(Cost::Rearranges).typed(values_type),
    function("zipmap", &[List(&Str).named("keys").marked(), Sequence.named("values").marked()], Any, zipmap)
        .costing(Cost::Rearranges)
        .typed(zipmap_type),
];

fn not_a_mapping(args: &Args, index: usize) -> super::FunctionError {
    args.wrong_type(index, "a map or object")
}

fn keys(args: &Args) -> Outcome {
    match (args[0].view(), args[0].ty()) {
        (View::Map(entries), _) => Ok(Value::list(Type::String, entries.keys().cloned().map(Value::from))),
        (_, Type::Object(object)) => Ok(Value::tuple(object.attributes.keys().cloned().map(Value::from))),
        (_, Type::Map(_)) => Ok(args.unknown(Type::list(Type::String))),
        _ => Err(not_a_mapping(args, 0)),
    }
}

fn values_type(args: &Args) -> Outcome<Type> {
    match args[0].ty() {
        Type::Map(element) => Ok(Type::List(element)),
        object @ Type::Object(_) => Ok(Type::tuple(object.children())),
        _ => Err(not_a_mapping(args, 0)),
    }
}

fn values(args: &Args) -> Outcome {
    let values = args[0].children().map(|(_, value)| value.clone());
    Ok(match values_type(args)? {
        Type::List(element) => Value::list(Type::clone(&element), values),
        _ => Value::tuple(values),
    })
}

/// The default of `lookup`. For a map it must convert to the element type, even if the key is present.
fn lookup_default(args: &Args) -> Outcome<Option<Value>> {
    let element = match args[0].view() {
        View::Object(_) => Type::Dynamic,
        _ if args[0].ty().is_mapping() => args[0].ty().element().cloned().unwrap_or(Type::Dynamic),
        _ => return Err(not_a_mapping(args, 0)),
    };
    let converted = args.get(2).map(|default| convert(default, &element)).transpose();
    converted.map_err(|error| bad_argument(2, eco_format!("it must suit the map's elements: {error}")))
}

fn lookup(args: &Args) -> Outcome {
    let default = lookup_default(args)?;
    let found = (args[0].attribute(args.str(1)).or(default)).ok_or_else(|| {
        bad_argument(1, eco_format!("the map has no key {}, and there is no default", args[1]))
    })?;
    Ok(if args[1].is_provisional() { found.with_marks(&args[1].marks().of_choice()) } else { found })
}

fn lookup_type(args: &Args) -> Outcome<Type> {
    lookup_default(args)?;
    match args[0].ty().element() {
        Some(element) => Ok(element.clone()),
        None if args[1].is_known() => Ok(lookup(args)?.ty()),
        None => Ok(Type::Dynamic),
    }
}

/// The type of the arguments, if they all have the same one.
fn shared_type(args: &Args) -> Outcome<Option<Type>> {
    let types: Vec<Type> = args.iter().map(Value::ty).collect();
    let mut typed = types.iter().take_while(|ty| **ty != Type::Dynamic);
    match typed.position(|ty| !ty.is_mapping()) {
        Some(index) => Err(not_a_mapping(args, index)),
        None => Ok(types.first().filter(|first| types.iter().all(|ty| ty == *first)).cloned()),
    }
}

fn merge_type(args: &Args) -> Outcome<Type> {
    if let Some(shared) = shared_type(args)? {
        return Ok(shared);
    }
    let mut attributes = BTreeMap::new();
    for value in args.iter() {
        match (value.ty(), value.as_attributes()) {
            (Type::Dynamic, _) => return Ok(Type::Dynamic),
            _ if value.is_null() => {}
            (Type::Object(object), _) if value.rest().is_none() => {
                attributes.extend(object.attributes.clone())
            }
            (Type::Map(_), Some(entries)) => {
                attributes.extend(entries.iter().map(|(key, entry)| (key.clone(), entry.ty())))
            }
            _ => return Ok(Type::Dynamic),
        }
    }
    Ok(Type::object(attributes))
}

fn merge(args: &Args) -> Outcome {
    let mut merged = Vec::new();
    for (index, value) in args.iter().enumerate().filter(|(_, value)| !value.is_null()) {
        let entries = value.as_attributes().ok_or_else(|| not_a_mapping(args, index))?;
        merged.extend(entries.iter().map(|(key, entry)| (key.clone(), entry.clone())));
    }
    Ok(match (args.iter().rev().find_map(Value::rest), shared_type(args)?) {
        (Some(rest), _) => Value::open_object(merged, rest.clone()),
        (None, Some(Type::Map(element))) => Value::map(Type::clone(&element), merged),
        (None, _) => Value::object(merged),
    })
}

fn transpose(args: &Args) -> Outcome {
    if !args.are_wholly_known() {
        return Ok(args.unknown(args[0].ty()));
    }
    let mut keys_by_value: BTreeMap<EcoString, Vec<Value>> = BTreeMap::new();
    for (key, list) in args[0].as_attributes().into_iter().flatten() {
        let null = || bad_argument(0, "it must hold no null");
        for value in list.as_elements().ok_or_else(null)? {
            let value = value.as_string().ok_or_else(null)?;
            keys_by_value.entry(value.clone()).or_default().push(key.clone().into());
        }
    }
    let entries = keys_by_value.into_iter().map(|(value, keys)| (value, Value::list(Type::String, keys)));
    Ok(Value::map(Type::list(Type::String), entries))
}

/// The keys of `zipmap`. It is an error unless there are `count` of them.
fn zip_keys<'a>(args: &'a Args, count: usize) -> Outcome<Vec<&'a str>> {
    let keys = args.strings(0)?;
    let reason =
        || eco_format!("the number of keys, {}, differs from the number of values, {count}", keys.len());
    if keys.len() == count { Ok(keys) } else { Err(bad_call(reason())) }
}

fn zipmap_type(args: &Args) -> Outcome<Type> {
    match args[1].ty() {
        Type::List(element) => Ok(Type::Map(element)),
        Type::Tuple(_) if !args[0].is_wholly_known() => Ok(Type::Dynamic),
        Type::Tuple(types) => {
            Ok(Type::object(zip_keys(args, types.len())?.into_iter().zip(types.iter().cloned())))
        }
        _ => Err(args.wrong_type(1, "a list or tuple")),
    }
}

fn zipmap(args: &Args) -> Outcome {
    let ty = zipmap_type(args)?;
    if !args[0].is_wholly_known() {
        return Ok(args.unknown(ty));
    }
    let values = args.elements(1);
    let entries = zip_keys(args, values.len())?.into_iter().zip(values.iter().cloned());
    let zipped = match ty.element() {
        Some(element) => Value::map(element.clone(), entries),
        None => Value::object(entries),
    };
    Ok(zipped.with_marks(&args[0].deep_marks()))
}
