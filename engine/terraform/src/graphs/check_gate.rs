//! The gate that keeps the data sources of check blocks from being read too early.
//!
//! ```text
//! data.http.health ─waits for→ (execute checks) ─→ aws_instance.web ─→ aws_subnet.main
//! ```
//!
//! The health check may name no resource at all, yet it must not run before the server exists.

use ecow::EcoString;
use planscope_config::address::Mode;
use planscope_graph::{NodeId, PassLabel};
use planscope_plan::{EdgeKind, EdgeReason, Node, NodeKind, OrderGraph};
use rustc_hash::FxHashSet;

use super::apply::{Builder, Step};
use super::groups::members;

const CHECK_GATE: PassLabel = PassLabel {
    name: "check-gate",
    rule: "A data source inside a check block is read last. One gate waits for each create or update that no other \
           one waits for, and every such read waits for the gate. The gate does not wait for destroys.",
};

pub(super) fn add(builder: &mut Builder<'_>) {
    let Builder { graph, steps, declarations, .. } = builder;
    graph.begin_pass(CHECK_GATE);
    let nested = |step: &Step<'_>| {
        let resource = declarations[step.planned.declaration?].resource()?;
        resource.check.as_ref().map(|_| (step.node, resource.header))
    };
    let reads: Vec<_> = steps.iter().filter_map(nested).collect();
    let Some(&(first, _)) = reads.first() else { return };

    let name = EcoString::from("(execute checks)");
    let span = graph.node(first).span;
    let gate = graph.add_node(Node {
        address: name.clone(),
        name,
        module: EcoString::new(),
        kind: NodeKind::CheckGate,
        span,
    });
    let changes =
        steps.iter().filter(|step| !step.removes() && step.planned.address.resource.mode == Mode::Managed);
    for leaf in leaves(graph, changes.map(|step| step.node).collect()) {
        graph.add_edge(gate, leaf, EdgeReason { kind: EdgeKind::ChecksAfterChanges, span });
    }
    for (read, header) in reads {
        graph.add_edge(read, gate, EdgeReason { kind: EdgeKind::ReadAfterGate, span: Some(header) });
    }
}

/// The changes that no other change waits for directly. An operation's own block and the junctions are
/// looked through, but not locals, outputs or data sources.
fn leaves(graph: &OrderGraph, mut changes: Vec<NodeId>) -> Vec<NodeId> {
    let own_edges = changes.iter().flat_map(|&change| graph.waits_for(change));
    let blocks: FxHashSet<NodeId> =
        own_edges.filter(|edge| edge.reason.kind == EdgeKind::InstanceOf).map(|edge| edge.to).collect();
    let targets = blocks.iter().flat_map(|&block| graph.waits_for(block)).map(|edge| edge.to);
    let awaited: FxHashSet<NodeId> = members(graph, targets).into_iter().collect();
    changes.retain(|change| !awaited.contains(change));
    changes
}
