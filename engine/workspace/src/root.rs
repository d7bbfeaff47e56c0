//! The roots of a folder that the user opened. The engine finds them, and asks its host for the files that it must read.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// What the engine knows of a folder so far.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    /// Every file, sorted by path.
    pub files: Vec<ListedFile>,
    /// The files that the engine has asked for, by path. `None` is a file that is not text.
    pub texts: BTreeMap<String, Option<String>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListedFile {
    pub path: String,
    /// In bytes.
    pub size: u64,
    /// Whether it is a symbolic link that the host cannot follow.
    pub is_broken_link: bool,
}

/// Something in a folder that can be planned by itself.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Root {
    /// The folder of a root module, or the file of a template.
    pub path: String,
    pub kind: RootKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum RootKind {
    Module { file_count: usize },
    Template,
}

/// The files and the environment that a root brings into a workspace.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RootFiles {
    /// Each file's path in the folder, and the path that it gets in the workspace. The root's own files come first.
    pub files: Vec<(String, String)>,
    /// The files beside the root that it does not read, and that may be saved plans.
    pub possible_plans: Vec<String>,
    /// What `workspace select` chose, unless that is `default`.
    pub workspace_name: Option<String>,
}
