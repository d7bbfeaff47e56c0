//! Downloads remote modules into the user's cache, and serves them to the engine. Start at [`ModuleStore`].
//!
//! A source may come from a stranger. So nothing that is downloaded is ever unpacked as files or run, and no message
//! repeats a URL or what a server or git said, since those may hold a token.

#![doc(hidden)]

mod archive;
mod cache;
mod cause;
mod cli_config;
mod cli_settings;
mod download;
mod git;
mod http;
mod limits;
mod package_file;
mod registry;
mod store;

pub use cache::cache_folder;
pub use store::ModuleStore;
