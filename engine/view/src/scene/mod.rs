//! Decides which cards and arrows stand for a plan's graph in one view state. There is no geometry here.
//!
//! Nodes are hidden or shown, shown nodes are folded into cards, and cards are linked through whatever
//! is hidden between them.

mod bundles;
mod folds;
mod links;
mod name;
mod neighbour_search;
mod neighbourhood;
mod split;
mod unused;
mod visible;

use std::borrow::Cow;

use ecow::EcoString;
use planscope_graph::{EdgeId, NodeId};

use planscope_plan::{Address, ChangeId, Node, NodeKind, OrderGraph, Plan};
use planscope_protocol::ViewState;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use folds::Frame;
pub(crate) use links::{Link, Links, without_implied};
pub(crate) use name::{ALL_INSTANCES, Name, caption_and_title, without_destroy_suffix};
pub(crate) use neighbour_search::NeighbourSearch;
pub(crate) use visible::SceneGraph;
pub use visible::shows_declarations;

pub struct Scene<'a> {
    pub(crate) graph: Cow<'a, OrderGraph>,
    pub(crate) cards: Vec<Card>,
    /// The card of each node, by [`NodeId::index`]. `None` for a hidden node.
    card_of: Vec<Option<usize>>,
    /// The open module boxes, outer ones first.
    pub(crate) frames: Vec<Frame>,
    pub(crate) links: Links,
    /// The edges of the graph's first cycle, each from a node to what it waits for.
    pub(crate) cycle: Vec<EdgeId>,
    /// Whether only a neighbourhood is shown.
    pub(crate) is_narrowed: bool,
    /// For each change, the node that represents it best.
    node_of_change: Vec<Option<NodeId>>,
    node_named: FxHashMap<EcoString, NodeId>,
    /// The node that starts each module call, by the call's address without keys.
    module_starts: FxHashMap<Address, NodeId>,
}

/// One box of the picture. It stands for one node of the graph or for many.
#[derive(Clone, Default)]
pub(crate) struct Card {
    /// Unique in the scene, and the same from one plan to the next.
    pub(crate) id: String,
    pub(crate) kind: CardKind,
    /// The nodes that it stands for. There is at least one.
    pub(crate) members: Vec<NodeId>,
    /// An index into [`Scene::frames`].
    pub(crate) frame: Option<usize>,
    /// The key that unfolds this card. For a single node, the key that would fold it with its like.
    pub(crate) fold_key: Option<String>,
    /// The module instance or the call that it folds, if it folds one.
    pub(crate) module: Address,
    /// If a fold had to be split: which part this is, counted from 1, and how many there are.
    pub(crate) part: Option<(usize, usize)>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum CardKind {
    #[default]
    Single,
    /// Like instances of one block.
    Instances,
    /// One instance of a module.
    Module,
    /// All instances of one module call.
    Call,
    /// Many blocks of a crowded module.
    Bundle,
    Junction,
    /// The blocks with no instances. The card only counts them, and links pass through them as if they were hidden.
    Unused,
}

impl<'a> Scene<'a> {
    pub fn new(plan: &'a Plan, state: &ViewState) -> Self {
        Self::of(plan, state, SceneGraph::wanted(plan, state))
    }

    pub(crate) fn of(plan: &'a Plan, state: &ViewState, source: SceneGraph<'a>) -> Self {
        let visible::Visible { graph, mut shown, looping: mut pinned, cycle } =
            visible::choose(plan, state, source);
        let mut is_narrowed = false;
        if let Some(around) = &state.neighbourhood {
            let mut centre = neighbourhood::named(&graph, &around.of);
            if centre.is_empty() {
                // The centre may be the id of a bundle or of a part of a split fold, and only folding tells what
                // those hold.
                let (cards, ..) = Self::cards(plan, state, &graph, shown.clone(), &pinned);
                centre.extend(
                    cards.into_iter().filter(|card| card.id == around.of).flat_map(|card| card.members),
                );
            }
            is_narrowed = !centre.is_empty();
            if is_narrowed {
                neighbourhood::narrow(&graph, &mut shown, &centre, around.steps);
                let is_it = |node: &&NodeId| graph.node(**node).address == around.of;
                centre.iter().filter(is_it).for_each(|node| pinned[node.index()] = true);
            }
        }
        let (cards, frames, links) = Self::cards(plan, state, &graph, shown, &pinned);
        Self {
            card_of: cards_by_node(&graph, &cards),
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
            is_narrowed,
        }
    }

    /// `pinned` is indexed by [`NodeId::index`]. A pinned node is folded only if the user asks for that.
    fn cards(
        plan: &Plan,
        state: &ViewState,
        graph: &OrderGraph,
        mut shown: Vec<NodeId>,
        pinned: &[bool],
    ) -> (Vec<Card>, Vec<Frame>, Links) {
        let unused = unused::take_unused(plan, graph, &mut shown, state);
        let (mut cards, frames) = folds::fold(graph, &shown, pinned, state);
        links::add_junctions(graph, &mut cards);
        let mut links = Links::new(graph, &cards);
        if let Some(parts) = split::split_false_loops(graph, &cards, &links) {
            cards = parts;
            links = Links::new(graph, &cards);
        }
        unused.add_to(&mut cards);
        make_ids_unique(&mut cards);
        (cards, frames, links)
    }

    /// A scene that owns its graph, so that it can be cached beside its plan.
    pub fn into_owned(self) -> Scene<'static> {
        Scene {
            graph: Cow::Owned(self.graph.into_owned()),
            cards: self.cards,
            card_of: self.card_of,
            frames: self.frames,
            links: self.links,
            cycle: self.cycle,
            is_narrowed: self.is_narrowed,
            node_of_change: self.node_of_change,
            node_named: self.node_named,
            module_starts: self.module_starts,
        }
    }

    /// The view state with the fields cleared that do not affect a scene. Equal inputs give equal scenes.
    pub fn inputs(state: &ViewState) -> ViewState {
        let ViewState { selection, direction, play, spotlight, .. } = ViewState::default();
        ViewState { selection, direction, play, spotlight, ..state.clone() }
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

    pub(crate) fn module_start(&self, module: &Address) -> Option<NodeId> {
        self.module_starts.get(&module.without_keys()).copied()
    }

    pub(crate) fn node_named(&self, name: &str) -> Option<NodeId> {
        self.node_named.get(name).copied()
    }
}

fn cards_by_node(graph: &OrderGraph, cards: &[Card]) -> Vec<Option<usize>> {
    let mut card_of = vec![None; graph.node_bound()];
    for (index, card) in cards.iter().enumerate().filter(|(_, card)| card.kind != CardKind::Unused) {
        card.members.iter().for_each(|member| card_of[member.index()] = Some(index));
    }
    card_of
}

/// The best node for each change: an operation rather than its block, and the new half of a replacement rather than
/// the old.
fn node_of_change(plan: &Plan, graph: &OrderGraph) -> Vec<Option<NodeId>> {
    let merit = |node: &Node| (matches!(node.kind, NodeKind::Operation { .. }), !node.removes());
    let mut best: Vec<Option<NodeId>> = vec![None; plan.changes.len()];
    for (id, node) in graph.nodes() {
        for change in node.changes() {
            if let Some(best) = best.get_mut(change.0 as usize)
                && best.is_none_or(|other| merit(graph.node(other)) < merit(node))
            {
                *best = Some(id);
            }
        }
    }
    best
}

/// Renames any fold that has the same id as another card. A single node keeps its id, which must match the DOT
/// export.
fn make_ids_unique(cards: &mut [Card]) {
    let (singles, folds): (Vec<_>, Vec<_>) = cards.iter_mut().partition(|card| card.kind == CardKind::Single);
    let mut taken = FxHashSet::default();
    for card in singles.into_iter().chain(folds) {
        while !taken.insert(card.id.clone()) {
            card.id.push_str(" (group)");
        }
    }
}
