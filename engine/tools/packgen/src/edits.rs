//! Records what a real provider does on the edits that test the written rules.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use planscope_providers::pack::{TypeKind, Verdict};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use crate::probe::{self, Provider};
use crate::schema::TypeSchema;
use crate::tree::Tree;

type Arguments = Map<String, Json>;

/// One line of `edits.jsonl`: a resource type and the edits to try on it.
#[derive(Serialize, Deserialize)]
struct Case {
    #[serde(rename = "type")]
    name: String,
    base: Arguments,
    /// Each edit is the arguments before, the arguments after, and the provider's answer.
    edits: Vec<(Arguments, Arguments, String)>,
}

/// Asks the provider about each edit to one of its types, and writes the answers back to `file`.
pub(crate) fn record(file: &Path, provider: &mut Provider, schemas: &[TypeSchema]) -> Result<()> {
    let mut text = String::new();
    for line in fs::read_to_string(file)?.lines() {
        let Case { name, base, mut edits } = serde_json::from_str(line).context(line.to_owned())?;
        if let Some(schema) = schemas.iter().find(|own| own.kind == TypeKind::Resource && own.name == name) {
            let config =
                |own: &Map<_, _>| Tree::from(&base.clone().into_iter().chain(own.clone()).collect::<Json>());
            for (from, to, answer) in &mut edits {
                let verdict =
                    probe::edit(provider, schema, &config(from), &config(to)).map_err(|complaints| {
                        let texts: Vec<_> = complaints.iter().map(|complaint| &complaint.text).collect();
                        anyhow!("{name} refuses {from:?} to {to:?}: {texts:?}")
                    })?;
                *answer = match verdict {
                    Verdict::Replace => "replace",
                    Verdict::Ignored => "no-op",
                    _ => "update",
                }
                .into();
            }
        }
        text += &(serde_json::to_string(&Case { name, base, edits })? + "\n");
    }
    Ok(fs::write(file, text)?)
}
