//! Remote modules: how a call names one, and what a host hands the engine for it.
//!
//! A *package* is what gets downloaded: a repository at one commit, or an archive. A module is one folder of it.

mod copy;
mod library;
mod pin;
mod request;
mod source;
mod symlinks;
mod version;

pub use copy::{CopyKind, ModuleCopy};
pub use library::{LibraryFiles, ModuleLibrary, StoredPackage};
pub use pin::{Pin, Resolution, is_commit};
pub use request::{ModuleRequest, Refusal};
pub use source::{PackageAddress, RegistryAddress, SourceKind};
pub use symlinks::linked_files;
pub use version::{VersionClause, VersionConstraint, newest_first, newest_version};
