//! Counts where links cross, given each item's position in its row.

use crate::layers::Layers;

/// Counts all crossings, as inversions in a Fenwick tree (Barth, Mutzel and Jünger).
pub(crate) fn total(layers: &Layers, rows: &[Vec<usize>], position: &[usize]) -> usize {
    let mut crossings = 0;
    let mut ends_from = Vec::new();
    for (upper, lower) in rows.iter().zip(rows.iter().skip(1)) {
        // The tree is mirrored, so that a prefix sum counts the ends to the right of a position.
        let mirrored = |item: usize| lower.len() - position[item];
        ends_from.clear();
        ends_from.resize(lower.len() + 1, 0_usize);
        for &item in upper {
            for &end in &layers.below[item] {
                let mut index = mirrored(end) - 1;
                while index > 0 {
                    crossings += ends_from[index];
                    index &= index - 1;
                }
            }
            for &end in &layers.below[item] {
                let mut index = mirrored(end);
                while index < ends_from.len() {
                    ends_from[index] += 1;
                    index += index & index.wrapping_neg();
                }
            }
        }
    }
    crossings
}

/// How many crossings go away if two neighbours in a row change places.
pub(crate) fn saved_by_swap(layers: &Layers, position: &[usize], left: usize, right: usize) -> isize {
    let mut saved = 0;
    for neighbours in [&layers.above, &layers.below] {
        // Comparing two hubs is quadratic, and the barycentre has placed them well already.
        if neighbours[left].len() * neighbours[right].len() > 1024 {
            return 0;
        }
        for &first in &neighbours[left] {
            for &second in &neighbours[right] {
                saved += position[first].cmp(&position[second]) as isize;
            }
        }
    }
    saved
}
