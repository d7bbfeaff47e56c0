//! Gathers the shown nodes into cards. Like instances can share one card, and so can all of a module or a bundle.
//!
//! What is folded by default depends only on the plan, so opening one fold never closes another.

use std::collections::BTreeMap;

use planscope_graph::NodeId;
use planscope_look::quiz::DESTROY_SUFFIX;
use planscope_plan::{Address, Node, NodeKind, OrderGraph};
use planscope_protocol::ViewState;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bundles::{Bundle, Bundles};

use super::{ALL_INSTANCES, Card, CardKind};

/// Up to this many nodes, a plan is small enough to be shown instance by instance.
const SMALL_PLAN_NODES: usize = 16;
/// Modules are open by default as long as the picture has no more cards than this.
const CARD_BUDGET: usize = 60;
/// From this many instances on, a module call can be folded as a whole.
const MANY_MODULES: usize = 4;

/// An open module or bundle, or an open call with many instances.
pub(crate) struct Frame {
    pub(crate) key: String,
    pub(crate) label: String,
    /// `None` for a bundle.
    pub(crate) module: Option<Address>,
    pub(crate) parent: Option<usize>,
}

/// A module instance, a module call or a bundle. It is drawn either as a [`Frame`] or as one folded card.
#[derive(Default)]
struct Group {
    key: String,
    label: String,
    parent: Option<usize>,
    /// What it is when folded: a module, a call or a bundle.
    kind: CardKind,
    /// The module instance or the call that it is. For a bundle, the module that holds it.
    module: Address,
    /// How many cards and groups lie directly in it.
    size: usize,
    folded: bool,
    is_pinned: bool,
}

pub(super) fn fold(
    graph: &OrderGraph,
    shown: &[NodeId],
    pinned: &[bool],
    state: &ViewState,
) -> (Vec<Card>, Vec<Frame>) {
    let instance_groups = InstanceGroups::new(graph, shown, pinned);
    let mut groups = Groups::new(shown.iter().map(|&node| graph.node(node).address.module()));
    let mut counted = FxHashSet::default();
    for &id in shown {
        let node = graph.node(id);
        let instances = instances_key(node).filter(|instances| instance_groups.folds_unasked(instances));
        groups.count(
            node.address.module(),
            instances.is_none_or(|instances| counted.insert(instances)),
            pinned[id.index()],
        );
    }
    groups.open_within_budget();
    if !state.unfolded {
        groups.add_bundles(Bundles::new(graph, shown, pinned));
    }
    let is_folded =
        |key: &str, unasked: bool| state.folds.get(key).copied().unwrap_or(unasked && !state.unfolded);
    for group in &mut groups.all {
        group.folded = is_folded(&group.key, group.folded);
    }
    let (placements, frames) = groups.placements();

    let mut cards: Vec<Card> = Vec::new();
    let mut card_for = FxHashMap::default();
    for &id in shown {
        let node = graph.node(id);
        let group = groups.of_bundled.get(&id).or_else(|| groups.of_module.get(node.address.module()));
        let placement = group.map_or(Placement::default(), |&group| placements[group]);
        let instances = instances_key(node).filter(|instances| instance_groups.sizes[instances].0 > 1);
        let folded =
            |instances: &InstancesKey<'_>| is_folded(instances.0, instance_groups.folds_unasked(instances));
        let folded_into = placement.folded_into.map(|group| &groups.all[group]);
        let (kind, key) = match (folded_into, instances) {
            (Some(group), _) => (group.kind, Some((group.key.as_str(), false))),
            (None, Some(instances)) if folded(&instances) => (CardKind::Instances, Some(instances)),
            (None, instances) => (CardKind::Single, instances),
        };
        let index =
            if kind == CardKind::Single { cards.len() } else { *card_for.entry(key).or_insert(cards.len()) };
        if index == cards.len() {
            let id = match key.filter(|_| kind != CardKind::Single) {
                Some((key, true)) => format!("{key}{DESTROY_SUFFIX}"),
                Some((key, false)) => key.to_owned(),
                None => node.name.to_string(),
            };
            let fold_key = key.map(|(key, _)| key.to_owned());
            let module = folded_into.map(|group| group.module.clone()).unwrap_or_default();
            cards.push(Card { id, kind, frame: placement.frame, fold_key, module, ..Card::default() });
        }
        cards[index].members.push(id);
    }
    (cards, frames)
}

/// Identifies the instances that can share a card: their block's address, and whether they are being removed.
type InstancesKey<'a> = (&'a str, bool);

fn instances_key(node: &Node) -> Option<InstancesKey<'_>> {
    let is_instance = matches!(node.kind, NodeKind::Operation { .. } | NodeKind::Orphan(_));
    (is_instance && !node.address.key().is_none()).then(|| (node.address.block_text(), node.removes()))
}

struct InstanceGroups<'a> {
    /// For each group of instances, how many nodes it has and whether any of them is pinned.
    sizes: FxHashMap<InstancesKey<'a>, (usize, bool)>,
    min_folded: usize,
}

impl<'a> InstanceGroups<'a> {
    fn new(graph: &'a OrderGraph, shown: &[NodeId], pinned: &[bool]) -> Self {
        let mut sizes: FxHashMap<_, (usize, bool)> = FxHashMap::default();
        for &node in shown {
            if let Some(instances) = instances_key(graph.node(node)) {
                let size = sizes.entry(instances).or_default();
                *size = (size.0 + 1, size.1 || pinned[node.index()]);
            }
        }
        let min_folded = match shown.len() {
            count if count <= SMALL_PLAN_NODES => SMALL_PLAN_NODES / 2,
            count if count <= CARD_BUDGET => 3,
            _ => 2,
        };
        Self { sizes, min_folded }
    }

    fn folds_unasked(&self, instances: &InstancesKey<'a>) -> bool {
        let (size, is_pinned) = self.sizes[instances];
        size >= self.min_folded && (!is_pinned || size > CARD_BUDGET)
    }
}

/// Where the contents of a group are drawn.
#[derive(Clone, Copy, Default)]
struct Placement {
    frame: Option<usize>,
    /// The outermost folded group that holds them, if any.
    folded_into: Option<usize>,
}

#[derive(Default)]
struct Groups<'a> {
    /// A parent comes before its children.
    all: Vec<Group>,
    of_module: FxHashMap<&'a Address, usize>,
    of_bundled: FxHashMap<NodeId, usize>,
    /// How many cards and groups lie outside every group.
    outside: usize,
}

impl<'a> Groups<'a> {
    fn new(modules: impl Iterator<Item = &'a Address>) -> Self {
        let mut seen = FxHashSet::default();
        let mut instances: FxHashMap<&str, usize> = FxHashMap::default();
        let mut in_order = Vec::new();
        for module in modules {
            if seen.contains(module) {
                continue;
            }
            for module in module.lineage().into_iter().filter(|&module| seen.insert(module)) {
                *instances.entry(module.block_text()).or_default() += 1;
                in_order.push(module);
            }
        }

        let mut groups = Self::default();
        let mut of_call = FxHashMap::default();
        for module in in_order {
            let mut parent = groups.of_module.get(module.module()).copied();
            let call = module.block_text();
            if instances[call] >= MANY_MODULES {
                let add = || {
                    let [key, label] = [call, module.local_block()].map(|it| format!("{it}{ALL_INSTANCES}"));
                    groups.add(CardKind::Call, module.block(), key, label, parent)
                };
                parent = Some(*of_call.entry(call).or_insert_with(add));
            }
            let group = groups.add(
                CardKind::Module,
                module.clone(),
                module.to_string(),
                module.local().into(),
                parent,
            );
            groups.of_module.insert(module, group);
        }
        groups
    }

    fn add(
        &mut self,
        kind: CardKind,
        module: Address,
        key: String,
        label: String,
        parent: Option<usize>,
    ) -> usize {
        *self.size_mut(parent) += 1;
        self.all.push(Group { key, label, parent, kind, module, folded: true, ..Group::default() });
        self.all.len() - 1
    }

    fn add_bundles(&mut self, bundles: Bundles<'_>) {
        let first = self.all.len();
        for Bundle { module, label, parent } in bundles.all {
            let key = format!("{module} ({label})").trim_start().to_owned();
            let parent = parent.map(|parent| first + parent).or(self.of_module.get(module).copied());
            self.add(CardKind::Bundle, module.clone(), key, label, parent);
        }
        self.of_bundled = bundles.of_node.into_iter().map(|(node, bundle)| (node, first + bundle)).collect();
    }

    fn size_mut(&mut self, group: Option<usize>) -> &mut usize {
        group.map_or(&mut self.outside, |group| &mut self.all[group].size)
    }

    fn count(&mut self, module: &Address, is_new_card: bool, is_pinned: bool) {
        let mut group = self.of_module.get(module).copied();
        *self.size_mut(group) += usize::from(is_new_card);
        while let Some(index) = group.filter(|_| is_pinned) {
            self.all[index].is_pinned = true;
            group = self.all[index].parent;
        }
    }

    /// Opens groups from the outside in, small ones first. The instances of one call open together.
    fn open_within_budget(&mut self) {
        let mut children: FxHashMap<Option<usize>, Vec<usize>> = FxHashMap::default();
        for (index, group) in self.all.iter().enumerate() {
            children.entry(group.parent).or_default().push(index);
        }
        let mut cards = self.outside;
        let mut level = children.remove(&None).unwrap_or_default();
        while !level.is_empty() {
            for (cost, family) in self.families(&level) {
                // A picture of a single card explains nothing, so that card is opened however much it holds.
                let fits = cost == 0
                    || cards + cost <= CARD_BUDGET
                    || (cards == 1 && self.all[family[0]].kind != CardKind::Call);
                // Open modules do not wrap into rows as cards do, so many open instances would make a very wide
                // picture.
                let is_few = family.len() <= MANY_MODULES;
                for index in family {
                    let group = &mut self.all[index];
                    group.folded = !((fits && is_few) || group.is_pinned);
                    cards += if group.folded { 0 } else { group.size - 1 };
                }
            }
            let opened = level.iter().filter(|&&index| !self.all[index].folded);
            level = opened.filter_map(|&index| children.remove(&Some(index))).flatten().collect();
        }
    }

    /// Gathers the groups by module call, each call with the number of cards that opening it adds. The cheapest comes
    /// first.
    fn families(&self, groups: &[usize]) -> Vec<(usize, Vec<usize>)> {
        let mut families: BTreeMap<&str, (usize, Vec<usize>)> = BTreeMap::new();
        for &index in groups {
            let group = &self.all[index];
            let family = families.entry(group.module.block_text()).or_default();
            // Opening a call shows a row of identical folded modules, which tells little, so it is made to cost more.
            family.0 += (group.size - 1) * if group.kind == CardKind::Call { MANY_MODULES } else { 1 };
            family.1.push(index);
        }
        let mut families: Vec<_> = families.into_values().collect();
        families.sort_by_key(|&(cost, _)| cost);
        families
    }

    fn placements(&self) -> (Vec<Placement>, Vec<Frame>) {
        let (mut placements, mut frames) = (Vec::<Placement>::new(), Vec::new());
        for (index, group) in self.all.iter().enumerate() {
            let mut placement = group.parent.map_or(Placement::default(), |parent| placements[parent]);
            if placement.folded_into.is_none() && group.folded {
                placement.folded_into = Some(index);
            } else if placement.folded_into.is_none() {
                let module = (group.kind != CardKind::Bundle).then(|| group.module.clone());
                frames.push(Frame {
                    module,
                    key: group.key.clone(),
                    label: group.label.clone(),
                    parent: placement.frame,
                });
                placement.frame = Some(frames.len() - 1);
            }
            placements.push(placement);
        }
        (placements, frames)
    }
}
