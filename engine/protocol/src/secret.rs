use serde::{Deserialize, Serialize};

use crate::Workspace;

/// A workspace with a stand-in for each likely secret.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Redaction {
    pub workspace: Workspace,
    /// One for each value, however often it occurs.
    pub secrets: Vec<Secret>,
}

/// Names a value that was left out, and never holds it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Secret {
    /// The variable or attribute that holds it, or what it looks like.
    pub name: String,
    /// Why it was taken for a secret, such as `sensitive variable`.
    pub reason: String,
    /// Such as `Before terraform.tfstate:12`.
    pub location: String,
}
