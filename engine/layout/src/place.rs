//! Gives each column its `x`.
//!
//! Links pull on the [`Strands`] like springs, while the order within each row holds them apart.

use crate::columns::Columns;
use crate::separation::Separation;
use crate::strands::Strands;
use crate::tree::ClusterTree;

/// The empty border of the drawing.
pub(crate) const MARGIN: f64 = 28.0;
/// The strength of the pull towards the middle, which keeps unconnected parts together. A link pulls with strength
/// 1.
const GRAVITY: f64 = 0.02;
const SIDE_TENSION: f64 = 0.15;
const NEAR_PULL: f64 = 0.5;
/// Relaxation stops after about this many moves of a strand.
const MOVE_BUDGET: usize = 30_000;

/// Places the columns and returns the width of the drawing.
pub(crate) fn spread(columns: &mut Columns, tree: &ClusterTree, near: &[(usize, usize)]) -> f64 {
    let Strands { strand_of, sides, separation, packed } = Strands::affordable(columns, tree);
    let mut springs = Springs(vec![Vec::new(); packed.len()]);
    for (index, column) in columns.all.iter().enumerate() {
        column.below.iter().for_each(|&lower| springs.add(strand_of[index], strand_of[lower], 1.0));
    }
    let links = springs.clone();
    for &(first, second) in near {
        springs.add(strand_of[columns.of_item[first]], strand_of[columns.of_item[second]], NEAR_PULL);
    }
    sides.iter().flatten().for_each(|&(left, right)| springs.add(left, right, SIDE_TENSION));

    let mut x = springs.relax(&separation, packed);
    links.straighten(&separation, &mut x);
    // Shrink each box onto its contents, inner clusters first.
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

    fn relax(&self, separation: &Separation, mut x: Vec<f64>) -> Vec<f64> {
        let total =
            |springs: &Vec<(usize, f64)>| GRAVITY + springs.iter().map(|spring| spring.1).sum::<f64>();
        let weight: Vec<f64> = self.0.iter().map(total).collect();
        for _ in 0..(MOVE_BUDGET / x.len()).min(80) {
            // A strand moves only part of the way, or two that pull on each other would swap places for ever.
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

    /// Moves each strand to the median of its neighbours where there is room, which makes links vertical.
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
