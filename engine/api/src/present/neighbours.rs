//! The cards next to some nodes, drawn or not, each with the reasons for the edge between.

use std::collections::VecDeque;

use planscope_graph::{Direction, EdgeId, NodeId};
use planscope_protocol::Neighbour;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Presenter;
use super::cards::reference;
use crate::scene::{Card, CardKind};

/// More than this would not be read, and would hold up the page.
pub(super) const LONGEST_LIST: usize = 200;

impl Presenter<'_> {
    /// Every direct neighbour, including those whose arrow is left out because a longer way implies it.
    pub(super) fn neighbours(&self, members: &[NodeId], direction: Direction) -> Vec<Neighbour> {
        let graph = &self.scene.graph;
        let mut came_by: FxHashMap<NodeId, Option<(EdgeId, NodeId)>> =
            members.iter().map(|&node| (node, None)).collect();
        let mut frontier: VecDeque<NodeId> = members.iter().copied().collect();
        let (mut found, mut seen_cards) = (Vec::new(), FxHashSet::default());
        while let Some(node) = frontier.pop_front() {
            let mut steps: Vec<(EdgeId, NodeId)> = match direction {
                Direction::Dependencies => graph.waits_for(node).map(|edge| (edge.id, edge.to)).collect(),
                Direction::Dependents => graph.holds_up(node).map(|edge| (edge.id, edge.from)).collect(),
            };
            steps.sort_unstable();
            for (edge, next) in steps {
                came_by.entry(next).or_insert_with(|| {
                    match self
                        .scene
                        .card_of(next)
                        .filter(|&card| self.scene.cards[card].kind != CardKind::Junction)
                    {
                        Some(card) => found.extend(seen_cards.insert(card).then_some((card, next))),
                        None => frontier.push_back(next),
                    }
                    Some((edge, node))
                });
            }
        }
        found.sort_unstable();
        let neighbour = |(card, node): (usize, NodeId)| {
            let back = std::iter::successors(came_by[&node], |(_, earlier)| came_by[earlier]);
            let mut path: Vec<EdgeId> = back.map(|(edge, _)| edge).collect();
            if direction == Direction::Dependencies {
                path.reverse();
            }
            let card = &self.scene.cards[card];
            Neighbour {
                node: reference(self.card(card), self.address_of(card)),
                reasons: self.edge_reasons(&path),
            }
        };
        found.into_iter().take(LONGEST_LIST).map(neighbour).collect()
    }

    pub(super) fn address_of<'s>(&'s self, card: &'s Card) -> &'s str {
        match (card.kind, &card.fold_key) {
            (CardKind::Stack | CardKind::Module | CardKind::Bundle | CardKind::Unused, Some(key)) => key,
            _ => &self.scene.graph.node(card.members[0]).address,
        }
    }
}
