//! Gathers shown nodes into cards: like instances into stacks, and folded modules and bundles into one
//! card each.
//!
//! What is folded unasked depends only on the plan, so opening one fold never closes another.

use std::collections::BTreeMap;

use planscope_graph::NodeId;
use planscope_plan::{Node, NodeKind, OrderGraph};
use planscope_protocol::ViewState;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bundles::Bundles;
use super::paths::{block_address, module_prefixes, without_module};
use super::{Card, CardKind};

/// Up to this many nodes, a plan is small enough to be shown instance by instance.
const SMALL_PLAN: usize = 16;
/// Modules open unasked while the picture has no more cards than this.
const CARD_BUDGET: usize = 60;
/// From this many instances on, a module call can be folded as a whole.
const MANY_MODULES: usize = 4;

/// An open module or bundle, or an open call with many instances.
pub(crate) struct Frame {
    pub(crate) key: String,
    pub(crate) label: String,
    pub(crate) parent: Option<usize>,
}

/// Anything that can be drawn as a [`Frame`] or folded.
struct Group {
    key: String,
    label: String,
    parent: Option<usize>,
    /// It holds the instances of one call.
    is_call: bool,
    is_bundle: bool,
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
    let stacks = Stacks::new(graph, shown, pinned);
    let mut groups = Groups::new(shown.iter().map(|&node| graph.node(node).address.module().as_str()));
    let mut counted = FxHashSet::default();
    for &id in shown {
        let node = graph.node(id);
        let stack = stack_of(node).filter(|stack| stacks.folds_unasked(stack));
        groups.count(
            node.address.module().as_str(),
            stack.is_none_or(|stack| counted.insert(stack)),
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
    let (homes, frames) = groups.homes();

    let mut cards: Vec<Card> = Vec::new();
    let mut card_for = FxHashMap::default();
    for &id in shown {
        let node = graph.node(id);
        let group =
            groups.of_bundled.get(&id).or_else(|| groups.of_module.get(node.address.module().as_str()));
        let home = group.map_or(Home::default(), |&group| homes[group]);
        let stack = stack_of(node).filter(|stack| stacks.sizes[stack].0 > 1);
        let folded = |stack: &StackKey<'_>| is_folded(stack.0, stacks.folds_unasked(stack));
        let (kind, key) = match (home.folded_into, stack) {
            (Some(group), _) => {
                let group = &groups.all[group];
                (
                    if group.is_bundle { CardKind::Bundle } else { CardKind::Module },
                    Some((group.key.as_str(), false)),
                )
            }
            (None, Some(stack)) if folded(&stack) => (CardKind::Stack, Some(stack)),
            (None, stack) => (CardKind::Single, stack),
        };
        let index =
            if kind == CardKind::Single { cards.len() } else { *card_for.entry(key).or_insert(cards.len()) };
        if index == cards.len() {
            let id = match key.filter(|_| kind != CardKind::Single) {
                Some((key, true)) => format!("{key} (destroy)"),
                Some((key, false)) => key.to_owned(),
                None => node.name.to_string(),
            };
            let fold_key = key.map(|(key, _)| key.to_owned());
            cards.push(Card { id, kind, members: Vec::new(), frame: home.frame, fold_key, part: None });
        }
        cards[index].members.push(id);
    }
    (cards, frames)
}

/// A block's address, and whether these are its removals.
type StackKey<'a> = (&'a str, bool);

fn stack_of(node: &Node) -> Option<StackKey<'_>> {
    let is_instance = matches!(node.kind, NodeKind::Operation { .. } | NodeKind::Orphan(_));
    let block = block_address(&node.address);
    (is_instance && block.len() < node.address.len()).then(|| (block, node.removes()))
}

struct Stacks<'a> {
    /// How many nodes each has, and whether any is pinned.
    sizes: FxHashMap<StackKey<'a>, (usize, bool)>,
    least_folded: usize,
}

impl<'a> Stacks<'a> {
    fn new(graph: &'a OrderGraph, shown: &[NodeId], pinned: &[bool]) -> Self {
        let mut sizes: FxHashMap<_, (usize, bool)> = FxHashMap::default();
        for &node in shown {
            if let Some(stack) = stack_of(graph.node(node)) {
                let size = sizes.entry(stack).or_default();
                *size = (size.0 + 1, size.1 || pinned[node.index()]);
            }
        }
        let least_folded = match shown.len() {
            count if count <= SMALL_PLAN => SMALL_PLAN / 2,
            count if count <= CARD_BUDGET => 3,
            _ => 2,
        };
        Self { sizes, least_folded }
    }

    fn folds_unasked(&self, stack: &StackKey<'a>) -> bool {
        let (size, is_pinned) = self.sizes[stack];
        size >= self.least_folded && (!is_pinned || size > CARD_BUDGET)
    }
}

/// Where the contents of a group are drawn.
#[derive(Clone, Copy, Default)]
struct Home {
    frame: Option<usize>,
    /// The outermost folded group around them.
    folded_into: Option<usize>,
}

#[derive(Default)]
struct Groups<'a> {
    /// A parent comes before its children.
    all: Vec<Group>,
    of_module: FxHashMap<&'a str, usize>,
    of_bundled: FxHashMap<NodeId, usize>,
    /// How many cards and groups lie outside every group.
    outside: usize,
}

impl<'a> Groups<'a> {
    fn new(modules: impl Iterator<Item = &'a str>) -> Self {
        let mut seen = FxHashSet::default();
        let mut instances: FxHashMap<&str, usize> = FxHashMap::default();
        let mut paths = Vec::new();
        for module in modules {
            if seen.contains(module) {
                continue;
            }
            let mut parent = "";
            for path in module_prefixes(module) {
                if seen.insert(path) {
                    *instances.entry(block_address(path)).or_default() += 1;
                    paths.push((path, parent));
                }
                parent = path;
            }
        }

        let mut groups = Self::default();
        let mut of_call = FxHashMap::default();
        for (path, outer) in paths {
            let mut parent = groups.of_module.get(outer).copied();
            let call = block_address(path);
            if instances[call] >= MANY_MODULES {
                let add = || groups.add(format!("{call}[*]"), outer, parent, true);
                parent = Some(*of_call.entry(call).or_insert_with(add));
            }
            let group = groups.add(path.to_owned(), outer, parent, false);
            groups.of_module.insert(path, group);
        }
        groups
    }

    fn add(&mut self, key: String, outer: &str, parent: Option<usize>, is_call: bool) -> usize {
        *self.size_mut(parent) += 1;
        let label = without_module(&key, outer).to_owned();
        self.all.push(Group {
            key,
            label,
            parent,
            is_call,
            is_bundle: false,
            size: 0,
            folded: true,
            is_pinned: false,
        });
        self.all.len() - 1
    }

    fn add_bundles(&mut self, bundles: Bundles<'_>) {
        let first = self.all.len();
        for bundle in bundles.all {
            let key = format!("{} ({})", bundle.module, bundle.label).trim_start().to_owned();
            let parent = bundle.parent.map(|parent| first + parent);
            let index = self.add(key, "", parent.or(self.of_module.get(bundle.module).copied()), false);
            (self.all[index].label, self.all[index].is_bundle) = (bundle.label, true);
        }
        self.of_bundled = bundles.of_node.into_iter().map(|(node, bundle)| (node, first + bundle)).collect();
    }

    fn size_mut(&mut self, group: Option<usize>) -> &mut usize {
        group.map_or(&mut self.outside, |group| &mut self.all[group].size)
    }

    fn count(&mut self, module: &str, is_new_card: bool, is_pinned: bool) {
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
                // One lone card explains nothing, so it opens whatever the cost.
                let fits =
                    cost == 0 || cards + cost <= CARD_BUDGET || (cards == 1 && !self.all[family[0]].is_call);
                // Boxes cannot wrap as cards do, so many open instances would make a ribbon.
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

    /// The groups by call, each with the cards that opening it adds, cheapest first.
    fn families(&self, groups: &[usize]) -> Vec<(usize, Vec<usize>)> {
        let mut families: BTreeMap<&str, (usize, Vec<usize>)> = BTreeMap::new();
        for &index in groups {
            let group = &self.all[index];
            let family = families.entry(block_address(&group.key)).or_default();
            // A row of identical folded modules says little more than one card does, so it counts for more.
            family.0 += (group.size - 1) * if group.is_call { MANY_MODULES } else { 1 };
            family.1.push(index);
        }
        let mut families: Vec<_> = families.into_values().collect();
        families.sort_by_key(|&(cost, _)| cost);
        families
    }

    fn homes(&self) -> (Vec<Home>, Vec<Frame>) {
        let (mut homes, mut frames) = (Vec::<Home>::new(), Vec::new());
        for (index, group) in self.all.iter().enumerate() {
            let mut home = group.parent.map_or(Home::default(), |parent| homes[parent]);
            if home.folded_into.is_none() && group.folded {
                home.folded_into = Some(index);
            } else if home.folded_into.is_none() {
                frames.push(Frame { key: group.key.clone(), label: group.label.clone(), parent: home.frame });
                home.frame = Some(frames.len() - 1);
            }
            homes.push(home);
        }
        (homes, frames)
    }
}
