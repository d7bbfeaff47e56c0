//! A reusable module turns most of its blocks off with `count = 0`. They fold into one card, so that they do
//! not bury the blocks in use.

use planscope_graph::NodeId;
use planscope_plan::{NodeKind, OrderGraph, Plan, ResourceMode};
use planscope_protocol::ViewState;
use rustc_hash::FxHashSet;

use super::{Card, CardKind};

const KEY: &str = "(blocks with no instances)";
/// With at least this many, the blocks are folded by default.
const MANY: usize = 8;

pub(super) struct Unused {
    /// Sorted, for binary search.
    blocks: Vec<NodeId>,
    folded: bool,
}

/// Takes the blocks with no instances out of `shown`, if they are folded.
pub(super) fn take_unused(
    plan: &Plan,
    graph: &OrderGraph,
    shown: &mut Vec<NodeId>,
    state: &ViewState,
) -> Unused {
    let is_empty = |&node: &NodeId| match &graph.node(node).kind {
        NodeKind::Block { mode, changes } => *mode != ResourceMode::Action && changes.is_empty(),
        _ => false,
    };
    let mut blocks: Vec<NodeId> = shown.iter().copied().filter(is_empty).collect();
    if !plan.lists_every_instance() {
        blocks.clear();
    } else if !blocks.is_empty() {
        let read: FxHashSet<_> = plan.reads.iter().map(|read| read.address.without_keys()).collect();
        blocks.retain(|&block| !read.contains(&graph.node(block).address));
    }
    let folded =
        blocks.len() > 1 && state.folds.get(KEY).copied().unwrap_or(blocks.len() >= MANY && !state.unfolded);
    shown.retain(|node| !folded || blocks.binary_search(node).is_err());
    Unused { blocks, folded }
}

impl Unused {
    /// Adds the card. Call this after the cards are linked, so that no link ends at it.
    pub(super) fn add_to(self, cards: &mut Vec<Card>) {
        let fold_key = Some(KEY.to_owned());
        if self.folded {
            let (id, members) = (KEY.to_owned(), self.blocks);
            cards.push(Card { id, kind: CardKind::Unused, members, fold_key, ..Card::default() });
        } else if self.blocks.len() > 1 {
            let is_unused = |card: &Card| {
                card.kind == CardKind::Single && self.blocks.binary_search(&card.members[0]).is_ok()
            };
            cards
                .iter_mut()
                .filter(|card| is_unused(card))
                .for_each(|card| card.fold_key.clone_from(&fold_key));
        }
    }
}
