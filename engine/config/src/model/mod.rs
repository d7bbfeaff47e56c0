//! The types of a decoded configuration. Expressions stay unevaluated, except those that must be constants.
//!
//! Each declaration has two spans: `header` covers a block's kind and labels, and `span` covers all of it.

mod files;
mod module;
mod provider;
mod refactoring;
mod resource;
mod tree;
mod values;

pub use files::MountedFiles;
pub use module::*;
pub use provider::*;
pub use refactoring::*;
pub use resource::*;
pub use tree::*;
pub use values::*;
