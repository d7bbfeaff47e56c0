use serde::{Deserialize, Serialize};

use crate::{Reason, SourceRange};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    /// Prose, as are `detail` and `hint`.
    pub summary: String,
    pub detail: Option<String>,
    /// What to do next.
    pub hint: Option<String>,
    pub place: Option<SourceRange>,
    /// Other places that take part, such as the hops of a cycle.
    pub related: Vec<Reason>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Severity {
    #[default]
    Error,
    Warning,
}
