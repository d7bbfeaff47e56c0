//! Source files, spans, diagnostics, and parsers for HCL, JSON and YAML. This crate knows nothing of Terraform.

#![doc(hidden)]

mod binary;
mod diagnostic;
mod file_read;
pub mod hcl;
pub mod json;
mod limits;
mod source;
pub mod yaml;

pub use binary::check_text;
pub use diagnostic::{Diagnostic, Label, Severity, nearest_name};
pub use file_read::{FileRead, FileReads, FileUse};
pub use limits::{MAX_NESTING, SourceSize, grouped, symbols};
pub use planscope_workspace::{Files, MemoryFiles, Side, WithheldFiles, decode_text, join_path, split_path};
pub use source::{FileId, Position, Source, Sources, Span};
