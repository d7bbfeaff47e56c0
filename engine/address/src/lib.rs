//! The names of things. Each prints as in the real tools, and is cheap to clone.
//!
//! A plan names everything with one type, [`Address`]. The Terraform front end also works with narrower types,
//! which each allow one shape only, sort as in the real tools, and convert to an `Address`:
//!
//! | Type | Example |
//! |---|---|
//! | [`Resource`] | `aws_subnet.a` |
//! | [`ConfigResource`] | `module.net.aws_subnet.a`, one block of the configuration |
//! | [`AbsResource`] | `module.net[0].aws_subnet.a`, that block in one module instance |
//! | [`AbsInstance`] | `module.net[0].aws_subnet.a["x"]` |

#![doc(hidden)]

mod address;
mod cursor;
mod event;
mod item;
mod key;
mod module;
mod reference;
mod resource;
mod target;

pub use address::Address;
pub use cursor::{Cursor, parse_text};
pub use event::{OnFailure, TriggerEvent};
pub use item::{Item, Section};
pub use key::InstanceKey;
pub use module::{ModuleInstance, ModulePath, ModuleStep, Route};
pub use reference::{Reference, Subject};
pub use resource::{AbsInstance, AbsResource, ConfigResource, Resource, ResourceMode};
pub use target::Target;
