//! The logic of the page that needs no browser, so that `cargo test` covers it.

pub mod assumed;
pub mod attach;
pub mod client;
pub mod drafts;
pub mod example;
pub mod files;
pub mod imported;
pub mod lesson;
pub mod lesson_sharing;
pub mod losses;
mod minimap;
pub mod modules;
pub mod open;
pub mod paste;
pub mod private;
pub mod problems;
mod scene;
pub mod stored_run;
pub mod timeline;
mod viewport;
mod visible;

pub use minimap::Minimap;
pub use scene::{ArrowKey, IndexedScene, SelectionChain};
pub use viewport::{Size, Viewport};
pub use visible::{VisibleArea, VisibleSet, rectangles};
