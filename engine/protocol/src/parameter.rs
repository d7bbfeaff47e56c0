use serde::{Deserialize, Serialize};

use crate::SourceRange;

/// One row of the parameter form.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub type_name: String,
    pub description: Option<String>,
    /// Empty if any value may be typed.
    pub allowed_values: Vec<String>,
    pub no_echo: bool,
    /// `None` for a side that does not declare it. Otherwise what an empty field stands for, if that may be shown.
    pub before: Option<String>,
    pub after: Option<String>,
    pub place: Option<SourceRange>,
}
