use std::collections::BTreeMap;

use ecow::EcoString;
use planscope_syntax::FileId;
use planscope_syntax::json::{self, Kind, Node};
use planscope_value::{Number, Type, Value, View, escape_as_go, json_string};

use super::arguments::{Args, Outcome, bad_argument, bad_syntax};
use super::cost::Cost;
use super::signature::Shape::{Any, Str};
use super::signature::{Function, function};
use crate::expression::origin_among;
use crate::text::unknown_after;

pub(super) const FUNCTIONS: &[Function] = &[
    function("jsondecode", &[Str.named("string")], Any, jsondecode)
        .costing(Cost::Parses)
        .typed(decoded_type)
        .nullable(),
    function("jsonencode", &[Any.named("value").or_anything()], Str, jsonencode),
];

fn jsonencode(args: &Args) -> Outcome {
    if args.are_wholly_known() {
        return encode(&args[0]).map(Value::from).map_err(|reason| bad_argument(0, reason));
    }
    let opening = match args[0].ty() {
        _ if !args[0].range().not_null => "",
        Type::String => "\"",
        ty if ty.is_mapping() => "{",
        ty if ty.is_sequence() => "[",
        _ => "",
    };
    Ok(unknown_after(opening, origin_among(args.iter())))
}

/// Compact JSON for a wholly known value.
pub(super) fn encode(value: &Value) -> Result<String, EcoString> {
    let mut text = String::new();
    write_value(value, &mut text).map(|()| text)
}

fn write_value(value: &Value, text: &mut String) -> Result<(), EcoString> {
    match value.view() {
        View::Number(number) if number.is_infinite() => return Err("JSON has no infinite numbers".into()),
        View::Null | View::Unknown(_) => text.push_str("null"),
        View::Bool(truth) => text.push_str(&truth.to_string()),
        View::Number(number) => text.push_str(&number.to_string()),
        View::String(string) => text.push_str(&quote(string)),
        _ => {
            let (open, close) = if value.as_elements().is_some() { ('[', ']') } else { ('{', '}') };
            text.push(open);
            for (index, (step, part)) in value.children().enumerate() {
                text.extend((index > 0).then_some(','));
                text.extend(step.name().map(|name| quote(name) + ":"));
                write_value(part, text)?;
            }
            text.push(close);
        }
    }
    Ok(())
}

pub(super) fn quote(string: &str) -> String {
    escape_as_go(json_string(string))
}

/// The result type for an unknown string of JSON. Its known prefix may reveal the type.
fn decoded_type(args: &Args) -> Outcome<Type> {
    match args[0].range().prefix.trim_start().chars().next() {
        None | Some('{' | '[' | 'n') => Ok(Type::Dynamic),
        Some('"') => Ok(Type::String),
        Some('t' | 'f') => Ok(Type::Bool),
        Some('-' | '.' | '0'..='9') => Ok(Type::Number),
        Some(_) => Err(bad_argument(0, "JSON cannot start as it does")),
    }
}

fn jsondecode(args: &Args) -> Outcome {
    let text = args.str(0);
    if text.starts_with('\u{feff}') {
        return Err(bad_argument(0, "it starts with a byte-order mark; save the file as UTF-8 without one"));
    }
    let node = json::parse(text, FileId::NONE).map_err(|error| bad_syntax(text, &error, "valid JSON"))?;
    decode(&node).map_err(|reason| bad_argument(0, reason))
}

fn decode(node: &Node) -> Result<Value, &'static str> {
    Ok(match &node.kind {
        Kind::Null => Value::NULL,
        Kind::Bool(truth) => (*truth).into(),
        Kind::Number(text) => Number::parse(text).ok_or("it holds a number that is out of range")?.into(),
        Kind::String(text) => text.value.clone().into(),
        Kind::Array(nodes) => Value::tuple(nodes.iter().map(decode).collect::<Result<Vec<_>, _>>()?),
        Kind::Object(items) => {
            let mut entries = BTreeMap::new();
            for (key, node) in items {
                let value = decode(node)?;
                let earlier = entries.insert(key.value.clone(), value.clone());
                if earlier.is_some_and(|earlier| earlier.ty() != value.ty()) {
                    return Err("an object repeats a key with values of different types");
                }
            }
            Value::object(entries)
        }
    })
}
