//! Reads a file of the user's own assumptions: a JSON object, or lines of `"key" = expression`.

use planscope_syntax::hcl::{self, ExprKind, ObjectKey};
use planscope_syntax::json::{self, Kind, Node};
use planscope_syntax::{Diagnostic, Sources};
use planscope_value::Quoted;
use planscope_workspace::{File, Side};

/// Each key of `file`, with its value as an HCL expression.
pub fn read_assumptions(file: &File) -> Result<Vec<(String, String)>, Diagnostic> {
    let File { path, text } = file;
    let is_json = text.trim_start().starts_with('{');
    // Lines of `key = value` are the items of an object without its braces.
    let text = if is_json { text.clone() } else { format!("{{{text}\n}}") };
    let mut sources = Sources::default();
    let file = sources.add(Side::After, "", text.as_str());
    let entries = if is_json {
        json::parse(&text, file).map(|root| json_entries(&root))
    } else {
        let (object, errors) = hcl::parse_expression(&text, file);
        errors.into_iter().next().map_or_else(|| Ok(native_entries(&object.kind, &sources)), Err)
    };
    entries.map_err(|error| invalid(path, &sources, &error))
}

fn native_entries(object: &ExprKind, sources: &Sources) -> Vec<(String, String)> {
    let ExprKind::Object(items) = object else { return Vec::new() };
    let entries = items.iter().map(|item| {
        let key = match &item.key {
            ObjectKey::Expr(hcl::Expr { kind: ExprKind::String(key), .. }) => key,
            bare => sources.text(bare.span()),
        };
        let value = sources.text(item.value.span);
        // A heredoc ends only with its line.
        (key.to_owned(), if value.starts_with("<<") { format!("{value}\n") } else { value.to_owned() })
    });
    entries.collect()
}

fn json_entries(root: &Node) -> Vec<(String, String)> {
    let Kind::Object(members) = &root.kind else { return Vec::new() };
    members.iter().map(|(key, value)| (key.value.to_string(), expression(value))).collect()
}

/// Writes JSON as an HCL expression. Its strings are plain text, never templates.
fn expression(node: &Node) -> String {
    match &node.kind {
        Kind::Null => "null".to_owned(),
        Kind::Bool(value) => value.to_string(),
        Kind::Number(number) => number.to_string(),
        Kind::String(text) => Quoted(&text.value).to_string(),
        Kind::Array(elements) => {
            format!("[{}]", elements.iter().map(expression).collect::<Vec<_>>().join(", "))
        }
        Kind::Object(members) => {
            let items =
                members.iter().map(|(key, value)| format!("{} = {}", Quoted(&key.value), expression(value)));
            format!("{{ {} }}", items.collect::<Vec<_>>().join(", "))
        }
    }
}

/// The line is named but not quoted, since it may hold a secret.
fn invalid(path: &str, sources: &Sources, error: &Diagnostic) -> Diagnostic {
    let line = error.span.and_then(|span| Some(sources.get(span.file)?.position(span.start).line));
    let summary = format!("Invalid assumptions at {path}:{}", line.unwrap_or(1));
    Diagnostic::error(summary, format!("{}. {}", error.summary, error.detail))
        .with_hint("Write a JSON object, or lines such as: \"var.region\" = \"eu-west-1\"")
}
