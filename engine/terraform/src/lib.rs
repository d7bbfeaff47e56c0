//! Plans a Terraform or OpenTofu configuration.
//!
//! [`plan`] loads the files, lists their `declarations`, builds the plan graph, walks it against the `prior`
//! state to decide each change, and builds the apply graph from those changes.

mod assumptions;
mod declarations;
mod decode;
mod graphs;
mod inputs;
mod lineage;
mod outcome;
mod prior;
mod request;
mod run;
mod selection;
mod types;
mod versions;
mod walk;

pub use inputs::{Inputs, Options, Prior};
pub use planscope_config::VariableArgument;
pub use planscope_eval::Flavor;
pub use run::{plan, simulate_apply};
