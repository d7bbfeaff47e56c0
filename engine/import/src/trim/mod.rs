//! Shared code for trimming: reducing a file to what the views show, before it goes into a link. Trimming keeps
//! what a reader is known to use. It does not search for secrets.
//!
//! Each reader's own `trim` module lists what to keep. When a reader starts to use a key or a line, add it there.

mod allowlist;
mod transcript;

pub(crate) use self::allowlist::{Allowlist, Field, TrimmedJson};
pub(crate) use self::transcript::TrimmedTranscript;

/// Replaces a value of which only the presence matters.
pub(crate) const NOT_SHARED: &str = "(not shared)";
