//! Orders, reachability and cycles. Nothing here recurses: a chain of 10,000 is ordinary.

use std::collections::{BTreeMap, VecDeque};

use petgraph::algo::kosaraju_scc;
use petgraph::visit::EdgeFiltered;

use crate::{EdgeId, Graph, NodeId};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// Towards what a node waits for.
    Dependencies,
    /// Towards what waits for a node.
    Dependents,
}

impl<N, R> Graph<N, R> {
    /// The strongly connected components, each after all that it waits for.
    pub fn components(&self) -> Vec<Vec<NodeId>> {
        let present = EdgeFiltered::from_fn(&self.inner, |edge| edge.weight().present);
        kosaraju_scc(&present)
            .into_iter()
            .map(|component| component.into_iter().map(NodeId).collect::<Vec<_>>())
            .filter(|component| component.iter().all(|&node| self.contains(node)))
            .collect()
    }

    /// A table by [`NodeId::index`] of whether each node is one of `starts` or lies beyond one.
    pub fn reach(&self, starts: impl IntoIterator<Item = NodeId>, direction: Direction) -> Vec<bool> {
        let mut reached = vec![false; self.node_bound()];
        let mut pending: Vec<NodeId> = starts.into_iter().collect();
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut reached[node.index()], true) {
                match direction {
                    Direction::Dependencies => pending.extend(self.waits_for(node).map(|edge| edge.to)),
                    Direction::Dependents => pending.extend(self.holds_up(node).map(|edge| edge.from)),
                }
            }
        }
        reached
    }

    /// One loop for each component that has any: the shortest through its oldest node.
    pub fn cycles(&self) -> Vec<Vec<EdgeId>> {
        let mut cycles: Vec<Vec<EdgeId>> = (self.components().into_iter())
            .filter_map(|mut component| {
                component.sort();
                let start = *component.first()?;
                self.path_within(start, start, |node| component.binary_search(&node).is_ok())
            })
            .collect();
        cycles.sort();
        cycles
    }

    /// The fewest edges, at least one, by which `from` waits for `to`.
    pub fn path(&self, from: NodeId, to: NodeId) -> Option<Vec<EdgeId>> {
        self.path_within(from, to, |_| true)
    }

    fn path_within(&self, from: NodeId, to: NodeId, allowed: impl Fn(NodeId) -> bool) -> Option<Vec<EdgeId>> {
        let mut arrived_by = BTreeMap::new();
        let mut frontier = VecDeque::from([from]);
        while !arrived_by.contains_key(&to) {
            let mut edges: Vec<_> =
                self.waits_for(frontier.pop_front()?).filter(|edge| allowed(edge.to)).collect();
            // The oldest edge comes first, so that a path cites the earliest reason.
            while let Some(edge) = edges.pop() {
                arrived_by.entry(edge.to).or_insert_with(|| {
                    frontier.push_back(edge.to);
                    edge.id
                });
            }
        }
        let previous = |&edge: &EdgeId| {
            let node = self.edge(edge).from;
            arrived_by.get(&node).copied().filter(|_| node != from)
        };
        let mut path: Vec<EdgeId> = std::iter::successors(arrived_by.get(&to).copied(), previous).collect();
        path.reverse();
        Some(path)
    }
}
