//! The one entry to the planscope engine. It does no I/O.
//!
//! An [`Input`](planscope_workspace::Input) and its [`Options`] give a [`Planned`], which can be written, explained,
//! exported and shared. The command line calls `plan` for one, which needs the `embedded-packs` feature. The page's
//! worker keeps an [`Engine`], which makes one from each request's workspace.

#![doc(hidden)]

mod assumption_file;
mod engine;
mod export;
mod folders;
mod options;
mod packing;
mod packs;
mod planned;
mod problems;
mod roots;
mod schemas;
mod share;
mod unread;
mod why;

pub use assumption_file::read_assumptions;
pub use engine::Engine;
pub use export::Exported;
pub use options::{MeasuredPack, Options};
pub use planned::Planned;
#[cfg(feature = "embedded-packs")]
pub use planned::plan;
pub use planscope_cloudformation::is_same_document as is_same_template;
pub use planscope_explain::EvaluatedValue;
pub use planscope_export::{Color, Detail, GraphKind, TextOptions, printable};
pub use planscope_plan::{ProviderUse, RemoteModule};
pub use planscope_providers::manifest::{is_shipped, short_source};
pub use planscope_providers::{PackError, SchemaFile};
pub use planscope_syntax::{Diagnostic, FileId, Severity, Span};
pub use problems::{Problems, QuotedFile};
