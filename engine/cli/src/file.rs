//! Reads one file, up to a limit.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use planscope_syntax::decode_text;

use crate::failure::Failure;
use crate::stdin;

/// The most bytes in one file, of any kind. AWS takes no larger archive for a function.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// The bytes of a file that a flag names.
pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, Failure> {
    if stdin::is_named_by(path) {
        return stdin::read();
    }
    read_path(path).map_err(|error| Failure::unreadable(path, &error))
}

pub(crate) fn read_path(path: &Path) -> io::Result<Vec<u8>> {
    let file = fs::File::open(path)?;
    let length = file.metadata()?.len();
    read_bounded(file, length)
}

/// All of `source`, unless it is too long. A pipe has no `length` to tell, and gives 0.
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
