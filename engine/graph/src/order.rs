//! Components, reachability, paths and cycles. Nothing here recurses, since a chain of 10,000 nodes is ordinary.

use std::collections::{BTreeMap, VecDeque};

use petgraph::algo::kosaraju_scc;
use petgraph::visit::EdgeFiltered;

use crate::{EdgeId, Graph, NodeId};

/// Limits the number of searches times the size of a component. Up to 200 nodes, a loop is sought from every node;
/// in a larger component, from fewer.
const LOOP_SEARCH_BUDGET: usize = 200 * 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// Towards the nodes that a node waits for.
    Dependencies,
    /// Towards the nodes that wait for a node.
    Dependents,
}

impl<N, R> Graph<N, R> {
    /// The strongly connected components. Each comes after all the components that it waits for.
    pub fn components(&self) -> Vec<Vec<NodeId>> {
        let present = EdgeFiltered::from_fn(&self.inner, |edge| edge.weight().present);
        kosaraju_scc(&present)
            .into_iter()
            .map(|component| component.into_iter().map(NodeId).collect::<Vec<_>>())
            .filter(|component| component.iter().all(|&node| self.contains(node)))
            .collect()
    }

    /// For each [`NodeId::index`], whether the node is one of `starts` or can be reached from one in `direction`.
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

    /// The shortest loop in each component that has one. Of equally short loops, the one through the oldest node
    /// wins.
    pub fn cycles(&self) -> Vec<Vec<EdgeId>> {
        if self.is_acyclic() {
            return Vec::new();
        }
        let mut cycles: Vec<Vec<EdgeId>> = (self.components().into_iter())
            .filter_map(|mut component| {
                component.sort();
                let is_member = |node| component.binary_search(&node).is_ok();
                let starts = component.iter().take((LOOP_SEARCH_BUDGET / component.len().max(1)).max(1));
                let loops =
                    starts.filter_map(|&start| self.path_within(&[start], |node| node == start, is_member));
                loops.min_by_key(Vec::len)
            })
            .collect();
        cycles.sort();
        cycles
    }

    /// Repeatedly removes the nodes that nothing waits for (Kahn's algorithm), which is far quicker than finding
    /// components.
    fn is_acyclic(&self) -> bool {
        let mut waiting = vec![0_u32; self.node_bound()];
        self.edges().for_each(|edge| waiting[edge.to.index()] += 1);
        let mut free: Vec<NodeId> =
            self.nodes().map(|(node, _)| node).filter(|node| waiting[node.index()] == 0).collect();
        while let Some(node) = free.pop() {
            for edge in self.waits_for(node) {
                waiting[edge.to.index()] -= 1;
                if waiting[edge.to.index()] == 0 {
                    free.push(edge.to);
                }
            }
        }
        waiting.iter().all(|&count| count == 0)
    }

    /// The shortest path of at least one edge by which `from` waits for `to`.
    pub fn path(&self, from: NodeId, to: NodeId) -> Option<Vec<EdgeId>> {
        self.path_between(&[from], |node| node == to)
    }

    /// The shortest path of at least one edge from any of `starts` to a node that passes `is_end`.
    pub fn path_between(&self, starts: &[NodeId], is_end: impl Fn(NodeId) -> bool) -> Option<Vec<EdgeId>> {
        self.path_within(starts, is_end, |_| true)
    }

    fn path_within(
        &self,
        starts: &[NodeId],
        is_end: impl Fn(NodeId) -> bool,
        allowed: impl Fn(NodeId) -> bool,
    ) -> Option<Vec<EdgeId>> {
        let mut arrived_by: BTreeMap<NodeId, Option<EdgeId>> =
            starts.iter().map(|&node| (node, None)).collect();
        let mut frontier: VecDeque<NodeId> = starts.iter().copied().collect();
        loop {
            let mut edges: Vec<_> =
                self.waits_for(frontier.pop_front()?).filter(|edge| allowed(edge.to)).collect();
            // Popping takes the oldest edge first, so that a path cites the earliest reason.
            while let Some(edge) = edges.pop() {
                if is_end(edge.to) {
                    let previous = |&edge: &EdgeId| *arrived_by.get(&self.edge(edge).from)?;
                    let mut path: Vec<EdgeId> = std::iter::successors(Some(edge.id), previous).collect();
                    path.reverse();
                    return Some(path);
                }
                arrived_by.entry(edge.to).or_insert_with(|| {
                    frontier.push_back(edge.to);
                    Some(edge.id)
                });
            }
        }
    }
}
