//! Joins columns that should line up vertically into *strands*, which move as one. A strand is a cluster's side, a
//! trunk, or a plain chain of nodes.

use std::collections::BTreeMap;

use crate::columns::{Column, Columns, NODE_GAP};
use crate::layers::Item;
use crate::separation::{Gap, Separation};
use crate::tree::{ClusterTree, PADDING};

const TRUNK_GAP: f64 = 8.0;
const TRUNK_TO_NODE_GAP: f64 = 16.0;
/// The factor by which straight lines may widen the drawing.
const STRAIGHTNESS_COST: f64 = 1.3;

pub(crate) struct Strands {
    /// The strand of each column.
    pub(crate) strand_of: Vec<usize>,
    /// The strands of each cluster's left and right side.
    pub(crate) sides: Vec<Option<(usize, usize)>>,
    pub(crate) separation: Separation,
    /// A position for each strand, with the strands packed as tightly as the constraints allow.
    pub(crate) packed: Vec<f64>,
}

impl Strands {
    /// Builds the longest strands that do not make the drawing too wide. In a dense graph, straight lines push each
    /// other aside like the steps of a staircase, so there a strand takes in only the columns that would lie near
    /// it anyway.
    pub(crate) fn affordable(columns: &Columns, tree: &ClusterTree) -> Self {
        let loose = Self::new(columns, tree, |_, _| false);
        let x = |column: usize| loose.packed[loose.strand_of[column]];
        let limit = STRAIGHTNESS_COST * loose.width() + 200.0;
        let within =
            |reach: f64| Self::new(columns, tree, |first, other| (x(first) - x(other)).abs() < reach);
        [f64::INFINITY, 400.0, 100.0]
            .into_iter()
            .map(within)
            .find(|strands| strands.width() <= limit)
            .unwrap_or(loose)
    }

    fn new(columns: &Columns, tree: &ClusterTree, may_join: impl Fn(usize, usize) -> bool) -> Self {
        let (strand_of, count) = join(columns, may_join);
        let sides = sides(columns, &strand_of, tree);
        let separation = Separation::new(count, gaps(columns, &strand_of, &sides, tree));
        let mut packed = vec![0.0; count];
        separation.repair(&mut packed);
        Self { strand_of, sides, separation, packed }
    }

    fn width(&self) -> f64 {
        2.0 * self.packed.iter().copied().fold(0.0, f64::max)
    }
}

/// Returns the strand of each column, and the number of strands. No two strands cross. `may_join` gets a strand's
/// first column and a column that would extend it.
fn join(columns: &Columns, may_join: impl Fn(usize, usize) -> bool) -> (Vec<usize>, usize) {
    let all = &columns.all;
    let mut arriving = vec![0_usize; all.len()];
    all.iter().flat_map(|column| &column.below).for_each(|&lower| arriving[lower] += 1);
    let urgency = |upper: usize, lower: usize| match (all[upper].kind, all[lower].kind) {
        (Item::Left(_) | Item::Right(_), _) => Some(0),
        (Item::Trunk, Item::Trunk) => Some(1),
        _ => (all[upper].below.len() == 1 && arriving[lower] == 1).then_some(2),
    };

    let mut first: Vec<usize> = (0..all.len()).collect();
    for row in &columns.rows {
        let links = row.clone().flat_map(|upper| all[upper].below.iter().map(move |&lower| (upper, lower)));
        let mut wishes: Vec<_> =
            links.filter_map(|(upper, lower)| Some((urgency(upper, lower)?, upper, lower))).collect();
        wishes.retain(|&(_, upper, lower)| all[upper].kind.is_side() || may_join(first[upper], lower));
        wishes.sort_unstable();
        let mut granted = BTreeMap::new();
        for (_, upper, lower) in wishes {
            let clear_left = granted.range(..upper).next_back().is_none_or(|(_, &other)| other < lower);
            if clear_left && granted.range(upper..).next().is_none_or(|(_, &other)| other > lower) {
                granted.insert(upper, lower);
                first[lower] = first[upper];
            }
        }
    }

    let (mut strand_of, mut count) = (Vec::with_capacity(all.len()), 0);
    for (column, first) in first.into_iter().enumerate() {
        strand_of.push(if first == column { count } else { strand_of[first] });
        count += usize::from(first == column);
    }
    (strand_of, count)
}

/// The strands of each cluster's left and right side.
fn sides(columns: &Columns, strand_of: &[usize], tree: &ClusterTree) -> Vec<Option<(usize, usize)>> {
    let mut sides: Vec<Option<(usize, usize)>> = vec![None; tree.clusters.len()];
    for (column, &strand) in columns.all.iter().zip(strand_of) {
        match column.kind {
            Item::Left(cluster) => sides[cluster].get_or_insert_default().0 = strand,
            Item::Right(cluster) => sides[cluster].get_or_insert_default().1 = strand,
            Item::Node | Item::Trunk => {}
        }
    }
    sides
}

fn gaps(
    columns: &Columns,
    strand_of: &[usize],
    sides: &[Option<(usize, usize)>],
    tree: &ClusterTree,
) -> Vec<Gap> {
    let neighbours = columns.rows.iter().flat_map(|row| row.clone().skip(1)).map(|right| Gap {
        left: strand_of[right - 1],
        right: strand_of[right],
        gap: distance(&columns.all[right - 1], &columns.all[right], tree),
    });
    let labels = sides.iter().zip(&tree.clusters).filter_map(|(sides, frame)| {
        sides.map(|(left, right)| Gap { left, right, gap: frame.min_size.width })
    });
    neighbours.chain(labels).collect()
}

fn distance(left: &Column, right: &Column, tree: &ClusterTree) -> f64 {
    let gap = match (left.kind, right.kind) {
        (Item::Left(cluster), _) => tree.clusters[cluster].left_padding,
        (_, Item::Right(_)) => PADDING,
        (Item::Trunk, Item::Trunk) => TRUNK_GAP,
        (Item::Trunk, _) | (_, Item::Trunk) => TRUNK_TO_NODE_GAP,
        _ => NODE_GAP,
    };
    left.right + gap + right.left
}
