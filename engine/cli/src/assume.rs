//! The files of `--assume` and `--before-assume`: a JSON object, or lines of `"key" = expression`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use planscope_syntax::hcl::{self, ExprKind, ObjectKey};
use planscope_syntax::json::{self, Kind, Node};
use planscope_syntax::{Diagnostic, Side, Sources, decode_text};
use planscope_value::Quoted;

use crate::failure::Failure;
use crate::file::read_file;

/// Where a file was read from, and the keys that it sets.
pub(crate) type AssumptionFile = (PathBuf, Vec<String>);

/// Each key with the text of an HCL expression.
pub(crate) struct Assumed {
    pub(crate) after: BTreeMap<String, String>,
    /// `None` keeps the stand-in.
    pub(crate) before: BTreeMap<String, Option<String>>,
    pub(crate) files: Vec<AssumptionFile>,
}

impl Assumed {
    /// A later file wins.
    pub(crate) fn read(after: &[PathBuf], before: &[PathBuf]) -> Result<Self, Failure> {
        let mut files = Vec::new();
        let mut read_all = |paths: &[PathBuf]| -> Result<BTreeMap<String, String>, Failure> {
            let mut all = BTreeMap::new();
            for path in paths {
                let entries = read_entries(path)?;
                files.push((path.clone(), entries.iter().map(|(key, _)| key.clone()).collect()));
                all.extend(entries);
            }
            Ok(all)
        };
        let (after, before) = (read_all(after)?, read_all(before)?);
        let before =
            before.into_iter().map(|(key, text)| (key, Some(text).filter(|text| text != "null"))).collect();
        Ok(Self { after, before, files })
    }
}

fn read_entries(path: &Path) -> Result<Vec<(String, String)>, Failure> {
    let bytes = read_file(path)?;
    let text = decode_text(&bytes);
    let is_json = text.trim_start().starts_with('{');
    // Lines of `key = value` are the items of an object without its braces.
    let text = if is_json { text.into_owned() } else { format!("{{{text}\n}}") };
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

/// JSON as an HCL expression. Its strings are plain text, never templates.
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
fn invalid(path: &Path, sources: &Sources, error: &Diagnostic) -> Failure {
    let line = error.span.and_then(|span| Some(sources.get(span.file)?.position(span.start).line));
    let place = format!("{}:{}", crate::stdin::name_of(path), line.unwrap_or(1));
    Failure::new(&format!("Invalid assumptions at {place}"), format!("{}. {}", error.summary, error.detail))
        .with_hint("Write a JSON object, or lines such as: \"var.region\" = \"eu-west-1\"")
}
