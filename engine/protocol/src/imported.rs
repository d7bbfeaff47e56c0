use serde::{Deserialize, Serialize};

use crate::Change;

/// Describes the real tool's output that a plan was read from.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportedFile {
    /// The file that it was read from.
    pub path: String,
    /// What the file was recognised as, such as "a plan in JSON from OpenTofu 1.11.5".
    pub taken_for: String,
    /// Prose: what the file cannot tell.
    pub caveats: Vec<String>,
    /// Prose with no full stop: the first clause of the first caveat, for where there is little room.
    pub gist: Option<String>,
    /// Whether adding the source files would complete the order.
    pub wants_source: bool,
    /// What had changed outside the tool. Here and in `deferred`, diffs are filled in only on the Changes tab.
    pub drift: Vec<Change>,
    /// What is put off to a later plan.
    pub deferred: Vec<Change>,
}
