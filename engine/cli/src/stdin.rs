//! `-` in the place of any file that the command line names.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::failure::Failure;
use crate::file::read_bounded;

pub(crate) const PATH: &str = "-";

pub(crate) fn is_named_by(path: &Path) -> bool {
    path == Path::new(PATH)
}

/// What messages call the file at `path`.
pub(crate) fn name_of(path: &Path) -> String {
    if is_named_by(path) { "stdin".into() } else { path.display().to_string() }
}

/// A file name for piped bytes, whose ending tells the engine which syntax they are in.
pub(crate) fn name_for(bytes: &[u8], ending: &str) -> String {
    let is_json = planscope_syntax::decode_text(bytes).trim_start().starts_with('{');
    format!("stdin.{ending}{}", if is_json { ".json" } else { "" })
}

pub(crate) fn read() -> Result<Vec<u8>, Failure> {
    static IS_TAKEN: AtomicBool = AtomicBool::new(false);
    if IS_TAKEN.swap(true, Ordering::Relaxed) {
        return Err(Failure::new("Standard input is named twice", "It can be read only once.")
            .with_hint("Save one of the two in a file, and name that in the place of -."));
    }
    if io::stdin().is_terminal() {
        return Err(Failure::new("Nothing to read", "No file is named, and nothing is piped in.")
            .with_hint("Name a file, or pipe one in, as in: tofu show -json PLANFILE | planscope show"));
    }
    read_bounded(io::stdin(), 0).map_err(|error| Failure::unreadable(Path::new("stdin"), &error))
}

/// For `--before=git:REF`, which looks for the same path in a commit.
pub(crate) fn require_place(path: &Path) -> Result<(), Failure> {
    match is_named_by(path) {
        true => Err(Failure::new("No path to find in the commit", "Standard input has none.")
            .with_hint("Name the folder or template, or give --before one on disk.")),
        false => Ok(()),
    }
}
