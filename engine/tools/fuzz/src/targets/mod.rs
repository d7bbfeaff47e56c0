mod expression;
mod link;
mod pattern;
mod syntax;

use std::str::FromStr;

use planscope_protocol::ViewState;

use crate::bundle;
use crate::tour::{Effort, tour};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    /// Bodies, expressions, templates, types, addresses and versions.
    Hcl,
    /// JSON and YAML.
    Data,
    /// The evaluator, and the small languages of its functions: formats, times, networks, globs and so on.
    Expression,
    /// `AllowedPattern`.
    Pattern,
    /// What the real tools print and save.
    Import,
    /// Links, workspace files and pastes.
    Link,
    Terraform,
    Stack,
}

impl Target {
    pub const ALL: [Self; 8] = [
        Self::Hcl,
        Self::Data,
        Self::Expression,
        Self::Pattern,
        Self::Import,
        Self::Link,
        Self::Terraform,
        Self::Stack,
    ];

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Panics if `input` shows a fault.
    pub fn run(self, input: &[u8], effort: Effort) {
        let text = planscope_syntax::decode_text(input);
        let plan = |first_path| tour(bundle::read(&text, first_path), ViewState::default(), effort);
        match self {
            Self::Hcl => syntax::hcl(&text),
            Self::Data => syntax::data(&text),
            Self::Expression => expression::run(&text),
            Self::Pattern => pattern::run(&text),
            Self::Import => plan("output"),
            Self::Link => link::run(&text, effort),
            Self::Terraform => plan("main.tf"),
            Self::Stack => plan("template.yaml"),
        }
    }
}

impl FromStr for Target {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> anyhow::Result<Self> {
        let found = Self::ALL.into_iter().find(|target| target.name() == name);
        let names = || Self::ALL.map(Self::name).join(", ");
        found.ok_or_else(|| anyhow::anyhow!("There is no target {name}. The targets are {}.", names()))
    }
}
