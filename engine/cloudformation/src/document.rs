//! Parses a template or a parameter file, and reports faults in the shape of its tree.

use std::collections::BTreeMap;

use ecow::{EcoString, eco_format};
use planscope_syntax::json::{Kind, Node, Text};
use planscope_syntax::yaml::Features;
use planscope_syntax::{Diagnostic, FileId, Side, SourceSize, Span};
use planscope_workspace::File;

use crate::context::Context;
use crate::tree;

/// Adds the file to the sources, and returns its tree without repeated keys, and the YAML features that it uses.
/// The tree is `None` after a syntax error.
pub(crate) fn parse(
    document: &File,
    side: Side,
    context: &mut Context<'_>,
) -> (FileId, Option<Node>, Features) {
    let admitted = SourceSize::default().admit(&document.path, &document.text);
    let file = context.sources.add(side, &document.path, if admitted.is_ok() { &document.text } else { "" });
    let admitted = admitted.map_err(|error| error.at(Span::new(file, 0, 0)));
    match admitted.and_then(|()| tree::parse(&document.text, file)) {
        Ok((mut root, features)) => {
            drop_repeated_keys(&mut root, context);
            (file, Some(root), features)
        }
        Err(error) => {
            context.has_syntax_errors = true;
            context.report_certain(Diagnostic { hint: copying_hint(&document.text).or(error.hint), ..error });
            (file, None, Features::new())
        }
    }
}

/// A hint for a syntax error that comes from copying out of a web page or a chat.
fn copying_hint(text: &str) -> Option<EcoString> {
    let start = text.trim_start();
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
                let warning = Diagnostic::warning("Repeated key", detail).at(key.span);
                context.report(warning.with_label(winner, "The last one."));
                false
            });
        }
        _ => {}
    }
}

/// The members of `node`, with an error if it is not an object. `what` names it in the message.
pub(crate) fn object<'a>(node: &'a Node, what: &str, context: &mut Context<'_>) -> &'a [(Text, Node)] {
    if !matches!(node.kind, Kind::Object(_)) {
        let error =
            Diagnostic::error("Expected an object", eco_format!("{what} must hold keys with values."));
        context
            .report(error.at(node.span).with_hint("In YAML, check that its contents are indented under it."));
    }
    node.members()
}

/// Reports each key of `node` that is not among `known`.
pub(crate) fn check_keys(node: &Node, what: &str, known: &[&str], context: &mut Context<'_>) {
    for (key, _) in node.members().iter().filter(|(key, _)| !known.contains(&key.value.as_str())) {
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
