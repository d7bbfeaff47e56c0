//! What is particular to CloudFormation: telling a template from other files, and a stack's settings.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{Ask, File, Place, Question, Side, Workspace};

/// What the AWS CLI takes from flags and its profile.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StackSettings {
    /// `None` leaves it an assumption, as for the account and the name.
    pub region: Option<String>,
    pub account: Option<String>,
    pub name: Option<String>,
    /// Values by name. They win over a parameter file.
    pub parameters: BTreeMap<String, String>,
    pub before_parameters: BTreeMap<String, String>,
    /// The local paths of the template that differ between the sides. A link holds these names, and not the files.
    pub edited_files: BTreeSet<String>,
}

impl StackSettings {
    pub fn values(&self, side: Side) -> &BTreeMap<String, String> {
        match side {
            Side::Before => &self.before_parameters,
            Side::After => &self.parameters,
        }
    }

    pub fn values_mut(&mut self, side: Side) -> &mut BTreeMap<String, String> {
        match side {
            Side::Before => &mut self.before_parameters,
            Side::After => &mut self.parameters,
        }
    }
}

/// One row of the parameter form.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub type_name: String,
    pub description: Option<String>,
    /// Empty if any value may be typed.
    pub allowed_values: Vec<String>,
    pub no_echo: bool,
    /// `None` for a side that does not declare it. Otherwise what an empty field stands for, if that may be shown.
    pub before: Option<String>,
    pub after: Option<String>,
    pub place: Option<Place>,
}

impl Workspace {
    /// Whether After holds a CloudFormation template, and no Terraform configuration that might deploy it.
    pub fn is_stack(&self) -> bool {
        let is_terraform = |file: &File| {
            file.has_extension(CONFIGURATION_ENDINGS) && !file.is_blank() && !file.is_template()
        };
        self.template(Side::After).is_some() && !self.after.iter().any(is_terraform)
    }

    pub fn template(&self, side: Side) -> Option<&File> {
        self.files(side).iter().find(|file| file.is_template())
    }

    pub fn parameter_file(&self, side: Side) -> Option<&File> {
        self.files(side).iter().find(|file| file.is_parameter_file())
    }
}

/// The words of [`crate::ACTION_WORDS`] that a change set has, and what is said of a resource.
const STACK_ACTION_WORDS: [(&str, &str); 6] = [
    ("none", "left as it is"),
    ("create", "added"),
    ("update", "modified in place"),
    ("replace", "replaced"),
    ("delete", "removed and deleted"),
    ("forget", "removed but retained"),
];

/// The question in CloudFormation's words, where those differ.
impl Question {
    pub fn stack_prompt(&self) -> String {
        match self.ask {
            Ask::Count => format!("How many resources are {}?", stack_phrase(self.subject(0))),
            Ask::Rounds => "How many rounds does the deployment take?".into(),
            _ => self.prompt(),
        }
    }

    pub fn stack_choices(&self) -> Vec<(String, String)> {
        match self.ask {
            Ask::Action => {
                STACK_ACTION_WORDS.map(|(word, phrase)| (word.into(), format!("It is {phrase}"))).into()
            }
            Ask::Known => [("plan", "In the change set"), ("apply", "Only during the deployment")]
                .map(|(word, label)| (word.into(), label.into()))
                .into(),
            _ => self.choices(),
        }
    }

    /// The answer `word` as a sentence. `None` if it is the same as for Terraform.
    pub fn stack_statement(&self, word: &str) -> Option<String> {
        let (one, other) = (self.subject(0), self.subject(1));
        Some(match (self.ask, word) {
            (Ask::Action, _) => format!("`{one}` is {}.", stack_phrase(word)),
            (Ask::Count, "1") => format!("One resource is {}.", stack_phrase(one)),
            (Ask::Count, _) => format!("{word} resources are {}.", stack_phrase(one)),
            (Ask::Known, "plan") => format!("The change set has the `{other}` of `{one}`."),
            (Ask::Known, _) => format!("The `{other}` of `{one}` is known only during the deployment."),
            (Ask::Rounds, "1") => "The deployment takes one round.".into(),
            (Ask::Rounds, _) => format!("The deployment takes {word} rounds."),
            _ => return None,
        })
    }
}

fn stack_phrase(word: &str) -> &str {
    STACK_ACTION_WORDS.iter().find(|entry| entry.0 == word).map_or(word, |entry| entry.1)
}

/// The endings of a configuration's files.
pub const CONFIGURATION_ENDINGS: &[&str] = &[".tf", ".tofu", ".tf.json", ".tofu.json"];
const DATA: &[&str] = &[".json", ".yaml", ".yml"];

impl File {
    /// `text` as `STEM.json` or `STEM.yaml`, whichever it is.
    pub fn data(stem: &str, text: &str) -> Self {
        let is_json = text.trim_start_matches('\u{feff}').trim_start().starts_with(['{', '[']);
        Self::new(format!("{stem}.{}", if is_json { "json" } else { "yaml" }), text)
    }

    /// A file named `template.yaml` stays one while it is half written.
    pub fn is_template(&self) -> bool {
        let is_named = self.path.to_ascii_lowercase().starts_with("template.") && self.has_extension(DATA);
        (is_named && !self.is_blank()) || looks_like_template(&self.text)
    }

    pub fn is_parameter_file(&self) -> bool {
        !self.is_blank() && !self.is_template() && self.has_extension(DATA)
    }

    fn has_extension(&self, extensions: &[&str]) -> bool {
        let path = self.path.to_ascii_lowercase();
        extensions.iter().any(|extension| path.ends_with(extension))
    }
}

/// Goes by the text alone, so that a template with a syntax error is still one.
pub fn looks_like_template(text: &str) -> bool {
    // First, as it settles a long configuration at its first block.
    if text.lines().any(opens_block) {
        return false;
    }
    let has_resources = text.lines().any(|line| line.trim_end() == "Resources:")
        || (has_key(text, "Resources") && has_key(text, "Type") && text.contains("::"));
    has_resources || has_key(text, "AWSTemplateFormatVersion")
}

/// Whether `key` stands before a colon, bare or in quotes that are not escaped.
fn has_key(text: &str, key: &str) -> bool {
    text.match_indices(key).any(|(start, _)| {
        let rest = text[start + key.len()..].trim_start_matches(['"', '\'']).trim_start_matches([' ', '\t']);
        rest.starts_with(':') && !text[..start].ends_with(char::is_alphanumeric)
    })
}

/// Terraform may hold a whole template in a string.
fn opens_block(line: &str) -> bool {
    ["resource \"", "data \"", "module \"", "variable \"", "output \"", "locals {"]
        .iter()
        .any(|start| line.starts_with(start))
}
