//! `-` in the place of any file that the command line names.

use std::path::Path;

use crate::failure::Failure;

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
    let is_json = planscope_workspace::decode_text(bytes).trim_start().starts_with('{');
    format!("stdin.{ending}{}", if is_json { ".json" } else { "" })
}

/// Refuses standard input for `--before=git:REF`, which must look for the same path in a commit.
pub(crate) fn require_place(path: &Path) -> Result<(), Failure> {
    match is_named_by(path) {
        true => Err(Failure::new("No path to find in the commit", "Standard input has none.")
            .with_hint("Name the folder or template, or give --before one on disk.")),
        false => Ok(()),
    }
}
