//! Turns a plan into what the page shows, as the plain data of `planscope_protocol`.
//!
//! A [`Scene`] decides which cards and arrows stand for the plan's graph. A [`Presenter`] then lays them out, puts
//! them into words and masks the sensitive values.

#![doc(hidden)]

mod actions;
mod present;
mod scene;
mod source_map;

pub use actions::{all_actions, notable_assumptions, severity};
pub use present::{LayoutCache, Presenter, fingerprint};
pub use scene::{Scene, shows_declarations};
pub use source_map::SourceMap;
