//! Decides which cards and arrows stand for a plan's graph in one view state. There is no geometry here.
//!
//! Nodes are hidden or shown, shown nodes are folded into cards, and cards are linked through whatever
//! is hidden between them.

mod folds;
mod links;

mod reduce;
mod split;
mod unused;
mod visible;

use std::borrow::Cow;

use ecow::EcoString;
use planscope_graph::{EdgeId, NodeId};
use planscope_plan::paths;
use planscope_plan::{ChangeId, Node, NodeKind, Operation, OrderGraph, Plan};
use planscope_protocol::ViewState;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use folds::Frame;
pub(crate) use links::{Link, Links};
pub(crate) use paths::{block_address, module_prefixes, without_keys, without_module};
pub(crate) use reduce::essential;
pub(crate) use visible::Source;

pub(crate) struct Scene<'a> {
    pub(crate) graph: Cow<'a, OrderGraph>,
    pub(crate) cards: Vec<Card>,
    /// By [`NodeId::index`]. `None` for a hidden node.
    card_of: Vec<Option<usize>>,
    /// The open module boxes, outer ones first.
    pub(crate) frames: Vec<Frame>,
    pub(crate) links: Links,
    /// The edges of the graph's first loop, each leading to what its start waits for.
    pub(crate) cycle: Vec<EdgeId>,
    /// By change, the node that says most about it.
    node_of_change: Vec<Option<NodeId>>,
    node_named: FxHashMap<EcoString, NodeId>,
    /// By the address of a module call, without keys.
    module_starts: FxHashMap<EcoString, NodeId>,
}

/// One drawn node.
#[derive(Clone)]
pub(crate) struct Card {
    /// Unique in the scene, and the same from one plan to the next.
    pub(crate) id: String,
    pub(crate) kind: CardKind,
    /// Never empty.
    pub(crate) members: Vec<NodeId>,
    /// An index into [`Scene::frames`].
    pub(crate) frame: Option<usize>,
    /// The fold that the card is, or the stack that it could join.
    pub(crate) fold_key: Option<String>,
    /// Which of how many, from 1, when a fold had to be split.
    pub(crate) part: Option<(usize, usize)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CardKind {
    Single,
    Stack,
    Module,
    Junction,
    /// Blocks with no instances. It only counts them: order passes through them as if they were hidden.
    Unused,
}

impl<'a> Scene<'a> {
    pub(crate) fn new(plan: &'a Plan, state: &ViewState) -> Self {
        Self::of(plan, state, Source::wanted(plan, state))
    }

    pub(crate) fn of(plan: &'a Plan, state: &ViewState, source: Source<'a>) -> Self {
        let visible::Visible { graph, mut shown, looping, cycle } = visible::choose(plan, state, source);
        let unused = unused::set_aside(plan, &graph, &mut shown, state);
        let (mut cards, frames) = folds::fold(&graph, &shown, &looping, &state.folds);
        links::add_junctions(&graph, &mut cards);
        let mut links = Links::new(&graph, &cards);
        if let Some(parts) = split::false_loops(&graph, &cards, &links) {
            cards = parts;
            links = Links::new(&graph, &cards);
        }
        unused.add_to(&mut cards);
        make_ids_unique(&mut cards);
        Self {
            card_of: card_table(&graph, &cards),
            node_of_change: node_of_change(plan, &graph),
            node_named: graph.nodes().map(|(id, node)| (node.name.clone(), id)).collect(),
            module_starts: (graph.nodes().filter(|(_, node)| node.kind == NodeKind::ModuleStart))
                .map(|(id, node)| (node.address.clone(), id))
                .collect(),
            graph,
            cards,
            frames,
            links,
            cycle,
        }
    }

    pub(crate) fn card_of(&self, node: NodeId) -> Option<usize> {
        self.card_of[node.index()]
    }

    /// The id of the card that stands for the node.
    pub(crate) fn drawn_as(&self, node: NodeId) -> Option<&str> {
        self.card_of(node).map(|card| self.cards[card].id.as_str())
    }

    pub(crate) fn node_of(&self, change: ChangeId) -> Option<NodeId> {
        *self.node_of_change.get(change.0 as usize)?
    }

    /// The node that starts the module with this fold key.
    pub(crate) fn module_start(&self, key: &str) -> Option<NodeId> {
        self.module_starts.get(without_keys(key).as_str()).copied()
    }

    pub(crate) fn node_named(&self, name: &str) -> Option<NodeId> {
        self.node_named.get(name).copied()
    }
}

pub(crate) fn changes_of(node: &Node) -> &[ChangeId] {
    match &node.kind {
        NodeKind::Block { changes, .. } => changes,
        NodeKind::Orphan(change) | NodeKind::Operation { change, .. } => std::slice::from_ref(change),
        _ => &[],
    }
}

pub(crate) fn removes(node: &Node) -> bool {
    matches!(node.kind, NodeKind::Operation { operation: Operation::Destroy | Operation::Forget, .. })
}

fn card_table(graph: &OrderGraph, cards: &[Card]) -> Vec<Option<usize>> {
    let mut card_of = vec![None; graph.node_bound()];
    for (index, card) in cards.iter().enumerate().filter(|(_, card)| card.kind != CardKind::Unused) {
        card.members.iter().for_each(|member| card_of[member.index()] = Some(index));
    }
    card_of
}

/// An operation rather than its block, and the new half of a replacement rather than the old.
fn node_of_change(plan: &Plan, graph: &OrderGraph) -> Vec<Option<NodeId>> {
    let merit = |node: &Node| (matches!(node.kind, NodeKind::Operation { .. }), !removes(node));
    let mut best: Vec<Option<NodeId>> = vec![None; plan.changes.len()];
    for (id, node) in graph.nodes() {
        for change in changes_of(node) {
            if let Some(best) = best.get_mut(change.0 as usize)
                && best.is_none_or(|other| merit(graph.node(other)) < merit(node))
            {
                *best = Some(id);
            }
        }
    }
    best
}

/// A fold gives way to a single node of the same name, whose id the DOT export fixes.
fn make_ids_unique(cards: &mut [Card]) {
    let (singles, folds): (Vec<_>, Vec<_>) = cards.iter_mut().partition(|card| card.kind == CardKind::Single);
    let mut taken = FxHashSet::default();
    for card in singles.into_iter().chain(folds) {
        while !taken.insert(card.id.clone()) {
            card.id.push_str(" (group)");
        }
    }
}
