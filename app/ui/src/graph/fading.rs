//! Which nodes fade: those that Find does not match, or else those outside the selection's chain.

use std::collections::HashMap;

use planscope_look::name_matches;
use planscope_page_model::{IndexedScene, SelectionChain};
use planscope_protocol::Matches;

#[derive(Default, PartialEq)]
pub(super) struct Fading {
    /// By the index of the node. Empty when nothing fades.
    is_lit: Vec<bool>,
    /// By the index of a folded node, how many matches lie inside it.
    matches_inside: HashMap<usize, u32>,
}

impl Fading {
    pub(super) fn of_find(scene: &IndexedScene, text: &str, matches: Option<&Matches>) -> Self {
        let folds = matches.iter().flat_map(|matches| &matches.folds);
        let matches_inside: HashMap<_, _> =
            folds.filter_map(|(id, count)| Some((scene.index_of(id)?, *count))).collect();
        let mut is_lit: Vec<bool> =
            scene.graph.nodes.iter().map(|node| name_matches(&node.id, text)).collect();
        matches_inside.keys().for_each(|&node| is_lit[node] = true);
        Self { is_lit, matches_inside }
    }

    pub(super) fn of_chain(scene: &IndexedScene, chain: &SelectionChain) -> Self {
        let is_lit = (0..scene.graph.nodes.len()).map(|node| chain.has_node(node)).collect();
        Self { is_lit, ..Self::default() }
    }

    pub(super) fn is_on(&self) -> bool {
        !self.is_lit.is_empty()
    }

    pub(super) fn fades(&self, node: usize) -> bool {
        self.is_lit.get(node) == Some(&false)
    }

    pub(super) fn matches_inside(&self, node: usize) -> Option<u32> {
        self.matches_inside.get(&node).copied()
    }
}
