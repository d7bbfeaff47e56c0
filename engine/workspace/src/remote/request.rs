use serde::{Deserialize, Serialize};

use super::source::PackageAddress;
use crate::options::Flavor;

/// What a call of a remote module asks for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModuleRequest {
    pub package: PackageAddress,
    pub subfolder: String,
    /// The call's `version`, as it is written.
    pub constraint: Option<String>,
    /// The names of the calls that lead to the module, joined with dots.
    pub call: String,
    /// Decides the registry of an address that has no host.
    pub flavor: Flavor,
    /// Why a host must not send this address anywhere.
    pub refusal: Option<Refusal>,
}

/// A computed source can carry a secret to a server that the configuration's author controls.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    FromFile,
    FromVariable,
    FromCaller,
}

impl Refusal {
    pub fn sentence(self) -> &'static str {
        match self {
            Self::FromFile => "Its source is made from a file's contents, which planscope sends to no host.",
            Self::FromVariable => {
                "Its source is made from a variable's value, which planscope does not send to this host."
            }
            Self::FromCaller => {
                "A fetched module makes its source from your inputs, which planscope sends to no host."
            }
        }
    }
}
