//! The contents of a state file of format 4.

mod read;

use std::collections::BTreeMap;

use ecow::EcoString;
use planscope_address::{AbsResource, ConfigResource, InstanceKey};
use planscope_value::PathStep;

use crate::address::AbsProvider;

#[derive(Debug, Clone, Default)]
pub struct State {
    /// The version of the tool that wrote the file.
    pub tool_version: EcoString,
    /// The resources in the file's order. No two have the same address.
    pub resources: Vec<StateResource>,
    pub outputs: BTreeMap<EcoString, StateOutput>,
    /// Every address that some object depends on, listed once. A file repeats indirect dependencies for every
    /// object, so objects hold only positions in this list.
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
    /// The key of a deposed object. `None` for an instance's current object.
    pub deposed: Option<EcoString>,
    pub tainted: bool,
    pub create_before_destroy: bool,
    /// Whether OpenTofu stored the object under `lifecycle { destroy = false }`.
    pub skip_destroy: bool,
    pub schema_version: u64,
    /// The attributes, with the types that JSON implies. Only the provider's schema knows the real types.
    pub attributes: planscope_value::Value,
    /// The file names a set's element by its value, so such a path stops at the set and marks all of it.
    pub sensitive_paths: Vec<Vec<PathStep>>,
    /// Positions in [`State::dependencies`].
    pub dependencies: Box<[u32]>,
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
