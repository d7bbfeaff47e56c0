//! The names of things. Each prints and sorts as in the real tools, and is cheap to clone.
//!
//! | Type | Example |
//! |---|---|
//! | [`Resource`] | `aws_subnet.a` |
//! | [`ConfigResource`] | `module.net.aws_subnet.a`, one block of the configuration |
//! | [`AbsResource`] | `module.net[0].aws_subnet.a`, that block in one module instance |
//! | [`AbsInstance`] | `module.net[0].aws_subnet.a["x"]` |

mod cursor;
mod module;
mod provider;
mod reference;
mod resource;
mod target;

pub use module::{ModuleInstance, ModulePath, ModuleStep, Route};
pub(crate) use provider::is_provider_part;
pub use provider::{AbsProvider, LocalProvider, ProviderSource};
pub use reference::{Reference, Subject};
pub use resource::{AbsInstance, AbsResource, Action, ConfigResource, InstanceKey, Mode, Resource};
pub use target::{ActionTarget, Target};
