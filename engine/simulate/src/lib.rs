//! Simulates an apply and its failures, replays the passes that build a graph, and answers a lesson's questions. All
//! of it is computed from a plan's graphs and their journals, and none of it knows how they are drawn.

#![doc(hidden)]

mod action_failures;
mod answers;
mod apply;
mod effect;
mod failures;
mod goals;
mod leftovers;
mod names;
mod passes;
mod races;
mod rollback;

pub use answers::answer;
pub use apply::{Simulation, longest_chain};
pub use effect::FailureEffect;
pub use goals::{mistake_in, unknown_name_in};
pub use leftovers::leftovers;
pub use names::{is_gate, is_work, means_new_copy, mention, named, verb};
pub use passes::{PassReplay, Snapshot, is_switchable};
pub use races::find_races;
pub use rollback::Rollback;

/// A sentence, with code between backticks, and the source text that it is about.
pub type Sentence = (String, Option<planscope_syntax::Span>);
