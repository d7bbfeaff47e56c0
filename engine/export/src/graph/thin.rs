//! Removes helper nodes and implied edges from a graph for drawing, without changing which node waits for which.

use std::collections::BTreeSet;

use planscope_graph::{NodeId, implied_edges};
use planscope_plan::OrderGraph;

/// A copy of a graph's edges. Nodes are numbered so that, cycles aside, each comes after all that it waits for.
pub(super) struct ThinnedGraph {
    ids: Vec<NodeId>,
    waits_for: Vec<BTreeSet<usize>>,
    holds_up: Vec<BTreeSet<usize>>,
    removed: Vec<bool>,
}

impl ThinnedGraph {
    pub(super) fn new(graph: &OrderGraph) -> Self {
        let ids: Vec<NodeId> = graph.components().into_iter().flatten().collect();
        let mut numbers = vec![0; graph.node_bound()];
        ids.iter().enumerate().for_each(|(number, id)| numbers[id.index()] = number);
        let none = vec![BTreeSet::new(); ids.len()];
        let mut thinned =
            Self { removed: vec![false; ids.len()], waits_for: none.clone(), holds_up: none, ids };
        graph.edges().for_each(|edge| thinned.link(numbers[edge.from.index()], numbers[edge.to.index()]));
        thinned
    }

    /// Drops implied edges, and removes each helper node that can be bypassed without adding to the number of
    /// edges.
    pub(super) fn simplify(&mut self, is_helper: impl Fn(NodeId) -> bool) {
        // Each of the two steps enables more of the other. Little is left to gain after three rounds.
        for _ in 0..3 {
            for node in 0..self.ids.len() {
                if !self.removed[node] && is_helper(self.ids[node]) {
                    self.look_through(node);
                }
            }
            self.drop_implied_edges();
        }
    }

    /// The remaining nodes, in the order in which they were added to the graph.
    pub(super) fn nodes(&self) -> Vec<NodeId> {
        let kept = self.ids.iter().zip(&self.removed).filter(|(_, removed)| !**removed);
        let mut nodes: Vec<NodeId> = kept.map(|(&id, _)| id).collect();
        nodes.sort();
        nodes
    }

    pub(super) fn edges(&self) -> Vec<(NodeId, NodeId)> {
        let mut edges: Vec<_> = (self.ids.iter().zip(&self.waits_for))
            .flat_map(|(&from, targets)| targets.iter().map(move |&to| (from, self.ids[to])))
            .collect();
        edges.sort();
        edges
    }

    fn link(&mut self, from: usize, to: usize) {
        self.waits_for[from].insert(to);
        self.holds_up[to].insert(from);
    }

    fn unlink(&mut self, from: usize, to: usize) {
        self.waits_for[from].remove(&to);
        self.holds_up[to].remove(&from);
    }

    fn look_through(&mut self, node: usize) {
        let (ins, outs) = (self.holds_up[node].len(), self.waits_for[node].len());
        if ins.saturating_mul(outs) > ins + outs || self.waits_for[node].contains(&node) {
            return;
        }
        let sources = std::mem::take(&mut self.holds_up[node]);
        let targets = std::mem::take(&mut self.waits_for[node]);
        targets.iter().for_each(|&to| self.unlink(node, to));
        for from in sources {
            self.unlink(from, node);
            targets.iter().for_each(|&to| self.link(from, to));
        }
        self.removed[node] = true;
    }

    /// Applies the transitive reduction. A graph with a cycle has no unique reduction, so it is left as it is.
    fn drop_implied_edges(&mut self) {
        let waits = self.waits_for.iter().enumerate();
        let edges: Vec<_> =
            waits.flat_map(|(from, targets)| targets.iter().map(move |&to| (from, to))).collect();
        if edges.iter().any(|(from, to)| to >= from) {
            return;
        }
        for (&(from, to), _) in edges.iter().zip(implied_edges(self.ids.len(), &edges)).filter(|it| it.1) {
            self.unlink(from, to);
        }
    }
}
