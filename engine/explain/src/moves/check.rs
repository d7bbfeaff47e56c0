//! Settles the pairs by planning with their `moved` blocks.
//!
//! Once an object has moved, its id is known again, and that tells apart the instances that refer to it. So
//! pairs are accepted in rounds, each on the plan that the earlier ones lead to.

use std::ops::Range;

use planscope_plan::{Action, Change, MoveTrial, Plan};
use rustc_hash::{FxHashMap, FxHashSet};

use super::offers::{MoveOffer, RemainingChanges, offers};
use super::pair::{Pair, changes_module_key, is_rekeyed};
use super::pairing::Pairing;
use super::references::origins;

/// Each round plans again. The last round accepts all the pairs that still wait.
const MAX_ROUNDS: usize = 8;

/// An offer, and the byte range of its blocks in the text given to the trial plan.
type Placed<'a> = (MoveOffer<'a>, Range<usize>);

/// Returns the offers that a trial plan confirms. `try_moves` returns `None` if there is no configuration to plan.
pub(super) fn checked_offers<'a>(
    plan: &'a Plan,
    try_moves: &dyn Fn(&str) -> Option<MoveTrial>,
) -> Vec<MoveOffer<'a>> {
    let first = Pairing::of(&plan.changes);
    if first.pairs.is_empty() {
        return Vec::new();
    }
    let originals = by_address(&plan.changes);
    let (mut accepted, mut guessed) = (Vec::<Pair<'a>>::new(), FxHashSet::<&'a str>::default());
    let mut last: Option<(MoveTrial, Vec<Placed<'a>>)> = None;
    for round in 1..=MAX_ROUNDS {
        let later = last.as_ref().map(|(trial, _)| Pairing::of(&trial.changes));
        let pairing = later.as_ref().unwrap_or(&first);
        let taken: FxHashSet<&str> = accepted.iter().flat_map(|(old, new)| [text(old), text(new)]).collect();
        let original = |change: &Change| {
            originals
                .get(text(change))
                .copied()
                .filter(|it| it.action == change.action && !taken.contains(text(it)))
        };
        let fresh: Vec<Pair<'a>> =
            pairing.pairs.iter().filter_map(|(old, new)| original(old).zip(original(new))).collect();
        if fresh.is_empty() {
            break;
        }
        let waiting = if round < MAX_ROUNDS { waiting(pairing) } else { FxHashSet::default() };
        let is_stuck = fresh.iter().all(|(old, _)| waiting.contains(text(old)));
        for (old, new) in fresh.into_iter().filter(|(old, _)| is_stuck || !waiting.contains(text(old))) {
            guessed.extend(pairing.guessed.contains(text(old)).then(|| text(old)));
            accepted.push((old, new));
        }
        let (blocks, placed) = in_one_text(offers(plan, accepted.clone(), &guessed));
        match try_moves(&blocks) {
            Some(trial) => last = Some((trial, placed)),
            None => return unchecked(plan, &first),
        }
    }
    last.map(|(trial, placed)| judged(&trial, placed)).unwrap_or_default()
}

/// With no plan to confirm them, only the pairs that look alike are offered.
fn unchecked<'a>(plan: &'a Plan, pairing: &Pairing<'a>) -> Vec<MoveOffer<'a>> {
    let pairs = pairing.pairs.iter().copied().filter(|(old, _)| !pairing.unlike.contains(text(old)));
    offers(plan, pairs.collect(), &pairing.guessed)
}

/// The old addresses of the pairs to leave for a later round: those that change their key and refer to an instance
/// that has not moved yet. The contents of a module with a new key wait together, since one block moves them all.
fn waiting<'a>(pairing: &Pairing<'a>) -> FxHashSet<&'a str> {
    let unit = |(old, new): Pair<'a>| match changes_module_key((old, new)) {
        false => text(new),
        true => new.address.module().as_str(),
    };
    let pending: FxHashMap<&str, &str> =
        pairing.pairs.iter().map(|&pair| (text(pair.1), unit(pair))).collect();
    let waits = |pair: &Pair<'a>| {
        let is_elsewhere = |address: &str| pending.get(address).is_some_and(|&other| other != unit(*pair));
        origins(&pair.1.after).iter().any(|origin| is_elsewhere(&origin.address))
    };
    let rekeyed = || pairing.pairs.iter().copied().filter(|&pair| is_rekeyed(pair));
    let units: FxHashSet<&str> = rekeyed().filter(waits).map(unit).collect();
    rekeyed().filter(|&pair| units.contains(unit(pair))).map(|(old, _)| text(old)).collect()
}

fn in_one_text(offers: Vec<MoveOffer<'_>>) -> (String, Vec<Placed<'_>>) {
    let (mut blocks, mut placed) = (String::new(), Vec::new());
    for offer in offers {
        let start = blocks.len();
        blocks.extend(offer.blocks());
        placed.push((offer, start..blocks.len()));
    }
    (blocks, placed)
}

/// Drops the offers that cause an error, and the moves after which the object is still destroyed.
fn judged<'a>(trial: &MoveTrial, placed: Vec<Placed<'a>>) -> Vec<MoveOffer<'a>> {
    let changes = by_address(&trial.changes);
    let action = |(_, new): &Pair<'_>| changes.get(text(new)).map(|change| change.action);
    let is_kept = |pair: &Pair<'_>| matches!(action(pair), Some(Action::NoOp | Action::Update));
    let judge = |(mut offer, range): Placed<'a>| {
        if trial.refused.range(range).next().is_some() || !offer.pairs.iter().any(is_kept) {
            return None;
        }
        if offer.whole.is_none() {
            offer.pairs.retain(is_kept);
        }
        let mut verdict = RemainingChanges::default();
        for change in offer.pairs.iter().filter_map(|(_, new)| changes.get(text(new))) {
            match change.action {
                Action::NoOp => {}
                Action::Update if change.may_replace.is_empty() => verdict.updated += 1,
                Action::Update => verdict.maybe_replaced += 1,
                _ => verdict.replaced += 1,
            }
        }
        offer.verdict = Some(verdict);
        Some(offer)
    };
    placed.into_iter().filter_map(judge).collect()
}

fn by_address(changes: &[Change]) -> FxHashMap<&str, &Change> {
    changes.iter().filter(|change| change.deposed.is_none()).map(|change| (text(change), change)).collect()
}

fn text(change: &Change) -> &str {
    &change.address
}
