//! What a real apply did, according to its log.

use planscope_syntax::Span;

use crate::{Address, Operation};

/// The timings of a real apply. Times are in milliseconds from the start of the first run.
#[derive(Debug, Clone, Default)]
pub struct Replay {
    /// In the order in which they start.
    pub runs: Vec<ReplayedRun>,
    pub duration: u32,
    /// False if the log stops before the apply has succeeded or failed.
    pub is_whole: bool,
}

/// One operation on one object, or one invocation of an action.
#[derive(Debug, Clone)]
pub struct ReplayedRun {
    pub address: Address,
    /// `None` for an action.
    pub operation: Option<Operation>,
    pub start: u32,
    pub end: u32,
    pub ending: RunOutcome,
    /// The line of the log that reports its end, or else the one that reports its start.
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RunOutcome {
    Done,
    /// A provisioner failed, and `on_failure = continue` let the operation succeed.
    Tolerated,
    Failed,
    /// The object was created, and then a provisioner failed.
    Tainted,
    /// The log stops before the run ends.
    Unseen,
}
