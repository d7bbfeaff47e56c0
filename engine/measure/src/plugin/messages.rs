//! The parts of plugin protocols 5 and 6 that the prober uses.

use std::collections::BTreeMap;

use prost::Message;

#[derive(Clone, Message)]
pub(crate) struct Schemas {
    #[prost(message, optional, tag = "1")]
    pub(crate) provider: Option<Schema>,
    #[prost(btree_map = "string, message", tag = "2")]
    pub(crate) resources: BTreeMap<String, Schema>,
    #[prost(btree_map = "string, message", tag = "3")]
    pub(crate) data_sources: BTreeMap<String, Schema>,
    #[prost(btree_map = "string, message", tag = "8")]
    pub(crate) ephemerals: BTreeMap<String, Schema>,
    #[prost(btree_map = "string, message", tag = "11")]
    pub(crate) actions: BTreeMap<String, ActionSchema>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct ActionSchema {
    #[prost(message, optional, tag = "1")]
    pub(crate) schema: Option<Schema>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct Schema {
    #[prost(int64, tag = "1")]
    pub(crate) version: i64,
    #[prost(message, optional, tag = "2")]
    pub(crate) block: Option<Block>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct Block {
    /// Kept as bytes, because each is decoded twice: as an [`Attribute`], and as an [`Attribute5`] or
    /// [`Attribute6`], depending on the protocol.
    #[prost(bytes = "vec", repeated, tag = "2")]
    pub(crate) attributes: Vec<Vec<u8>>,
    #[prost(message, repeated, tag = "3")]
    pub(crate) blocks: Vec<NestedBlock>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct NestedBlock {
    #[prost(string, tag = "1")]
    pub(crate) name: String,
    #[prost(message, optional, tag = "2")]
    pub(crate) block: Option<Block>,
    #[prost(int32, tag = "3")]
    pub(crate) nesting: i32,
    #[prost(int64, tag = "4")]
    pub(crate) min_items: i64,
    #[prost(int64, tag = "5")]
    pub(crate) max_items: i64,
}

#[derive(Clone, Message)]
pub(crate) struct Attribute {
    #[prost(string, tag = "1")]
    pub(crate) name: String,
    #[prost(bytes = "vec", tag = "2")]
    pub(crate) type_json: Vec<u8>,
    #[prost(bool, tag = "4")]
    pub(crate) required: bool,
    #[prost(bool, tag = "5")]
    pub(crate) optional: bool,
    #[prost(bool, tag = "6")]
    pub(crate) computed: bool,
    #[prost(bool, tag = "7")]
    pub(crate) sensitive: bool,
}

#[derive(Clone, Message)]
pub(crate) struct Attribute5 {
    #[prost(bool, tag = "10")]
    pub(crate) write_only: bool,
}

#[derive(Clone, Message)]
pub(crate) struct Attribute6 {
    #[prost(message, optional, tag = "10")]
    pub(crate) nested: Option<NestedObject>,
    #[prost(bool, tag = "11")]
    pub(crate) write_only: bool,
}

#[derive(Clone, Message)]
pub(crate) struct NestedObject {
    #[prost(bytes = "vec", repeated, tag = "1")]
    pub(crate) attributes: Vec<Vec<u8>>,
    #[prost(int32, tag = "3")]
    pub(crate) nesting: i32,
}

#[derive(Clone, Message)]
pub(crate) struct Packed {
    #[prost(bytes = "vec", tag = "1")]
    pub(crate) msgpack: Vec<u8>,
}

/// A request to configure the provider or to validate a type. `name` is the caller's version in the first, and
/// the type's name in the second.
#[derive(Clone, Message)]
pub(crate) struct NamedConfig {
    #[prost(string, tag = "1")]
    pub(crate) name: String,
    #[prost(message, optional, tag = "2")]
    pub(crate) config: Option<Packed>,
}

#[derive(Clone, Message)]
pub(crate) struct Diagnostics {
    #[prost(message, repeated, tag = "1")]
    pub(crate) diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Message)]
pub(crate) struct PlanRequest {
    #[prost(string, tag = "1")]
    pub(crate) type_name: String,
    #[prost(message, optional, tag = "2")]
    pub(crate) prior: Option<Packed>,
    #[prost(message, optional, tag = "3")]
    pub(crate) proposed: Option<Packed>,
    #[prost(message, optional, tag = "4")]
    pub(crate) config: Option<Packed>,
    #[prost(message, optional, tag = "6")]
    pub(crate) provider_meta: Option<Packed>,
}

#[derive(Clone, Message)]
pub(crate) struct PlanResponse {
    #[prost(message, optional, tag = "1")]
    pub(crate) planned: Option<Packed>,
    #[prost(message, repeated, tag = "2")]
    pub(crate) requires_replace: Vec<Path>,
    #[prost(message, repeated, tag = "4")]
    pub(crate) diagnostics: Vec<Diagnostic>,
    #[prost(bool, tag = "5")]
    pub(crate) legacy: bool,
}

#[derive(Clone, Message)]
pub(crate) struct Diagnostic {
    /// 1 is an error.
    #[prost(int32, tag = "1")]
    pub(crate) severity: i32,
    #[prost(string, tag = "2")]
    pub(crate) summary: String,
    #[prost(string, tag = "3")]
    pub(crate) detail: String,
    #[prost(message, optional, tag = "4")]
    pub(crate) path: Option<Path>,
}

#[derive(Clone, Message)]
pub(crate) struct Path {
    #[prost(message, repeated, tag = "1")]
    pub(crate) steps: Vec<PathSegment>,
}

impl Path {
    /// The attribute names, joined by dots, without keys and indexes.
    pub(crate) fn dotted(&self) -> String {
        self.steps.iter().filter_map(|step| step.name.as_deref()).collect::<Vec<_>>().join(".")
    }
}

#[derive(Clone, Message)]
pub(crate) struct PathSegment {
    #[prost(string, optional, tag = "1")]
    pub(crate) name: Option<String>,
    #[prost(string, optional, tag = "2")]
    pub(crate) key: Option<String>,
    #[prost(int64, optional, tag = "3")]
    pub(crate) index: Option<i64>,
}
