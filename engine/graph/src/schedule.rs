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
        let mut walk = Walk::new(self, duration);
        loop {
            walk.start_ready(parallelism);
            if !walk.finish_next() {
                return walk.events;
            }
        }
    }
}

struct Walk<'a, N, R> {
    graph: &'a Graph<N, R>,
    /// This table and the next are indexed by [`NodeId::index`].
    durations: Vec<u32>,
    unfinished_edges: Vec<usize>,
    ready_without_slot: VecDeque<NodeId>,
    ready: VecDeque<NodeId>,
    /// The running nodes, each with the time at which it finishes.
    running: BinaryHeap<Reverse<(u64, NodeId)>>,
    time: u64,
    events: Vec<Progress>,
}

impl<'a, N, R> Walk<'a, N, R> {
    fn new(graph: &'a Graph<N, R>, duration: impl Fn(NodeId) -> u32) -> Self {
        let mut walk = Self {
            graph,
            durations: vec![0; graph.node_bound()],
            unfinished_edges: vec![0; graph.node_bound()],
            ready_without_slot: VecDeque::new(),
            ready: VecDeque::new(),
            running: BinaryHeap::new(),
            time: 0,
            events: Vec::new(),
        };
        for (node, _) in graph.nodes() {
            walk.durations[node.index()] = duration(node);
            walk.unfinished_edges[node.index()] = graph.waits_for(node).count();
            walk.queue_if_ready(node);
        }
        walk
    }

    fn start_ready(&mut self, parallelism: NonZeroUsize) {
        while let Some(node) = self.ready_without_slot.pop_front() {
            self.record(node, Stage::Started);
            self.finish(node);
        }
        while self.running.len() < parallelism.get()
            && let Some(node) = self.ready.pop_front()
        {
            self.record(node, Stage::Started);
            self.running.push(Reverse((self.time + u64::from(self.durations[node.index()]), node)));
        }
    }

    /// Advances to the next time at which a node finishes. Returns false if nothing is running.
    fn finish_next(&mut self) -> bool {
        let Some(&Reverse((next, _))) = self.running.peek() else { return false };
        self.time = next;
        while let Some(&Reverse((_, node))) = self.running.peek().filter(|Reverse((end, _))| *end == next) {
            self.running.pop();
            self.finish(node);
        }
        true
    }

    fn finish(&mut self, node: NodeId) {
        self.record(node, Stage::Finished);
        let mut dependents: Vec<NodeId> = self.graph.holds_up(node).map(|edge| edge.from).collect();
        dependents.sort();
        for dependent in dependents {
            self.unfinished_edges[dependent.index()] -= 1;
            self.queue_if_ready(dependent);
        }
    }

    fn queue_if_ready(&mut self, node: NodeId) {
        match (self.unfinished_edges[node.index()], self.durations[node.index()]) {
            (0, 0) => self.ready_without_slot.push_back(node),
            (0, _) => self.ready.push_back(node),
            _ => {}
        }
    }

    fn record(&mut self, node: NodeId, stage: Stage) {
        self.events.push(Progress { time: self.time, node, stage });
    }
}
