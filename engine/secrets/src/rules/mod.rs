//! The rules that judge secrecy by a value's name and appearance. Every walker in this crate uses them.

mod appearance;
mod context;
mod names;

pub(crate) use appearance::{
    has_random_part, is_distinctive, is_ordinary, is_placeholder, is_reference, is_region, is_trivial,
    is_word,
};
pub use context::NameContext;
pub(crate) use context::SIBLING_KEYS;
pub(crate) use names::is_typo;
