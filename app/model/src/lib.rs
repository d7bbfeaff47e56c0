//! The logic of the page that needs no browser, so that `cargo test` covers it.

pub mod assumed;
pub mod attach;
pub mod client;
pub mod drafts;
pub mod example;
pub mod files;
pub mod imported;
pub mod lesson;
pub mod losses;
mod minimap;
pub mod open;
pub mod paste;
pub mod private;
pub mod problems;
mod scene;
mod sight;
pub mod stored_trial;
pub mod timeline;
mod viewport;

pub use minimap::Minimap;
pub use scene::{Chain, Scene, Step};
pub use sight::{Sight, Window, rectangles};
pub use viewport::{Size, Viewport};
