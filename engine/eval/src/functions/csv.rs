//! `csvdecode`. It has its own parser, because CSV libraries accept a stray quote that the real tools refuse.

use ecow::eco_format;
use itertools::Itertools;
use planscope_value::Value;

use super::arguments::{Args, Outcome, bad_argument};
use super::cost::Cost;
use super::signature::Shape::{Any, Str};
use super::signature::{Function, function};
use crate::text::take_quoted;

pub(super) const FUNCTIONS: &[Function] =
    &[function("csvdecode", &[Str.named("string")], Any, csvdecode).costing(Cost::Parses)];

fn csvdecode(args: &Args) -> Outcome {
    let text = args.str(0).replace("\r\n", "\n");
    let text = text.strip_suffix('\r').unwrap_or(&text);
    let mut rest = text.trim_start_matches('\n');
    let mut records: Vec<Vec<String>> = Vec::new();
    while !rest.is_empty() {
        let before = &text[..text.len() - rest.len()];
        let fail = |reason: &str| {
            bad_argument(0, eco_format!("its line {} {reason}", before.matches('\n').count() + 1))
        };
        let fields =
            record(&mut rest).ok_or_else(|| fail("has a quote that is out of place or never closed"))?;
        if let Some(header) = records.first().filter(|header| header.len() != fields.len()) {
            return Err(fail(&format!("does not have {} fields, as the header has", header.len())));
        }
        records.push(fields);
        rest = rest.trim_start_matches('\n');
    }
    let (header, rows) = records.split_first().ok_or_else(|| bad_argument(0, "it has no header line"))?;
    if !header.iter().all_unique() {
        return Err(bad_argument(0, "its header names a column twice"));
    }
    let object =
        |row: &Vec<String>| Value::object(header.iter().zip(row.iter().map(|field| field.as_str().into())));
    Ok(Value::list(object(header).ty(), rows.iter().map(object)))
}

fn record(rest: &mut &str) -> Option<Vec<String>> {
    let mut fields = vec![field(rest)?];
    while let Some(after) = rest.strip_prefix(',') {
        *rest = after;
        fields.push(field(rest)?);
    }
    (rest.is_empty() || rest.starts_with('\n')).then_some(fields)
}

fn field(rest: &mut &str) -> Option<String> {
    if !rest.starts_with('"') {
        let (bare, after) = rest.split_at(rest.find([',', '\n', '"']).unwrap_or(rest.len()));
        *rest = after;
        return Some(bare.into());
    }
    take_quoted(rest, '"')
}
