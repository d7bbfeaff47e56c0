use crate::{EdgeId, NodeId};

/// One step of building a graph, with all that it did.
#[derive(Debug, Clone)]
pub struct Pass {
    pub label: PassLabel,
    pub events: Vec<Event>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PassLabel {
    /// A stable name in kebab case.
    pub name: &'static str,
    /// The pass's rule, in a sentence or two for a beginner.
    pub rule: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Event {
    NodeAdded(NodeId),
    /// The node's edges go with it, each with an event of its own.
    NodeRemoved(NodeId),
    EdgeAdded(EdgeId),
    EdgeRemoved(EdgeId),
    /// `old` was removed and `new` joins the same nodes the other way round.
    EdgeReversed {
        old: EdgeId,
        new: EdgeId,
    },
}
