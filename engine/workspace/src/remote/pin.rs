use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::request::ModuleRequest;
use super::source::is_repository_name;
use crate::options::Side;

/// What a source and its version constraint led to. Links and both hosts' caches store these field names.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Resolution {
    /// The version that a registry gave.
    pub version: Option<String>,
    /// `OWNER/NAME`, if the package is a repository on GitHub.
    pub repository: Option<String>,
    /// The whole commit hash, or the SHA-256 of an archive. `None` if `init` left no record of it.
    pub commit: Option<String>,
    /// The folder of the package that a registry named. A call's own subfolder starts from there.
    pub folder: String,
}

impl Resolution {
    pub fn short_commit(&self) -> Option<&str> {
        self.commit.as_deref()?.get(..7)
    }

    /// The repository and the commit, if both are well formed. A link may hold any text in them.
    pub fn on_github(&self) -> Option<(&str, &str)> {
        let (repository, commit) = self.repository.as_deref().zip(self.commit.as_deref())?;
        (is_repository_name(repository) && is_commit(commit)).then_some((repository, commit))
    }
}

/// Whether `text` is a whole commit hash.
pub fn is_commit(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Names a package in a link, so that the reader plans the same files as the sender. Links store these field names.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Pin {
    /// As [`PackageAddress::key`](super::PackageAddress::key).
    pub source: String,
    /// The call's `version`, as it is written.
    pub constraint: Option<String>,
    /// The calls that use it, as [`ModuleRequest::call`]. They decide between two pins of one source and constraint.
    pub calls: BTreeSet<String>,
    pub before_calls: BTreeSet<String>,
    pub resolved: Resolution,
}

impl Pin {
    /// The pin that holds for a call. There is none once its source or version has been edited.
    pub fn find<'a>(pins: &'a [Self], side: Side, request: &ModuleRequest) -> Option<&'a Self> {
        let source = request.package.key();
        let fitting = pins.iter().filter(|pin| pin.source == source && pin.constraint == request.constraint);
        fitting.min_by_key(|pin| {
            !if side == Side::After { &pin.calls } else { &pin.before_calls }.contains(&request.call)
        })
    }
}
