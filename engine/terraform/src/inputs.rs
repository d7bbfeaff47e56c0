use std::collections::{BTreeMap, BTreeSet};

use planscope_config::{Variable, VariableArgument};
use planscope_eval::Flavor;
use planscope_plan::Mode;
use planscope_providers::Catalog;
use planscope_syntax::{Files, Side, WithheldFiles};

/// All that a plan is computed from.
pub struct Inputs<'a> {
    /// The configuration to plan.
    pub files: &'a dyn Files,
    pub prior: Prior<'a>,
    pub catalog: &'a Catalog,
    pub options: &'a Options,
}

/// What exists already.
#[derive(Clone, Copy)]
pub enum Prior<'a> {
    Nothing,
    /// A configuration to apply in simulation.
    Before(&'a dyn Files),
    /// A state file. `path` only names it in messages.
    State {
        path: &'a str,
        text: &'a str,
    },
}

/// What the real tools take from flags and the environment. Addresses are as the user typed them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Options {
    /// `None` lets the files decide.
    pub flavor: Option<Flavor>,
    pub mode: Mode,
    /// The value of `terraform.workspace`. `None` is `default`.
    pub workspace: Option<String>,
    /// `--var` and `--var-file` in the order given. Before uses them only for a required variable that its
    /// own files leave without a value, so that a flag can be the change to plan.
    pub variables: Vec<VariableArgument>,
    /// The flags with which Before is applied.
    pub before_variables: Vec<VariableArgument>,
    /// Environment variables, of which the `TF_VAR_*` count. They hold for both sides.
    pub environment: Vec<(String, String)>,
    pub replace: Vec<String>,
    /// Existing objects to treat as tainted, as if `tofu taint` had been run on each.
    pub taint: Vec<String>,
    pub targets: Vec<String>,
    pub excludes: Vec<String>,
    pub invoke: Vec<String>,
    /// Whether an import with no resource block gets one written for it, and no error.
    pub generate_config: bool,
    /// Whether a required variable with no value gets a stand-in, and no error.
    pub assume_variables: bool,
    /// The user's own values, as HCL expressions, by the key of the assumption that each replaces.
    /// Each serves Before too, unless it is the result of a data source whose arguments differ there.
    pub assumed: BTreeMap<String, String>,
    /// What Before takes in place of those: its own value, or with `None` its stand-in.
    pub before_assumed: BTreeMap<String, Option<String>>,
    /// Whether each assumption that the user did not set is an error.
    pub strict: bool,
    pub withheld: Withheld,
}

/// What the sender of a link left out. Each is an assumption, unless the other inputs supply it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Withheld {
    /// Root variables, whose defaults are then not used.
    pub variables: BTreeSet<String>,
    pub files: WithheldFiles,
    pub before_files: WithheldFiles,
    /// The sender's results of hashes over text from those files, by what each gives without the files.
    pub hashes: BTreeMap<String, String>,
    pub before_hashes: BTreeMap<String, String>,
}

impl Withheld {
    pub(crate) fn hashes_of(&self, side: Side) -> &BTreeMap<String, String> {
        match side {
            Side::Before => &self.before_hashes,
            Side::After => &self.hashes,
        }
    }

    pub(crate) fn files_of(&self, side: Side) -> &WithheldFiles {
        match side {
            Side::Before => &self.before_files,
            Side::After => &self.files,
        }
    }
}

impl Options {
    /// Whether the root variable has no default to fall back on.
    pub(crate) fn requires(&self, variable: &Variable) -> bool {
        variable.default.is_none() || self.withheld.variables.contains(variable.name.as_str())
    }

    /// Without those that only After reads.
    pub(crate) fn for_before(&self) -> Self {
        Self {
            mode: Mode::default(),
            variables: Vec::new(),
            replace: Vec::new(),
            taint: Vec::new(),
            targets: Vec::new(),
            excludes: Vec::new(),
            invoke: Vec::new(),
            ..self.clone()
        }
    }
}
