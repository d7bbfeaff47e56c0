//! Puts into words the path that an arrow stands for.

use planscope_graph::{Edge, EdgeId, NodeId};
use planscope_plan::{self as plan, EdgeReason, NodeKind};
use planscope_protocol::{EdgeKind, Reason};

use super::Presenter;
use crate::scene::{CardKind, block_address, changes_of, removes};

const MOST_REASONS: usize = 6;
/// How many of a node's edges are searched for further reasons between the same two nodes.
const SEARCHED_EDGES: usize = 64;

impl Presenter<'_> {
    /// `path` leads from the node that waits to the node that goes first.
    pub(super) fn edge_reasons(&self, path: &[EdgeId]) -> Vec<Reason> {
        let graph = &self.scene.graph;
        let edges: Vec<_> = path.iter().map(|&edge| graph.edge(edge)).collect();
        let is_plumbing = |kind| matches!(kind, plan::EdgeKind::InstanceOf | plan::EdgeKind::Member);
        let mut reasons = Vec::new();
        for (index, edge) in edges.iter().enumerate().filter(|(_, edge)| !is_plumbing(edge.reason.kind)) {
            let group_hops = edges[index..].iter().take_while(|edge| self.is_junction(edge.to)).count();
            let last = edges.get(index + group_hops).unwrap_or(edge);
            let from = self.mention(edge.from, false);
            let to = self.mention(last.to, group_hops > 0 && names_blocks(edge.reason.kind));
            for reason in self.parallel_reasons(edge) {
                reasons.push(
                    self.places.reason(reason.kind.sentence(&from, &to), reason.span.or(last.reason.span)),
                );
            }
        }
        if reasons.len() > MOST_REASONS {
            let skipped = self.places.reason("The chain goes on through further steps.", None);
            reasons.splice(MOST_REASONS - 2..reasons.len() - 1, [skipped]);
        }
        if reasons.is_empty() {
            reasons.push(
                self.places.reason("All that follows this point waits for all that leads to it.", None),
            );
        }
        reasons
    }

    /// One reason of each kind for which the same two nodes are joined, the edge's own first.
    fn parallel_reasons(&self, edge: &Edge<'_, EdgeReason>) -> Vec<EdgeReason> {
        let mut reasons = vec![*edge.reason];
        for other in self.scene.graph.waits_for(edge.from).take(SEARCHED_EDGES) {
            if other.to == edge.to && reasons.iter().all(|reason| reason.kind != other.reason.kind) {
                reasons.push(*other.reason);
            }
        }
        reasons
    }

    fn is_junction(&self, node: NodeId) -> bool {
        self.scene.graph.node(node).kind == NodeKind::Junction
    }

    /// An instance in a stack is named by its block, as its card is.
    fn mention(&self, id: NodeId, as_block: bool) -> String {
        let node = self.scene.graph.node(id);
        let in_stack =
            self.scene.card_of(id).is_some_and(|card| self.scene.cards[card].kind == CardKind::Stack);
        match node.kind {
            NodeKind::Junction => "a group of instances".to_owned(),
            NodeKind::Operation { .. } if as_block || in_stack => {
                format!("`{}`", block_address(&node.address))
            }
            _ => format!("`{}`", node.address),
        }
    }

    pub(super) fn edge_kind(&self, path: &[EdgeId]) -> EdgeKind {
        let graph = &self.scene.graph;
        let (Some(&start), Some(&end)) = (path.first(), path.last()) else { return EdgeKind::Dependency };
        let ends = [graph.node(graph.edge(start).from), graph.node(graph.edge(end).to)];
        let is_operation = |node: &&plan::Node| matches!(node.kind, NodeKind::Operation { .. });
        if ends.iter().any(|node| node.kind == NodeKind::CheckGate) {
            EdgeKind::Check
        } else if ends.iter().all(is_operation) && changes_of(ends[0]) == changes_of(ends[1]) {
            EdgeKind::Replacement
        } else if ends.into_iter().any(removes) {
            EdgeKind::Destroy
        } else {
            EdgeKind::Dependency
        }
    }
}

/// Whether such an edge comes from source text, which names a block and not each of its instances.
fn names_blocks(kind: plan::EdgeKind) -> bool {
    use plan::EdgeKind::{
        Condition, DependsOn, Import, Provisioner, Reference, Repetition, ReplaceTriggeredBy,
    };
    matches!(kind, Reference | Repetition | DependsOn | Condition | Provisioner | ReplaceTriggeredBy | Import)
}
