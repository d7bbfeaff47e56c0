//! What is particular to CloudFormation: telling a template from other files, and a stack's settings.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{File, Place, Side, Workspace};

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
        let is_terraform =
            |file: &File| file.has_extension(TERRAFORM) && !file.is_blank() && !file.is_template();
        self.template(Side::After).is_some() && !self.after.iter().any(is_terraform)
    }

    pub fn template(&self, side: Side) -> Option<&File> {
        self.files(side).iter().find(|file| file.is_template())
    }

    pub fn parameter_file(&self, side: Side) -> Option<&File> {
        self.files(side).iter().find(|file| file.is_parameter_file())
    }
}

const TERRAFORM: &[&str] = &[".tf", ".tofu", ".tf.json", ".tofu.json"];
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
    let has_resources = text.lines().any(|line| line.trim_end() == "Resources:")
        || (has_key(text, "Resources") && has_key(text, "Type") && text.contains("::"));
    (has_resources || has_key(text, "AWSTemplateFormatVersion")) && !text.lines().any(opens_block)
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
