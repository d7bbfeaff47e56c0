use std::io;

/// Why a package could not be fetched, and what to do, in whole sentences.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Cause(pub(crate) String);

pub(crate) type Fetched<T> = Result<T, Cause>;

pub(crate) fn fail<T>(sentences: impl Into<String>) -> Fetched<T> {
    Err(Cause(sentences.into()))
}

/// Errors of the network and of an archive are worded where they arise, so any other is the cache's.
impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        Self(format!(
            "The cache cannot be written: {}. Set PLANSCOPE_CACHE_DIR to a folder that can.",
            error.kind()
        ))
    }
}
