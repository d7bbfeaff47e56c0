//! Predicts what providers would answer, without running them.
//!
//! A [`Catalog`] holds packs: facts that `packgen` measured from the real providers. It hands out a
//! [`ResourceType`] for each type, which plans one instance, simulates its apply, reads it, or looks it up for an
//! `import` block. A provider with no pack gives types without a schema, which do the same with less certainty.
//!
//! "The older SDK" in this crate is `terraform-plugin-sdk`, on which most resource types are still built.

#![doc(hidden)]

mod catalog;
mod foreign;
mod instance;
pub mod manifest;
mod model;
pub mod pack;
mod plan;
mod planning;
mod resource_type;
mod schema;
mod schema_file;
mod schemaless;
mod special;
mod stand_in;
mod units;
mod upgrade;
mod values;

pub use catalog::{Catalog, Provider};
pub use foreign::AS_WRITTEN;
pub use instance::{Assume, DataFiles, Doubt, InstanceRequest, Planned, ReadResult};
pub use pack::{Nesting, PackError, TypeKind};
pub use resource_type::ResourceType;
pub use schema::{Attribute, NestedBlock, Schema};
pub use schema_file::SchemaFile;
pub use upgrade::Mismatch;

/// CloudFormation's resource schemas. All packs lie in this crate, so that the page can serve them as one folder.
#[cfg(feature = "embedded")]
pub const CLOUDFORMATION_PACK: &[u8] = include_bytes!("../packs/cloudformation.pack");
