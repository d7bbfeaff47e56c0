//! Simulates the order and timing in which an apply would run the graph.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::num::NonZeroUsize;

use crate::{Graph, NodeId};

/// The event that a node starts or finishes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    /// The time since the start, in the unit of the durations.
    pub time: u64,
    pub node: NodeId,
    pub stage: Stage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Started,
    Finished,
}

impl<N, R> Graph<N, R> {
    /// Starts each node once all that it waits for has finished and one of `parallelism` slots is free.
    ///
    /// The node that has been ready longest goes first. A node with a duration of 0 needs no slot. A node on a
    /// cycle, or one that waits for a cycle, never starts.
    pub fn schedule(&self, parallelism: NonZeroUsize, duration: impl Fn(NodeId) -> u32) -> Vec<Progress> {
        let mut unfinished_edges = vec![0_usize; self.node_bound()];
        self.edges().for_each(|edge| unfinished_edges[edge.from.index()] += 1);
        let nodes = self.nodes().map(|(node, _)| node);
        let mut freed: Vec<NodeId> = nodes.filter(|node| unfinished_edges[node.index()] == 0).collect();
        let (mut ready, mut ready_without_slot) = (VecDeque::new(), VecDeque::new());
        // The running nodes, each with the time at which it finishes.
        let mut running = BinaryHeap::new();
        let (mut time, mut events) = (0, Vec::new());
        // Each turn finishes one node. Nothing starts until all the running nodes that are due have finished.
        loop {
            for node in freed.drain(..) {
                match duration(node) {
                    0 => ready_without_slot.push_back(node),
                    duration => ready.push_back((node, u64::from(duration))),
                }
            }
            if running.peek().is_none_or(|&Reverse((end, _))| end > time) {
                if let Some(node) = ready_without_slot.pop_front() {
                    events.push(Progress { time, node, stage: Stage::Started });
                    // It is due now, so it finishes in this turn and never counts against the slots.
                    running.push(Reverse((time, node)));
                } else {
                    let free_slots = parallelism.get() - running.len();
                    for (node, duration) in ready.drain(..free_slots.min(ready.len())) {
                        events.push(Progress { time, node, stage: Stage::Started });
                        running.push(Reverse((time + duration, node)));
                    }
                }
            }
            let Some(Reverse((end, node))) = running.pop() else { return events };
            time = end;
            events.push(Progress { time, node, stage: Stage::Finished });
            for edge in self.holds_up(node) {
                unfinished_edges[edge.from.index()] -= 1;
                freed.extend((unfinished_edges[edge.from.index()] == 0).then_some(edge.from));
            }
            freed.sort();
        }
    }
}
