use std::collections::BTreeSet;

use planscope_workspace::join_path;

/// Tells whether a path lies in any of many folders, at a cost that does not grow with their number.
pub(crate) struct Folders<'a>(pub(crate) BTreeSet<&'a str>);

impl Folders<'_> {
    pub(crate) fn hold(&self, path: &str) -> bool {
        let path = join_path("", path);
        path.match_indices('/').any(|(end, _)| self.0.contains(&path[..end]))
    }
}
