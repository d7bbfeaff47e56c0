//! The functions of the built-in provider, which turn values into HCL and back.

use itertools::Itertools;
use planscope_syntax::hcl::{is_identifier, parse_body};
use planscope_syntax::{Diagnostic, FileId};
use planscope_value::{Attributes, Quoted, Type, Value, View};

use super::arguments::{Args, Outcome, bad_argument, bad_syntax, check_variable_names};
use super::cost::Cost;
use super::signature::Shape::{Any, Mapping, Str};
use super::signature::{Function, function};
use crate::{Flavor, evaluate_constant};

pub(super) const FUNCTIONS: &[Function] = &[
    function("provider::terraform::decode_tfvars", &[Str.named("string")], Any, decode_tfvars)
        .costing(Cost::Parses),
    function("provider::terraform::encode_expr", &[Any.named("value")], Str, encode_expr),
    function("provider::terraform::encode_tfvars", &[Mapping.named("value")], Str, encode_tfvars),
];

fn decode_tfvars(args: &Args) -> Outcome {
    let text = args.str(0);
    let invalid = |error: Diagnostic| bad_syntax(text, &error, "valid");
    let (body, errors) = parse_body(text, FileId::NONE);
    if let Some(error) = errors.into_iter().find(Diagnostic::is_error) {
        return Err(invalid(error));
    }
    if !body.blocks.is_empty() {
        return Err(bad_argument(0, "it holds a block, where only name = value is allowed"));
    }
    let entries = body.attributes.iter().map(|it| Ok((it.name.text.clone(), evaluate_constant(&it.expr)?)));
    entries.collect::<Result<Attributes, _>>().map(Value::object).map_err(invalid)
}

fn encode_expr(args: &Args) -> Outcome {
    Ok(if args.are_wholly_known() { expression(&args[0], "").into() } else { args.unknown(Type::String) })
}

fn encode_tfvars(args: &Args) -> Outcome {
    let entries = match (args[0].view(), args.flavor()) {
        (View::Object(entries), _) | (View::Map(entries), Flavor::Terraform) => entries,
        _ => return Err(args.wrong_type(0, "an object")),
    };
    check_variable_names(entries, 0)?;
    Ok(if args.are_wholly_known() { assignments(entries, "").into() } else { args.unknown(Type::String) })
}

fn expression(value: &Value, indent: &str) -> String {
    match value.view() {
        View::Map(entries) | View::Object(entries) if !entries.is_empty() => {
            format!("{{\n{}{indent}}}", assignments(entries, &format!("{indent}  ")))
        }
        View::List(elements) | View::Set(elements) | View::Tuple(elements) => {
            let line = elements.iter().map(|element| expression(element, indent)).join(", ");
            // A line such as `}, {`, which closes one object and opens the next, is indented like their content.
            let reindent = |line: &str| match line.strip_prefix(indent) {
                Some(rest) if rest.starts_with('}') && rest.ends_with('{') => format!("  {line}"),
                _ => line.to_owned(),
            };
            format!("[{}]", line.split('\n').map(reindent).join("\n"))
        }
        _ => value.to_string(),
    }
}

/// Writes `name = value` for each entry. The equals signs of neighbouring one-line entries are aligned.
fn assignments(entries: &Attributes, indent: &str) -> String {
    let key = |name: &str| if is_identifier(name) { name.to_owned() } else { Quoted(name).to_string() };
    let lines: Vec<(String, String)> =
        entries.iter().map(|(name, value)| (key(name), expression(value, indent))).collect();
    let mut text = String::new();
    for run in lines.chunk_by(|a, b| !a.1.contains('\n') && !b.1.contains('\n')) {
        let width = run.iter().map(|(key, _)| key.chars().count()).max().unwrap_or(0);
        for (key, value) in run {
            text += &format!("{indent}{key}{} = {value}\n", " ".repeat(width - key.chars().count()));
        }
    }
    text
}
