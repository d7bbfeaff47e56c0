//! Aligns two sequences by a longest common subsequence.

use std::collections::BTreeMap;

/// The most equal items that one item is tried against. With more, only those at a similar position are tried. That
/// keeps the work near linear, but may miss the very longest subsequence.
const MAX_CANDIDATES: usize = 32;

/// The index pairs of equal items, ascending on both sides. An item with no key equals nothing.
pub(super) fn common_subsequence<K: Ord>(before: &[Option<K>], after: &[Option<K>]) -> Vec<(usize, usize)> {
    let mut positions: BTreeMap<&K, (Vec<usize>, usize)> = BTreeMap::new();
    for (index, key) in after.iter().enumerate() {
        key.iter().for_each(|key| positions.entry(key).or_default().0.push(index));
    }
    // Hunt and Szymanski's method: `ends[n]` is the match that ends a subsequence of n + 1 the soonest.
    let mut matches: Vec<Match> = Vec::new();
    let mut ends: Vec<usize> = Vec::new();
    for (old, key) in before.iter().enumerate() {
        let Some((equals, rank)) = key.as_ref().and_then(|key| positions.get_mut(key)) else { continue };
        let first = rank.saturating_sub(MAX_CANDIDATES / 2).min(equals.len().saturating_sub(MAX_CANDIDATES));
        *rank += 1;
        for &new in equals[first..].iter().take(MAX_CANDIDATES).rev() {
            let length = ends.partition_point(|&end| matches[end].new < new);
            let previous = length.checked_sub(1).map(|shorter| ends[shorter]);
            match ends.get_mut(length) {
                Some(end) if matches[*end].new == new => continue,
                Some(end) => *end = matches.len(),
                None => ends.push(matches.len()),
            }
            matches.push(Match { old, new, previous });
        }
    }
    let chain = std::iter::successors(ends.last().copied(), |&link| matches[link].previous);
    let mut pairs: Vec<_> = chain.map(|link| (matches[link].old, matches[link].new)).collect();
    pairs.reverse();
    pairs
}

struct Match {
    old: usize,
    new: usize,
    previous: Option<usize>,
}

/// The index of one item in Before and in After. It is `None` on a side that lacks the item.
pub(super) type Row = (Option<usize>, Option<usize>);

/// Every item of both sides, in order. Between two matches, the leading items that `pairs_up` accepts
/// share a row; then come the other old items, and then the other new ones.
pub(super) fn rows<K: Ord>(
    before: &[Option<K>],
    after: &[Option<K>],
    pairs_up: impl Fn(usize, usize) -> bool,
) -> Vec<Row> {
    let mut rows = Vec::new();
    let (mut old, mut new) = (0, 0);
    for (old_end, new_end) in
        common_subsequence(before, after).into_iter().chain([(before.len(), after.len())])
    {
        while old < old_end && new < new_end && pairs_up(old, new) {
            rows.push((Some(old), Some(new)));
            (old, new) = (old + 1, new + 1);
        }
        rows.extend((old..old_end).map(|index| (Some(index), None)));
        rows.extend((new..new_end).map(|index| (None, Some(index))));
        if old_end < before.len() {
            rows.push((Some(old_end), Some(new_end)));
        }
        (old, new) = (old_end + 1, new_end + 1);
    }
    rows
}
