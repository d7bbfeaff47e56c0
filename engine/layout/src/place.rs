//! Gives each column its `x`.
//!
//! Columns that should line up form a strand, which moves as one: a cluster's side, a trunk, or a plain
//! chain. Links then pull on the strands like springs while the rows' order holds them apart.

use std::collections::BTreeMap;

use crate::columns::{Column, Columns, NODE_GAP};
use crate::layers::Item;
use crate::separation::{Gap, Separation};
use crate::tree::{PADDING, Tree};

/// The empty border of the drawing.
pub(crate) const MARGIN: f64 = 28.0;
const TRUNK_GAP: f64 = 8.0;
const TRUNK_TO_NODE_GAP: f64 = 16.0;
/// The pull towards the middle that keeps unconnected parts together, where a link pulls with 1.
const GRAVITY: f64 = 0.02;
const SIDE_TENSION: f64 = 0.15;
const NEAR_PULL: f64 = 0.5;
/// Relaxation stops after about this many moves of a strand.
const MOVE_BUDGET: usize = 30_000;

/// Places the columns and returns the width of the drawing.
pub(crate) fn spread(columns: &mut Columns, tree: &Tree, near: &[(usize, usize)]) -> f64 {
    let (strand_of, count) = strands(columns);
    let sides = sides(columns, &strand_of, tree);
    let separation = Separation::new(count, gaps(columns, &strand_of, &sides, tree));

    let mut springs = Springs(vec![Vec::new(); count]);
    for (index, column) in columns.all.iter().enumerate() {
        column.below.iter().for_each(|&lower| springs.add(strand_of[index], strand_of[lower], 1.0));
    }
    let links = springs.clone();
    for &(first, second) in near {
        springs.add(strand_of[columns.of_item[first]], strand_of[columns.of_item[second]], NEAR_PULL);
    }
    sides.iter().flatten().for_each(|&(left, right)| springs.add(left, right, SIDE_TENSION));

    let mut x = springs.relax(&separation);
    links.straighten(&separation, &mut x);
    // Inner clusters first, so that each box shrinks onto what it holds.
    for &(left, right) in sides.iter().rev().flatten() {
        x[left] = separation.greatest(left, &x);
        x[right] = separation.least(right, &x);
    }

    let extents = || columns.all.iter().zip(&strand_of).map(|(column, &strand)| (column, x[strand]));
    let left = extents().map(|(column, x)| x - column.left).fold(f64::INFINITY, f64::min);
    let right = extents().map(|(column, x)| x + column.right).fold(f64::NEG_INFINITY, f64::max);
    for (column, &strand) in columns.all.iter_mut().zip(&strand_of) {
        column.x = x[strand] - left + MARGIN;
    }
    right - left + 2.0 * MARGIN
}

/// The strand of each column, and the number of strands. No two strands cross.
fn strands(columns: &Columns) -> (Vec<usize>, usize) {
    let all = &columns.all;
    let mut arriving = vec![0_usize; all.len()];
    all.iter().flat_map(|column| &column.below).for_each(|&lower| arriving[lower] += 1);
    let urgency = |upper: usize, lower: usize| match (all[upper].kind, all[lower].kind) {
        (Item::Left(_) | Item::Right(_), _) => Some(0),
        (Item::Trunk, Item::Trunk) => Some(1),
        _ => (all[upper].below.len() == 1 && arriving[lower] == 1).then_some(2),
    };

    let mut continues = vec![None; all.len()];
    for row in &columns.rows {
        let links = row.clone().flat_map(|upper| all[upper].below.iter().map(move |&lower| (upper, lower)));
        let mut wishes: Vec<_> =
            links.filter_map(|(upper, lower)| Some((urgency(upper, lower)?, upper, lower))).collect();
        wishes.sort_unstable();
        let mut granted = BTreeMap::new();
        for (_, upper, lower) in wishes {
            let clear_left = granted.range(..upper).next_back().is_none_or(|(_, &other)| other < lower);
            if clear_left && granted.range(upper..).next().is_none_or(|(_, &other)| other > lower) {
                granted.insert(upper, lower);
                continues[lower] = Some(upper);
            }
        }
    }

    let (mut strand_of, mut count) = (Vec::with_capacity(all.len()), 0);
    for upper in continues {
        strand_of.push(upper.map_or(count, |upper| strand_of[upper]));
        count += usize::from(upper.is_none());
    }
    (strand_of, count)
}

/// The strands of each cluster's left and right side.
fn sides(columns: &Columns, strand_of: &[usize], tree: &Tree) -> Vec<Option<(usize, usize)>> {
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

fn gaps(columns: &Columns, strand_of: &[usize], sides: &[Option<(usize, usize)>], tree: &Tree) -> Vec<Gap> {
    let neighbours = columns.rows.iter().flat_map(|row| row.clone().skip(1)).map(|right| Gap {
        left: strand_of[right - 1],
        right: strand_of[right],
        gap: distance(&columns.all[right - 1], &columns.all[right], tree),
    });
    let labels = sides
        .iter()
        .zip(&tree.clusters)
        .filter_map(|(sides, frame)| sides.map(|(left, right)| Gap { left, right, gap: frame.least.width }));
    neighbours.chain(labels).collect()
}

fn distance(left: &Column, right: &Column, tree: &Tree) -> f64 {
    let gap = match (left.kind, right.kind) {
        (Item::Left(cluster), _) => tree.clusters[cluster].left_padding,
        (_, Item::Right(_)) => PADDING,
        (Item::Trunk, Item::Trunk) => TRUNK_GAP,
        (Item::Trunk, _) | (_, Item::Trunk) => TRUNK_TO_NODE_GAP,
        _ => NODE_GAP,
    };
    left.right + gap + right.left
}

/// For each strand, the strands that pull on it and how hard.
#[derive(Clone)]
struct Springs(Vec<Vec<(usize, f64)>>);

impl Springs {
    fn add(&mut self, first: usize, second: usize, pull: f64) {
        if first != second {
            self.0[first].push((second, pull));
            self.0[second].push((first, pull));
        }
    }

    fn relax(&self, separation: &Separation) -> Vec<f64> {
        let mut x = vec![0.0; self.0.len()];
        separation.repair(&mut x);
        let total =
            |springs: &Vec<(usize, f64)>| GRAVITY + springs.iter().map(|spring| spring.1).sum::<f64>();
        let weight: Vec<f64> = self.0.iter().map(total).collect();
        for _ in 0..(MOVE_BUDGET / x.len()).min(80) {
            // A strand goes only part of the way, or two that pull on each other would swap for ever.
            let wanted = |(strand, springs): (usize, &Vec<(usize, f64)>)| {
                let balance =
                    springs.iter().map(|&(other, pull)| x[other] * pull).sum::<f64>() / weight[strand];
                0.25 * x[strand] + 0.75 * balance
            };
            let wanted: Vec<f64> = self.0.iter().enumerate().map(wanted).collect();
            x = separation.project(&wanted, &weight);
        }
        x
    }

    /// Moves each strand to the median of its neighbours where there is room, which makes links upright.
    fn straighten(&self, separation: &Separation, x: &mut [f64]) {
        let mut others = Vec::new();
        let strands = 0..x.len();
        for strand in strands.clone().chain(strands.clone().rev()).chain(strands) {
            others.clear();
            others.extend(self.0[strand].iter().map(|&(other, _)| x[other]));
            others.sort_unstable_by(f64::total_cmp);
            if let Some(&high) = others.get(others.len() / 2) {
                let median = x[strand].min(high).max(others[(others.len() - 1) / 2]);
                x[strand] = median.min(separation.greatest(strand, x)).max(separation.least(strand, x));
            }
        }
    }
}
