//! A dependency graph whose edges carry reasons and whose every change is journalled.
//!
//! An edge from `a` to `b` means that `a` waits for `b`. This crate knows no HCL and no plans.

#![doc(hidden)]

mod graph;
mod ids;
mod journal;
mod order;
mod reduction;
mod replay;
mod schedule;

pub use graph::{Edge, Graph};
pub use ids::{EdgeId, NodeId};
pub use journal::{Event, Pass, PassLabel, Remark};
pub use order::Direction;
pub use reduction::{component_numbers, implied_edges};
pub use schedule::{Progress, Stage};
