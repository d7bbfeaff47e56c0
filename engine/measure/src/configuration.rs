//! The arguments with which a provider is configured before it is measured.

use anyhow::{Result, ensure};
use planscope_providers::pack::outline::{Block, Field, Form};
use planscope_providers::pack::{PackedType, Presence};
use serde_json::Value as Json;

use crate::mock::Mock;
use crate::objects::Objects;
use crate::tree::Tree;
use crate::written::Written;

const ADDRESSES: [&str; 6] = ["url", "uri", "endpoint", "host", "address", "server"];
const CREDENTIALS: [&str; 2] = ["token", "key"];
/// Words of the switches that keep a provider from contacting its service while it is configured.
const SWITCHES: [(&str, bool); 4] =
    [("skip", true), ("validate", false), ("login", false), ("verify", false)];

/// The written arguments, or guessed ones for a provider that has no written file.
pub(crate) fn arguments(block: &Block, written: &Written, mock: &Mock) -> Result<Tree> {
    let mut config = Tree::empty_map();
    if written.is_guess {
        for field in &block.0 {
            config.set(&[&field.name], guess(field, mock));
        }
    }
    for (pattern, value) in &written.configure {
        let value: Json =
            serde_json::from_str(&value.to_string().replace("{mock}", &mock.address.to_string()))?;
        let matches =
            |name: &str| pattern.strip_prefix('*').map_or(name == pattern, |end| name.ends_with(end));
        let fields: Vec<_> = block.0.iter().filter(|field| matches(&field.name)).collect();
        ensure!(!fields.is_empty() || !written.is_strict, "the provider has no argument {pattern}");
        fields.iter().for_each(|field| config.set(&[&field.name], Tree::from(&value)));
    }
    Ok(block.complete(&config))
}

/// Aims each address at the mock, and gives a dummy to each credential and required string.
fn guess(field: &Field, mock: &Mock) -> Tree {
    let words: Vec<_> = field.name.split('_').collect();
    let ends_with = |endings: &[&str]| words.last().is_some_and(|last| endings.contains(last));
    let is_credential = ends_with(&CREDENTIALS) && (words.len() == 1 || words[0] == "api");
    match &field.form {
        Form::Plain(PackedType::String) if ends_with(&ADDRESSES) => {
            Tree::String(format!("http://{}", mock.address))
        }
        Form::Plain(PackedType::String) if is_credential || field.presence == Presence::Required => {
            "probe".into()
        }
        Form::Plain(PackedType::Bool) => {
            let switch = SWITCHES.iter().find(|(word, _)| words.contains(word));
            switch.map_or(Tree::Null, |(_, value)| Tree::Bool(*value))
        }
        Form::Nested(nested) if field.presence == Presence::Required => {
            Tree::List(vec![nested.block.object(|inner| guess(inner, mock))])
        }
        _ => Tree::Null,
    }
}
