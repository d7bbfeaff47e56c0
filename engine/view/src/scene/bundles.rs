//! Bundles the blocks of a module that has too many to draw. They are grouped by resource type and by depth, which is
//! their wave in the unfolded picture. A large bundle holds smaller ones.

use std::collections::BTreeMap;

use planscope_graph::NodeId;
use planscope_plan::{Address, Node, NodeKind, OrderGraph};
use rustc_hash::FxHashMap;

use super::caption_and_title;

/// A module or bundle with more blocks than this is divided into bundles.
const MAX_UNBUNDLED: usize = 100;
/// Fewer blocks than this are drawn one by one.
const MIN_BUNDLE: usize = 3;
/// The most bundles that a range of depths or positions is cut into.
const MAX_PIECES: usize = 12;
/// Blocks that span more depths than this are divided by depth first. Types that alternate along a deep chain would
/// give bundles that wait for each other, and those must be split again.
const MAX_DEPTHS_BY_TYPE: usize = 24;
const MIN_RUN: usize = 50;

pub(super) struct Bundle<'a> {
    pub(super) module: &'a Address,
    /// What its blocks have in common: `aws_instance, depth 3`.
    pub(super) label: String,
    /// The index of the bundle that holds it. That one comes earlier in the list.
    pub(super) parent: Option<usize>,
}

pub(super) struct Bundles<'a> {
    pub(super) all: Vec<Bundle<'a>>,
    /// The innermost bundle of each node that is in one.
    pub(super) of_node: FxHashMap<NodeId, usize>,
}

/// The nodes of one block, which always share a bundle. The block's removals count as a second block.
struct Block<'a> {
    type_name: &'a str,
    depth: usize,
    nodes: Vec<NodeId>,
}

/// What the blocks of a bundle have in common.
#[derive(Clone, Default)]
struct BundleKey<'a> {
    type_name: Option<&'a str>,
    depths: Option<(usize, usize)>,
    /// The first and last position among the blocks of one type and depth, counted from 1.
    run: Option<(usize, usize)>,
}

impl<'a> Bundles<'a> {
    /// `pinned` is indexed by [`NodeId::index`]. A pinned node stays out of every bundle.
    pub(super) fn new(graph: &'a OrderGraph, shown: &[NodeId], pinned: &[bool]) -> Self {
        let mut bundles = Self { all: Vec::new(), of_node: FxHashMap::default() };
        if shown.len() > MAX_UNBUNDLED {
            for (module, blocks) in blocks_by_module(graph, shown, pinned) {
                bundles.divide(module, None, &BundleKey::default(), blocks);
            }
        }
        bundles
    }

    /// The recursion is shallow, as each level divides by type, once, or by a large factor.
    fn divide(
        &mut self,
        module: &'a Address,
        parent: Option<usize>,
        key: &BundleKey<'a>,
        blocks: Vec<Block<'a>>,
    ) {
        if blocks.len() <= MAX_UNBUNDLED {
            return self.put(parent, &blocks);
        }
        for (key, piece) in pieces(key, blocks) {
            if piece.len() < MIN_BUNDLE {
                self.put(parent, &piece);
            } else {
                self.all.push(Bundle { module, label: key.label(), parent });
                self.divide(module, Some(self.all.len() - 1), &key, piece);
            }
        }
    }

    fn put(&mut self, bundle: Option<usize>, blocks: &[Block<'_>]) {
        if let Some(bundle) = bundle {
            self.of_node.extend(blocks.iter().flat_map(|block| &block.nodes).map(|&node| (node, bundle)));
        }
    }
}

/// Divides blocks into at least two pieces: by type, or else by depth, or else by position. Ranges of depth are safe,
/// since they cannot wait for each other in a loop.
fn pieces<'a>(key: &BundleKey<'a>, blocks: Vec<Block<'a>>) -> Vec<(BundleKey<'a>, Vec<Block<'a>>)> {
    let depths = || blocks.iter().map(|block| block.depth);
    let (min, max) = (depths().min().unwrap_or(0), depths().max().unwrap_or(0));
    let is_mixed = blocks.iter().any(|block| block.type_name != blocks[0].type_name);
    if is_mixed && max - min < MAX_DEPTHS_BY_TYPE {
        let by_type = gather(blocks, |_, block| block.type_name);
        return by_type.map(|(name, piece)| (BundleKey { type_name: Some(name), ..*key }, piece)).collect();
    }
    let key = BundleKey { type_name: (!is_mixed).then(|| blocks[0].type_name), ..*key };
    if min < max {
        let step = round_step(max - min + 1);
        let range = |number: usize| Some(((number * step).max(min) + 1, (number * step + step).min(max + 1)));
        let by_depth = gather(blocks, |_, block| block.depth / step);
        return by_depth.map(|(number, piece)| (BundleKey { depths: range(number), ..key }, piece)).collect();
    }
    let (step, start) = (round_step(blocks.len()).max(MIN_RUN), key.run.map_or(1, |run| run.0));
    let with_run = |(number, piece): (usize, Vec<Block<'a>>)| {
        let first = start + number * step;
        (BundleKey { run: Some((first, first + piece.len() - 1)), ..key }, piece)
    };
    gather(blocks, |index, _| index / step).map(with_run).collect()
}

fn gather<'a, K: Ord>(
    blocks: Vec<Block<'a>>,
    key: impl Fn(usize, &Block<'a>) -> K,
) -> impl Iterator<Item = (K, Vec<Block<'a>>)> {
    let mut pieces: BTreeMap<K, Vec<Block<'a>>> = BTreeMap::new();
    for (index, block) in blocks.into_iter().enumerate() {
        pieces.entry(key(index, &block)).or_default().push(block);
    }
    pieces.into_iter()
}

/// The smallest of 1, 2, 5, 10, 20… that cuts `length` into at most [`MAX_PIECES`] pieces. With round steps, a small
/// edit leaves the bundles as they were.
fn round_step(length: usize) -> usize {
    let mut steps = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    steps.find(|step| length <= step * MAX_PIECES).unwrap_or(length)
}

impl BundleKey<'_> {
    fn label(&self) -> String {
        let range = |noun: &str, (first, last): (usize, usize)| match first == last {
            true => format!("{noun} {first}"),
            false => format!("{noun} {first}–{last}"),
        };
        let parts = [
            self.type_name.map(String::from),
            self.depths.map(|depths| range("depth", depths)),
            self.run.map(|run| range("blocks", run)),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

/// The blocks of each module, in source order.
fn blocks_by_module<'a>(
    graph: &'a OrderGraph,
    shown: &[NodeId],
    pinned: &[bool],
) -> BTreeMap<&'a Address, Vec<Block<'a>>> {
    let depth = depths(graph, shown);
    let is_resource = |node: &Node| {
        matches!(node.kind, NodeKind::Block { .. } | NodeKind::Operation { .. } | NodeKind::Orphan(_))
    };
    let mut modules: BTreeMap<&Address, Vec<Block<'_>>> = BTreeMap::new();
    let mut positions = FxHashMap::default();
    for &id in shown.iter().filter(|&&id| !pinned[id.index()] && is_resource(graph.node(id))) {
        let node = graph.node(id);
        let (address, blocks) =
            (node.address.block_text(), modules.entry(node.address.module()).or_default());
        let position = *positions.entry((address, node.removes())).or_insert(blocks.len());
        if position == blocks.len() {
            blocks.push(Block {
                type_name: caption_and_title(&node.address).0,
                depth: depth[id.index()],
                nodes: Vec::new(),
            });
        }
        blocks[position].nodes.push(id);
    }
    for blocks in modules.values_mut() {
        blocks.sort_by_key(|block| graph.node(block.nodes[0]).span);
    }
    modules
}

/// For each node by [`NodeId::index`], the number of shown nodes on the longest path before it.
fn depths(graph: &OrderGraph, shown: &[NodeId]) -> Vec<usize> {
    let (mut depth, mut steps) = (vec![0; graph.node_bound()], vec![0; graph.node_bound()]);
    shown.iter().for_each(|node| steps[node.index()] = 1);
    for node in graph.components().into_iter().flatten() {
        let earlier = graph.waits_for(node).map(|edge| depth[edge.to.index()] + steps[edge.to.index()]);
        depth[node.index()] = earlier.max().unwrap_or(0);
    }
    depth
}
