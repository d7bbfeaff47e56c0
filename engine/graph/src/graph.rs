use petgraph::Direction::{Incoming, Outgoing};
use petgraph::graph::{DiGraph, EdgeReference};
use petgraph::visit::EdgeRef;

use crate::{EdgeId, Event, NodeId, Pass, PassLabel, Remark};

/// Nodes of type `N`, joined by edges that each have a reason of type `R`.
///
/// A pair of nodes has one edge for each reason. A removed node or edge is only flagged, so that the journal can
/// still show it, and every iterator skips it.
#[derive(Debug, Clone)]
pub struct Graph<N, R> {
    pub(crate) inner: DiGraph<Slot<N>, Slot<R>>,
    passes: Vec<Pass>,
}

#[derive(Debug, Clone)]
pub(crate) struct Slot<T> {
    item: T,
    pub(crate) present: bool,
}

/// An edge, which means that `from` waits for `to`.
#[derive(Debug)]
pub struct Edge<'a, R> {
    pub id: EdgeId,
    pub from: NodeId,
    pub to: NodeId,
    pub reason: &'a R,
}

impl<N, R> Default for Graph<N, R> {
    fn default() -> Self {
        Self { inner: DiGraph::new(), passes: Vec::new() }
    }
}

impl<N, R> Graph<N, R> {
    /// Starts a pass. The journal files all changes under it until the next pass starts.
    pub fn begin_pass(&mut self, label: PassLabel) {
        self.passes.push(Pass { label, events: Vec::new(), remarks: Vec::new() });
    }

    /// Records a choice that the current pass made.
    pub fn remark(&mut self, remark: Remark) {
        if let Some(pass) = self.passes.last_mut() {
            pass.remarks.push(remark);
        }
    }

    pub fn add_node(&mut self, node: N) -> NodeId {
        let id = NodeId(self.inner.add_node(Slot { item: node, present: true }));
        self.record(Event::NodeAdded(id));
        id
    }

    /// Makes `from` wait for `to`.
    pub fn add_edge(&mut self, from: NodeId, to: NodeId, reason: R) -> EdgeId {
        let id = self.insert_edge(from, to, reason);
        self.record(Event::EdgeAdded(id));
        id
    }

    pub fn remove_edge(&mut self, edge: EdgeId) {
        if std::mem::take(&mut self.inner[edge.0].present) {
            self.record(Event::EdgeRemoved(edge));
        }
    }

    pub fn reverse_edge(&mut self, old: EdgeId, reason: R) -> EdgeId {
        let Edge { from, to, .. } = self.edge(old);
        self.inner[old.0].present = false;
        let new = self.insert_edge(to, from, reason);
        self.record(Event::EdgeReversed { old, new });
        new
    }

    pub fn remove_node(&mut self, node: NodeId) {
        let edges: Vec<EdgeId> =
            self.waits_for(node).chain(self.holds_up(node)).map(|edge| edge.id).collect();
        edges.into_iter().for_each(|edge| self.remove_edge(edge));
        if std::mem::take(&mut self.inner[node.0].present) {
            self.record(Event::NodeRemoved(node));
        }
    }

    /// The journal: every pass in order, with the changes that it made.
    pub fn passes(&self) -> &[Pass] {
        &self.passes
    }

    /// The node, even if a pass has removed it.
    pub fn node(&self, node: NodeId) -> &N {
        &self.inner[node.0].item
    }

    pub fn node_mut(&mut self, node: NodeId) -> &mut N {
        &mut self.inner[node.0].item
    }

    /// The edge, even if a pass has removed it.
    pub fn edge(&self, edge: EdgeId) -> Edge<'_, R> {
        let raw = &self.inner.raw_edges()[edge.0.index()];
        Edge { id: edge, from: NodeId(raw.source()), to: NodeId(raw.target()), reason: &raw.weight.item }
    }

    pub fn contains(&self, node: NodeId) -> bool {
        self.inner[node.0].present
    }

    pub fn node_bound(&self) -> usize {
        self.inner.node_count()
    }

    /// The nodes, in the order in which they were added.
    pub fn nodes(&self) -> impl Iterator<Item = (NodeId, &N)> {
        self.inner.node_indices().map(NodeId).filter(|&id| self.contains(id)).map(|id| (id, self.node(id)))
    }

    /// The edges, in the order in which they were added.
    pub fn edges(&self) -> impl Iterator<Item = Edge<'_, R>> {
        self.inner.edge_references().filter_map(present_edge)
    }

    /// The edges from `node` to the nodes that it waits for, newest first.
    pub fn waits_for(&self, node: NodeId) -> impl Iterator<Item = Edge<'_, R>> {
        self.inner.edges_directed(node.0, Outgoing).filter_map(present_edge)
    }

    /// The edges to `node` from the nodes that wait for it, newest first.
    pub fn holds_up(&self, node: NodeId) -> impl Iterator<Item = Edge<'_, R>> {
        self.inner.edges_directed(node.0, Incoming).filter_map(present_edge)
    }

    fn insert_edge(&mut self, from: NodeId, to: NodeId, reason: R) -> EdgeId {
        EdgeId(self.inner.add_edge(from.0, to.0, Slot { item: reason, present: true }))
    }

    fn record(&mut self, event: Event) {
        if let Some(pass) = self.passes.last_mut() {
            pass.events.push(event);
        }
    }
}

fn present_edge<R>(edge: EdgeReference<'_, Slot<R>>) -> Option<Edge<'_, R>> {
    let slot = edge.weight();
    let (from, to) = (NodeId(edge.source()), NodeId(edge.target()));
    slot.present.then(|| Edge { id: EdgeId(edge.id()), from, to, reason: &slot.item })
}
