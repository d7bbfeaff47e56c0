//! Standard output, and the exit code.

use std::io::{self, BufWriter, Write};
use std::sync::LazyLock;

use planscope_api::Planned;

use crate::failure::Failure;

/// How a command ended. The value is the exit code.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Outcome {
    Success = 0,
    Errors = 1,
    Changes = 2,
}

impl Outcome {
    pub(crate) fn of(planned: Planned, detailed_exitcode: bool) -> Self {
        let outcome = match planned.has_errors() {
            true => Self::Errors,
            false if detailed_exitcode && planned.has_changes() => Self::Changes,
            false => Self::Success,
        };
        // The process is about to end, which frees a large plan faster than dropping it would.
        std::mem::forget(planned);
        outcome
    }
}

pub(crate) fn has_color() -> bool {
    // Making the stream switches a Windows console to ANSI codes.
    static HAS_COLOR: LazyLock<bool> =
        LazyLock::new(|| anstream::stdout().current_choice() != anstream::ColorChoice::Never);
    *HAS_COLOR
}

/// Writes to standard output. A reader that closes the pipe early, as `head` does, is no error.
pub(crate) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::new("Cannot write the output", format!("{error}.")))
        }
        _ => Ok(()),
    }
}

pub(crate) fn print_text(text: &str) -> Result<(), Failure> {
    print(|out| out.write_all(text.as_bytes()))
}
