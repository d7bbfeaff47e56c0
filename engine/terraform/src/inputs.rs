//! What a caller gives the planner: files, the prior state and options.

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

/// Where the prior state comes from: what exists before the plan is applied.
#[derive(Clone, Copy)]
pub enum Prior<'a> {
    Nothing,
    /// The Before configuration. It is applied in simulation, and the result is the prior state.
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
    /// With `None`, the flavor is inferred from the files.
    pub flavor: Option<Flavor>,
    pub mode: Mode,
    /// The value of `terraform.workspace`. `None` means `default`.
    pub workspace: Option<String>,
    /// `--var` and `--var-file`, in the order given. Before uses them only for a required variable that has
    /// no other value, so that a flag can itself be the change to plan.
    pub variables: Vec<VariableArgument>,
    /// The `--var` and `--var-file` flags for Before.
    pub before_variables: Vec<VariableArgument>,
    /// Environment variables, for both sides. Only `TF_VAR_*` give values.
    pub environment: Vec<(String, String)>,
    pub replace: Vec<String>,
    /// Existing objects to treat as tainted, as if `tofu taint` had been run on each.
    pub taint: Vec<String>,
    pub targets: Vec<String>,
    pub excludes: Vec<String>,
    pub invoke: Vec<String>,
    /// Whether an `import` block with no resource block gets one generated, instead of an error.
    pub generate_config: bool,
    /// Whether a required variable with no value gets a stand-in, instead of an error.
    pub assume_variables: bool,
    /// The user's values for assumptions, as HCL expressions, by the assumption's key. Before uses them too,
    /// except for the result of a data source whose arguments differ between the sides.
    pub assumed: BTreeMap<String, String>,
    /// The values that Before uses instead of `assumed`. `None` makes Before use a stand-in.
    pub before_assumed: BTreeMap<String, Option<String>>,
    /// Whether each assumption that the user did not set is an error.
    pub strict: bool,
    pub withheld: Withheld,
}

/// What the sender of a link left out. Each becomes an assumption, unless the other inputs supply it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Withheld {
    /// The names of root variables whose values are left out. Their defaults are not used.
    pub variables: BTreeSet<String>,
    pub files: WithheldFiles,
    pub before_files: WithheldFiles,
    /// Maps each hash that is computed without the withheld files to the hash that the sender got with them.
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
    /// Whether the root variable needs a value: it has no default, or its value is withheld.
    pub(crate) fn requires(&self, variable: &Variable) -> bool {
        variable.default.is_none() || self.withheld.variables.contains(variable.name.as_str())
    }

    /// These options without the ones that affect only After, so that changing those keeps Before cached.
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
