use planscope_workspace::Side;
use serde::{Deserialize, Serialize};

/// A range of one file of the workspace.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SourceRange {
    pub side: Side,
    /// The [`crate::File::path`].
    pub path: String,
    /// The line of `start`, counted from 1.
    pub line: u32,
    /// UTF-16 code units from the start of the file's text, as an editor counts.
    pub start: u32,
    /// Excluded from the range.
    pub end: u32,
}

/// One sentence of an explanation, with the source that it rests on.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reason {
    /// Prose.
    pub text: String,
    pub place: Option<SourceRange>,
}
