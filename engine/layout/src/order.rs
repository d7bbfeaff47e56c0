//! Orders each row so that few links cross, by barycentre sweeps and then swaps of neighbours.
//!
//! A cluster moves as one unit among its siblings. It keeps the order that it had with other clusters in the row
//! just swept (Forster's constraints), so that its box can be a rectangle.

use std::ops::Range;

use crate::layers::{Item, Layers};
use crate::{Diagram, crossings};

/// Sweeps stop after about this many visits to an item, or sooner when they no longer help.
const VISIT_BUDGET: usize = 400_000;
const NEAR_WEIGHT: f64 = 0.3;

/// Reorders the rows. It keeps the previous drawing's order unless a fresh one has clearly fewer crossings.
pub(crate) fn untangle(layers: &mut Layers, diagram: &Diagram) {
    let mut partner = vec![None; diagram.nodes.len()];
    for &(first, second) in &diagram.near {
        (partner[first], partner[second]) = (Some(second), Some(first));
    }
    let ranks: Vec<Option<f64>> = diagram.nodes.iter().map(|node| node.previous_rank).collect();

    let (fresh_crossings, mut rows) = Sweeper::new(layers, &partner, &[]).best();
    if !rows.iter().all(|row| row.iter().filter_map(|&item| *ranks.get(item)?).is_sorted()) {
        let (crossings, pinned) = Sweeper::new(layers, &partner, &ranks).best();
        if crossings <= fresh_crossings + fresh_crossings / 4 + 2 {
            rows = pinned;
        }
    }
    layers.rows = rows;
}

struct Sweeper<'a> {
    layers: &'a Layers,
    partner: &'a [Option<usize>],
    /// Each node's rank in the previous drawing. Nodes that have one keep their order among themselves.
    ranks: &'a [Option<f64>],
    rows: Vec<Vec<usize>>,
    position: Vec<usize>,
}

/// What a sweep sorts: one item, or a cluster with everything that it holds in one row.
#[derive(Clone)]
struct Unit {
    slots: Range<usize>,
    pull: f64,
    weight: f64,
    rank: Option<f64>,
    /// For a cluster that also spans the row just swept, its position there.
    continues: Option<f64>,
}

impl<'a> Sweeper<'a> {
    fn new(layers: &'a Layers, partner: &'a [Option<usize>], ranks: &'a [Option<f64>]) -> Self {
        let position = vec![0; layers.items.len()];
        let mut sweeper = Self { layers, partner, ranks, rows: layers.rows.clone(), position };
        (0..layers.rows.len()).for_each(|row| sweeper.number(row));
        sweeper
    }

    fn best(mut self) -> (usize, Vec<Vec<usize>>) {
        let sweeps = (VISIT_BUDGET / self.layers.items.len()).clamp(3, 24);
        let mut best = (usize::MAX, Vec::new());
        let mut fruitless = 0;
        for sweep in 0..sweeps {
            self.sweep(sweep % 2 == 0);
            self.swap_neighbours(sweep % 4 >= 2);
            let crossings = crossings::total(self.layers, &self.rows, &self.position);
            fruitless += 1;
            if crossings < best.0 {
                (best, fruitless) = ((crossings, self.rows.clone()), 0);
            }
            if best.0 == 0 || fruitless == 6 {
                break;
            }
        }
        best
    }

    fn number(&mut self, row: usize) {
        for (position, &item) in self.rows[row].iter().enumerate() {
            self.position[item] = position;
        }
    }

    fn sweep(&mut self, downward: bool) {
        let layers = self.layers;
        let count = self.rows.len();
        for step in 0..count {
            let (row, fixed) =
                if downward { (step, &layers.above) } else { (count - 1 - step, &layers.below) };
            self.sort_row(row, fixed);
        }
    }

    fn sort_row(&mut self, row: usize, fixed: &[Vec<usize>]) {
        let mut items = self.rows[row].clone();
        let mut units: Vec<Unit> = Vec::with_capacity(items.len());
        let mut open = Vec::new();
        for slot in 0..items.len() {
            let item = items[slot];
            units.push(self.unit(item, slot, fixed));
            match self.layers.items[item] {
                Item::Left(_) => open.push(units.len() - 1),
                Item::Right(_) => {
                    let left = open.pop().unwrap_or_default();
                    let right = units.len() - 1;
                    arrange(&mut units[left + 1..right], &mut items);
                    let mut cluster = merge(&units[left..]);
                    cluster.continues = fixed[item].first().map(|&side| self.position[side] as f64);
                    units.truncate(left);
                    units.push(cluster);
                }
                Item::Node | Item::Trunk => {}
            }
        }
        arrange(&mut units, &mut items);
        self.rows[row] = items;
        self.number(row);
    }

    /// The item's position in its row, scaled from 0 to 1 so that rows of different lengths can be compared.
    fn share(&self, item: usize) -> f64 {
        (self.position[item] as f64 + 0.5) / self.rows[self.layers.row_of[item]].len() as f64
    }

    fn unit(&self, item: usize, slot: usize, fixed: &[Vec<usize>]) -> Unit {
        let mut pull: f64 = fixed[item].iter().map(|&neighbour| self.share(neighbour)).sum();
        let mut weight = fixed[item].len() as f64;
        if let Some(&Some(partner)) = self.partner.get(item) {
            pull += NEAR_WEIGHT * self.share(partner);
            weight += NEAR_WEIGHT;
        }
        if weight == 0.0 {
            // Unconnected nodes gather at the end, out of the way. Other items with no neighbour on this side stay
            // where they are.
            let unconnected = self.layers.items[item] == Item::Node && !self.layers.is_connected(item);
            weight = if unconnected { 1.0 / 1_048_576.0 } else { 1.0 / 1024.0 };
            pull = weight * if unconnected { 1.0 } else { self.share(item) };
        }
        Unit { slots: slot..slot + 1, pull, weight, rank: self.rank(item), continues: None }
    }

    fn rank(&self, item: usize) -> Option<f64> {
        *self.ranks.get(item)?
    }

    /// Swaps neighbours where that removes crossings. If `restless`, swaps that gain nothing are made too, to
    /// escape a local minimum.
    fn swap_neighbours(&mut self, restless: bool) {
        let passes = if self.layers.items.len() > VISIT_BUDGET / 8 { 1 } else { 4 };
        for pass in 0..passes {
            let least = if restless && pass == 0 { 0 } else { 1 };
            let swaps: usize = (0..self.rows.len()).map(|row| self.swap_in_row(row, least)).sum();
            if swaps == 0 {
                break;
            }
        }
    }

    fn swap_in_row(&mut self, row: usize, least_saving: isize) -> usize {
        let layers = self.layers;
        let mut swaps = 0;
        for slot in 1..self.rows[row].len() {
            let (left, right) = (self.rows[row][slot - 1], self.rows[row][slot]);
            let fixed = layers.items[left].is_side()
                || layers.items[right].is_side()
                || (self.rank(left).is_some() && self.rank(right).is_some());
            // Only two trunks may swap for no gain. That keeps similar nodes in their given order, and unconnected
            // ones together.
            let least = if layers.items[left] == layers.items[right] && layers.items[left] == Item::Trunk {
                least_saving
            } else {
                1
            };
            if !fixed && crossings::saved_by_swap(layers, &self.position, left, right) >= least {
                self.rows[row].swap(slot - 1, slot);
                self.position.swap(left, right);
                swaps += 1;
            }
        }
        swaps
    }
}

fn merge(units: &[Unit]) -> Unit {
    let start = units.first().map_or(0, |unit| unit.slots.start);
    let end = units.last().map_or(0, |unit| unit.slots.end);
    Unit {
        slots: start..end,
        pull: units.iter().map(|unit| unit.pull).sum(),
        weight: units.iter().map(|unit| unit.weight).sum(),
        rank: units.iter().find_map(|unit| unit.rank),
        continues: None,
    }
}

/// Sorts sibling units by barycentre, and reorders the stretch of `items` that they cover to match.
fn arrange(units: &mut [Unit], items: &mut [usize]) {
    let Some(start) = units.first().map(|unit| unit.slots.start) else { return };
    // Rounding keeps equal barycentres equal, whatever the order of their sums.
    units.sort_by_cached_key(|unit| (unit.pull / unit.weight * 1e9).round() as u64);
    impose(units, |unit| unit.rank);
    impose(units, |unit| unit.continues);
    let moved: Vec<usize> = units.iter().flat_map(|unit| &items[unit.slots.clone()]).copied().collect();
    items[start..start + moved.len()].copy_from_slice(&moved);
}

/// Sorts the units that have a key among their own positions, and leaves the others where they are.
fn impose(units: &mut [Unit], key: fn(&Unit) -> Option<f64>) {
    let mut keyed: Vec<(f64, Unit)> =
        units.iter().filter_map(|unit| Some((key(unit)?, unit.clone()))).collect();
    keyed.sort_by(|first, second| first.0.total_cmp(&second.0));
    for (place, (_, unit)) in units.iter_mut().filter(|unit| key(unit).is_some()).zip(keyed) {
        *place = unit;
    }
}
