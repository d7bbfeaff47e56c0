//! A decoded configuration. Expressions stay unevaluated, but for those that must be constants.
//!
//! Each declaration has a `header` span (a block's kind and labels) and a whole `span`.

mod module;
mod provider;
mod refactoring;
mod resource;
mod tree;
mod values;

pub use module::*;
pub use provider::*;
pub use refactoring::*;
pub use resource::*;
pub use tree::*;
pub use values::*;
