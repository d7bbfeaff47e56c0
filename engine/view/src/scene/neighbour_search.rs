//! A breadth-first search from some nodes, through hidden ones, to the nearest shown ones.

use std::collections::VecDeque;

use planscope_graph::{Direction, EdgeId, NodeId};
use planscope_plan::{EdgeKind, NodeKind};
use rustc_hash::FxHashMap;

use super::{CardKind, Scene};

pub(crate) struct NeighbourSearch<'a> {
    scene: &'a Scene<'a>,
    direction: Direction,
    /// For each node reached, the edge that led to it and that edge's other end. `None` for a starting node.
    came_by: FxHashMap<NodeId, Option<(EdgeId, NodeId)>>,
    hops: VecDeque<Hop>,
    /// The hops that [`Self::direct`] put off, for [`Self::indirect`] to take.
    detours: Vec<Hop>,
}

struct Hop {
    from: NodeId,
    edge: EdgeId,
    to: NodeId,
}

impl<'a> NeighbourSearch<'a> {
    pub(crate) fn new(scene: &'a Scene<'a>, starts: &[NodeId], direction: Direction) -> Self {
        let came_by = starts.iter().map(|&node| (node, None)).collect();
        let mut search = Self { scene, direction, came_by, hops: VecDeque::new(), detours: Vec::new() };
        starts.iter().for_each(|&node| search.pass_through(node));
        search
    }

    /// The nearest shown nodes, as pairs of a card and a node.
    pub(crate) fn direct(&mut self) -> Vec<(usize, NodeId)> {
        self.run(false)
    }

    /// The shown nodes that can be reached only through a detour. Call it after [`Self::direct`].
    pub(crate) fn indirect(&mut self) -> Vec<(usize, NodeId)> {
        self.hops.extend(self.detours.drain(..));
        self.run(true)
    }

    /// The edges between a start and a node that was found, from the one that waits.
    pub(crate) fn path_to(&self, node: NodeId) -> Vec<EdgeId> {
        let back = std::iter::successors(self.came_by[&node], |(_, earlier)| self.came_by[earlier]);
        let mut path: Vec<EdgeId> = back.map(|(edge, _)| edge).collect();
        if self.direction == Direction::Dependencies {
            path.reverse();
        }
        path
    }

    fn run(&mut self, takes_detours: bool) -> Vec<(usize, NodeId)> {
        let mut found = Vec::new();
        while let Some(hop) = self.hops.pop_front() {
            if self.came_by.contains_key(&hop.to) {
                continue;
            }
            if !takes_detours && self.is_detour(hop.edge) {
                self.detours.push(hop);
                continue;
            }
            self.came_by.insert(hop.to, Some((hop.edge, hop.from)));
            match self.card_of(hop.to) {
                Some(card) => found.push((card, hop.to)),
                None => self.pass_through(hop.to),
            }
        }
        found
    }

    fn pass_through(&mut self, from: NodeId) {
        let graph = &self.scene.graph;
        let mut next: Vec<(EdgeId, NodeId)> = match self.direction {
            Direction::Dependencies => graph.waits_for(from).map(|edge| (edge.id, edge.to)).collect(),
            Direction::Dependents => graph.holds_up(from).map(|edge| (edge.id, edge.from)).collect(),
        };
        next.sort_unstable();
        self.hops.extend(next.into_iter().map(|(edge, to)| Hop { from, edge, to }));
    }

    /// Whether the edge leads to a hidden block whose instances are shown. A reference waits both for the instances
    /// and for their block. Going through the block would skip those instances, and in a repeated module would reach
    /// the dependencies of every module instance.
    fn is_detour(&self, edge: EdgeId) -> bool {
        let graph = &self.scene.graph;
        let edge = graph.edge(edge);
        edge.reason.kind == EdgeKind::Member
            && matches!(graph.node(edge.to).kind, NodeKind::Block { .. })
            && self.card_of(edge.to).is_none()
            && graph.waits_for(edge.from).any(|member| self.card_of(member.to).is_some())
    }

    fn card_of(&self, node: NodeId) -> Option<usize> {
        self.scene.card_of(node).filter(|&card| self.scene.cards[card].kind != CardKind::Junction)
    }
}
