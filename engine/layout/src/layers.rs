//! Turns the diagram into rows of items, so that every link joins two neighbouring rows.
//!
//! An edge that skips rows runs in a *trunk*, which has one item in each row that it passes. Long edges that leave
//! the same node, or arrive at the same node, share a trunk. The picture stays unambiguous, and a thousand edges
//! into one node cost one line. A cluster has an item for its left and right side in each row that it spans.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::Diagram;
use crate::tree::ClusterTree;
use crate::waves::Waves;

/// The number of trunk items can grow with the square of the node count. Past this many, the longest trunks are
/// dropped and their edges go round the outside of the drawing.
const TRUNK_ITEM_BUDGET: usize = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    /// A node. Its item has the same index as the node.
    Node,
    Trunk,
    Left(usize),
    Right(usize),
}

impl Item {
    pub(crate) fn is_side(self) -> bool {
        matches!(self, Self::Left(_) | Self::Right(_))
    }
}

/// How an edge gets from its upper node to its lower one.
#[derive(Clone, Debug)]
pub(crate) enum Course {
    /// Through these trunk items, one in each row. The range is empty if the nodes are in neighbouring rows.
    Through(Range<usize>),
    Outside,
    SelfLoop,
}

#[derive(Default)]
pub(crate) struct Layers {
    pub(crate) items: Vec<Item>,
    pub(crate) row_of: Vec<usize>,
    /// Each item's neighbours in the row above, sorted by index and without repeats.
    pub(crate) above: Vec<Vec<usize>>,
    pub(crate) below: Vec<Vec<usize>>,
    /// The items of each row, from left to right. Cluster sides nest like brackets, and two clusters have the same
    /// order in every row.
    pub(crate) rows: Vec<Vec<usize>>,
    pub(crate) courses: Vec<Course>,
}

struct Trunk {
    rows: Range<usize>,
    cluster: Option<usize>,
    /// The node that the trunk is placed next to in the initial order.
    beside: usize,
    first_item: Option<usize>,
}

impl Layers {
    pub(crate) fn new(diagram: &Diagram, waves: &Waves, tree: &ClusterTree) -> Self {
        let mut layers = Self { rows: vec![Vec::new(); waves.of_row.len()], ..Self::default() };
        for &row in &waves.row_of {
            layers.add(Item::Node, row);
        }
        let edges: Vec<_> = diagram.edges.iter().map(|&edge| waves.downward(edge)).collect();
        let (mut trunks, trunk_of_edge) = share_trunks(&edges, waves, tree);
        layers.add_trunks(&mut trunks);
        for (&(upper, lower), trunk) in edges.iter().zip(trunk_of_edge) {
            let course = layers.connect(upper, lower, trunk.map(|trunk| &trunks[trunk]));
            layers.courses.push(course);
        }
        layers.fill_rows(waves, tree, &trunks);
        for neighbours in layers.above.iter_mut().chain(&mut layers.below) {
            neighbours.sort_unstable();
            neighbours.dedup();
        }
        layers
    }

    pub(crate) fn is_connected(&self, item: usize) -> bool {
        !(self.above[item].is_empty() && self.below[item].is_empty())
    }

    fn add(&mut self, item: Item, row: usize) -> usize {
        self.items.push(item);
        self.row_of.push(row);
        self.above.push(Vec::new());
        self.below.push(Vec::new());
        self.items.len() - 1
    }

    fn link(&mut self, upper: usize, lower: usize) {
        self.below[upper].push(lower);
        self.above[lower].push(upper);
    }

    /// Adds one item in each of the rows, each linked to the next, and returns their indexes.
    fn add_line(&mut self, item: Item, rows: Range<usize>) -> Range<usize> {
        let first = self.items.len();
        for row in rows {
            let added = self.add(item, row);
            if added > first {
                self.link(added - 1, added);
            }
        }
        first..self.items.len()
    }

    fn add_trunks(&mut self, trunks: &mut [Trunk]) {
        let mut shortest_first: Vec<&mut Trunk> = trunks.iter_mut().collect();
        shortest_first.sort_by_key(|trunk| trunk.rows.len());
        let mut spent = 0;
        for trunk in shortest_first {
            spent += trunk.rows.len();
            if spent <= TRUNK_ITEM_BUDGET {
                trunk.first_item = Some(self.add_line(Item::Trunk, trunk.rows.clone()).start);
            }
        }
    }

    fn connect(&mut self, upper: usize, lower: usize, trunk: Option<&Trunk>) -> Course {
        if upper == lower {
            return Course::SelfLoop;
        }
        let Some(trunk) = trunk else {
            self.link(upper, lower);
            return Course::Through(0..0);
        };
        let Some(first) = trunk.first_item else { return Course::Outside };
        let item_in = |row: usize| first + row - trunk.rows.start;
        let items = item_in(self.row_of[upper] + 1)..item_in(self.row_of[lower]);
        self.link(upper, items.start);
        self.link(items.end - 1, lower);
        Course::Through(items)
    }

    /// Fills the rows in their initial order: depth first, with each cluster where the walk first enters it.
    fn fill_rows(&mut self, waves: &Waves, tree: &ClusterTree, trunks: &[Trunk]) {
        let mut contents = contents_in_walk_order(waves, tree, trunks);
        let mut pending = contents.pop().unwrap_or_default();
        pending.reverse();
        while let Some(content) = pending.pop() {
            let items = match content {
                Content::Items(items) => items,
                Content::Start(cluster) => {
                    pending.push(Content::End(cluster));
                    pending.extend(contents[cluster].drain(..).rev());
                    self.add_line(Item::Left(cluster), tree.clusters[cluster].rows.clone())
                }
                Content::End(cluster) => {
                    self.add_line(Item::Right(cluster), tree.clusters[cluster].rows.clone())
                }
            };
            for item in items {
                self.rows[self.row_of[item]].push(item);
            }
        }
    }
}

#[derive(Clone)]
enum Content {
    Items(Range<usize>),
    Start(usize),
    End(usize),
}

/// The direct contents of each cluster. An extra last entry holds what lies outside every cluster.
fn contents_in_walk_order(waves: &Waves, tree: &ClusterTree, trunks: &[Trunk]) -> Vec<Vec<Content>> {
    let outside = tree.clusters.len();
    let mut trunks_beside = vec![Vec::new(); waves.row_of.len()];
    for trunk in trunks {
        trunks_beside[trunk.beside].push(trunk);
    }
    let mut contents = vec![Vec::new(); outside + 1];
    let mut entered = vec![false; outside];
    for &node in &waves.discovered {
        let mut around = tree.of_node[node];
        contents[around.unwrap_or(outside)].push(Content::Items(node..node + 1));
        while let Some(cluster) = around.filter(|&cluster| !entered[cluster]) {
            entered[cluster] = true;
            around = tree.clusters[cluster].parent;
            contents[around.unwrap_or(outside)].push(Content::Start(cluster));
        }
        for trunk in &trunks_beside[node] {
            let items = trunk.first_item.map(|first| Content::Items(first..first + trunk.rows.len()));
            contents[trunk.cluster.unwrap_or(outside)].extend(items);
        }
    }
    contents
}

/// Assigns each long edge to the trunk of whichever of its ends has more long edges. Returns the trunks, and each
/// edge's index among them.
fn share_trunks(
    edges: &[(usize, usize)],
    waves: &Waves,
    tree: &ClusterTree,
) -> (Vec<Trunk>, Vec<Option<usize>>) {
    let passed = |upper: usize, lower: usize| waves.row_of[upper] + 1..waves.row_of[lower];
    let mut leaving = vec![0_usize; waves.row_of.len()];
    let mut arriving = leaving.clone();
    for &(upper, lower) in edges.iter().filter(|&&(upper, lower)| !passed(upper, lower).is_empty()) {
        leaving[upper] += 1;
        arriving[lower] += 1;
    }

    let mut trunks: Vec<Trunk> = Vec::new();
    let mut by_owner = FxHashMap::default();
    let mut trunk_of = |&(upper, lower): &(usize, usize)| {
        let rows = Some(passed(upper, lower)).filter(|rows| !rows.is_empty())?;
        let cluster = tree.around(upper, lower);
        let leaves = leaving[upper] >= arriving[lower];
        let (owner, beside) = if leaves { (upper, lower) } else { (lower, upper) };
        let index = *by_owner.entry((owner, leaves, cluster)).or_insert(trunks.len());
        match trunks.get_mut(index) {
            Some(trunk) => trunk.rows = trunk.rows.start.min(rows.start)..trunk.rows.end.max(rows.end),
            None => trunks.push(Trunk { rows, cluster, beside, first_item: None }),
        }
        Some(index)
    };
    let trunk_of_edge = edges.iter().map(&mut trunk_of).collect();
    (trunks, trunk_of_edge)
}
