//! Makes a provider's pack by starting its binary in a sandbox and asking it to plan made-up changes.
//!
//! `packgen` makes the shipped packs with it, and `planscope measure` those of a user's own providers.

#![doc(hidden)]
#![cfg(target_os = "linux")]

mod assemble;
mod configuration;
mod coverage;
mod installed;
mod job;
mod mock;
mod objects;
mod plugin;
mod probe;
pub mod sandbox;
mod schema;
mod store;
mod sweep;
mod tree;
mod verdicts;
mod written;

pub use coverage::{Coverage, fields};
pub use installed::Installed;
pub use job::Job;
pub use store::{Status, Store, StoredPack};
pub use sweep::Sweep;
pub use written::Written;
