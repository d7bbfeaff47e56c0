//! The bounds on fetching, which `docs/limits.md` lists.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use crate::cause::{Cause, Fetched, fail};

pub(crate) const MAX_PACKAGES: usize = 500;
pub(crate) const MAX_FILES: usize = 100_000;
pub(crate) const MAX_DOWNLOAD_BYTES: u64 = 256 << 20;
pub(crate) const MAX_PACKAGE_BYTES: u64 = 512 << 20;
/// For an answer that is no archive. HashiCorp's registry sends megabytes for a module with many versions.
pub(crate) const MAX_DOCUMENT_BYTES: u64 = 32 << 20;
const MAX_RUN_BYTES: u64 = 4 << 30;
const DEFAULT_SECONDS: u32 = 120;
/// A whole run may take as long as this many packages in a row.
const PACKAGES_PER_RUN: u32 = 5;

/// What is left for all the packages of a run.
pub(crate) struct RunBudget {
    per_package: Duration,
    end: Instant,
    bytes: AtomicU64,
}

impl RunBudget {
    pub(crate) fn start() -> Self {
        let seconds = std::env::var("PLANSCOPE_FETCH_TIMEOUT").ok().and_then(|text| text.trim().parse().ok());
        let per_package = Duration::from_secs(seconds.unwrap_or(DEFAULT_SECONDS).into());
        Self { per_package, end: Instant::now() + per_package * PACKAGES_PER_RUN, bytes: AtomicU64::new(0) }
    }

    pub(crate) fn for_package(&self) -> Budget<'_> {
        Budget { run: self, end: self.end.min(Instant::now() + self.per_package) }
    }
}

/// What is left for one package.
#[derive(Clone, Copy)]
pub(crate) struct Budget<'a> {
    run: &'a RunBudget,
    end: Instant,
}

impl Budget<'_> {
    pub(crate) fn time_left(self) -> Fetched<Duration> {
        self.end.checked_duration_since(Instant::now()).ok_or_else(timed_out)
    }

    /// Counts bytes that go into the cache.
    pub(crate) fn store(self, bytes: u64) -> Fetched<()> {
        match self.run.bytes.fetch_add(bytes, Ordering::Relaxed) + bytes > MAX_RUN_BYTES {
            true => fail(format!(
                "One run fetches at most {} GiB. Run it again for the rest.",
                MAX_RUN_BYTES >> 30
            )),
            false => Ok(()),
        }
    }
}

pub(crate) fn timed_out() -> Cause {
    Cause("Fetching it took too long. Try again, or set PLANSCOPE_FETCH_TIMEOUT to more seconds.".into())
}

pub(crate) fn too_large() -> Cause {
    Cause(format!(
        "It is too large: planscope fetches at most {} MiB, which unpack to {} MiB in {} files. Run init to install it.",
        MAX_DOWNLOAD_BYTES >> 20,
        MAX_PACKAGE_BYTES >> 20,
        planscope_syntax::grouped(MAX_FILES as u64),
    ))
}
