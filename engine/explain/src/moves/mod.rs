//! Finds a destroy and a create that look like one object under a new address.

mod modules;

use std::collections::BTreeMap;

use ecow::EcoString;
use planscope_plan::{Action, Change, ChangeReason, Mode, Plan, ResourceMode, paths};
use planscope_value::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::explanation::listed;
use crate::values::agrees;
use crate::{Explanation, Step, Topic};

/// One block's or one module's objects that seem only to have a new address.
#[derive(Debug, Clone)]
pub struct Move {
    /// Each old address with its new one.
    pub pairs: Vec<(EcoString, EcoString)>,
    /// Its `fix` is the `moved` blocks.
    pub explanation: Explanation,
}

type Pair<'a> = (&'a Change, &'a Change);

pub fn moves(plan: &Plan) -> Vec<Move> {
    if let Some(stack) = &plan.stack {
        return crate::stack::renames(plan, stack);
    }
    if plan.mode != Mode::Normal {
        return Vec::new();
    }
    let mut by_type: BTreeMap<(&str, &str), Candidates<'_>> = BTreeMap::new();
    for change in plan.changes.iter().filter(|change| is_candidate(change)) {
        let candidates = by_type.entry((&change.provider, &change.address.type_name)).or_default();
        if change.action == Action::Delete { &mut candidates.old } else { &mut candidates.new }.push(change);
    }
    let mut pairs: Vec<Pair<'_>> = by_type.into_values().flat_map(Candidates::pair_up).collect();
    let guessed = guessed(&pairs);
    let mut found = modules::take_whole_modules(plan, &mut pairs);
    let mut by_block: BTreeMap<(&str, &str), Vec<Pair<'_>>> = BTreeMap::new();
    for (old, new) in pairs {
        by_block.entry((block(old), block(new))).or_default().push((old, new));
    }
    let mut sizes: FxHashMap<&str, usize> = FxHashMap::default();
    for change in plan.changes.iter().filter(|_| !by_block.is_empty()) {
        *sizes.entry(block(change)).or_default() += 1;
    }
    found.extend(by_block.into_values().filter_map(|pairs| suggest(pairs, &sizes)));
    for offer in found.iter_mut().filter(|it| it.pairs.iter().any(|(old, _)| guessed.contains(old))) {
        let warning = "Check which key goes with which. No setting that is known now tells these instances apart, \
                       so they are only paired in order.";
        offer.explanation.advice.push(Step::new(warning, None));
    }
    found
}

/// The old addresses of the instances that change their key and look just like another that does.
fn guessed<'a>(pairs: &[Pair<'a>]) -> FxHashSet<&'a EcoString> {
    let is_rekeyed =
        |(old, new): &&Pair<'a>| old.address.key != new.address.key || module_keys(old) != module_keys(new);
    let mut alike: BTreeMap<_, Vec<&EcoString>> = BTreeMap::new();
    for (old, new) in pairs.iter().filter(is_rekeyed) {
        let look: Vec<_> =
            settings(new).map(|(name, value)| (name, value.clone().without_secrecy().to_string())).collect();
        alike.entry((paths::without_keys(&new.address.text), look)).or_default().push(&old.address.text);
    }
    alike.into_values().filter(|addresses| addresses.len() > 1).flatten().collect()
}

fn is_candidate(change: &Change) -> bool {
    let is_plain = change.deposed.is_none() && change.previous_address.is_none() && !change.is_ghost;
    // A log has no values by which to tell a rename.
    let has_values = change.stated_diff.as_ref().is_none_or(|diff| !diff.is_empty());
    is_plain
        && has_values
        && change.address.mode == ResourceMode::Managed
        && matches!(change.action, Action::Create | Action::Delete)
}

fn block(change: &Change) -> &str {
    paths::block_address(&change.address.text)
}

/// `[0]["a"]` for something in `module.x[0].module.y["a"]`.
fn module_keys(change: &Change) -> String {
    paths::module_prefixes(&change.address.module)
        .map(|module| &module[paths::block_address(module).len()..])
        .collect()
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

fn disagreements<'a>((old, new): Pair<'a>) -> Vec<&'a EcoString> {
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

/// What two addresses have in common, from the most telling to the least.
const LIKENESSES: [fn(&Change) -> String; 6] = [
    |change| format!("{}{}", module_keys(change), change.address.local()),
    |change| change.address.local().to_owned(),
    |change| block(change).to_owned(),
    |change| change.address.name.to_string(),
    |change| format!("{:?}", change.address.key),
    |_| String::new(),
];

impl<'a> Candidates<'a> {
    fn pair_up(mut self) -> Vec<Pair<'a>> {
        if self.old.is_empty() {
            return Vec::new();
        }
        let known = |change: &'a Change| -> Vec<&'a EcoString> {
            settings(change).filter(|(_, value)| value.is_wholly_known()).map(|(name, _)| name).collect()
        };
        let mut shapes: Vec<Vec<&EcoString>> = self.new.iter().map(|&change| known(change)).collect();
        shapes.sort_by(|a, b| b.len().cmp(&a.len()).then_with(|| a.cmp(b)));
        shapes.dedup();
        for (names, likeness) in shapes.iter().flat_map(|names| LIKENESSES.map(|likeness| (names, likeness)))
        {
            let key = |change: &Change, object: &Value| {
                let values = names
                    .iter()
                    .map(|name| object.get(name).map(|value| value.clone().without_secrecy().to_string()));
                (likeness(change), values.collect::<Vec<_>>())
            };
            let is_same = |pair: Pair<'a>| disagreements(pair).is_empty() && is_plausible(pair);
            self.pair_by(
                |old| key(old, &old.before),
                |new| (known(new) == *names).then(|| key(new, &new.after)),
                is_same,
            );
        }
        // An edit may have come with the move.
        let is_similar = |pair: Pair<'a>| disagreements(pair).len() * 2 < settings(pair.1).count();
        self.pair_by(LIKENESSES[0], |new| Some(LIKENESSES[0](new)), is_similar);
        if let (&[old], &[new]) = (self.old.as_slice(), self.new.as_slice()) {
            self.pairs.extend(Some((old, new)).filter(|&pair| is_similar(pair) && !is_turnover(pair)));
        }
        self.pairs
    }

    /// Pairs, in order, the old and the new that have one key, if there are as many of each.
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
            found.iter().flat_map(|(old, new)| [old.address.text.as_str(), &new.address.text]).collect();
        self.old.retain(|change| !taken.contains(change.address.text.as_str()));
        self.new.retain(|change| !taken.contains(change.address.text.as_str()));
        self.pairs.extend(found);
    }
}

/// With no setting to compare, only a vanished block or a new kind of key suggests a move.
fn is_plausible(pair: Pair<'_>) -> bool {
    settings(pair.1).next().is_some() || !is_turnover(pair)
}

/// Whether the old one only dropped out of a `count` or `for_each` that is still there.
fn is_turnover((old, _): Pair<'_>) -> bool {
    matches!(old.reason, Some(ChangeReason::CountIndex | ChangeReason::EachKey | ChangeReason::EnabledFalse))
}

fn suggest(mut pairs: Vec<Pair<'_>>, sizes: &FxHashMap<&str, usize>) -> Option<Move> {
    pairs.sort_by_key(|(old, _)| (old.address.text.len(), &old.address.text));
    let (old, new) = *pairs.first()?;
    let moves_whole = old.reason == Some(ChangeReason::NoResourceConfig)
        && [old, new].iter().all(|&end| sizes.get(block(end)) == Some(&pairs.len()))
        && pairs.iter().all(|(old, new)| old.address.key == new.address.key);
    let blocks: Vec<String> = match moves_whole {
        true => vec![moved(block(old), block(new))],
        false => pairs.iter().map(|(old, new)| moved(&old.address.text, &new.address.text)).collect(),
    };
    let subject = if pairs.len() == 1 { &old.address.text } else { block(old) };
    offer(&pairs, subject, kind_of(old, new), &blocks)
}

fn moved(from: &str, to: &str) -> String {
    format!("moved {{\n  from = {from}\n  to   = {to}\n}}\n")
}

/// `subject` is the address of all that would be destroyed, and `kind` what the user seems to have done.
fn offer(pairs: &[Pair<'_>], subject: &str, kind: &str, blocks: &[String]) -> Option<Move> {
    let (old, new) = *pairs.first()?;
    let mut edited = pairs[1..].iter().filter(|&&pair| !disagreements(pair).is_empty());
    let others = match (pairs.len() - 1, edited.next()) {
        (0, _) => String::new(),
        (more, None) => format!(" The same goes for {more} more in `{subject}`."),
        (more, Some((_, edited))) => format!(
            " There is a match for {more} more in `{subject}`, but some settings differ, as in `{}`. A move \
             leaves those to change.",
            edited.address
        ),
    };
    let likeness = match disagreements((old, new)).as_slice() {
        [] => "with the same settings, as far as they are known".to_owned(),
        names => format!("with the same settings but for {}", listed(names)),
    };
    let steps = vec![
        Step::of(old, format!("`{}` is destroyed.", old.address)),
        Step::of(new, format!("`{}` is created, {likeness}.{others}", new.address)),
        Step::new(
            format!(
                "That looks like {kind}. Objects are tracked by address alone, so a new address means a new object."
            ),
            None,
        ),
    ];
    let advice = format!(
        "To keep what exists, add {} to the root module.",
        if blocks.len() == 1 { "this `moved` block" } else { "these `moved` blocks" }
    );
    let explanation = Explanation {
        advice: vec![Step::new(advice, None)],
        topic: Topic::SecondThought,
        fix: Some(blocks.join("\n")),
        ..Explanation::new(format!("Did you mean to destroy `{subject}`?"), steps)
    };
    Some(Move {
        pairs: pairs.iter().map(|(old, new)| (old.address.text.clone(), new.address.text.clone())).collect(),
        explanation,
    })
}

fn kind_of(old: &Change, new: &Change) -> &'static str {
    use planscope_plan::InstanceKey::{Index, Name};
    let (old, new) = (&old.address, &new.address);
    match (&old.key, &new.key) {
        _ if old.module.is_empty() && !new.module.is_empty() => "a move into a module",
        _ if !old.module.is_empty() && new.module.is_empty() => "a move out of a module",
        _ if old.module != new.module => "a move to another module, or a module with a new name or key",
        _ if old.name != new.name => "a rename",
        (Some(Index(_)), Some(Name(_))) => "a switch from `count` to `for_each`",
        (Some(Name(_)), Some(Index(_))) => "a switch from `for_each` to `count`",
        (None, _) => "a block that gained `count` or `for_each`",
        (_, None) => "a block that lost its `count` or `for_each`",
        _ => "a change of key",
    }
}
