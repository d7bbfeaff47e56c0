//! Finds, in one plan, the destroys and creates that look like one object under a new address.

use std::collections::BTreeMap;

use ecow::EcoString;
use planscope_plan::{Action, Address, Change, ChangeReason, ResourceMode};
use planscope_value::Value;
use rustc_hash::FxHashSet;

use super::pair::{Pair, is_rekeyed, module_keys};
use super::{references, rekeyed};
use crate::values::agrees;

pub(super) struct Pairing<'a> {
    pub(super) pairs: Vec<Pair<'a>>,
    /// The old addresses of the instances that no setting tells apart, and that are paired only by their order.
    pub(super) guessed: FxHashSet<&'a str>,
    /// The old addresses of the pairs whose settings differ so much that they are offered only if a trial plan
    /// confirms them.
    pub(super) unlike: FxHashSet<&'a str>,
}

impl<'a> Pairing<'a> {
    pub(super) fn of(changes: &'a [Change]) -> Self {
        let mut by_type: BTreeMap<(&str, &str), Candidates<'_>> = BTreeMap::new();
        for change in changes.iter().filter(|change| is_candidate(change)) {
            let candidates = by_type.entry((&change.provider, change.address.type_name())).or_default();
            if change.action == Action::Delete { &mut candidates.old } else { &mut candidates.new }
                .push(change);
        }
        let (mut sure, mut guesses, mut unlike) = (Vec::new(), Vec::new(), FxHashSet::default());
        for mut candidates in by_type.into_values().filter(|it| !it.old.is_empty() && !it.new.is_empty()) {
            candidates.pair_alike();
            let lookalikes = lookalikes(&candidates.pairs);
            for pair in candidates.pairs {
                if lookalikes.contains(&pair.0.address) { &mut guesses } else { &mut sure }.push(pair);
            }
            let (matched, in_order) = rekeyed::pair_up(&candidates.old, &candidates.new);
            let edited = matched.iter().chain(&in_order).filter(|&&pair| !is_similar(pair));
            unlike.extend(edited.map(|(old, _)| old.address.as_str()));
            sure.extend(matched);
            guesses.extend(in_order);
        }
        let (followed, guesses) = references::follow(&sure, guesses);
        let guessed = guesses.iter().map(|(old, _)| old.address.as_str()).collect();
        Self { pairs: [sure, followed, guesses].concat(), guessed, unlike }
    }
}

/// The old addresses of the instances that change their key and look just like another that does.
fn lookalikes<'a>(pairs: &[Pair<'a>]) -> FxHashSet<&'a Address> {
    let mut alike: BTreeMap<_, Vec<&Address>> = BTreeMap::new();
    for (old, new) in pairs.iter().filter(|&&pair| is_rekeyed(pair)) {
        let look: Vec<_> =
            settings(new).map(|(name, value)| (name, value.clone().without_secrecy().to_string())).collect();
        alike.entry((new.address.without_keys(), look)).or_default().push(&old.address);
    }
    alike.into_values().filter(|addresses| addresses.len() > 1).flatten().collect()
}

fn is_candidate(change: &Change) -> bool {
    let is_plain = change.deposed.is_none() && !change.is_ghost;
    // A log has no values by which to tell a rename.
    let has_values = change.stated_diff.as_ref().is_none_or(|diff| !diff.is_empty());
    is_plain
        && has_values
        && change.address.mode() == ResourceMode::Managed
        && matches!(change.action, Action::Create | Action::Delete)
}

pub(super) fn block(change: &Change) -> &str {
    change.address.block_text()
}

/// The attributes of a new object that are known already.
fn settings(change: &Change) -> impl Iterator<Item = (&EcoString, &Value)> {
    change
        .after
        .as_attributes()
        .into_iter()
        .flatten()
        .filter(|(_, value)| value.is_known() && !value.is_null() && value.size() != Some(0))
}

pub(super) fn disagreements<'a>((old, new): Pair<'a>) -> Vec<&'a EcoString> {
    let differing =
        settings(new).filter(|(name, value)| !old.before.get(name).is_some_and(|old| agrees(old, value)));
    differing.map(|(name, _)| name).collect()
}

/// The destroys and creates of one type that have no partner yet.
#[derive(Default)]
struct Candidates<'a> {
    old: Vec<&'a Change>,
    new: Vec<&'a Change>,
    pairs: Vec<Pair<'a>>,
}

/// Keys under which an old and a new address may match, from the most specific to the least.
const MATCH_KEYS: [fn(&Change) -> String; 6] = [
    |change| {
        module_keys(change).fold(change.address.local().to_owned(), |inner, key| format!("{key}{inner}"))
    },
    |change| change.address.local().to_owned(),
    |change| block(change).to_owned(),
    |change| change.address.name().to_string(),
    |change| format!("{:?}", Some(change.address.key()).filter(|key| !key.is_none())),
    |_| String::new(),
];

impl<'a> Candidates<'a> {
    fn pair_alike(&mut self) {
        let known = |change: &'a Change| -> Vec<&'a EcoString> {
            settings(change).filter(|(_, value)| value.is_wholly_known()).map(|(name, _)| name).collect()
        };
        let mut shapes: Vec<Vec<&EcoString>> = self.new.iter().map(|&change| known(change)).collect();
        shapes.sort_by(|a, b| b.len().cmp(&a.len()).then_with(|| a.cmp(b)));
        shapes.dedup();
        for (names, similarity) in
            shapes.iter().flat_map(|names| MATCH_KEYS.map(|similarity| (names, similarity)))
        {
            let key = |change: &Change, object: &Value| {
                let values = names
                    .iter()
                    .map(|name| object.get(name).map(|value| value.clone().without_secrecy().to_string()));
                (similarity(change), values.collect::<Vec<_>>())
            };
            let is_same = |pair: Pair<'a>| disagreements(pair).is_empty() && is_plausible(pair);
            self.pair_by(
                |old| key(old, &old.before),
                |new| (known(new) == *names).then(|| key(new, &new.after)),
                is_same,
            );
        }
        // The settings may have been edited along with the move, so accept a similar object.
        self.pair_by(MATCH_KEYS[0], |new| Some(MATCH_KEYS[0](new)), is_similar);
        if self.old.len() == 1 && self.new.len() == 1 {
            self.pair_by(|_| (), |_| Some(()), |pair| is_similar(pair) && !is_turnover(pair));
        }
    }

    /// Groups the old and the new changes by key, and pairs those of each group in order. A group must have as many
    /// of each, unless it lies within one block.
    fn pair_by<K: Ord>(
        &mut self,
        old_key: impl Fn(&'a Change) -> K,
        new_key: impl Fn(&'a Change) -> Option<K>,
        fits: impl Fn(Pair<'a>) -> bool,
    ) {
        let mut groups: BTreeMap<K, (Vec<&Change>, Vec<&Change>)> = BTreeMap::new();
        for (key, new) in self.new.iter().filter_map(|&new| Some((new_key(new)?, new))) {
            groups.entry(key).or_default().1.push(new);
        }
        if groups.is_empty() {
            return;
        }
        for &old in &self.old {
            groups.entry(old_key(old)).and_modify(|group| group.0.push(old));
        }
        // Among unrelated blocks that look alike, any pairing would be a guess.
        let is_one_block = |side: &[&Change]| side.windows(2).all(|two| block(two[0]) == block(two[1]));
        let groups = groups.into_values().filter(|(old, new)| {
            is_one_block(old)
                && is_one_block(new)
                && (old.len() == new.len()
                    || old.first().zip(new.first()).is_some_and(|(old, new)| block(old) == block(new)))
        });
        let found: Vec<Pair<'a>> =
            groups.flat_map(|(old, new)| old.into_iter().zip(new)).filter(|&pair| fits(pair)).collect();
        let taken: FxHashSet<&str> =
            found.iter().flat_map(|(old, new)| [old.address.as_str(), &new.address]).collect();
        self.old.retain(|change| !taken.contains(change.address.as_str()));
        self.new.retain(|change| !taken.contains(change.address.as_str()));
        self.pairs.extend(found);
    }
}

fn is_similar(pair: Pair<'_>) -> bool {
    disagreements(pair).len() * 2 < settings(pair.1).count()
}

/// With no setting to compare, only a vanished block or a new kind of key suggests a move.
fn is_plausible(pair: Pair<'_>) -> bool {
    settings(pair.1).next().is_some() || !is_turnover(pair)
}

/// Whether the old instance was only dropped from a `count` or `for_each` that the block still has.
fn is_turnover((old, _): Pair<'_>) -> bool {
    matches!(old.reason, Some(ChangeReason::CountIndex | ChangeReason::EachKey | ChangeReason::EnabledFalse))
}
