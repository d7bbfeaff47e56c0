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

impl Flavor {
    /// The host of the tool's default registry.
    pub fn registry(self) -> &'static str {
        match self {
            Self::OpenTofu => "registry.opentofu.org",
            Self::Terraform => "registry.terraform.io",
        }
    }

    /// Tells the tool by the provider sources in a file. `is_used` is asked about a prefix such as `HOST/`. OpenTofu
    /// may use Terraform's registry too, so its own counts first.
    pub fn of_registry(is_used: impl Fn(&str) -> bool) -> Option<Self> {
        [Self::OpenTofu, Self::Terraform].into_iter().find(|it| is_used(&format!("{}/", it.registry())))
    }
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
