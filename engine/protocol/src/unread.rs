use serde::{Deserialize, Serialize};

use crate::Side;

/// A file that looks as if it were meant to be planned, and is not.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnreadFile {
    pub side: Side,
    pub path: String,
    /// Why it is not read, as prose.
    pub why: String,
    /// A path under which it would be read.
    pub better_path: Option<String>,
}
