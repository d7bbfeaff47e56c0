//! What can be learned from a plan's graphs: how they are built, how an apply walks them, and the answers
//! to a lesson's questions. All of it is read from the graphs and their journals.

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

/// Prose, and the source that it rests on.
pub type Sentence = (String, Option<planscope_syntax::Span>);
