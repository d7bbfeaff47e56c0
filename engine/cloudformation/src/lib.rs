//! CloudFormation change sets, from two templates and their parameters.
//!
//! Each template is read (`template`), given its parameter values (`parameters`) and evaluated by itself
//! (`stack`, `evaluate`). `compare` then finds the changes, `causes` what lies behind them, `graphs` their order,
//! and `blind_spots` the edits whose effects are not seen.

#![doc(hidden)]

mod blind_spots;
mod causes;
mod compare;
mod context;
mod evaluate;
mod graphs;
mod inputs;
mod parameters;
mod run;
mod schemas;
mod stack;
mod template;

pub use inputs::{Deployment, Document, Inputs, Options};
pub use run::plan;
pub use schemas::{ResourceSchema, Schemas};
pub use template::document::is_same_document;
