//! Turns the provider's observed answers for a field into the verdicts that the pack stores.

use planscope_providers::pack::{PackedType, Verdict, Verdicts};

use crate::probe::{Seen, Step};
use planscope_providers::pack::outline::{Field, Form};

pub(crate) fn conclude(field: &Field, seen: &Seen) -> Verdicts {
    let measured = |step| {
        let answers = seen.verdicts.get(&step).into_iter().flatten().copied();
        match agree(answers.filter(|answer| *answer != Verdict::Ignored))? {
            Verdict::Update if seen.replaced_in_company.contains(&step) => Some(Verdict::Conditional),
            verdict => Some(verdict),
        }
    };
    let [mut raise, mut lower, set, unset, unknown, wander] =
        [Step::Raise, Step::Lower, Step::Set, Step::Unset, Step::Unknown, Step::Wander].map(measured);

    // Strings have no order, so if the answers differ, the verdict depends on the values. For a collection,
    // `Wander` swaps an element, which should be no worse than adding or removing one.
    if matches!(field.form, Form::Plain(PackedType::String)) {
        raise = agree([raise, lower, wander].into_iter().flatten());
        lower = raise;
    } else if wander > raise.max(lower) && raise.is_some() {
        (raise, lower) = (Some(Verdict::Conditional), Some(Verdict::Conditional));
    }

    // Most attributes replace always or never, so an unmeasured step gets the verdict of the other steps.
    let usual = agree([raise, lower, set, unset].into_iter().flatten()).or(unknown).unwrap_or_default();
    let unset_is_ignored =
        unset.is_none() && seen.verdicts.contains_key(&Step::Unset) && raise.or(set).is_some();
    Verdicts {
        raise: raise.unwrap_or(usual),
        lower: lower.unwrap_or(usual),
        set: set.unwrap_or(usual),
        unset: if unset_is_ignored { Verdict::Ignored } else { unset.unwrap_or(usual) },
        unknown: unknown.unwrap_or(usual),
    }
}

fn agree(answers: impl Iterator<Item = Verdict>) -> Option<Verdict> {
    answers.reduce(|a, b| if a == b { a } else { Verdict::Conditional })
}

#[cfg(test)]
mod tests {
    use planscope_providers::pack::Presence;

    use super::*;

    fn concluded(kind: PackedType, answers: &[(Step, Verdict)], in_company: &[Step]) -> Verdicts {
        let (form, presence) = (Form::Plain(kind), Presence::Optional);
        let field = Field { name: "a".into(), form, presence, sensitive: false, write_only: false };
        let verdicts = answers.iter().map(|&(step, verdict)| (step, [verdict].into())).collect();
        conclude(
            &field,
            &Seen { verdicts, replaced_in_company: in_company.iter().copied().collect(), ..Seen::default() },
        )
    }

    #[test]
    fn a_direction_decides_for_a_number_but_not_for_a_string() {
        let answers = [(Step::Raise, Verdict::Update), (Step::Lower, Verdict::Replace)];
        let number = concluded(PackedType::Number, &answers, &[]);
        assert_eq!(
            (number.raise, number.lower, number.set),
            (Verdict::Update, Verdict::Replace, Verdict::Conditional)
        );
        assert_eq!(concluded(PackedType::String, &answers, &[]), Verdicts::always(Verdict::Conditional));
    }

    #[test]
    fn replacing_only_in_company_is_conditional() {
        let verdicts = concluded(PackedType::String, &[(Step::Raise, Verdict::Update)], &[Step::Raise]);
        assert_eq!(verdicts.raise, Verdict::Conditional);
    }

    #[test]
    fn a_change_that_was_ignored_is_no_verdict() {
        let answers = [(Step::Raise, Verdict::Ignored), (Step::Unset, Verdict::Ignored)];
        assert_eq!(concluded(PackedType::String, &answers, &[]), Verdicts::always(Verdict::NotMeasured));
    }
}
