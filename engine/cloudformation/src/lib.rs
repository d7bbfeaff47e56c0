//! Computes CloudFormation change sets from two templates and their parameters.
//!
//! Each template is read (`decode`) into a model (`template`), given its parameter values (`parameters`) and
//! evaluated by itself (`stack`, `evaluate`). Then `compare` finds the changes, `causes` the reasons for them,
//! `graphs` their order, and `blind_spots` the edits whose effects a change set does not show.

#![doc(hidden)]

mod blind_spots;
mod causes;
mod compare;
mod context;
mod decode;
mod document;
mod evaluate;
mod graphs;
mod inputs;
mod parameters;
mod run;
mod schemas;
mod sides;
mod stack;
mod template;
mod tree;

pub use inputs::{Deployment, Inputs, Options};
pub use run::plan;
pub use schemas::{ResourceSchema, Schemas};
pub use tree::is_same_document;
