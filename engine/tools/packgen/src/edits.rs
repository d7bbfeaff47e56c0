//! Records what a real provider does on the edits that test the written rules.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use planscope_measure::Sweep;
use planscope_providers::manifest::Release;
use planscope_providers::pack::outline::{Block, TypeSchema};
use planscope_providers::pack::{TypeKind, Verdict};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

type Arguments = Map<String, Json>;

/// One line of `edits.jsonl`: a resource type and the edits to try on it.
#[derive(Serialize, Deserialize)]
struct Case {
    #[serde(rename = "type")]
    name: String,
    base: Arguments,
    /// Each edit is the arguments before, the arguments after, and the answer of each major version that takes them.
    edits: Vec<(Arguments, Arguments, BTreeMap<u64, String>)>,
}

/// Asks the provider about each edit to one of its types, and writes the answers back to `file`.
pub(crate) fn record(
    file: &Path,
    release: &Release,
    sweep: &mut Sweep,
    schemas: &[TypeSchema],
) -> Result<()> {
    let mut text = String::new();
    for line in fs::read_to_string(file)?.lines() {
        let Case { name, base, mut edits } = serde_json::from_str(line).context(line.to_owned())?;
        if let Some(schema) = schemas.iter().find(|own| own.kind == TypeKind::Resource && own.name == name) {
            for (from, to, answers) in &mut edits {
                answers.remove(&release.major());
                let [from, to] = [from, to].map(|own| base.clone().into_iter().chain(own.clone()).collect());
                if !fits(&schema.block, &from) || !fits(&schema.block, &to) {
                    continue;
                }
                match sweep.edit(schema, &from, &to) {
                    Ok(verdict) => drop(answers.insert(release.major(), word(verdict).into())),
                    Err(error) => eprintln!("{} refuses {name} {to}: {error}", release.pack),
                }
            }
        }
        text += &(serde_json::to_string(&Case { name, base, edits })? + "\n");
    }
    Ok(fs::write(file, text)?)
}

/// Whether the block has every field that the arguments set.
fn fits(block: &Block, arguments: &Json) -> bool {
    match arguments {
        Json::Array(objects) => objects.iter().all(|object| fits(block, object)),
        Json::Object(entries) => entries.iter().all(|(name, value)| {
            block.field(name).is_some_and(|field| field.nested().is_none_or(|it| fits(&it.block, value)))
        }),
        _ => true,
    }
}

fn word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Replace => "replace",
        Verdict::Ignored => "no-op",
        _ => "update",
    }
}
