use planscope_graph::NodeId;
use planscope_protocol::JobStatus;

use crate::Sentence;

/// What one failure does.
#[derive(Default)]
pub struct FailureEffect {
    pub status: JobStatus,
    pub has_provisioners: bool,
    pub sentences: Vec<Sentence>,
    /// Operations that have already finished but count as failed with this one, each with its new status. What waits
    /// for them is skipped. This happens when an action fails after its resource.
    pub also_failed: Vec<(NodeId, JobStatus)>,
}

impl FailureEffect {
    pub(crate) fn new(status: JobStatus, text: &str) -> Self {
        Self { status, sentences: vec![(text.to_owned(), None)], ..Self::default() }
    }
}
