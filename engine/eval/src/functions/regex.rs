//! `regex`, `regexall`, and `replace` with a pattern.

use ecow::eco_format;
use planscope_value::{Type, Value};
use regex_lite::Captures;

use super::arguments::{Args, Outcome, bad_argument, bad_call, check_count, check_length};
use super::regex_syntax::Pattern;
use super::signature::Shape::{Any, Str};
use super::signature::{Function, Param, function};

const PARAMS: &[Param] = &[Str.named("pattern"), Str.named("string")];

pub(super) const FUNCTIONS: &[Function] = &[
    function("regex", PARAMS, Any, regex).typed(match_type),
    function("regexall", PARAMS, Any, regexall).typed(|args| match_type(args).map(Type::list)),
];

fn compile(pattern: &str, text: &str, argument: usize) -> Outcome<Pattern> {
    Pattern::new(pattern, text).map_err(|reason| {
        bad_argument(argument, eco_format!("it is not a valid regular expression, as {reason}"))
    })
}

fn compile_first(args: &Args) -> Outcome<Pattern> {
    let pattern = compile(args.str(0), args.str(1), 0)?;
    match pattern.groups.iter().any(Option::is_some) && pattern.groups.iter().any(Option::is_none) {
        true => Err(bad_argument(0, "its groups must be all named or all unnamed")),
        false => Ok(pattern),
    }
}

/// The whole match, or a tuple of the unnamed groups, or an object of the named ones.
fn result(pattern: &Pattern, found: Option<&Captures>) -> Value {
    let group = |index| {
        found
            .and_then(|found| found.get(index))
            .map_or(Value::null(Type::String), |part| part.as_str().into())
    };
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
    let each = |(count, found)| check_count(count).map(|()| result(&pattern, Some(&found)));
    let matches =
        pattern.regex.captures_iter(args.str(1)).enumerate().map(each).collect::<Outcome<Vec<_>>>()?;
    Ok(Value::list(result(&pattern, None).ty(), matches))
}

pub(super) fn replace(text: &str, pattern: &str, replacement: &str) -> Outcome {
    let pattern = compile(pattern, text, 1)?;
    let (mut replaced, mut position) = (String::new(), 0);
    for found in pattern.regex.captures_iter(text) {
        let whole = found.get(0).map_or(position..position, |whole| whole.range());
        replaced.push_str(&text[position..whole.start]);
        expand(replacement, &pattern, &found, &mut replaced)?;
        position = whole.end;
    }
    Ok((replaced + &text[position..]).into())
}

/// Fills in `$1`, `$name` and `${name}`. A name runs as far as it can, and one with no group is empty.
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
        let named = (1..)
            .zip(&pattern.groups)
            .filter(|(_, group)| group.as_deref() == Some(name))
            .map(|(index, _)| index);
        out.extend(
            numbered.into_iter().chain(named).find_map(|index| found.get(index)).map(|part| part.as_str()),
        );
        check_length(out.len())?;
        replacement = after;
    }
    out.push_str(replacement);
    check_length(out.len())
}
