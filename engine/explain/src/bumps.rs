//! Explains a module's new version, and leads from an edit inside the module back to the line that chose that version.

use planscope_plan::{Address, ModuleBump};
use planscope_syntax::Span;

use crate::{Explainer, Explanation, ExplanationStep};

/// A bump that removes or requires something is shown unasked, but only so many.
const MAX_SHOWN: usize = 5;

impl<'a> Explainer<'a> {
    /// What the new version of the module at `address` changes for its caller.
    pub fn bump(&self, address: &str) -> Option<Explanation> {
        self.bump_of(&Address::parse(address).without_keys()).map(|bump| self.describe_bump(bump))
    }

    /// The bumps of the user's own calls that may break those calls.
    pub fn breaking_bumps(&self) -> Vec<Explanation> {
        let is_own = |bump: &&ModuleBump| self.bump_around(bump.address.module(), Some(bump.span)).is_none();
        let breaking = self
            .plan
            .bumps
            .iter()
            .filter(is_own)
            .filter(|bump| !bump.breaking_changes(ModuleBump::MAX_NAMES).is_empty());
        breaking.take(MAX_SHOWN).map(|bump| self.describe_bump(bump)).collect()
    }

    fn describe_bump(&self, bump: &ModuleBump) -> Explanation {
        let mut steps = self.steps_to_bump(bump);
        steps.extend(
            bump.breaking_changes(ModuleBump::MAX_NAMES)
                .into_iter()
                .map(|(text, span)| ExplanationStep::new(text, span)),
        );
        Explanation::new(format!("What does the new version of `{}` change?", bump.address), steps)
    }

    /// Who made an edit at `span` that concerns `subject`, as the subject of a sentence.
    pub(crate) fn author(&self, subject: &Address, span: Option<Span>) -> &'static str {
        if self.bump_around(subject, span).is_some() { "The new version" } else { "You" }
    }

    /// The steps that lead up to a step about an edit. There are none unless the edit came with a new version.
    pub(crate) fn steps_before_edit(&self, step: &ExplanationStep) -> Vec<ExplanationStep> {
        let bump = step.subject.as_ref().and_then(|subject| self.bump_around(subject, step.span));
        bump.map(|bump| self.steps_to_bump(bump)).unwrap_or_default()
    }

    pub(crate) fn is_bump_step(&self, step: &ExplanationStep) -> bool {
        step.subject.as_ref().and_then(|it| self.bump_of(it)).is_some_and(|bump| step.span == Some(bump.span))
    }

    fn bump_of(&self, module: &Address) -> Option<&'a ModuleBump> {
        let all = || self.plan.bumps.iter().map(|bump| (bump.address.as_str(), bump)).collect();
        self.bumps.get_or_init(all).get(module.as_str()).copied()
    }

    /// The innermost bump of a module that holds both `subject` and `span`.
    fn bump_around(&self, subject: &Address, span: Option<Span>) -> Option<&'a ModuleBump> {
        let file = span.filter(|_| !self.plan.bumps.is_empty())?.file;
        let block = subject.without_keys();
        let mut around = block.ancestors().filter_map(|module| self.bump_of(module));
        around.find(|bump| bump.files.contains(&file))
    }

    fn steps_to_bump(&self, bump: &ModuleBump) -> Vec<ExplanationStep> {
        let ModuleBump { address, from, to, span, .. } = bump;
        let outer = self.bump_around(address.module(), Some(*span));
        let from = match &bump.before_range {
            Some(range) => format!("`{range}`, taken to be `{from}`,"),
            None => format!("`{from}`"),
        };
        let text = match (bump.is_written_alike, outer) {
            (true, _) => {
                format!(
                    "The call of `{address}` is written as before, but gets `{to}` in place of `{}`.",
                    bump.from
                )
            }
            (false, Some(_)) => format!("The new version changed `{address}` from {from} to `{to}`."),
            (false, None) => format!("You changed `{address}` from {from} to `{to}`."),
        };
        let mut steps =
            outer.filter(|_| !bump.is_written_alike).map(|it| self.steps_to_bump(it)).unwrap_or_default();
        steps.push(ExplanationStep::new(text, *span).about(address));
        steps
    }
}
