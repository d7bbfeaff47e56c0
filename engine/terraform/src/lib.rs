//! Plans a Terraform or OpenTofu configuration.
//!
//! [`plan`] loads the files, lists their `declarations`, builds the plan graph, walks it against the `prior`
//! state to decide each change, and builds the apply graph from those changes.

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
mod versions;
mod walk;

pub use given::{GivenChange, order};
pub use graphs::builder::{operation_node, operations};
pub use hashes::hashes_for_reader;
pub use inputs::{Inputs, Options, Prior, Withheld};
pub use planscope_config::{VariableArgument, automatic_variable_files, is_misspelt_file_name};
pub use planscope_eval::Flavor;
pub use prior::recorded::{mark_sensitive, output_value};
pub use run::{PlanStage, PriorCache, Session, plan, plan_in, simulate_apply};
pub use trim::{aligned_state, shown_state, trimmed_state};
