use serde::{Deserialize, Serialize};

use crate::Change;

/// What the page says of a plan that a real tool made.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportedFile {
    /// The file that it was read from.
    pub path: String,
    /// What the file was taken for: "a plan in JSON from OpenTofu 1.11.5".
    pub taken_for: String,
    /// Prose: what the file cannot tell.
    pub caveats: Vec<String>,
    /// Whether source files beside it would add to the order.
    pub wants_source: bool,
    pub is_change_set: bool,
    /// A state or a graph says only what there is.
    pub lists_changes: bool,
    /// Whether the file has an order or real timings for the player to follow.
    pub can_play: bool,
    /// What had changed outside the tool. Like `deferred`, it has its diffs on the Changes tab only.
    pub drift: Vec<Change>,
    /// What is put off to a later plan.
    pub deferred: Vec<Change>,
}
