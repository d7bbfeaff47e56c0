//! During an apply, OpenTofu evaluates only what something needs, so nothing waits for the rest.
//!
//! If no resource or output of a module uses `var.x`, then whatever waits for the whole module does not wait
//! for the resource that `x` is set from.

use planscope_eval::Flavor;
use planscope_graph::{NodeId, PassLabel};
use planscope_plan::{EdgeKind, Node, NodeKind, OrderGraph};

use super::builder::Builder;

const UNUSED: PassLabel = PassLabel {
    name: "unused",
    rule: "OpenTofu skips a variable, local or unchanged block that no operation, output or check needs, so the \
           end of its module does not wait for it.",
};

/// Removes the edges from the ends of modules to unneeded nodes, and returns for each node whether the real
/// tool keeps it. The nodes stay, so that they can be drawn.
pub(super) fn release(builder: &mut Builder<'_>) -> Vec<bool> {
    if builder.flavor() == Flavor::Terraform {
        return vec![true; builder.graph.node_bound()];
    }
    let graph = &mut builder.graph;
    let needed = needed(graph);
    let idle = graph.edges().filter(|edge| {
        let is_contents = matches!(edge.reason.kind, EdgeKind::ModuleContents | EdgeKind::Member);
        let is_group = matches!(graph.node(edge.to).kind, NodeKind::ModuleEnd | NodeKind::Junction);
        let from_end = graph.node(edge.from).kind == NodeKind::ModuleEnd || !needed[edge.from.index()];
        is_contents && from_end && !is_group && !needed[edge.to.index()]
    });
    let idle = idle.map(|edge| edge.id).collect();
    super::remove_edges(graph, UNUSED, idle);
    needed
}

fn needed(graph: &OrderGraph) -> Vec<bool> {
    let is_root_output = |node: &Node| node.kind == NodeKind::Output && node.address.module().is_empty();
    let always_runs = |node: &Node| {
        matches!(node.kind, NodeKind::Operation { .. } | NodeKind::Check(_)) || is_root_output(node)
    };
    let mut pending: Vec<NodeId> =
        graph.nodes().filter(|(_, node)| always_runs(node)).map(|(id, _)| id).collect();
    let mut needed = vec![false; graph.node_bound()];
    while let Some(id) = pending.pop() {
        if std::mem::replace(&mut needed[id.index()], true) {
            continue;
        }
        let node = graph.node(id);
        pending.extend(graph.waits_for(id).map(|edge| edge.to).filter(|&next| match graph.node(next).kind {
            // A reference to a whole module needs its outputs and nothing else in it.
            ref kind if node.kind == NodeKind::ModuleEnd => *kind == NodeKind::Output,
            NodeKind::Block { .. } => !is_root_output(node),
            _ => true,
        }));
    }
    needed
}
