//! Wraps a wave that is too wide, by stacking neighbouring nodes into columns.
//!
//! Edges reach a stacked node through a lane on its left and leave through one on its right, so a stack
//! never reads as a sequence. Nodes with the same neighbours share a lane.
//!
//! ```text
//!   │ │
//!   │ ╰▶ a ───╮
//!   ╰──▶ b ─╮ │
//!           │ │
//! ```

use crate::layers::{Item, Layers};
use crate::{Direction, Size};

/// The room between neighbouring nodes in a row.
pub(crate) const NODE_GAP: f64 = 22.0;
/// The room between nodes in a stack.
pub(crate) const STACK_GAP: f64 = 12.0;
const LANE_GAP: f64 = 7.0;
/// From a stack to its first lane: enough for a bend and an arrowhead.
const ELBOW: f64 = 18.0;

/// The unit that gets an `x`: one item, or a stack of nodes.
pub(crate) struct Column {
    pub(crate) kind: Item,
    /// The items from top to bottom.
    pub(crate) items: Vec<usize>,
    /// How far the column reaches on each side of `x`, lanes included.
    pub(crate) left: f64,
    pub(crate) right: f64,
    /// The centre line of the nodes.
    pub(crate) x: f64,
    /// The columns in the next row that this one links to.
    pub(crate) below: Vec<usize>,
}

/// The `x` of the lanes in which a stacked node's edges run, relative to the centre line of its column.
#[derive(Clone, Copy, Default)]
pub(crate) struct Lanes {
    pub(crate) arriving: f64,
    pub(crate) leaving: f64,
}

pub(crate) struct Columns {
    /// The columns row by row, and from left to right within a row.
    pub(crate) all: Vec<Column>,
    pub(crate) rows: Vec<std::ops::Range<usize>>,
    pub(crate) of_item: Vec<usize>,
    /// The lanes of each node that is in a stack.
    pub(crate) lanes: Vec<Option<Lanes>>,
    /// Each node's position within its stack, from before the stack was reversed, if it was.
    turn: Vec<usize>,
}

impl Columns {
    pub(crate) fn new(layers: &Layers, sizes: &[Size], direction: Direction) -> Self {
        let mut columns = Self {
            all: Vec::with_capacity(layers.items.len()),
            rows: Vec::new(),
            of_item: vec![0; layers.items.len()],
            lanes: vec![None; sizes.len()],
            turn: vec![0; sizes.len()],
        };
        let limit = width_limit(sizes, direction);
        for row in &layers.rows {
            let start = columns.all.len();
            let depth = |connected: bool| {
                let items = row.iter().filter(|&&item| layers.is_connected(item) == connected);
                let width: f64 =
                    items.filter_map(|&item| sizes.get(item)).map(|size| size.width + NODE_GAP).sum();
                // Stacks make edges harder to follow, so a row of connected nodes may grow wider before it wraps.
                let limit = if connected { limit } else { limit * 0.75 };
                if connected && width < 1.4 * limit { 1 } else { (width / limit).ceil().max(1.0) as usize }
            };
            let depths = [depth(false), depth(true)];
            for stretch in stretches(layers, row) {
                let depth = depths[usize::from(layers.is_connected(stretch[0]))];
                columns.add_stretch(stretch, depth, layers, sizes);
            }
            columns.rows.push(start..columns.all.len());
        }
        for column in &mut columns.all {
            let below = column.items.iter().flat_map(|&item| &layers.below[item]);
            column.below = below.map(|&item| columns.of_item[item]).collect();
            column.below.sort_unstable();
            column.below.dedup();
        }
        columns
    }

    pub(crate) fn x(&self, item: usize) -> f64 {
        self.all[self.of_item[item]].x
    }

    /// A number that sorts the nodes of a row in their chosen order, and can be compared between rows.
    pub(crate) fn rank(&self, node: usize) -> f64 {
        self.x(node) + self.turn[node] as f64 / self.all[self.of_item[node]].items.len() as f64
    }

    /// Splits the nodes of a stretch of a row evenly into stacks of at most `depth`. A trunk that falls inside a
    /// stack moves to its nearer side.
    fn add_stretch(&mut self, stretch: &[usize], depth: usize, layers: &Layers, sizes: &[Size]) {
        let mut nodes_left = stretch.iter().filter(|&&item| layers.items[item] == Item::Node).count();
        let mut stacks_left = nodes_left.div_ceil(depth);
        let (mut stack, mut after) = (Vec::new(), Vec::new());
        for &item in stretch {
            let height = nodes_left.div_ceil(stacks_left.max(1));
            if layers.items[item] == Item::Node {
                stack.push(item);
            } else if stack.len() * 2 <= height {
                self.add(layers.items[item], vec![item], 0.0, 0.0);
            } else {
                after.push(item);
            }
            if !stack.is_empty() && stack.len() == height {
                self.add_stack(std::mem::take(&mut stack), layers, sizes);
                after.drain(..).for_each(|trunk| self.add(Item::Trunk, vec![trunk], 0.0, 0.0));
                (nodes_left, stacks_left) = (nodes_left - height, stacks_left - 1);
            }
        }
    }

    fn add_stack(&mut self, mut nodes: Vec<usize>, layers: &Layers, sizes: &[Size]) {
        let half = nodes.iter().map(|&node| sizes[node].width / 2.0).fold(0.0, f64::max);
        if nodes.len() == 1 {
            return self.add(Item::Node, nodes, half, half);
        }
        for (turn, &node) in nodes.iter().enumerate() {
            self.turn[node] = turn;
        }
        // Lanes nest without crossing when the node that was leftmost is at the bottom.
        let several = |neighbours| lane_numbers(nodes.iter(), neighbours).any(|(_, lane)| lane > 0);
        if several(&layers.above) || several(&layers.below) {
            nodes.reverse();
        }
        let offset = |lane: usize| half + ELBOW + lane as f64 * LANE_GAP;
        let (mut left, mut right) = (half, half);
        for &node in &nodes {
            self.lanes[node] = Some(Lanes { arriving: -half - LANE_GAP, leaving: half + LANE_GAP });
        }
        for (node, lane) in lane_numbers(nodes.iter(), &layers.above) {
            left = offset(lane);
            self.lanes[node].get_or_insert_default().arriving = -left;
        }
        for (node, lane) in lane_numbers(nodes.iter().rev(), &layers.below) {
            right = offset(lane);
            self.lanes[node].get_or_insert_default().leaving = right;
        }
        // A lane needs less room beside it than a node does.
        let slim = |reach: f64| (reach - NODE_GAP / 4.0).max(half);
        self.add(Item::Node, nodes, slim(left), slim(right));
    }

    fn add(&mut self, kind: Item, items: Vec<usize>, left: f64, right: f64) {
        for &item in &items {
            self.of_item[item] = self.all.len();
        }
        self.all.push(Column { kind, items, left, right, x: 0.0, below: Vec::new() });
    }
}

/// The width at which a wave wraps. It is about the width of a pane, or more if the drawing would otherwise be a
/// long thin strip.
fn width_limit(sizes: &[Size], direction: Direction) -> f64 {
    let area: f64 = sizes.iter().map(|size| (size.width + NODE_GAP) * (size.height + NODE_GAP)).sum();
    match direction {
        Direction::Down => (1.3 * area.sqrt()).max(680.0),
        Direction::Right => area.sqrt().max(900.0),
    }
}

/// Cuts a row into the stretches that stacks must stay within: at each side of a cluster, and between connected and
/// unconnected nodes.
fn stretches<'a>(layers: &'a Layers, row: &'a [usize]) -> impl Iterator<Item = &'a [usize]> {
    row.chunk_by(move |&first, &second| {
        !layers.items[first].is_side()
            && !layers.items[second].is_side()
            && layers.is_connected(first) == layers.is_connected(second)
    })
}

/// Pairs each node that has neighbours with its lane, numbered from the stack outwards.
fn lane_numbers<'a>(
    nodes: impl Iterator<Item = &'a usize>,
    neighbours: &'a [Vec<usize>],
) -> impl Iterator<Item = (usize, usize)> {
    let mut last: Option<(usize, usize)> = None;
    nodes.filter(|&&node| !neighbours[node].is_empty()).map(move |&node| {
        let lane = last.map_or(0, |(other, lane)| lane + usize::from(neighbours[other] != neighbours[node]));
        *last.insert((node, lane))
    })
}
