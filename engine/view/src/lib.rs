//! Turns a plan into what the page shows, as the plain data of `planscope_protocol`.
//!
//! A [`Scene`] decides which cards and arrows stand for the plan's graph. A [`Presenter`] then lays them out, puts
//! them into words and masks the sensitive values.

#![doc(hidden)]

mod actions;
mod places;
mod present;
mod scene;

pub use actions::{all_actions, made_up, severity};
pub use places::Places;
pub use present::{Presenter, Ranks, fingerprint, listed_address};
pub use scene::{Scene, shows_declarations};
