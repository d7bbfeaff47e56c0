use std::fmt;

use serde::{Deserialize, Serialize};

/// Whether a file or a value describes what exists already, or what is wanted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Side {
    Before,
    #[default]
    After,
}

impl Side {
    /// Marks a name from Before for a list that has both sides, as in `main.tf (Before)`.
    pub fn qualify(self, name: &str) -> String {
        if self == Self::Before { format!("{name} (Before)") } else { name.to_owned() }
    }
}

/// The tool whose behaviour to follow.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Flavor {
    #[default]
    OpenTofu,
    Terraform,
}

impl fmt::Display for Flavor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OpenTofu => "OpenTofu",
            Self::Terraform => "Terraform",
        })
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Mode {
    #[default]
    Normal,
    Destroy,
    RefreshOnly,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum VariableArgument {
    /// `--var=NAME=TEXT`
    Value { name: String, text: String },
    /// `--var-file=PATH`
    File(String),
}
