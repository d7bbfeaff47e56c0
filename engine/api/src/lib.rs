//! The one entry to the planscope engine. It does no I/O.
//!
//! A page's worker keeps an [`Engine`] and passes it requests. A command line calls `plan`, which needs the
//! `embedded-packs` feature, and exports the result.

#![doc(hidden)]

mod engine;
mod export;
mod imported;
mod planning;
mod share;
mod stack;
mod unread;

pub use engine::Engine;
pub use export::Exported;
#[cfg(feature = "embedded-packs")]
pub use export::export;
#[cfg(feature = "embedded-packs")]
pub use imported::{import, import_changes};
#[cfg(feature = "embedded-packs")]
pub use planning::plan;
pub use planscope_cloudformation as cloudformation;
pub use planscope_plan::{Mode, Plan};
pub use planscope_providers::PackError;
pub use planscope_terraform::{Flavor, Options, Prior, VariableArgument};
pub use planscope_view::fingerprint;
#[cfg(feature = "embedded-packs")]
pub use share::share;
#[cfg(feature = "embedded-packs")]
pub use stack::change_set;
