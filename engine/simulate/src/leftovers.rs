//! The replacements that a failed apply leaves half done.

use planscope_graph::NodeId;
use planscope_plan::{ChangeId, NodeKind, Operation, OrderGraph, Plan};
use planscope_protocol::JobStatus;
use rustc_hash::FxHashMap;

use crate::Sentence;
use crate::apply::Simulation;

/// A replacement that stopped half way.
pub struct Leftover {
    /// The node of the skipped destroy, if skipping it leaves the old object deposed.
    pub deposed: Option<NodeId>,
    pub sentence: Sentence,
}

pub fn leftovers(plan: &Plan, graph: &OrderGraph, simulation: &Simulation) -> Vec<Leftover> {
    let halves = |wanted| {
        graph.nodes().filter_map(move |(id, node)| match node.kind {
            NodeKind::Operation { change, operation } if operation == wanted => Some((change, id)),
            _ => None,
        })
    };
    let creates: FxHashMap<ChangeId, NodeId> = halves(Operation::Create).collect();
    let leftover = |(change, destroy): (ChangeId, NodeId)| {
        let (create, change) = (*creates.get(&change)?, plan.change(change)?);
        let has_new = simulation.succeeds(create) || simulation.run(create).status == JobStatus::Tainted;
        let (deposed, text) = match (has_new, simulation.succeeds(destroy)) {
            (true, false) => (
                Some(destroy),
                "is left deposed: it still exists beside the new one, and the next plan destroys it",
            ),
            (false, true) => (None, "is gone and has no replacement yet. The next plan creates one"),
            _ => return None,
        };
        let span = change.block.as_ref().map(|block| block.header);
        Some(Leftover { deposed, sentence: (format!("The old `{}` {text}.", change.address), span) })
    };
    // A rollback leaves nothing half done.
    if plan.capabilities().rolls_back {
        Vec::new()
    } else {
        halves(Operation::Destroy).filter_map(leftover).collect()
    }
}
