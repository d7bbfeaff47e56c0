use serde::{Deserialize, Serialize};

use crate::{Action, DiffLine, NodeRef, SourceRange};

/// An edit whose effect planscope cannot see.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BlindSpot {
    pub address: String,
    /// A name that [`crate::Query::Details`] takes.
    pub node: String,
    /// [`Action::NotSeen`], unless everything inside it is certainly created, deleted or forgotten.
    pub action: Action,
    pub sentence: String,
    /// How to see what is hidden.
    pub advice: Option<String>,
    /// The diff of its inputs.
    pub diff: Vec<DiffLine>,
    pub place: Option<SourceRange>,
    /// What uses its results, and so may change too.
    pub dependents: Vec<NodeRef>,
}
