//! Source text and what points into it. This crate knows nothing of Terraform.

#![doc(hidden)]

mod diagnostic;
mod file_read;
mod files;
pub mod hcl;
pub mod json;
mod limits;
mod source;
pub mod yaml;

pub use diagnostic::{Diagnostic, Label, Severity, nearest_name};
pub use file_read::{FileRead, FileReads, FileUse};
pub use files::{Files, MemoryFiles, WithheldFiles, check_text, decode_text, join_path, split_path};
pub use limits::{MAX_NESTING, SourceSize, grouped, symbols};
pub use source::{FileId, Position, Side, Source, Sources, Span};
