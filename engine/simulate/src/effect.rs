use planscope_graph::NodeId;
use planscope_protocol::JobStatus;

use crate::Sentence;

/// What one failure does.
#[derive(Default)]
pub struct FailureEffect {
    pub status: JobStatus,
    pub has_provisioners: bool,
    pub sentences: Vec<Sentence>,
    /// Earlier operations that fail with it, so that what waits for them is skipped. Each with its own fate.
    pub also_failed: Vec<(NodeId, JobStatus)>,
}

impl FailureEffect {
    pub(crate) fn new(status: JobStatus, text: &str) -> Self {
        Self { status, sentences: vec![(text.to_owned(), None)], ..Self::default() }
    }
}
