//! `yamldecode`. Like the real tools, it reads unquoted scalars by a mix of the rules of YAML 1.1 and 1.2.
//!
//! It does not use `planscope_syntax::yaml::parse`, whose rules for tags, merges, keys and scalars are CloudFormation's.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use ecow::{EcoString, eco_format};
use itertools::Itertools;
use jiff::civil::DateTime;
use planscope_syntax::MAX_NESTING;
use planscope_syntax::yaml::{Realigned, Tree};
use planscope_value::{Number, Type, Value, convert};
use regex_lite::Regex;
use saphyr_parser::{Event, Parser, ScalarStyle, Tag};

use super::arguments::{Args, FunctionError, Outcome, bad_argument};
use super::cost::Cost;
use super::encoding::from_base64;
use super::signature::Shape::{Any, Str};
use super::signature::{Function, function};
use super::time::Timestamp;
use crate::Flavor;
use crate::limits;

pub(super) const FUNCTIONS: &[Function] =
    &[function("yamldecode", &[Str.named("string")], Any, yamldecode).costing(Cost::Parses).nullable()];

/// The error is a clause that says what is wrong.
type Parsed<T> = Result<T, EcoString>;

/// Whose reading of plain scalars to follow.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reader {
    Terraform,
    /// It leaves a date as text, and reads `0644` in base 8.
    Kubernetes,
}

fn yamldecode(args: &Args) -> Outcome {
    document(args.str(0), Reader::Terraform, args)
}

pub(super) fn document(source: &str, reader: Reader, args: &Args) -> Outcome {
    let source = source.trim_start_matches('\u{feff}');
    if source.contains(|c: char| c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\u{85}')) {
        return Err(bad_argument(0, "YAML cannot hold control characters"));
    }
    decode(source, reader, args)
        .or_else(|error| decode(&Realigned::of(source).ok_or(error)?.text, reader, args))
}

fn decode(source: &str, reader: Reader, args: &Args) -> Outcome {
    let mut tree = Tree::default();
    // The parser ends a block scalar with a line break even if the text has none, so that break is removed again
    // below.
    let open_end = (!source.ends_with(['\n', '\r'])).then(|| source.chars().count());
    for event in Parser::new_from_str(source) {
        let fail = |line: usize, reason: &str| {
            bad_argument(0, eco_format!("its line {line} cannot be read as YAML: {reason}"))
        };
        let (mut event, span) = event.map_err(|error| fail(error.marker().line(), error.info()))?;
        if let Event::Scalar(text, ScalarStyle::Literal | ScalarStyle::Folded, ..) = &mut event
            && open_end == Some(span.end.index())
            && text
                .strip_suffix('\n')
                .is_some_and(|content| content.chars().next_back() == source.chars().next_back())
        {
            text.to_mut().pop();
        }
        if let Event::Scalar(text, style @ ScalarStyle::Plain, ..) = &mut event
            && reader == Reader::Kubernetes
        {
            if timestamp(text).is_some() {
                *style = ScalarStyle::DoubleQuoted;
            } else if let Some(number) = text.strip_prefix('0').and_then(|it| u64::from_str_radix(it, 8).ok())
            {
                *text = number.to_string().into();
            }
        }
        // A merge copies all the entries of its alias, however short its own text is.
        if let Event::Alias(anchor) = &event {
            args.hold(tree.aliased(*anchor).map_or(0, Value::own_footprint))?;
        }
        take(&mut tree, event, args.flavor()).map_err(|reason| fail(span.start.line(), &reason))?;
    }
    let document = tree.root.ok_or_else(|| bad_argument(0, "it holds no YAML document"))?;
    limits::check(&document).map_err(FunctionError::fatal)?;
    Ok(document)
}

/// Adds one event to the tree, which keeps the anchor of each open collection.
fn take(tree: &mut Tree<Value, usize>, event: Event, flavor: Flavor) -> Parsed<()> {
    let (anchor, node) = match event {
        Event::DocumentStart(..) if tree.root.is_some() => return Err("only one document is allowed".into()),
        Event::SequenceStart(anchor, tag) | Event::MappingStart(anchor, tag) => {
            if !matches!(tag.as_deref().map(tag_name).transpose()?.as_deref(), None | Some("seq" | "map")) {
                return Err("the tag does not suit a collection".into());
            }
            tree.open.push((anchor, Vec::new()));
            return if tree.open.len() > MAX_NESTING { Err(too_deep()) } else { Ok(()) };
        }
        Event::SequenceEnd | Event::MappingEnd => {
            let (anchor, nodes) = tree.open.pop().unwrap_or_default();
            (anchor, if event == Event::MappingEnd { mapping(nodes, flavor)? } else { Value::tuple(nodes) })
        }
        Event::Alias(anchor) => (0, tree.aliased(anchor).ok_or("an alias is inside its own anchor")?.clone()),
        Event::Scalar(text, style, anchor, tag) => (anchor, scalar(&text, style, tag.as_deref())?),
        _ => return Ok(()),
    };
    // Aliases can nest one deep value inside another, so the depth of open collections is not enough to check.
    if node.depth() as usize > MAX_NESTING {
        return Err(too_deep());
    }
    tree.add(node, anchor);
    Ok(())
}

fn too_deep() -> EcoString {
    eco_format!("it nests more than {MAX_NESTING} levels deep")
}

/// The text of each document of a stream, with its `---`. Those that hold only comments are left out.
pub fn yaml_documents(stream: &str) -> Vec<String> {
    let has_content =
        |line: &&str| line.trim_start_matches("---").trim().chars().next().is_some_and(|it| it != '#');
    let lines: Vec<_> = stream.split_inclusive('\n').collect();
    let documents = lines.chunk_by(|_, next| !next.starts_with("---"));
    documents.filter(|lines| lines.iter().any(has_content)).map(|lines| lines.concat()).collect()
}

fn mapping(nodes: Vec<Value>, flavor: Flavor) -> Parsed<Value> {
    let mut entries = BTreeMap::new();
    for (key, value) in nodes.into_iter().tuples() {
        if key.as_str() == Some("<<") {
            // Of a list of mappings, the last wins. YAML says the first, but OpenTofu does not.
            let list = value.as_elements().filter(|_| flavor == Flavor::OpenTofu);
            for merged in list.unwrap_or(std::slice::from_ref(&value)) {
                entries.extend(
                    merged
                        .as_attributes()
                        .ok_or("<< must be followed by a mapping, or in OpenTofu by a list of them")?
                        .clone(),
                );
            }
            continue;
        }
        let key = convert(&key, &Type::String).ok().and_then(|key| key.as_string().cloned());
        entries.insert(key.ok_or("a key must be a string, a number or a bool")?, value);
    }
    Ok(Value::object(entries))
}

/// The name of one of YAML's standard tags, such as `str`. Other tags are not supported.
fn tag_name(tag: &Tag) -> Parsed<String> {
    let whole = format!("{}{}", tag.handle, tag.suffix);
    let name = whole.strip_prefix("tag:yaml.org,2002:");
    name.map(String::from).ok_or_else(|| eco_format!("the tag {whole} is not supported"))
}

fn scalar(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Parsed<Value> {
    let is_quoted = matches!(style, ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted);
    let evident = || null(text).or_else(|| boolean(text)).or_else(|| number(text));
    let found = match tag.map(tag_name).transpose()?.as_deref() {
        None if is_quoted => Some(text.into()),
        None if matches!(text, ".nan" | ".NaN" | ".NAN") => return Err("the language has no NaN".into()),
        None => {
            let value = evident().or_else(|| timestamp(text)).unwrap_or_else(|| text.into());
            // The real tools parse a block scalar like an unquoted one, and then convert everything but null to a
            // string.
            if style == ScalarStyle::Plain || value.is_null() {
                Some(value)
            } else {
                convert(&value, &Type::String).ok()
            }
        }
        Some("binary") => from_base64(text).map(|_| text.into()),
        Some("str") => Some(text.into()),
        Some("null" | "bool" | "int" | "float" | "timestamp") if is_quoted => Some(text.into()),
        // As in the real tools, text that is plainly a null, bool or number is read as that, whatever its tag says.
        Some("null") => evident().or(Some(Value::NULL)),
        Some("bool") => evident(),
        Some("int" | "float") => evident().or_else(|| number(&text.replace('_', ""))),
        Some("timestamp") => evident().or_else(|| timestamp(text)),
        Some(_) => None,
    };
    found.ok_or_else(|| "a value does not suit its tag".into())
}

fn null(text: &str) -> Option<Value> {
    matches!(text, "" | "~" | "null" | "Null" | "NULL").then_some(Value::NULL)
}

fn boolean(text: &str) -> Option<Value> {
    let is_true =
        matches!(text, "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE");
    let is_false =
        matches!(text, "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE");
    (is_true || is_false).then(|| is_true.into())
}

fn number(text: &str) -> Option<Value> {
    let in_base = |prefix, base| {
        u64::from_str_radix(text.strip_prefix(prefix).filter(|digits: &&str| !digits.starts_with('+'))?, base)
            .ok()
    };
    let number = match text.strip_prefix(['-', '+']).unwrap_or(text) {
        ".inf" | ".Inf" | ".INF" => Number::parse(if text.starts_with('-') { "-Inf" } else { "Inf" }),
        unsigned if unsigned.bytes().all(|byte| byte.is_ascii_digit() || b".eE+-".contains(&byte)) => {
            Number::parse(text)
        }
        _ => in_base("0x", 16).or_else(|| in_base("0o", 8)).map(Number::from),
    };
    number.map(Value::from)
}

/// Converts a date, with or without a time, to a string in RFC 3339 form.
fn timestamp(text: &str) -> Option<Value> {
    const FORM: &str =
        r"^(\d{4})-(\d\d?)-(\d\d?)(?:([Tt]| +)(\d\d?):(\d\d?):(\d\d?)(?:[.,]\d+)?(Z|([+-]\d\d):(\d\d))?)?$";
    static PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(FORM).ok());
    let found = PATTERN.as_ref().filter(|_| text.get(4..5) == Some("-"))?.captures(text)?;
    let part = |index| found.get(index).map_or("", |part| part.as_str());
    let small = |index| part(index).parse::<i8>().unwrap_or(0);
    // A time has a zone if and only if a `T` comes before it.
    if matches!(part(4), "T" | "t") == part(8).is_empty() {
        return None;
    }
    let local =
        DateTime::new(part(1).parse().ok()?, small(2), small(3), small(5), small(6), small(7), 0).ok()?;
    let offset =
        i32::from(small(9)) * 60 + i32::from(small(10)) * if part(9).starts_with('-') { -1 } else { 1 };
    Some(Timestamp { local, offset }.to_rfc3339().into())
}
