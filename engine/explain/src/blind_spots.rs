//! Explains blind spots, and the instances that may change because of one.

use planscope_plan::{BlindSpot, BlindSpotKind, Change, DiffAction, ModuleEdit};

use crate::explanation::listed;
use crate::moves::moved_block;
use crate::{Explainer, Explanation, ExplanationStep};

/// The instances of one module call get nearly the same answer, so a few are enough.
const MAX_SPOTS: usize = 10;
const MAX_INPUTS: usize = 10;

impl Explainer<'_> {
    /// An answer for each blind spot at or within the address.
    pub fn blind_spots(&self, address: &str) -> Vec<Explanation> {
        let is_meant = |spot: &&BlindSpot| spot.address.is_named_by(address) || spot.block == address;
        self.plan
            .blind_spots
            .iter()
            .filter(is_meant)
            .take(MAX_SPOTS)
            .map(|spot| self.blind_spot(spot))
            .collect()
    }

    pub fn blind_spot(&self, spot: &BlindSpot) -> Explanation {
        let mut steps = self.steps_to(spot);
        if !spot.dependents.is_empty() {
            let text = format!("What uses its results may change too: {}.", listed(&spot.dependents));
            steps.push(ExplanationStep::new(text, None));
        }
        let moved_blocks = match &spot.kind {
            BlindSpotKind::Module(ModuleEdit::Removed { renamed_to: Some(new) }) => {
                vec![moved_block(&spot.address, new)]
            }
            _ => Vec::new(),
        };
        Explanation {
            advice: Vec::from_iter(spot.advice().map(|text| ExplanationStep::new(text, None))),
            moved_blocks,
            ..Explanation::new(format!("What happens in `{}`?", spot.address), steps)
        }
    }

    /// The answer for an instance that has no change of its own, but uses the results of a blind spot.
    pub(crate) fn may_change(&self, change: &Change) -> Option<Explanation> {
        let block = change.may_change_with.as_ref()?;
        let spot = self.plan.blind_spots.iter().find(|spot| spot.block == *block)?;
        let mut steps = self.steps_to(spot);
        let text = format!("`{}` uses `{block}`, so it may be updated or replaced too.", change.address);
        steps.push(ExplanationStep::of(change, text));
        Some(Explanation::new(format!("Why may `{}` change?", change.address), steps))
    }

    fn steps_to(&self, spot: &BlindSpot) -> Vec<ExplanationStep> {
        let mut steps = self.edits_behind(spot);
        steps.push(ExplanationStep::new(spot.sentence(), spot.span).about(&spot.address));
        steps
    }

    /// For each input of the blind spot that differs, the chain of steps from the edit that caused it.
    pub fn edits_behind(&self, spot: &BlindSpot) -> Vec<ExplanationStep> {
        let has_both_sides = !spot.before.is_null() && !spot.after.is_null();
        let differing = spot.diff().into_iter().filter(|entry| has_both_sides && entry.diff.is_notable());
        let of_input = |entry: planscope_plan::DiffEntry| {
            let is_on_both_sides = entry.diff.action == DiffAction::Updated;
            let traced = if is_on_both_sides { self.input_chain(spot, &entry.name) } else { Vec::new() };
            let verb = match entry.diff.action {
                DiffAction::Created => "is now set",
                DiffAction::Removed => "is no longer set",
                DiffAction::Updated | DiffAction::Unchanged => "differs",
            };
            let plain = || {
                vec![ExplanationStep::new(
                    format!("Its `{}` {verb}.", entry.name),
                    spot.argument(&entry.name),
                )]
            };
            if traced.is_empty() { plain() } else { traced }
        };
        differing.take(MAX_INPUTS).flat_map(of_input).collect()
    }
}
