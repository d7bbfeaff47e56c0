//! Words and phrases that the page, the reports and the command line share.

#![doc(hidden)]

mod phrases;

pub use phrases::{counted, first_of, other_assumptions};
