//! From text to a tree, whether it is JSON or YAML, and ways to look into that tree.

use std::collections::BTreeMap;

use ecow::{EcoString, eco_format};
use planscope_syntax::json::{self, Kind, Node, Text};
use planscope_syntax::yaml::{self, Features};
use planscope_syntax::{Diagnostic, FileId, Side, SourceSize, Span, check_text};
use planscope_value::Value;

use crate::Document;
use crate::context::Context;

/// The tree, in which no object repeats a key, and the features of YAML that it uses. `None` after a syntax error.
pub(crate) fn parse(
    document: Document<'_>,
    side: Side,
    context: &mut Context<'_>,
) -> (FileId, Option<Node>, Features) {
    let admitted = SourceSize::default().admit(document.path, document.text);
    let file = context.sources.add(side, document.path, if admitted.is_ok() { document.text } else { "" });
    let admitted = admitted.map_err(|error| error.at(Span::new(file, 0, 0)));
    match admitted.and_then(|()| tree(document.text, file)) {
        Ok((mut root, features)) => {
            drop_repeated_keys(&mut root, context);
            (file, Some(root), features)
        }
        Err(error) => {
            context.has_syntax_errors = true;
            context.report_certain(Diagnostic { hint: copying_hint(document.text).or(error.hint), ..error });
            (file, None, Features::new())
        }
    }
}

fn tree(text: &str, file: FileId) -> Result<(Node, Features), Diagnostic> {
    check_text(text, file)?;
    let start = text.trim_start_matches('\u{feff}').trim_start();
    // YAML's flow style starts with a bracket too, and gives itself away by a bare key.
    let inside = start.strip_prefix('[').map_or(start, str::trim_start);
    let first_word = inside.strip_prefix('{').unwrap_or(inside).trim_start();
    if start.starts_with(['{', '[']) && !first_word.starts_with(char::is_alphabetic) {
        return Ok((json::parse(text, file)?, Features::new()));
    }
    yaml::parse_with_features(text, file, &|tag| match tag {
        "Ref" | "Condition" => tag.into(),
        _ => eco_format!("Fn::{tag}"),
    })
}

/// The data in a file of JSON or YAML. `None` after a syntax error.
pub(crate) fn parse_quietly(text: &str) -> Option<Node> {
    SourceSize::default().admit("", text).ok()?;
    tree(text, FileId::NONE).ok().map(|(root, _)| root)
}

/// Whether two files of JSON or YAML say the same, whatever their layout, comments and order of keys.
pub fn is_same_document(a: &str, b: &str) -> bool {
    a == b || parse_quietly(a).zip(parse_quietly(b)).is_some_and(|(a, b)| literal(&a) == literal(&b))
}

/// Names what copying from a web page or a chat leaves in a file.
fn copying_hint(text: &str) -> Option<EcoString> {
    let start = text.trim_start_matches('\u{feff}').trim_start();
    let hint = if start.starts_with("```") || text.trim_end().ends_with("\n```") {
        "Remove the ``` lines of Markdown around the content."
    } else if start.starts_with("//") || start.starts_with("/*") {
        "Remove the comment at the top. JSON has no comments, and YAML's start with #."
    } else if text.contains('\u{a0}') {
        "The file holds non-breaking spaces (U+00A0). Replace them with ordinary ones."
    } else {
        return None;
    };
    Some(hint.into())
}

fn drop_repeated_keys(node: &mut Node, context: &mut Context<'_>) {
    match &mut node.kind {
        Kind::Array(items) => items.iter_mut().for_each(|item| drop_repeated_keys(item, context)),
        Kind::Object(members) => {
            let last: BTreeMap<EcoString, Span> =
                members.iter().map(|(key, _)| (key.value.clone(), key.span)).collect();
            members.retain_mut(|(key, value)| {
                drop_repeated_keys(value, context);
                let Some(&winner) = last.get(&key.value).filter(|&&span| span != key.span) else {
                    return true;
                };
                let detail =
                    eco_format!("\"{}\" is written again below, and only the last one counts.", key.value);
                context.report(
                    Diagnostic::warning("Repeated key", detail)
                        .at(key.span)
                        .with_label(winner, "The last one."),
                );
                false
            });
        }
        _ => {}
    }
}

/// Empty for anything but an object.
pub(crate) fn members(node: &Node) -> &[(Text, Node)] {
    if let Kind::Object(members) = &node.kind { members } else { &[] }
}

pub(crate) fn member<'a>(node: &'a Node, name: &str) -> Option<&'a Node> {
    members(node).iter().find(|(key, _)| key.value == name).map(|(_, value)| value)
}

/// The items of a list. Anything else is a list of itself.
pub(crate) fn items(node: &Node) -> &[Node] {
    if let Kind::Array(items) = &node.kind { items } else { std::slice::from_ref(node) }
}

/// CloudFormation reads a number or a boolean as its text.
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

/// The members of what must be an object.
pub(crate) fn object<'a>(node: &'a Node, what: &str, context: &mut Context<'_>) -> &'a [(Text, Node)] {
    if !matches!(node.kind, Kind::Object(_)) {
        let error =
            Diagnostic::error("Expected an object", eco_format!("{what} must hold keys with values."));
        context
            .report(error.at(node.span).with_hint("In YAML, check that its contents are indented under it."));
    }
    members(node)
}

/// Reports each key of `node` that is not among `known`.
pub(crate) fn check_keys(node: &Node, what: &str, known: &[&str], context: &mut Context<'_>) {
    for (key, _) in members(node).iter().filter(|(key, _)| !known.contains(&key.value.as_str())) {
        let error = Diagnostic::error("Unknown key", eco_format!("{what} cannot have \"{}\".", key.value))
            .with_hint(eco_format!("It takes {}. Check the indentation too.", known.join(", ")));
        context.report(error.at(key.span).suggesting(&key.value, known.iter().copied()));
    }
}

pub(crate) fn check_name(name: &Text, what: &str, context: &mut Context<'_>) {
    if name.value.is_empty() || !name.value.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        let detail = eco_format!("\"{}\" cannot be the name of {what}.", name.value);
        let error = Diagnostic::error("Invalid logical id", detail).at(name.span);
        context.report(error.with_hint("Use only the letters A to Z and digits."));
    }
}
