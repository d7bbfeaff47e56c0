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
    /// Whether adding the source files would complete the order.
    pub wants_source: bool,
    pub is_change_set: bool,
    /// A state or a graph says only what there is.
    pub lists_changes: bool,
    /// Whether the file has an order or real timings for the player to follow.
    pub can_play: bool,
    /// What had changed outside the tool. Here and in `deferred`, diffs are filled in only on the Changes tab.
    pub drift: Vec<Change>,
    /// What is put off to a later plan.
    pub deferred: Vec<Change>,
}
