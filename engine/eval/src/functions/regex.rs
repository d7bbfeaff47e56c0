//! `regex`, `regexall`, and `replace` with a pattern.

use ecow::eco_format;
use itertools::Itertools;
use planscope_value::{Type, Value};
use regex_lite::Captures;

use super::arguments::{Args, Outcome, bad_argument, bad_call, check_count, check_length};
use super::regex_syntax::Pattern;
use super::signature::Shape::{Any, Str};
use super::signature::{Function, Param, function};
use crate::budget::BYTES_PER_STEP;

const PARAMS: &[Param] = &[Str.named("pattern"), Str.named("string")];

pub(super) const FUNCTIONS: &[Function] = &[
    function("regex", PARAMS, Any, regex).typed(match_type),
    function("regexall", PARAMS, Any, regexall).typed(|args| match_type(args).map(Type::list)),
];

/// Compiles `pattern`, and charges for running it over `text`. An error points at the argument with the index
/// `argument`.
fn compile(args: &Args, pattern: &str, text: &str, argument: usize) -> Outcome<Pattern> {
    let pay = |states: u64| args.spend(states.saturating_mul(32 + text.len() as u64) / 32);
    pay(32 + pattern.len() as u64)?;
    let pattern = Pattern::new(pattern, text).map_err(|reason| {
        bad_argument(argument, eco_format!("it is not a valid regular expression, as {reason}"))
    })?;
    pay(pattern.states)?;
    // The matcher keeps both ends of every group for every state, twice.
    args.check_room(pattern.states.saturating_mul(32 * (1 + pattern.groups.len() as u64)))?;
    Ok(pattern)
}

fn compile_first(args: &Args) -> Outcome<Pattern> {
    let pattern = compile(args, args.str(0), args.str(1), 0)?;
    match pattern.groups.iter().any(Option::is_some) && pattern.groups.iter().any(Option::is_none) {
        true => Err(bad_argument(0, "its groups must be all named or all unnamed")),
        false => Ok(pattern),
    }
}

/// The value for one match: the matched text, a tuple of the unnamed groups, or an object of the named groups.
fn result(pattern: &Pattern, found: Option<&Captures>) -> Value {
    let group =
        |index| found.and_then(|it| it.get(index)).map_or(Value::null(Type::String), |it| it.as_str().into());
    match pattern.groups.first() {
        None => group(0),
        Some(None) => Value::tuple((1..=pattern.groups.len()).map(group)),
        Some(Some(_)) => Value::object(pattern.groups.iter().flatten().cloned().zip((1..).map(group))),
    }
}

fn match_type(args: &Args) -> Outcome<Type> {
    Ok(if args[0].is_known() { result(&compile_first(args)?, None).ty() } else { Type::Dynamic })
}

fn regex(args: &Args) -> Outcome {
    let pattern = compile_first(args)?;
    let found = pattern
        .regex
        .captures(args.str(1))
        .ok_or_else(|| bad_call("the pattern matches no part of the string"))?;
    Ok(result(&pattern, Some(&found)))
}

fn regexall(args: &Args) -> Outcome {
    let pattern = compile_first(args)?;
    let mut bytes = 0;
    let each = |(count, found)| {
        let value = result(&pattern, Some(&found));
        bytes += value.footprint();
        check_count(count).and_then(|()| args.check_room(bytes)).map(|()| value)
    };
    let matches =
        pattern.regex.captures_iter(args.str(1)).enumerate().map(each).collect::<Outcome<Vec<_>>>()?;
    Ok(Value::list(result(&pattern, None).ty(), matches))
}

pub(super) fn replace(args: &Args, pattern: &str) -> Outcome {
    let (text, replacement) = (args.str(0), args.str(2));
    let pattern = compile(args, pattern, text, 1)?;
    let (mut replaced, mut position) = (String::new(), 0);
    for found in pattern.regex.captures_iter(text) {
        args.spend(2 + replacement.len() as u64 / BYTES_PER_STEP)?;
        let whole = found.get(0).map_or(position..position, |whole| whole.range());
        replaced.push_str(&text[position..whole.start]);
        expand(replacement, &pattern, &found, &mut replaced)?;
        position = whole.end;
    }
    Ok((replaced + &text[position..]).into())
}

/// Appends `replacement` with `$1`, `$name` and `${name}` filled in. A name is read as far as possible, and one
/// that names no group gives nothing.
fn expand(mut replacement: &str, pattern: &Pattern, found: &Captures, out: &mut String) -> Outcome<()> {
    while let Some((literal, rest)) = replacement.split_once('$') {
        out.push_str(literal);
        let braced = rest.strip_prefix('{');
        let start = braced.unwrap_or(rest);
        let after = start.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        let name = &start[..start.len() - after.len()];
        let Some(after) = (if braced.is_some() { after.strip_prefix('}') } else { Some(after) })
            .filter(|_| !name.is_empty())
        else {
            out.push('$');
            replacement = rest.strip_prefix('$').unwrap_or(rest);
            continue;
        };
        let numbered = name.parse().ok().filter(|_| name == "0" || !name.starts_with('0'));
        let named = pattern.groups.iter().positions(|group| group.as_deref() == Some(name)).map(|at| at + 1);
        let part = numbered.into_iter().chain(named).find_map(|index| found.get(index));
        out.extend(part.map(|part| part.as_str()));
        check_length(out.len())?;
        replacement = after;
    }
    out.push_str(replacement);
    check_length(out.len())
}
