//! Parses JSON or YAML to a tree, and reads that tree as CloudFormation does.

use ecow::{EcoString, eco_format};
use planscope_syntax::json::{self, Kind, Node, Text};
use planscope_syntax::yaml::{self, Features};
use planscope_syntax::{Diagnostic, FileId, SourceSize, check_text};
use planscope_value::Value;

pub(crate) fn parse(text: &str, file: FileId) -> Result<(Node, Features), Diagnostic> {
    check_text(text, file)?;
    let start = text.trim_start();
    // YAML's flow style also starts with a bracket, but its first key has no quotes.
    let inside = start.strip_prefix('[').map_or(start, str::trim_start);
    let first_word = inside.strip_prefix('{').unwrap_or(inside).trim_start();
    if start.starts_with(['{', '[']) && !first_word.starts_with(char::is_alphabetic) {
        return Ok((json::parse(text, file)?, Features::new()));
    }
    yaml::parse_with_features(text, file, &yaml::intrinsic_key)
}

/// Parses JSON or YAML without reporting anything. `None` after a syntax error.
pub(crate) fn parse_quietly(text: &str) -> Option<Node> {
    SourceSize::default().admit("", text).ok()?;
    parse(text, FileId::NONE).ok().map(|(root, _)| root)
}

/// Whether two files of JSON or YAML hold the same data, whatever their layout, comments and order of keys.
pub fn is_same_document(a: &str, b: &str) -> bool {
    a == b || parse_quietly(a).zip(parse_quietly(b)).is_some_and(|(a, b)| literal(&a) == literal(&b))
}

/// The members of the object under `key`. Empty if there is none.
pub(crate) fn members_at<'a>(node: &'a Node, key: &str) -> &'a [(Text, Node)] {
    node.get(key).map(Node::members).unwrap_or_default()
}

/// The items of the list under `key`, where a single value counts as a list of one.
pub(crate) fn items_at<'a>(node: &'a Node, key: &str) -> &'a [Node] {
    node.get(key).map(Node::one_or_many).unwrap_or_default()
}

/// A scalar as text, which is how CloudFormation reads numbers and booleans too.
pub(crate) fn scalar(node: &Node) -> Option<EcoString> {
    match &node.kind {
        Kind::String(text) => Some(text.value.clone()),
        Kind::Number(number) => Some(number.clone()),
        Kind::Bool(value) => Some(eco_format!("{value}")),
        Kind::Null | Kind::Array(_) | Kind::Object(_) => None,
    }
}

pub(crate) fn text(node: &Node) -> Option<Text> {
    scalar(node).map(|value| Text::new(value, node.span))
}

/// The node as data, with no function evaluated.
pub(crate) fn literal(node: &Node) -> Value {
    match &node.kind {
        Kind::Array(items) => Value::tuple(items.iter().map(literal)),
        Kind::Object(members) => {
            Value::object(members.iter().map(|(key, value)| (&key.value, literal(value))))
        }
        _ => scalar(node).map_or(Value::NULL, Value::string),
    }
}
