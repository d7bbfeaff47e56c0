//! What can be learned from a plan's graphs: how they are built, how an apply walks them, and the answers
//! to a lesson's questions. All of it is read from the graphs and their journals.

mod actions;
pub(crate) mod answers;
pub(crate) mod failures;
pub(crate) mod goals;
pub(crate) mod names;
pub(crate) mod races;
pub(crate) mod rollback;
pub(crate) mod stages;
pub(crate) mod walk;

use planscope_syntax::Span;

/// Prose, and the source that it rests on.
pub(crate) type Sentence = (String, Option<Span>);
