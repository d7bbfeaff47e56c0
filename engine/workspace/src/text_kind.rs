//! Tells what a text is when no file name says so, as for a paste.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;

use crate::detect::{OutputKind, detect, schemas_start};
use crate::lines::{is_name, top_level_lines};
use crate::template::looks_like_template;

/// The kinds of top-level block. The first [`COMMON_KINDS`] are enough to recognize a configuration in JSON.
const BLOCK_KINDS: [&str; 14] = [
    "resource",
    "data",
    "module",
    "variable",
    "output",
    "locals",
    "provider",
    "terraform",
    "moved",
    "import",
    "removed",
    "check",
    "ephemeral",
    "action",
];
const COMMON_KINDS: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TextKind {
    /// Native syntax, or text of no other kind.
    Configuration,
    JsonConfiguration,
    /// Only `name = value` lines.
    Variables,
    State,
    /// A CloudFormation template.
    Template,
    /// The AWS CLI's list of parameter values.
    Parameters,
    /// What `providers schema -json` prints.
    Schemas,
    /// What a real tool printed: a plan in any form, a graph or a change set.
    Output(OutputKind),
}

impl TextKind {
    pub fn of(text: &str) -> Self {
        if schemas_start(text).is_some() {
            return Self::Schemas;
        }
        match detect(text) {
            Some(OutputKind::State) => return Self::State,
            Some(kind) => return Self::Output(kind),
            None => {}
        }
        if let Ok(keys) = serde_json::from_str::<BTreeMap<String, IgnoredAny>>(text) {
            Self::of_json(|key| keys.contains_key(key))
        } else if looks_like_template(text) {
            Self::Template
        } else if text.trim_start().starts_with(['[', '-']) && text.contains("ParameterKey") {
            Self::Parameters
        } else if is_only_assignments(text) {
            Self::Variables
        } else {
            Self::Configuration
        }
    }

    fn of_json(has: impl Fn(&str) -> bool) -> Self {
        if has("lineage") || has("version") && has("resources") {
            Self::State
        } else if has("Resources") || has("TemplateBody") {
            Self::Template
        } else if BLOCK_KINDS.into_iter().take(COMMON_KINDS).any(has) {
            Self::JsonConfiguration
        } else {
            Self::Configuration
        }
    }
}

fn is_only_assignments(text: &str) -> bool {
    let mut items =
        top_level_lines(text).filter(|(_, line)| line.starts_with(char::is_alphabetic)).peekable();
    items.peek().is_some()
        && items.all(|(_, line)| line.split_once('=').is_some_and(|(name, _)| is_name(name.trim())))
}

const RESOURCE_HEADER: &str = "resource \"";

/// Whether a line starts with the header of a `resource` block.
pub fn declares_resource(text: &str) -> bool {
    text.lines().any(|line| line.starts_with(RESOURCE_HEADER))
}

/// As [`declares_resource`], but the header may stand anywhere in its line.
pub fn mentions_resource(text: &str) -> bool {
    text.contains(RESOURCE_HEADER)
}

/// Whether a line opens a top-level block, or the text is JSON with resources.
pub fn looks_like_configuration(text: &str) -> bool {
    let opens_block = |line: &str| {
        line.trim_start().split_once(' ').is_some_and(|(kind, rest)| {
            BLOCK_KINDS.contains(&kind) && rest.trim_start().starts_with(['"', '{']) && rest.contains('{')
        })
    };
    let first_key = text.trim_start().strip_prefix('{').and_then(|rest| rest.split('"').nth(1));
    first_key.map_or_else(|| text.lines().any(opens_block), |key| key == "resource")
}
