//! Pairs the instances of a block that switches between `count` and `for_each`, although settings change too.
//!
//! Such a switch often alters a name or a tag that was made from the index, so no two instances are the same.

use std::collections::BTreeMap;

use planscope_plan::{Address, Change, ChangeReason};
use rustc_hash::FxHashSet;

use super::pair::{Pair, module_keys};

/// Returns the pairs that share a setting, and then those that are paired only by their order.
pub(super) fn pair_up<'a>(olds: &[&'a Change], news: &[&'a Change]) -> (Vec<Pair<'a>>, Vec<Pair<'a>>) {
    let mut blocks: BTreeMap<Address, (Vec<&Change>, Vec<&Change>)> = BTreeMap::new();
    for &old in olds {
        blocks.entry(old.address.without_keys()).or_default().0.push(old);
    }
    for &new in news {
        blocks.entry(new.address.without_keys()).or_default().1.push(new);
    }
    let (mut matched, mut in_order) = (Vec::new(), Vec::new());
    for (mut olds, mut news) in blocks.into_values() {
        let Some(&first) = news.first() else { continue };
        olds.retain(|old| switches_keys((old, first)));
        let found = by_own_settings(&olds, &news);
        let taken: FxHashSet<_> = found.iter().flat_map(|(old, new)| [&old.address, &new.address]).collect();
        olds.retain(|old| !taken.contains(&old.address));
        news.retain(|new| !taken.contains(&new.address));
        matched.extend(found);
        if olds.len() == news.len() {
            if olds.len() == 1 { &mut matched } else { &mut in_order }.extend(olds.into_iter().zip(news));
        }
    }
    (matched, in_order)
}

/// Whether the block, or a module around it, has another kind of key than it had.
fn switches_keys((old, new): Pair<'_>) -> bool {
    let has_names = |change| module_keys(change).any(|key| key.as_string().is_some());
    match old.reason {
        Some(ChangeReason::WrongRepetition) => true,
        Some(ChangeReason::NoModule) => has_names(old) != has_names(new),
        _ => false,
    }
}

/// Pairs instances by the values that exactly one old and one new instance have. Pairs that share more values win.
fn by_own_settings<'a>(olds: &[&'a Change], news: &[&'a Change]) -> Vec<Pair<'a>> {
    let mut holders: BTreeMap<(String, String), [Vec<usize>; 2]> = BTreeMap::new();
    let befores = olds.iter().map(|old| &old.before).enumerate().map(|it| (0, it));
    let afters = news.iter().map(|new| &new.after).enumerate().map(|it| (1, it));
    for (side, (index, object)) in befores.chain(afters.filter(|_| !olds.is_empty())) {
        object.walk(&mut |path, part| {
            if part.is_known() && !part.is_null() && part.size().is_none() {
                let setting = (path.to_string(), part.clone().without_secrecy().to_string());
                holders.entry(setting).or_default()[side].push(index);
            }
            true
        });
    }
    let mut shared: BTreeMap<(usize, usize), usize> = BTreeMap::new();
    for [old, new] in holders.values() {
        if let (&[old], &[new]) = (old.as_slice(), new.as_slice()) {
            *shared.entry((old, new)).or_default() += 1;
        }
    }
    let mut ranked: Vec<_> = shared.into_iter().collect();
    ranked.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let (mut old_is_taken, mut new_is_taken) = (vec![false; olds.len()], vec![false; news.len()]);
    let mut pairs = Vec::new();
    for ((old, new), _) in ranked {
        if !old_is_taken[old] && !new_is_taken[new] {
            (old_is_taken[old], new_is_taken[new]) = (true, true);
            pairs.push((olds[old], news[new]));
        }
    }
    pairs
}
