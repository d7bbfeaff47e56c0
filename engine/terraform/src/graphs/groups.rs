//! Junctions: n nodes wait for m others through one shared node, never through n × m edges.

use ecow::eco_format;
use planscope_graph::NodeId;
use planscope_plan::{Address, EdgeKind, EdgeReason, Node, NodeKind, OrderGraph, Suffix};
use planscope_syntax::Span;

/// Returns a node that is done when all of `members` are: a new junction, the only member, or `None` if there
/// are none. A member's span is the source text that brings it into the group.
pub(super) fn all_of(graph: &mut OrderGraph, mut members: Vec<(NodeId, Option<Span>)>) -> Option<NodeId> {
    members.sort();
    members.dedup_by_key(|(node, _)| *node);
    if members.len() < 2 {
        return members.first().map(|&(node, _)| node);
    }
    let name = eco_format!("(group {})", graph.node_bound());
    let address = Address::label("a group");
    let junction =
        graph.add_node(Node { name, address, suffix: Suffix::None, kind: NodeKind::Junction, span: None });
    for (member, span) in members {
        graph.add_edge(junction, member, EdgeReason { kind: EdgeKind::Member, span });
    }
    Some(junction)
}

pub(super) fn all_of_nodes(
    graph: &mut OrderGraph,
    members: impl IntoIterator<Item = NodeId>,
) -> Option<NodeId> {
    all_of(graph, members.into_iter().map(|node| (node, None)).collect())
}

/// The nodes of `starts`, with each junction replaced by its members. Each node comes once.
pub(super) fn members(graph: &OrderGraph, starts: impl IntoIterator<Item = NodeId>) -> Vec<NodeId> {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut pending: Vec<NodeId> = starts.into_iter().collect();
    let mut found = Vec::new();
    while let Some(node) = pending.pop() {
        if !seen.insert(node) {
            continue;
        }
        match graph.node(node).kind {
            NodeKind::Junction => pending.extend(graph.waits_for(node).map(|edge| edge.to)),
            _ => found.push(node),
        }
    }
    found
}
