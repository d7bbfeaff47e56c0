//! Groups pairs into offers, each with its `moved` blocks and its explanation.

use std::collections::BTreeMap;

use planscope_plan::{Change, ChangeReason, Plan};
use rustc_hash::{FxHashMap, FxHashSet};

use super::pair::{MovedUnit, Pair};
use super::pairing::{block, disagreements};
use super::{Move, modules, moved_block};
use crate::explanation::listed;
use crate::{Explanation, ExplanationStep, Topic};

/// The pairs of one block or of one module.
pub(super) struct MoveOffer<'a> {
    pub(super) pairs: Vec<Pair<'a>>,
    /// `None` if each pair needs a `moved` block of its own.
    pub(super) whole: Option<MovedUnit<'a>>,
    is_guess: bool,
    /// What still changes after the move. `None` until a trial plan has run.
    pub(super) verdict: Option<RemainingChanges>,
}

/// How many of an offer's objects still change after their move.
#[derive(Clone, Copy, Default)]
pub(super) struct RemainingChanges {
    pub(super) updated: usize,
    pub(super) maybe_replaced: usize,
    pub(super) replaced: usize,
}

impl RemainingChanges {
    fn sentence(self) -> Option<String> {
        let outcomes = [
            (self.updated, "to update in place"),
            (self.maybe_replaced, "that may be replaced"),
            (self.replaced, "to replace"),
        ];
        let left: Vec<String> = outcomes
            .iter()
            .filter(|it| it.0 > 0)
            .map(|(count, outcome)| format!("{count} {outcome}"))
            .collect();
        (!left.is_empty()).then(|| format!("After the move, the plan still has {}.", left.join(" and ")))
    }
}

/// Groups `pairs` by module or block. `guessed` has the old addresses of those that were paired only by their
/// order.
pub(super) fn offers<'a>(
    plan: &'a Plan,
    mut pairs: Vec<Pair<'a>>,
    guessed: &FxHashSet<&str>,
) -> Vec<MoveOffer<'a>> {
    let mut groups = modules::take_whole_modules(plan, &mut pairs);
    let mut by_block: BTreeMap<(&str, &str), Vec<Pair<'_>>> = BTreeMap::new();
    for (old, new) in pairs {
        by_block.entry((block(old), block(new))).or_default().push((old, new));
    }
    let mut sizes: FxHashMap<&str, usize> = FxHashMap::default();
    for change in plan.changes.iter().filter(|_| !by_block.is_empty()) {
        *sizes.entry(block(change)).or_default() += 1;
    }
    for ((from, to), mut pairs) in by_block {
        pairs.sort_by_key(|(old, _)| (old.address.text().len(), &old.address));
        let is_whole = [from, to].iter().all(|end| sizes.get(end) == Some(&pairs.len()))
            && pairs.iter().all(|(old, new)| {
                old.address.key() == new.address.key()
                    && matches!(old.reason, Some(ChangeReason::NoResourceConfig | ChangeReason::NoMoveTarget))
            });
        groups.push((is_whole.then_some(MovedUnit::Block(from, to)), pairs));
    }
    let offer = |(whole, pairs): (_, Vec<Pair<'a>>)| {
        let is_guess = pairs.iter().any(|(old, _)| guessed.contains(old.address.as_str()));
        MoveOffer { pairs, whole, is_guess, verdict: None }
    };
    groups.into_iter().map(offer).collect()
}

impl MoveOffer<'_> {
    pub(super) fn blocks(&self) -> Vec<String> {
        match self.whole {
            Some(MovedUnit::Block(from, to)) => vec![moved_block(from, to)],
            Some(MovedUnit::Module(from, to)) => vec![moved_block(from, to)],
            None => self.pairs.iter().map(|(old, new)| moved_block(&old.address, &new.address)).collect(),
        }
    }

    pub(super) fn explained(self) -> Option<Move> {
        let (pairs, blocks) = (&self.pairs, self.blocks());
        let (old, new) = *pairs.first()?;
        let (subject, kind) = match self.whole {
            Some(MovedUnit::Module(from, to)) if from.block_text() == to.block_text() => {
                (from.as_str(), "a module with a new key")
            }
            Some(MovedUnit::Module(from, _)) => (from.as_str(), "a module with a new name or place"),
            _ => (if pairs.len() == 1 { old.address.as_str() } else { block(old) }, kind_of(old, new)),
        };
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
        let similarity = match disagreements((old, new)).as_slice() {
            [] => "with the same settings, as far as they are known".to_owned(),
            names => format!("with the same settings but for {}", listed(names)),
        };
        let steps = vec![
            ExplanationStep::of(old, format!("`{}` is destroyed.", old.address)),
            ExplanationStep::of(new, format!("`{}` is created, {similarity}.{others}", new.address)),
            ExplanationStep::new(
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
        let guess = "Check which key goes with which. No setting that is known now tells these instances apart, so \
                 they are only paired in order.";
        let advice = [
            Some(advice),
            self.verdict.and_then(RemainingChanges::sentence),
            self.is_guess.then(|| guess.to_owned()),
        ];
        let explanation = Explanation {
            advice: advice.into_iter().flatten().map(|text| ExplanationStep::new(text, None)).collect(),
            topic: Topic::LikelyMistake,
            moved_blocks: blocks,
            ..Explanation::new(format!("Did you mean to destroy `{subject}`?"), steps)
        };
        Some(Move {
            pairs: pairs.iter().map(|(old, new)| (old.address.clone(), new.address.clone())).collect(),
            explanation,
        })
    }
}

fn kind_of(old: &Change, new: &Change) -> &'static str {
    use planscope_plan::InstanceKey::{Int, None, String};
    let (old, new) = (&old.address, &new.address);
    match (old.key(), new.key()) {
        _ if old.module().is_root_module() && !new.module().is_root_module() => "a move into a module",
        _ if !old.module().is_root_module() && new.module().is_root_module() => "a move out of a module",
        _ if old.module() != new.module() => "a move to another module, or a module with a new name or key",
        _ if old.name() != new.name() => "a rename",
        (Int(_), String(_)) => "a switch from `count` to `for_each`",
        (String(_), Int(_)) => "a switch from `for_each` to `count`",
        (None, _) => "a block that gained `count` or `for_each`",
        (_, None) => "a block that lost its `count` or `for_each`",
        _ => "a change of key",
    }
}
