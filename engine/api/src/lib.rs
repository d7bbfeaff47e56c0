//! The one entry to the planscope engine. It does no I/O.
//!
//! A page's worker keeps an [`Engine`] and passes it requests. A command line calls `plan`, which needs the
//! `embedded-packs` feature, and exports the result.

mod actions;
mod engine;
mod places;
mod planning;
mod present;
mod scene;
mod stack;
mod teach;

pub use engine::Engine;
#[cfg(feature = "embedded-packs")]
pub use planning::plan;
pub use planscope_cloudformation as cloudformation;
pub use planscope_plan::{Mode, Plan};
pub use planscope_providers::PackError;
pub use planscope_terraform::{Flavor, Options, Prior, VariableArgument};
pub use present::fingerprint;
#[cfg(feature = "embedded-packs")]
pub use stack::change_set;
