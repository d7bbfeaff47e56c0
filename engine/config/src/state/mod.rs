//! State files of format 4.

mod read;

use std::collections::BTreeMap;

use ecow::EcoString;
use planscope_address::{AbsResource, ConfigResource, InstanceKey};

use crate::address::AbsProvider;

#[derive(Debug, Clone, Default)]
pub struct State {
    /// The version of the tool that wrote the file.
    pub tool_version: EcoString,
    /// In the file's order. No two have the same address.
    pub resources: Vec<StateResource>,
    pub outputs: BTreeMap<EcoString, StateOutput>,
    /// Every address that some object depends on, once. A file lists indirect dependencies too, so
    /// objects hold only positions in this list.
    pub dependencies: Vec<ConfigResource>,
}

#[derive(Debug, Clone)]
pub struct StateResource {
    pub address: AbsResource,
    pub provider: AbsProvider,
    /// Current and deposed objects, in the file's order.
    pub objects: Vec<StateObject>,
}

#[derive(Debug, Clone)]
pub struct StateObject {
    pub key: InstanceKey,
    /// `None` for an instance's current object.
    pub deposed: Option<EcoString>,
    pub tainted: bool,
    pub create_before_destroy: bool,
    /// Written under OpenTofu's `lifecycle { destroy = false }`.
    pub skip_destroy: bool,
    /// The instance of a provider configuration that has `for_each`.
    pub provider_key: InstanceKey,
    pub schema_version: u64,
    /// An object as JSON implies it. Only the provider's schema tells the types of its values.
    pub attributes: planscope_value::Value,
    pub sensitive_paths: Vec<Vec<StatePathStep>>,
    /// Positions in [`State::dependencies`].
    pub dependencies: Box<[u32]>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum StatePathStep {
    Attribute(EcoString),
    /// A string for a map, a number for a list, or the element itself for a set.
    Index(serde_json::Value),
}

#[derive(Debug, Clone, serde::Deserialize)]
pub struct StateOutput {
    #[serde(default)]
    pub value: serde_json::Value,
    /// The type in go-cty's JSON form, such as `["list", "string"]`.
    #[serde(default, rename = "type")]
    pub type_json: serde_json::Value,
    #[serde(default)]
    pub sensitive: bool,
}
