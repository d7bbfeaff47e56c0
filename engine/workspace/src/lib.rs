//! What a plan is made from: files, their kinds, options and roots.
//!
//! A [`Workspace`] holds all of that as plain data, and an [`Input`] is what the engine plans. The page's own wasm
//! links this crate, so it tells files apart by their names and by searching their text, never with a parser.

#![doc(hidden)]

pub mod detect;
mod file;
mod files;
mod input;
pub mod kind;
pub mod lines;
mod options;
mod path;
pub mod remote;
mod root;
mod settings;
mod template;
mod text;
mod text_kind;
mod workspace;

pub use file::File;
pub use files::{Files, MemoryFiles, Package, WithheldFiles, digests_differ, names_in};
pub use input::{Deployment, Existing, Input, InputKind};
pub use kind::FileKind;
pub use options::{Flavor, Mode, Side, VariableArgument};
pub use path::{is_within, join_path, relative_path, split_path};
pub use root::{ListedFile, Listing, Root, RootFiles, RootKind};
pub use settings::{Digests, FromRoot, Private, Settings, StackSettings, Withheld};
pub use template::looks_like_template;
pub use text::{decode_text, without_byte_order_mark};
pub use text_kind::{TextKind, declares_resource, looks_like_configuration, mentions_resource};
pub use workspace::{Prior, Workspace};
