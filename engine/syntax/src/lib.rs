//! Source text and what points into it. This crate knows nothing of Terraform.

mod diagnostic;
mod files;
pub mod hcl;
mod source;

pub use diagnostic::{Diagnostic, Label, Severity, nearest_name};
pub use files::{Files, MemoryFiles, decode_text, join_path};
pub use source::{FileId, Position, Side, Source, Sources, Span};
