//! Evaluates HCL expressions, with the built-in functions of OpenTofu and Terraform.
//!
//! The caller supplies a [`Scope`]. This crate knows nothing of resources, modules or plans.

#![doc(hidden)]

mod budget;
mod expression;
mod functions;
mod limits;
mod memo;
mod scope;
mod text;
mod type_constraint;

pub use budget::{Budget, OverBudget};
pub use expression::{
    Bindings, evaluate, evaluate_constant, evaluate_without_secrets, replace_redacted, traverse,
};
pub use functions::{
    Glob, WORKING_DIRECTORY, duration, file_sha256, gzip, list_files, path_from_root, yaml_documents,
};
pub use planscope_workspace::Flavor;
pub use scope::{AbsentFile, Assumed, Phase, Scope};
pub use type_constraint::type_constraint;
