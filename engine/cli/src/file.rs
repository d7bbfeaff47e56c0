//! Reads one file, up to a limit.

use std::fs;
use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use planscope_workspace::decode_text;

use crate::failure::Failure;
use crate::stdin;

/// The most bytes in one file, of any kind. It is enough for the largest archive that AWS takes for a function.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// The bytes of a file that a flag names.
pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, Failure> {
    if stdin::is_named_by(path) {
        return read_stdin();
    }
    read_path(path).map_err(|error| Failure::unreadable(path, &error))
}

fn read_stdin() -> Result<Vec<u8>, Failure> {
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

pub(crate) fn read_path(path: &Path) -> io::Result<Vec<u8>> {
    let file = fs::File::open(path)?;
    let length = file.metadata()?.len();
    read_bounded(file, length)
}

/// Reads all of `source`, unless it is too long. `length` is 0 for a pipe, whose length is not known.
pub(crate) fn read_bounded(source: impl Read, length: u64) -> io::Result<Vec<u8>> {
    let too_large = || {
        let reason =
            format!("It is larger than planscope's limit of {} MiB for one file", MAX_FILE_BYTES >> 20);
        io::Error::new(io::ErrorKind::FileTooLarge, reason)
    };
    if length > MAX_FILE_BYTES {
        return Err(too_large());
    }
    let (mut bytes, mut source) = (Vec::with_capacity(length as usize), source.take(MAX_FILE_BYTES));
    source.read_to_end(&mut bytes)?;
    if source.limit() == 0 && source.into_inner().read(&mut [0])? > 0 { Err(too_large()) } else { Ok(bytes) }
}

pub(crate) fn read_text(path: &Path) -> Result<String, Failure> {
    Ok(decode_text(&read_file(path)?).into_owned())
}
