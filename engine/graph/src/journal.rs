use crate::{EdgeId, NodeId};

/// One step of building a graph, with every change that it made.
#[derive(Debug, Clone)]
pub struct Pass {
    pub label: PassLabel,
    pub events: Vec<Event>,
    pub remarks: Vec<Remark>,
}

/// Why a pass chose a node or skipped it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Remark {
    pub node: NodeId,
    pub chosen: bool,
    /// The node that caused the choice, if any. `why` is then about that node.
    pub other: Option<NodeId>,
    /// A clause to show after the node's name and a colon.
    pub why: &'static str,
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
    /// Each edge of the node is removed too, with an event of its own.
    NodeRemoved(NodeId),
    EdgeAdded(EdgeId),
    EdgeRemoved(EdgeId),
    /// `old` was removed and `new` joins the same nodes the other way round.
    EdgeReversed {
        old: EdgeId,
        new: EdgeId,
    },
}
