//! Source text and what points into it. This crate knows nothing of Terraform.

mod diagnostic;
mod files;
pub mod hcl;
pub mod json;
mod source;
pub mod yaml;

pub use diagnostic::{Diagnostic, Label, Severity, nearest_name};
pub use files::{Files, MemoryFiles, decode_text, join_path};
pub use source::{FileId, Position, Side, Source, Sources, Span};

/// How deep a syntax tree may be. Walks over trees recurse, and must fit the stack of WebAssembly.
pub const MAX_NESTING: usize = 200;
