use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::Side;

/// Everything that a plan is computed from.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Workspace {
    /// The configuration to plan.
    pub after: Vec<File>,
    /// What exists already: nothing, a configuration or a state file. See [`Workspace::prior`].
    pub before: Vec<File>,
    pub settings: Settings,
}

impl Workspace {
    /// What the Before side stands for. A state file wins over a configuration beside it.
    pub fn prior(&self) -> Prior<'_> {
        let mut written = self.before.iter().filter(|file| !file.is_blank());
        match written.clone().find(|file| file.is_state()) {
            Some(state) => Prior::State(state),
            None if written.next().is_some() => Prior::Configuration(&self.before),
            None => Prior::Nothing,
        }
    }

    /// After's files of the remote modules that Before has none for. Both sides use them, so that
    /// attaching a module does not show as creating all that is in it.
    pub fn shared_attachments(&self) -> impl Iterator<Item = &File> {
        let own: BTreeSet<&str> = self.before.iter().filter_map(File::attached_folder).collect();
        self.after
            .iter()
            .filter(move |file| file.attached_folder().is_some_and(|folder| !own.contains(folder)))
    }

    /// Makes what After describes the thing that exists, so that the plan has no changes.
    pub fn use_after_as_before(&mut self) {
        self.before = self.after.clone();
        self.settings.before_variables = self.settings.variables.clone();
        self.settings.before_assumptions.clear();
        self.settings.withheld.before_files = self.settings.withheld.files.clone();
        self.settings.withheld.before_hashes = self.settings.withheld.hashes.clone();
        self.settings.private.before_files = self.settings.private.files.clone();
        self.settings.private.before_variables = self.settings.private.variables.clone();
        self.settings.stack.edited_files.clear();
        self.settings.stack.before_parameters = self.settings.stack.parameters.clone();
    }

    pub fn files(&self, side: Side) -> &[File] {
        match side {
            Side::Before => &self.before,
            Side::After => &self.after,
        }
    }

    pub fn files_mut(&mut self, side: Side) -> &mut Vec<File> {
        match side {
            Side::Before => &mut self.before,
            Side::After => &mut self.after,
        }
    }
}

/// What the plan is compared with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Prior<'a> {
    Nothing,
    /// A configuration that the engine applies in simulation.
    Configuration(&'a [File]),
    State(&'a File),
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct File {
    /// Relative to the root module, with forward slashes: `modules/net/main.tf`.
    pub path: String,
    pub text: String,
}

impl File {
    /// The name to give a state file on the Before side.
    pub const STATE_PATH: &str = "terraform.tfstate";

    /// Where the files of remote modules go: `attached/NAME/`, or `attached/OUTER.INNER/`.
    pub const ATTACHED: &str = "attached/";

    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self { path: path.into(), text: text.into() }
    }

    pub fn is_state(&self) -> bool {
        self.path.to_ascii_lowercase().ends_with(".tfstate")
    }

    /// The like of `attached/vpc`, if this is a file of a remote module.
    pub fn attached_folder(&self) -> Option<&str> {
        let (name, _) = self.path.strip_prefix(Self::ATTACHED)?.split_once('/')?;
        self.path.get(..Self::ATTACHED.len() + name.len())
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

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
    /// After's root variables by name, each as `-var` takes it. Before takes one only if it
    /// requires that variable and has no value for it.
    pub variables: BTreeMap<String, String>,
    /// The same for a Before configuration.
    pub before_variables: BTreeMap<String, String>,
    /// The user's own values, as HCL expressions, by [`crate::Assumption::key`].
    /// Each serves Before too, unless it is the result of a data source whose arguments differ there.
    pub assumptions: BTreeMap<String, String>,
    /// What Before takes in place of those: its own value, or with `None` its stand-in.
    pub before_assumptions: BTreeMap<String, Option<String>>,
    /// For a CloudFormation template, which of the rest takes only the assumptions.
    pub stack: crate::StackSettings,
    pub withheld: Withheld,
    pub private: Private,
    /// No input of the plan: the page notes it so that opening another root takes these away.
    pub from_root: FromRoot,
}

impl Settings {
    pub fn variables_of(&self, side: Side) -> &BTreeMap<String, String> {
        match side {
            Side::Before => &self.before_variables,
            Side::After => &self.variables,
        }
    }
}

/// What the workspace has and a link leaves out, since it is not in the repository. Links hold it under these names.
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

    pub fn variables_of(&self, side: Side) -> &BTreeSet<String> {
        match side {
            Side::Before => &self.before_variables,
            Side::After => &self.variables,
        }
    }

    pub fn files_mut(&mut self, side: Side) -> &mut BTreeSet<String> {
        match side {
            Side::Before => &mut self.before_files,
            Side::After => &mut self.files,
        }
    }
}

/// What came along when After's root module was opened from a folder. Links hold it under these names.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct FromRoot {
    /// Whether Before's state file did.
    pub state: bool,
    /// The workspace name that did. The user may have set another since.
    pub workspace: Option<String>,
}

/// What the sender's plan read and a link leaves out. Each is an assumption until the reader supplies it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Withheld {
    /// The names of root variables, or of a template's parameters.
    pub variables: BTreeSet<String>,
    /// After's files by path.
    pub files: BTreeMap<String, Digests>,
    pub before_files: BTreeMap<String, Digests>,
    /// The sender's results of After's hashes over text from those files, by what each gives without the files.
    pub hashes: BTreeMap<String, String>,
    pub before_hashes: BTreeMap<String, String>,
}

impl Withheld {
    /// For when other files take the place of that side's.
    pub fn clear_files(&mut self, side: Side) {
        match side {
            Side::Before => (self.before_files, self.before_hashes) = Default::default(),
            Side::After => (self.files, self.hashes) = Default::default(),
        }
    }
}

/// The hashes of one file, by the function that gives each: `filemd5`, or `md5(file)` for `md5(file(…))`.
pub type Digests = BTreeMap<String, String>;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Flavor {
    #[default]
    OpenTofu,
    Terraform,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Mode {
    #[default]
    Normal,
    Destroy,
    RefreshOnly,
}
