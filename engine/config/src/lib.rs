//! Loads what a Terraform or OpenTofu configuration declares: its modules, its variables' values and its state.
//!
//! Every error that can be found without planning is reported here. Decoding is forgiving: it returns all
//! that it could build beside the diagnostics.

#![doc(hidden)]

pub mod address;
mod constant;
mod decode;
mod load;
mod model;
mod rule;
mod state;

pub use load::{FlavorClues, LoadOptions, VariableArgument, flavor_of_state, load, parse_source};
pub use model::*;
pub use planscope_workspace::remote::{VersionClause, VersionConstraint};
pub use state::{State, StateObject, StateOutput, StateResource};
