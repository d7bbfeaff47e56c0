use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::options::{Flavor, Mode, Side};
use crate::remote::Pin;

/// What the real tools take from flags and the environment.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Settings {
    /// `None` lets the files decide.
    pub flavor: Option<Flavor>,
    /// The value of `terraform.workspace`. `None` is `default`.
    pub workspace_name: Option<String>,
    pub mode: Mode,
    /// Addresses as the user typed them. One that does not parse gives a diagnostic.
    pub replace: Vec<String>,
    pub taint: Vec<String>,
    pub target: Vec<String>,
    pub exclude: Vec<String>,
    /// The paths of After's files that are loaded as with `-var-file`. A later one wins, and `variables` win over all.
    pub variable_files: Vec<String>,
    pub before_variable_files: Vec<String>,
    /// After's root variables by name, each as `-var` takes it. Before takes one only if it
    /// requires that variable and has no value for it.
    pub variables: BTreeMap<String, String>,
    pub before_variables: BTreeMap<String, String>,
    /// The user's own values, as HCL expressions, by the key of the assumption that each replaces.
    /// Each serves Before too, unless it is the result of a data source whose arguments differ there.
    pub assumptions: BTreeMap<String, String>,
    /// Before's exceptions to `assumptions`: its own value, or `None` to keep the stand-in.
    pub before_assumptions: BTreeMap<String, Option<String>>,
    /// The settings of a CloudFormation stack. Of the fields above, a stack uses only the assumptions.
    pub stack: StackSettings,
    /// The packages that the sender of a link planned with.
    pub modules: Vec<Pin>,
    pub withheld: Withheld,
    pub private: Private,
    pub from_root: FromRoot,
}

impl Settings {
    pub fn variables_of(&self, side: Side) -> &BTreeMap<String, String> {
        match side {
            Side::Before => &self.before_variables,
            Side::After => &self.variables,
        }
    }

    pub fn variables_mut(&mut self, side: Side) -> &mut BTreeMap<String, String> {
        match side {
            Side::Before => &mut self.before_variables,
            Side::After => &mut self.variables,
        }
    }

    pub fn variable_files_of(&self, side: Side) -> &[String] {
        match side {
            Side::Before => &self.before_variable_files,
            Side::After => &self.variable_files,
        }
    }

    pub fn variable_files_mut(&mut self, side: Side) -> &mut Vec<String> {
        match side {
            Side::Before => &mut self.before_variable_files,
            Side::After => &mut self.variable_files,
        }
    }

    /// The assumptions that the user wrote for this side, as keys and texts.
    pub fn assumptions_of(&self, side: Side) -> Vec<(&String, &String)> {
        match side {
            Side::Before => {
                self.before_assumptions.iter().filter_map(|(key, text)| Some((key, text.as_ref()?))).collect()
            }
            Side::After => self.assumptions.iter().collect(),
        }
    }
}

/// What the AWS CLI takes from flags and its profile.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StackSettings {
    /// `None` makes the region an assumption. The same holds for the account and the name.
    pub region: Option<String>,
    pub account: Option<String>,
    pub name: Option<String>,
    /// Values by name. They win over a parameter file.
    pub parameters: BTreeMap<String, String>,
    pub before_parameters: BTreeMap<String, String>,
    /// The local paths in the template whose files differ between the sides. A link holds only these names.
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

/// The files and values that are not in the user's repository, and that a link therefore leaves out.
///
/// Drafts and workspace files store these field names.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Private {
    /// After's paths that git ignores, or that lie outside the repository.
    pub files: BTreeSet<String>,
    pub before_files: BTreeSet<String>,
    /// The variables of After whose value comes from the environment.
    pub variables: BTreeSet<String>,
    pub before_variables: BTreeSet<String>,
    /// The keys of the assumptions that come from a private file.
    pub assumptions: BTreeSet<String>,
}

impl Private {
    pub fn files(&self, side: Side) -> &BTreeSet<String> {
        match side {
            Side::Before => &self.before_files,
            Side::After => &self.files,
        }
    }

    pub fn files_mut(&mut self, side: Side) -> &mut BTreeSet<String> {
        match side {
            Side::Before => &mut self.before_files,
            Side::After => &mut self.files,
        }
    }

    pub fn variables_of(&self, side: Side) -> &BTreeSet<String> {
        match side {
            Side::Before => &self.before_variables,
            Side::After => &self.variables,
        }
    }

    pub fn variables_mut(&mut self, side: Side) -> &mut BTreeSet<String> {
        match side {
            Side::Before => &mut self.before_variables,
            Side::After => &mut self.variables,
        }
    }
}

/// What the page took from the folder of After's root module, so that opening another root can remove it again.
///
/// It has no effect on a plan. Drafts and workspace files store these field names.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct FromRoot {
    /// Whether Before's state file came from that folder.
    pub state: bool,
    /// The workspace name that the folder had selected. The user may have set another since.
    pub workspace: Option<String>,
}

/// What the sender's plan read and a link leaves out, and the files of an opened folder that are not text. Each is an
/// assumption until the user supplies it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Withheld {
    /// The names of root variables, or of a template's parameters.
    pub variables: BTreeSet<String>,
    /// After's files by path.
    pub files: BTreeMap<String, Digests>,
    pub before_files: BTreeMap<String, Digests>,
    /// For each hash over text from those files: the result that the reader gets, mapped to the one that the sender got.
    pub hashes: BTreeMap<String, String>,
    pub before_hashes: BTreeMap<String, String>,
}

impl Withheld {
    pub fn files_mut(&mut self, side: Side) -> &mut BTreeMap<String, Digests> {
        match side {
            Side::Before => &mut self.before_files,
            Side::After => &mut self.files,
        }
    }

    /// Forgets a side's withheld files, for when other files replace that side.
    pub fn clear_files(&mut self, side: Side) {
        match side {
            Side::Before => (self.before_files, self.before_hashes) = Default::default(),
            Side::After => (self.files, self.hashes) = Default::default(),
        }
    }
}

/// The hashes of one file, by the function that gives each: `filemd5`, or `md5(file)` for `md5(file(…))`.
pub type Digests = BTreeMap<String, String>;
