//! Rebuilds a graph from part of its journal.

use crate::{Event, Graph};

impl<N: Clone, R: Clone> Graph<N, R> {
    /// The graph that results from only the events that pass `accepts`, which gets each event with the index of its
    /// pass.
    ///
    /// Ids and the journal stay as they are. An edge is left out if either of its nodes is.
    pub fn replay(&self, accepts: impl Fn(usize, Event) -> bool) -> Self {
        let mut graph = self.clone();
        let inner = &mut graph.inner;
        inner.node_weights_mut().for_each(|node| node.present = false);
        inner.edge_weights_mut().for_each(|edge| edge.present = false);
        for (number, pass) in self.passes().iter().enumerate() {
            for &event in pass.events.iter().filter(|&&event| accepts(number, event)) {
                match event {
                    Event::NodeAdded(node) => inner[node.0].present = true,
                    Event::NodeRemoved(node) => inner[node.0].present = false,
                    Event::EdgeAdded(edge) => inner[edge.0].present = true,
                    Event::EdgeRemoved(edge) => inner[edge.0].present = false,
                    Event::EdgeReversed { old, new } => {
                        inner[old.0].present = false;
                        inner[new.0].present = true;
                    }
                }
            }
        }
        for edge in inner.edge_indices() {
            let ends = inner.edge_endpoints(edge);
            let has_ends = ends.is_some_and(|(from, to)| inner[from].present && inner[to].present);
            inner[edge].present &= has_ends;
        }
        graph
    }
}
