//! Random before/after configurations, and the facts on which planscope and the real tools must agree.
//!
//! The `differential` binary asks both about each case. This crate's tests need no real tool: they check
//! properties of planscope alone on the same cases.

mod case;
mod facts;
mod generate;
mod planner;

pub use case::{Case, Configuration, Flags, SourceFile};
pub use facts::{Answer, Difference, Facts};
pub use generate::generate;
pub use planner::Planner;
