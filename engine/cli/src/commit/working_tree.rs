//! What git says about the working tree: how it differs from a commit, and what it ignores.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::git;
use crate::failure::Failure;

/// What has become of a committed file.
pub(super) enum Edit {
    Modified,
    Renamed { to: String },
    Deleted,
}

/// The files of `tree` that git does not call unchanged, by their paths in it.
pub(super) fn edits(top: &Path, tree: &str) -> Result<BTreeMap<String, Edit>, Failure> {
    // Without that setting, a file that was only touched is listed too.
    let diff = ["-c", "diff.autoRefreshIndex=true", "diff", "--name-status", "-z", "--find-renames"];
    let listing = git::text(top, &[&diff[..], &["--ignore-submodules", tree, "--"]].concat())?;
    let (mut fields, mut edits) = (listing.split('\0'), BTreeMap::new());
    while let (Some(status), Some(path)) = (fields.next(), fields.next()) {
        let edit = match status.chars().next() {
            Some('A') => continue,
            Some('D') => Edit::Deleted,
            Some('R') => Edit::Renamed { to: fields.next().unwrap_or_default().to_owned() },
            _ => Edit::Modified,
        };
        edits.insert(path.to_owned(), edit);
    }
    Ok(edits)
}

/// The files and folders on disk that match a pattern to ignore, by their paths from the top.
pub(crate) struct Ignored(BTreeSet<String>);

impl Ignored {
    pub(crate) fn read(top: &Path) -> Result<Self, Failure> {
        let status = ["status", "--porcelain", "-z", "--no-renames", "--ignore-submodules"];
        let listing =
            git::text(top, &[&status[..], &["--ignored=matching", "--untracked-files=all"]].concat())?;
        let paths = listing.split('\0').filter_map(|line| line.strip_prefix("!! "));
        Ok(Self(paths.map(|path| path.trim_end_matches('/').to_owned()).collect()))
    }

    /// Whether `path` is ignored, or lies in a folder that is.
    pub(crate) fn covers(&self, path: &str) -> bool {
        super::prefixes(path).any(|prefix| self.0.contains(prefix))
    }

    pub(super) fn has_any_in(&self, folder: &str) -> bool {
        let prefix = format!("{folder}/");
        self.0.range(prefix.clone()..).next().is_some_and(|path| path.starts_with(&prefix))
    }
}
