//! What the engine is doing, and the words for it.

use std::fmt::{self, Display, Formatter};

use planscope_protocol::Phase;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum EngineStatus {
    Idle,
    Busy(Task),
    /// Nothing is planned until the user edits the text or tries again.
    Stopped(StopReason),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Task {
    Starting,
    Planning,
    Phase(Phase),
    LoadingPacks(Vec<String>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum StopReason {
    Cancelled,
    Crashed,
    TimedOut,
    /// The worker said why it has no answer, as when a pack cannot be downloaded.
    Failed(String),
}

impl EngineStatus {
    pub fn is_busy(&self) -> bool {
        matches!(self, Self::Busy(_))
    }

    pub fn is_stopped(&self) -> bool {
        matches!(self, Self::Stopped(_))
    }
}

impl Default for EngineStatus {
    fn default() -> Self {
        Self::Busy(Task::Starting)
    }
}

impl Display for Task {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Starting => out.write_str("Starting the engine"),
            Self::Planning => out.write_str("Planning"),
            Self::Phase(phase) => out.write_str(match phase {
                Phase::Reading => "Reading the files",
                Phase::Before => "Working out what exists",
                Phase::Planning => "Planning the changes",
                Phase::Ordering => "Ordering the operations",
                Phase::Drawing => "Drawing",
            }),
            Self::LoadingPacks(names) => write!(out, "Loading providers: {}", names.join(", ")),
        }
    }
}

impl Display for StopReason {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Cancelled => "Planning was cancelled.",
            Self::Crashed => "The engine failed on this input, or could not be loaded. Your text is safe.",
            Self::TimedOut => "The engine did not answer in time, so it was stopped. Your text is safe.",
            Self::Failed(reason) => reason,
        })
    }
}
