use std::io;
use std::path::Path;

use planscope_api::Diagnostic;

/// An error that stops a command, outside any plan.
#[derive(Debug)]
pub(crate) struct Failure(pub(crate) Box<Diagnostic>);

impl Failure {
    pub(crate) fn new(summary: &str, detail: impl AsRef<str>) -> Self {
        Self(Box::new(Diagnostic::error(summary, detail.as_ref())))
    }

    pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Self {
        let failure = Self::new(&format!("Cannot read {}", path.display()), format!("{error}."));
        match error.kind() {
            io::ErrorKind::NotFound => {
                failure.with_hint("Paths on the command line are relative to the current folder.")
            }
            io::ErrorKind::FileTooLarge => {
                failure.with_hint("Check that this is the file you mean, or give a part of it.")
            }
            _ => failure,
        }
    }

    pub(crate) fn with_hint(self, hint: impl AsRef<str>) -> Self {
        Self(Box::new(self.0.with_hint(hint.as_ref())))
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self(Box::new(error))
    }
}
