//! Pairs instances that look alike by what refers to them, and by their neighbours in a module. For example, if
//! server 0 becomes server "a", then the disk that server 0 used is the one that server "a" waits for.

use std::collections::BTreeSet;

use ecow::EcoString;
use planscope_plan::{Address, Change};
use planscope_value::{Origin, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::pair::{Pair, changes_module_key};

/// Splits `guesses` into the pairs that the `sure` ones imply, and the rest, which are paired by order again.
pub(super) fn follow<'a>(sure: &[Pair<'a>], guesses: Vec<Pair<'a>>) -> (Vec<Pair<'a>>, Vec<Pair<'a>>) {
    if guesses.is_empty() {
        return (Vec::new(), guesses);
    }
    let (mut followed, mut taken) = (Vec::new(), FxHashSet::default());
    for (old, new) in by_modules(sure, &guesses).into_iter().chain(by_references(sure, &guesses)) {
        if [old, new].iter().all(|end| !taken.contains(&end.address)) {
            taken.extend([&old.address, &new.address]);
            followed.push((old, new));
        }
    }
    // When a guess loses its old instance, its new instance is free for a guess that has lost its new one.
    let mut spare: FxHashMap<Address, Vec<&'a Change>> = FxHashMap::default();
    let is_taken = |change: &Change| taken.contains(&change.address);
    for (_, new) in guesses.iter().rev().filter(|(old, new)| is_taken(old) && !is_taken(new)) {
        spare.entry(declaration(new)).or_default().push(new);
    }
    let rest = guesses.iter().filter(|(old, _)| !is_taken(old)).filter_map(|&(old, new)| {
        Some((old, if is_taken(new) { spare.get_mut(&declaration(new))?.pop()? } else { new }))
    });
    (followed, rest.collect())
}

/// Pairs an instance with its namesake in the module instance to which its neighbours move.
fn by_modules<'a>(sure: &[Pair<'a>], guesses: &[Pair<'a>]) -> Vec<Pair<'a>> {
    let rekeyed = sure.iter().filter(|&&pair| changes_module_key(pair));
    let routes: FxHashMap<&str, &str> =
        rekeyed.map(|(old, new)| (old.address.module().as_str(), new.address.module().as_str())).collect();
    let news: FxHashMap<(&str, &str), &'a Change> =
        guesses.iter().map(|&(_, new)| ((new.address.module().as_str(), new.address.local()), new)).collect();
    let routed = |&(old, _): &Pair<'a>| {
        Some((old, *news.get(&(*routes.get(old.address.module().as_str())?, old.address.local()))?))
    };
    guesses.iter().filter_map(routed).collect()
}

/// Finds attributes of sure pairs that held a value of exactly one old instance and now wait for exactly one new
/// instance, and pairs those two.
fn by_references<'a>(sure: &[Pair<'a>], guesses: &[Pair<'a>]) -> Vec<Pair<'a>> {
    let news: FxHashMap<&str, &'a Change> =
        guesses.iter().map(|&(_, new)| (new.address.as_str(), new)).collect();
    // Finds an old instance by its block, an attribute and that attribute's value. `None` if several have that
    // value.
    let mut olds: FxHashMap<(Address, EcoString, EcoString), Option<&'a Change>> = FxHashMap::default();
    for &(old, new) in guesses {
        for (name, value) in old.before.as_attributes().into_iter().flatten() {
            if let Some(text) = value.as_string() {
                let key = (declaration(new), name.clone(), text.clone());
                olds.entry(key).and_modify(|one| *one = None).or_insert(Some(old));
            }
        }
    }
    let mut pairs = Vec::new();
    for (user_was, user) in sure {
        for (name, value) in user.after.as_attributes().into_iter().flatten() {
            let origins = origins(value);
            let mut awaited = origins.iter().filter_map(|it| Some((*news.get(it.address.as_str())?, it)));
            let (Some((new, origin)), None) = (awaited.next(), awaited.next()) else { continue };
            let texts = user_was.before.get(name).map(strings).unwrap_or_default();
            let mut held = texts
                .into_iter()
                .filter_map(|text| *olds.get(&(declaration(new), origin.attribute.clone(), text))?);
            if let (Some(old), None) = (held.next(), held.next()) {
                pairs.push((old, new));
            }
        }
    }
    pairs
}

fn declaration(change: &Change) -> Address {
    change.address.without_keys()
}

/// The origins of all the unknowns in a value.
pub(super) fn origins(value: &Value) -> BTreeSet<Origin> {
    let mut found = BTreeSet::new();
    value.walk(&mut |_, part| {
        found.extend(part.as_unknown().map(|unknown| unknown.origin.clone()));
        !part.is_wholly_known()
    });
    found
}

fn strings(value: &Value) -> BTreeSet<EcoString> {
    let mut found = BTreeSet::new();
    value.walk(&mut |_, part| {
        found.extend(part.as_string().cloned());
        true
    });
    found
}
