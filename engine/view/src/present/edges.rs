//! Explains an arrow, which may stand for a path through hidden nodes.

use planscope_graph::EdgeId;
use planscope_plan::{self as plan, NodeKind};
use planscope_protocol::{EdgeKind, Reason};

use super::Presenter;
use crate::scene::CardKind;

const MAX_REASONS: usize = 6;

impl Presenter<'_> {
    /// `path` leads from the node that waits to the node that goes first.
    pub(super) fn edge_reasons(&self, path: &[EdgeId]) -> Vec<Reason> {
        // A folded instance is named by its block, as its card is.
        let is_folded = |node| {
            self.scene.card_of(node).is_some_and(|card| self.scene.cards[card].kind == CardKind::Instances)
        };
        let mut reasons = self.reasons(planscope_explain::hops(&self.scene.graph, path, &is_folded));
        if reasons.len() > MAX_REASONS {
            let skipped = self.source_map.reason("The chain goes on through further steps.", None);
            reasons.splice(MAX_REASONS - 2..reasons.len() - 1, [skipped]);
        }
        if reasons.is_empty() {
            reasons.push(
                self.source_map.reason("All that follows this point waits for all that leads to it.", None),
            );
        }
        reasons
    }

    pub(super) fn edge_kind(&self, path: &[EdgeId]) -> EdgeKind {
        let graph = &self.scene.graph;
        let (Some(&start), Some(&end)) = (path.first(), path.last()) else { return EdgeKind::Dependency };
        let ends = [graph.node(graph.edge(start).from), graph.node(graph.edge(end).to)];
        let is_operation = |node: &&plan::Node| matches!(node.kind, NodeKind::Operation { .. });
        if ends.iter().any(|node| node.kind == NodeKind::CheckGate) {
            EdgeKind::Check
        } else if ends.iter().all(is_operation) && ends[0].changes() == ends[1].changes() {
            EdgeKind::Replacement
        } else if ends.into_iter().any(planscope_plan::Node::removes) {
            EdgeKind::Destroy
        } else {
            EdgeKind::Dependency
        }
    }
}
