//! The gate that keeps the data sources of check blocks from being read too early.
//!
//! ```text
//! data.http.health ─waits for→ (execute checks) ─→ aws_instance.web ─→ aws_subnet.main
//! ```
//!
//! The health check may name no resource at all, yet it must not run before the server exists.

use std::collections::hash_map::Entry;

use planscope_address::ResourceMode;
use planscope_graph::{NodeId, PassLabel, Remark};
use planscope_plan::{Address, EdgeKind, EdgeReason, Node, NodeKind, OrderGraph, Suffix};
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::{Builder, OperationNode};

const CHECK_GATE: PassLabel = PassLabel {
    name: "check-gate",
    rule: "A data source inside a check block is read last. One gate waits for each create or update that no other \
           one waits for, and every such read waits for the gate. The gate does not wait for destroys.",
};

pub(super) fn add(builder: &mut Builder<'_>) {
    let Builder { graph, steps, declarations, .. } = builder;
    graph.begin_pass(CHECK_GATE);
    let nested = |step: &OperationNode<'_>| {
        let resource = step.planned.resource(declarations)?;
        resource.check.as_ref().map(|_| (step.node, resource.header))
    };
    let reads: Vec<_> = steps.iter().filter_map(nested).collect();
    let Some(&(first, _)) = reads.first() else { return };

    let (address, span) = (Address::label("(execute checks)"), graph.node(first).span);
    let gate = graph.add_node(Node::new(&address, Suffix::None, NodeKind::CheckGate, span));
    let waiters = waiters(graph, steps.iter().filter(|step| is_change(step)).map(|step| step.node));
    for step in steps.iter().filter(|step| nested(step).is_none()) {
        let remark = choose(step, waiters.get(&step.node).copied());
        graph.remark(remark);
        if remark.chosen {
            graph.add_edge(gate, step.node, EdgeReason { kind: EdgeKind::ChecksAfterChanges, span });
        }
    }
    for (read, header) in reads {
        graph.add_edge(read, gate, EdgeReason { kind: EdgeKind::ReadAfterGate, span: Some(header) });
    }
}

/// For each node, a change that waits for it directly. The search passes through the change's own block and
/// through junctions, but not through locals, outputs or data sources.
fn waiters(graph: &OrderGraph, changes: impl Iterator<Item = NodeId>) -> FxHashMap<NodeId, NodeId> {
    let (mut waiters, mut blocks) = (FxHashMap::default(), FxHashSet::default());
    for change in changes {
        let own = graph.waits_for(change).filter(|edge| edge.reason.kind == EdgeKind::InstanceOf);
        let mut pending: Vec<NodeId> =
            own.map(|edge| edge.to).filter(|&block| blocks.insert(block)).collect();
        while let Some(node) = pending.pop() {
            for awaited in graph.waits_for(node).map(|edge| edge.to) {
                if let Entry::Vacant(entry) = waiters.entry(awaited) {
                    entry.insert(change);
                    pending.extend((graph.node(awaited).kind == NodeKind::Junction).then_some(awaited));
                }
            }
        }
    }
    waiters
}

fn is_change(step: &OperationNode<'_>) -> bool {
    !step.removes() && step.planned.address.resource.mode == ResourceMode::Managed
}

/// Decides whether the gate waits for an operation, and says why. It waits for the changes that no other
/// change waits for.
fn choose(step: &OperationNode<'_>, waiter: Option<NodeId>) -> Remark {
    let passed_over = |other, why| Remark { node: step.node, chosen: false, other, why };
    match waiter {
        _ if step.removes() => passed_over(None, "the gate does not wait for what is being removed."),
        _ if !is_change(step) => passed_over(None, "the gate waits only for managed resources."),
        Some(_) => passed_over(waiter, "waits for it, so the gate need not."),
        None => Remark {
            chosen: true,
            ..passed_over(None, "no other change waits for it directly, so the gate does.")
        },
    }
}
