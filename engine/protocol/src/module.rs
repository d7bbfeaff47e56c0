use planscope_workspace::Side;
use planscope_workspace::remote::{ModuleRequest, Resolution};
use serde::{Deserialize, Serialize};

use crate::SourceRange;

/// A call with a remote source, on one side.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RemoteModule {
    pub side: Side,
    /// Without instance keys.
    pub address: String,
    /// It may hold a token from the user's own text, so show only the package's name.
    pub request: ModuleRequest,
    pub files: ModuleFiles,
    /// Whether the call is written in a fetched module, and not in the workspace.
    pub is_nested: bool,
    /// The call's `source`.
    pub place: Option<SourceRange>,
    /// `None` if the source has no versions, or is written in a way that cannot be edited.
    pub version_edit: Option<VersionEdit>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum ModuleFiles {
    Absent,
    Attached,
    Installed {
        version: Option<String>,
    },
    Fetched {
        /// What stands before a path of the package in a [`SourceRange`].
        label: String,
        /// The module's folder in the package.
        folder: String,
        resolved: Resolution,
    },
}

/// How to make a call ask for one version: replace `place` with that version, between `prefix` and `suffix`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct VersionEdit {
    pub place: SourceRange,
    pub prefix: String,
    pub suffix: String,
}
