//! Lists what a selection waits for and what waits for it, each with the reasons for the edge.

use planscope_graph::{Direction, NodeId};
use planscope_protocol::{Neighbour, Neighbours};
use rustc_hash::FxHashMap;

use super::Presenter;
use super::cards::reference;
use crate::scene::{Card, CardKind, NeighbourSearch};

/// The longest list in the inspector. A longer one would not be read, and would slow the page.
pub(super) const MAX_LISTED: usize = 200;
/// Instances of one block beyond this many are listed last, so that they do not bury the other neighbours.
const MAX_LEADING_INSTANCES: usize = 8;

struct Row {
    card: usize,
    node: NodeId,
    is_whole_card: bool,
}

impl Presenter<'_> {
    /// Every neighbour, including those inside a fold and those whose arrow is left out because a longer path implies
    /// it.
    pub(super) fn neighbours(&self, members: &[NodeId], direction: Direction) -> Neighbours {
        let graph = &self.scene.graph;
        let mut search = NeighbourSearch::new(&self.scene, members, direction);
        let mut rows = self.neighbour_rows(search.direct());
        let direct = rows.len() as u32;
        rows.extend(self.neighbour_rows(search.indirect()));
        let neighbour = |row: &Row| {
            let card = &self.scene.cards[row.card];
            let node = match row.is_whole_card {
                true => reference(self.card(card), self.address_of(card)),
                false => reference(self.single(row.node), &graph.node(row.node).address),
            };
            Neighbour { node, reasons: self.edge_reasons(&search.path_to(row.node)) }
        };
        let listed = rows.iter().take(MAX_LISTED).map(neighbour).collect();
        Neighbours { listed, count: rows.len() as u32, direct }
    }

    /// One row for each node. A card of like instances that are all neighbours gets a single row.
    fn neighbour_rows(&self, mut found: Vec<(usize, NodeId)>) -> Vec<Row> {
        found.sort_unstable();
        let mut rows = Vec::new();
        for nodes in found.chunk_by(|a, b| a.0 == b.0) {
            let card = &self.scene.cards[nodes[0].0];
            let is_whole_card = matches!(card.kind, CardKind::Single | CardKind::Instances)
                && nodes.len() == card.members.len();
            let named = nodes.iter().take(if is_whole_card { 1 } else { nodes.len() });
            rows.extend(named.map(|&(card, node)| Row { card, node, is_whole_card }));
        }
        let mut seen: FxHashMap<_, usize> = FxHashMap::default();
        let (first, surplus): (Vec<Row>, Vec<Row>) = rows.into_iter().partition(|row| {
            let count = seen.entry(self.scene.graph.node(row.node).address.without_keys()).or_default();
            *count += 1;
            *count <= MAX_LEADING_INSTANCES
        });
        first.into_iter().chain(surplus).collect()
    }

    pub(super) fn address_of<'s>(&'s self, card: &'s Card) -> &'s str {
        match (card.kind, &card.fold_key) {
            (kind, Some(key)) if kind != CardKind::Single => key,
            _ => &self.scene.graph.node(card.members[0]).address,
        }
    }
}
