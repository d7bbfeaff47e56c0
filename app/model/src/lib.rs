//! The logic of the page that needs no browser, so that `cargo test` covers it.

pub mod attach;
pub mod curve;
pub mod files;
pub mod paste;
mod scene;
mod viewport;

pub use scene::{Chain, Scene, Step};
pub use viewport::{Size, Viewport};
