//! Decides what is a secret, and hides it.
//!
//! The planner's marks cover what the real tools call sensitive. This crate adds what those miss:
//!
//! - `rules` judge a value by its name and its appearance.
//! - `text` finds secrets inside any text, such as a script, a document in a string or a printed plan.
//! - `values` hides them in planned values, and `keys` hides them in addresses.
//! - `files` follows each secret back to where it is written, without planning. The resulting [`SecretScan`] gives
//!   the files with stand-ins, for a link, or with stars, for an excerpt.
//!
//! In this crate a *stand-in* is the text that replaces a secret in a link, such as `RedactedSecret01`.

#![doc(hidden)]

mod aliases;
mod cause;
mod files;
mod keys;
mod matcher;
mod rules;
mod stand_in;
mod text;
mod values;

pub use aliases::Aliases;
pub use cause::SecretReason;
pub use files::{
    BlockKind, FileCall, InputRole, NoSchemas, OnlyHashed, PlannedSecret, Redacted, Replaced, ScanFacts,
    ScanInput, SecretScan, SecretSchemas, is_hash, is_hash_of_file,
};
pub use keys::{NamedValueSink, SecretKeys, context_of_set};
pub use rules::NameContext;
pub use stand_in::{has_stand_in, holds_stand_in, mentions_stand_in};
pub use text::{HIDDEN, masked_text};
pub use values::{
    conceal_copies, conceal_copies_from, concealed_by_name, concealed_under, differ_in_secret_text,
    masked_value,
};
