//! Walks a map of Before and a map of After together, key by key.

use std::collections::{BTreeMap, BTreeSet};

/// Each key of either map, in order, with its value in each.
pub(crate) fn paired<K: Ord, V>(maps: [&BTreeMap<K, V>; 2]) -> impl Iterator<Item = (&K, [Option<&V>; 2])> {
    let keys: BTreeSet<&K> = maps.iter().flat_map(|map| map.keys()).collect();
    keys.into_iter().map(move |key| (key, maps.map(|map| map.get(key))))
}
