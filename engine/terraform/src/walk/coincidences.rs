//! Records arguments that seem unchanged only because two stand-ins happen to be equal. For example, every
//! made-up VPC has the same range.

use ecow::EcoString;
use planscope_plan::{Action, Change};
use planscope_syntax::Span;
use planscope_value::{Marks, Value};

use super::Walk;
use super::ignore_changes::ignored_spans;
use super::resources::ResourceInstance;
use crate::declarations::DeclarationId;
use crate::guesses::{have_other_stand_ins, is_unset};
use crate::prior::PriorObject;

pub(crate) struct Coincidence {
    pub(super) block: DeclarationId,
    pub(super) argument: Span,
    /// The marks of the argument in After and in Before.
    pub(super) marks: [Marks; 2],
}

impl Walk<'_> {
    /// Records a block's first coincidence. A state file has no stand-ins, so only a simulated object can have one.
    pub(super) fn note_coincidence(
        &mut self,
        subject: &ResourceInstance<'_>,
        prior: &PriorObject,
        config: &Value,
        change: &Change,
    ) {
        let block = subject.block;
        let is_noted = self.results.coincidences.last().is_some_and(|last| last.block == block.id);
        if prior.source.is_none() || is_noted || !matches!(change.action, Action::NoOp | Action::Update) {
            return;
        }
        let guessed = prior.guessed_config.as_ref().filter(|old| !old.deep_marks().stand_ins().is_empty());
        let coincidence = |(name, span): &(EcoString, Span)| {
            let (new, stored) = (config.get(name).filter(|new| !new.is_null())?, prior.value.get(name)?);
            let written = guessed.and_then(|old| old.get(name)).filter(|old| !old.is_null());
            // A value that Before left to the cloud is a stand-in too, unless its default is known.
            let was_chosen = || {
                stored.size().is_none() && !is_unset(stored) && !block.resource_type.fills_predictably(name)
            };
            let old = written.or_else(|| was_chosen().then_some(stored)).unwrap_or(const { &Value::NULL });
            let is_hidden = have_other_stand_ins(old, new)
                && change.after.get(name) == Some(stored)
                && !ignored_spans(block.resource).iter().any(|ignored| ignored.contains(*span));
            is_hidden.then(|| Coincidence {
                block: block.id,
                argument: *span,
                marks: [new, old].map(Value::deep_marks),
            })
        };
        self.results.coincidences.extend(block.source.arguments.iter().find_map(coincidence));
    }
}
