//! What can be learned from a plan's graphs: how they are built, how an apply walks them, and the answers
//! to a lesson's questions. All of it is read from the graphs and their journals.

#![doc(hidden)]

mod actions;
pub mod answers;
pub mod failures;
pub mod goals;
pub mod names;
pub mod races;
pub mod rollback;
pub mod stages;
pub mod walk;

use planscope_syntax::Span;

/// Prose, and the source that it rests on.
pub type Sentence = (String, Option<Span>);
