//! Fuzz targets, their seeds and a mutator that knows words and lines. `./dev fuzz` runs them under libFuzzer.

mod bundle;
mod mutate;
mod seeds;
mod targets;
mod tour;

pub use mutate::mutate;
pub use seeds::{dictionary, seeds};
pub use targets::Target;
pub use tour::Effort;
