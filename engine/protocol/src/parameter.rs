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
    /// For each side, the value that is used if the field is left empty, as far as it may be shown. `None` if that
    /// side does not declare the parameter.
    pub before: Option<String>,
    pub after: Option<String>,
    pub place: Option<SourceRange>,
}
