//! Parses JSON one level at a time. Each part stays a slice of the file, so its span is known.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Deref;

use ecow::eco_format;
use planscope_syntax::{Diagnostic, Span};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::InputFile;

/// CI logs are assumed not to truncate lines shorter than this many characters.
const LONG_LINE: usize = 200;

/// Why a JSON file cannot be read.
pub(crate) struct JsonError {
    pub(crate) diagnostic: Box<Diagnostic>,
    /// Whether the text stops before the document's end.
    pub(crate) is_cut: bool,
}

pub(crate) type JsonResult<T> = Result<T, JsonError>;

impl From<Diagnostic> for JsonError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostic: Box::new(diagnostic), is_cut: false }
    }
}

/// A string that borrows from the file where it can. Serde borrows a `Cow` only as a struct field, hence the
/// wrapper.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
pub(crate) struct JsonStr<'a>(#[serde(borrow)] Cow<'a, str>);

impl Deref for JsonStr<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

pub(crate) type Members<'a> = BTreeMap<JsonStr<'a>, &'a RawValue>;

pub(crate) fn parse<'a, T: Deserialize<'a>>(raw: &'a RawValue) -> Option<T> {
    serde_json::from_str(raw.get()).ok()
}

/// Parses the value at the start of `part`, a slice of the file, and ignores whatever follows it.
pub(crate) fn read<'a, T: Deserialize<'a>>(input: InputFile<'a>, part: &'a str) -> JsonResult<T> {
    T::deserialize(&mut serde_json::Deserializer::from_str(part))
        .map_err(|error| explain(input, part, &error))
}

/// Parses one entry of a list or a map, and gives its span too.
pub(crate) fn entry<'a, T: Deserialize<'a>>(
    input: InputFile<'a>,
    raw: &'a RawValue,
) -> JsonResult<(T, Span)> {
    Ok((read(input, raw.get())?, input.span(raw.get())))
}

/// Serde's messages can quote a value, which may be a secret, so only the position of the error is used.
fn explain(input: InputFile<'_>, part: &str, error: &serde_json::Error) -> JsonError {
    let lines = part.split_inclusive('\n').take(error.line().saturating_sub(1));
    let within = (lines.map(str::len).sum::<usize>() + error.column()).saturating_sub(1);
    let within = if error.is_eof() { part.trim_end().len().saturating_sub(1) } else { within };
    let offset = input.span(part).start as usize + within;
    let offset = (0..=offset).rev().find(|&it| input.text.is_char_boundary(it)).unwrap_or(0);
    let (before, after) = input.text.split_at(offset);
    let line = before.matches('\n').count() + 1;
    let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
    let position = eco_format!("line {line}, column {column}");

    let again = "Save it again with `terraform show -json PLANFILE > plan.json`, and use the whole file.";
    // When a log truncates a long line, the syntax error falls at the line break.
    let is_cut = error.is_eof()
        || (error.is_syntax()
            && column > LONG_LINE
            && after.chars().take(2).any(|it| matches!(it, '\n' | '\r')));
    let problem = if is_cut {
        let last =
            last_address(before).map(|address| eco_format!(", in or after {address}")).unwrap_or_default();
        Diagnostic::error("The file is cut short", eco_format!("It stops at {position}{last}."))
            .with_hint(eco_format!("Terminals and CI logs cut long lines. {again}"))
    } else if error.is_syntax() {
        Diagnostic::error("Invalid JSON", eco_format!("It breaks off or is damaged at {position}."))
            .with_hint(again)
    } else {
        let detail = eco_format!("A field is missing or of an unexpected type at {position}.");
        Diagnostic::error("Unexpected JSON", detail).with_hint(again)
    };
    let span = Span::new(input.file, offset, offset + after.chars().next().map_or(0, char::len_utf8));
    JsonError { is_cut, ..problem.at(span).into() }
}

/// The last resource address in `text`. A plan is one long line, so this locates an error better than a column.
fn last_address(text: &str) -> Option<String> {
    text.rmatch_indices("\"address\":").take(64).find_map(|(start, key)| {
        let mut rest = serde_json::Deserializer::from_str(&text[start + key.len()..]);
        let address = String::deserialize(&mut rest).ok()?;
        let after_it = text[start..].split_once(',')?.1.trim_start();
        ["\"mode\"", "\"module_address\"", "\"previous_address\""]
            .iter()
            .any(|key| after_it.starts_with(key))
            .then_some(address)
    })
}
