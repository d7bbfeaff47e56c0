//! Plans a Terraform or OpenTofu configuration.
//!
//! Start at `run.rs`. [`plan`] loads the files, lists their `declarations`, and orders those in the plan graph. It then
//! `walk`s that graph against the `prior` state to decide each change, and builds the apply graph from the changes.
//!
//! *After* is the configuration that is planned. *Before* is an earlier one, which is applied in simulation
//! when there is no state file. A *stand-in* is a made-up value for what only the cloud knows. A *closed*
//! module is one whose files are absent.

#![doc(hidden)]

mod assumptions;
mod declarations;
mod decode;
mod described;
mod filter;
mod given;
mod graphs;
mod guesses;
mod hashes;
mod inputs;
mod lineage;
mod outcome;
mod prior;
mod request;
mod run;
mod trim;
mod types;
mod walk;

pub use given::{GivenChange, order};
pub use graphs::builder::{operation_node, operations};
pub use hashes::hashes_for_reader;
pub use inputs::{Inputs, Options, Prior, Withheld};
pub use planscope_config::VariableArgument;
pub use planscope_eval::Flavor;
pub use prior::recorded::{mark_sensitive, output_value};
pub use run::modules::list_modules;
pub use run::{PlanStage, PriorCache, Session, plan, plan_in, simulate_apply};
pub use trim::{aligned_state, shown_state, trimmed_state};
