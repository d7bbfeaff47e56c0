use planscope_value::{Type, Value};

use super::arguments::{Args, Outcome, check_count, check_length};
use super::cost::Cost;
use super::regex;
use super::signature::Shape::{Bool, List, Num, Str};
use super::signature::{Function, Param, function};
use crate::text::{graphemes, lower, upper};

const STRING: Param = Str.named("string");
const LIST: Param = List(&Str).named("list");

pub(super) const FUNCTIONS: &[Function] = &[
    function("chomp", &[STRING], Str, |args| Ok(args.str(0).trim_end_matches(['\r', '\n']).into())),
    function("endswith", &[STRING, Str.named("suffix")], Bool, |args| {
        Ok(args.str(0).ends_with(args.str(1)).into())
    }),
    function("indent", &[Num.named("spaces"), STRING], Str, indent),
    function("join", &[Str.named("separator"), LIST], Str, join).variadic(LIST),
    function("lower", &[STRING], Str, |args| Ok(args.str(0).chars().map(lower).collect::<String>().into()))
        .costing(Cost::Scans),
    function("replace", &[STRING, Str.named("substring"), Str.named("replacement")], Str, replace),
    function("split", &[Str.named("separator"), STRING], List(&Str), split),
    function("startswith", &[STRING.or_unknown(), Str.named("prefix")], Bool, startswith),
    function("strcontains", &[STRING, Str.named("substring")], Bool, |args| {
        Ok(args.str(0).contains(args.str(1)).into())
    })
    .nullable(),
    function("strrev", &[STRING], Str, |args| {
        args.check_room(args.str(0).len() as u64 * 32)?;
        Ok(graphemes(args.str(0)).collect::<Vec<_>>().into_iter().rev().collect::<String>().into())
    })
    .costing(Cost::Scans),
    function("substr", &[STRING, Num.named("offset"), Num.named("length")], Str, substr).costing(Cost::Scans),
    function("title", &[STRING], Str, title).costing(Cost::Scans),
    function("trim", &[STRING, Str.named("characters")], Str, |args| {
        args.spend(args[0].weight().saturating_mul(args[1].weight()) / 1024)?;
        Ok(args.str(0).trim_matches(|c| args.str(1).contains(c)).into())
    }),
    function("trimprefix", &[STRING, Str.named("prefix")], Str, |args| {
        Ok(args.str(0).strip_prefix(args.str(1)).unwrap_or(args.str(0)).into())
    }),
    function("trimspace", &[STRING], Str, |args| Ok(args.str(0).trim().into())),
    function("trimsuffix", &[STRING, Str.named("suffix")], Str, |args| {
        Ok(args.str(0).strip_suffix(args.str(1)).unwrap_or(args.str(0)).into())
    }),
    function("upper", &[STRING], Str, |args| Ok(args.str(0).chars().map(upper).collect::<String>().into()))
        .costing(Cost::Scans),
];

fn replace_all(text: &str, from: &str, to: &str) -> Outcome {
    check_length(text.matches(from).count().saturating_mul(to.len()))?;
    Ok(text.replace(from, to).into())
}

fn indent(args: &Args) -> Outcome {
    let spaces = args.natural(0)?;
    check_length(spaces)?;
    replace_all(args.str(1), "\n", &format!("\n{}", " ".repeat(spaces)))
}

fn join(args: &Args) -> Outcome {
    if !args.are_wholly_known() {
        return Ok(args.unknown(Type::String));
    }
    let parts = (1..args.len()).map(|index| args.strings(index)).collect::<Outcome<Vec<_>>>()?.concat();
    check_length(parts.iter().map(|part| part.len() + args.str(0).len()).fold(0, usize::saturating_add))?;
    Ok(parts.join(args.str(0)).into())
}

/// A substring between slashes is a regular expression.
fn replace(args: &Args) -> Outcome {
    match args.str(1).strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
        Some(pattern) => regex::replace(args, pattern),
        None => replace_all(args.str(0), args.str(1), args.str(2)),
    }
}

fn split(args: &Args) -> Outcome {
    let (separator, text) = (args.str(0), args.str(1));
    check_count(text.matches(separator).count())?;
    let parts = text.split(separator).filter(|part| !(separator.is_empty() && part.is_empty()));
    Ok(Value::list(Type::String, parts.map(Value::from)))
}

fn startswith(args: &Args) -> Outcome {
    let (known, prefix) =
        (args[0].as_string().cloned().unwrap_or_else(|| args[0].range().prefix), args.str(1));
    let is_certain = args[0].is_known() || known.len() >= prefix.len();
    Ok(if is_certain { known.starts_with(prefix).into() } else { args.unknown(Type::Bool) })
}

fn substr(args: &Args) -> Outcome {
    let characters = || graphemes(args.str(0));
    let (offset, length) = (args.whole(1)?, args.whole(2)?);
    let start = if offset < 0 { (offset + characters().count() as i64).max(0) } else { offset };
    // From a negative offset, a length of zero means the rest, as a negative length always does.
    let length = if offset < 0 && length == 0 { -1 } else { length };
    let clamp = |count: i64| usize::try_from(count).unwrap_or(usize::MAX);
    Ok(characters().skip(clamp(start)).take(clamp(length)).collect::<String>().into())
}

fn title(args: &Args) -> Outcome {
    let separates =
        |c: char| if c.is_ascii() { !c.is_ascii_alphanumeric() && c != '_' } else { c.is_whitespace() };
    // Four digraphs have a title case of their own, and Georgian has none.
    let title_case = |c: char| match c {
        'Ǆ'..='ǆ' => 'ǅ',
        'Ǉ'..='ǉ' => 'ǈ',
        'Ǌ'..='ǌ' => 'ǋ',
        'Ǳ'..='ǳ' => 'ǲ',
        'ა'..='ჿ' => c,
        _ => upper(c),
    };
    let text = args.str(0);
    let pairs = [' '].into_iter().chain(text.chars()).zip(text.chars());
    Ok(pairs.map(|(before, c)| if separates(before) { title_case(c) } else { c }).collect::<String>().into())
}
