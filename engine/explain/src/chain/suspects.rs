//! Guesses which reference caused a difference, when there is only a state file to compare with. A state has the
//! old value of an attribute, but not those of the variables and locals behind it. So each reference is judged by
//! whether its value appears in the attribute's old and new values.

use planscope_plan::{Action, DefinitionRole, TracedReference};
use planscope_syntax::Side;
use planscope_value::Value;

use super::ValueCause;
use super::wording::TracedValue;
use crate::Explainer;

/// A value that weighs more than this is not printed and searched.
const MAX_SEARCHED_WEIGHT: u64 = 1 << 16;

/// Why a reference is suspected, from the strongest reason to the weakest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// The plan changes what the reference names.
    Planned,
    /// The reference's value appears in the new value, but not in the old.
    Shown,
    /// The reference may go through a function, such as a hash, that hides its value.
    Possible,
}

impl Explainer<'_> {
    pub(super) fn suspect<'r>(
        &self,
        cause: &ValueCause,
        subject: &TracedValue<'r>,
    ) -> Option<(&'r TracedReference, ValueCause)> {
        let weighed = subject.now.references.iter().filter_map(|it| Some((it, self.weigh(subject, it)?)));
        let (reference, (evidence, was)) = weighed.min_by_key(|(_, (evidence, _))| *evidence)?;
        let is_guess = evidence == Evidence::Possible || (cause.is_guess && evidence != Evidence::Planned);
        Some((
            reference,
            ValueCause {
                is_secret: cause.is_secret,
                was,
                is_guess,
                ..ValueCause::new(reference.part.clone())
            },
        ))
    }

    /// Returns the evidence against a reference, with its old value if that can be inferred. `None` if the
    /// reference cannot be the cause.
    fn weigh(
        &self,
        subject: &TracedValue<'_>,
        reference: &TracedReference,
    ) -> Option<(Evidence, Option<Value>)> {
        let source = self.define_or_assume(&reference.part)?;
        if source.role == DefinitionRole::Attribute {
            let is_changed = self.recorded(&source).is_some_and(|old| Some(old) != source.value);
            return is_changed.then_some((Evidence::Planned, None));
        }
        if source.role == DefinitionRole::Repetition && self.has_turnover(&source.part.address) {
            return Some((Evidence::Planned, None));
        }
        let (part, new) = (reference.value.as_ref()?, subject.now.value.as_ref()?);
        if part == new {
            return Some((Evidence::Shown, subject.old.clone()));
        }
        let may_guess = self.trace(Side::Before).is_none() && !subject.now.expressions.is_empty();
        let (Some(part), Some(new), Some(old)) = (text(part), text(new), subject.old.as_ref().and_then(text))
        else {
            return may_guess.then_some((Evidence::Possible, None));
        };
        let in_its_place = new.match_indices(&part).find_map(|(at, _)| {
            old.strip_prefix(&new[..at])?.strip_suffix(&new[at + part.len()..]).filter(|was| *was != part)
        });
        match in_its_place {
            Some(was) => Some((Evidence::Shown, like(reference.value.as_ref()?, was))),
            None if !new.contains(&part) => may_guess.then_some((Evidence::Possible, None)),
            None => (!old.contains(&part)).then_some((Evidence::Shown, None)),
        }
    }

    /// Whether the plan creates or deletes an instance of this block or module call.
    fn has_turnover(&self, block: &str) -> bool {
        let mut changes =
            self.plan.changes.iter().filter(|it| matches!(it.action, Action::Create | Action::Delete));
        changes.any(|change| change.address.ancestors().any(|owner| owner.block_text() == block))
    }
}

fn text(value: &Value) -> Option<String> {
    let is_open = value.weight() < MAX_SEARCHED_WEIGHT && !value.deep_marks().is_secret();
    let text = is_open.then(|| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
    text.filter(|text| !text.is_empty())
}

/// Converts `text` to the type of `model`, which must be a string or a whole number.
fn like(model: &Value, text: &str) -> Option<Value> {
    match model.as_str() {
        Some(_) => Some(Value::string(text)),
        None => model.as_number().and(text.parse::<i64>().ok()).map(Value::number),
    }
}
