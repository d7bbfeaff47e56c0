//! What each front end can do, and the words that it uses.
//!
//! Code that shows a plan asks its [`Capabilities`] and its [`Vocabulary`], and never which front end made it.

#![doc(hidden)]

mod capabilities;
mod page;
mod phrases;
mod words;

pub use capabilities::Capabilities;
pub use page::PageWords;
pub use phrases::{code_list, counted, first_of, other_assumptions};
pub use words::{Dialect, KNOWN_AFTER_APPLY, NO_ECHO_MASK, QuizWords, Verb, Vocabulary};
