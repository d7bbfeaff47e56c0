//! Asks the explainer, and converts the spans of its answers to ranges in the editor.

use planscope_explain::{self as explain, Explainer, ExplanationStep, Topic};
use planscope_plan::{self as plan, ChangeId};
use planscope_protocol::{
    Details, Evaluation, ExplainQuery, ExplainReply, Explanation, Reason, Severity, UnknownRef,
};
use planscope_value::{Origin, Path};

use super::Presenter;

/// More concerns than this would not be read.
const MAX_CONCERNS: usize = 20;

impl Presenter<'_> {
    pub fn explain(&self, explainer: &Explainer<'_>, query: &ExplainQuery) -> ExplainReply {
        let explained = |answers: Vec<_>| ExplainReply {
            explanations: self.explanations(answers),
            ..ExplainReply::default()
        };
        match query {
            ExplainQuery::Unknown(UnknownRef { address, attribute, origin }) => {
                let path = attribute.as_deref().map(Path::attribute).unwrap_or_default();
                let origin = Origin::new(origin.0.as_str(), origin.1.as_str());
                explained(Vec::from_iter(explainer.unknown(address, &path, Some(&origin))))
            }
            ExplainQuery::Order { one, other } => explained(self.order(one, other).unwrap_or_default()),
            ExplainQuery::Modules => ExplainReply { modules: explainer.modules(), ..ExplainReply::default() },
            ExplainQuery::Evaluate { module, expression } => match explainer.evaluate(module, expression) {
                Ok(value) => ExplainReply { values: vec![evaluation("", value)], ..ExplainReply::default() },
                Err(error) => {
                    let remark = format!("{} {}", error.detail, error.hint.unwrap_or_default());
                    ExplainReply { remark: Some(remark.trim().to_owned()), ..ExplainReply::default() }
                }
            },
            ExplainQuery::Hover { side, path, offset } => {
                let point = self.source_map.point(&self.plan.sources, *side, path, *offset);
                point.and_then(|point| explainer.hover(point)).map_or_else(ExplainReply::default, |hover| {
                    ExplainReply {
                        values: hover
                            .values
                            .into_iter()
                            .map(|(instance, value)| evaluation(&instance, value))
                            .collect(),
                        place: self.source_map.of(hover.span),
                        remark: match hover.more {
                            0 => None,
                            more @ ..1000 => Some(format!("And {more} more.")),
                            _ => Some("And many more.".to_owned()),
                        },
                        ..ExplainReply::default()
                    }
                })
            }
        }
    }

    /// The explanations that the page shows unasked: what stops the plan, and what may be unintended.
    pub fn concerns(&self, explainer: &Explainer<'_>) -> Vec<Explanation> {
        let mut answers = explainer.obstacles();
        answers.extend(explainer.prevented_destroys().take(MAX_CONCERNS / 2));
        answers.extend(explainer.breaking_bumps());
        answers.extend(explainer.moves().iter().map(|it| it.explanation.clone()));
        answers.extend(explain::index_shifts(self.plan));
        if answers.len() > MAX_CONCERNS {
            let rest = explain::Explanation::together(answers.split_off(MAX_CONCERNS));
            answers.push(rest);
        }
        self.explanations(answers)
    }

    /// Explains why the instances change. Only the first is traced, since like instances mostly change for one
    /// reason.
    pub(super) fn explain_changes(
        &self,
        explainer: &Explainer<'_>,
        details: &mut Details,
        changes: &[ChangeId],
    ) {
        let is_busy =
            |id: &&ChangeId| self.plan.change(**id).is_some_and(|it| it.action != plan::Action::NoOp);
        let Some(&id) = changes.iter().find(is_busy).or(changes.first()) else { return };
        let Some((change, answer)) = self.plan.change(id).zip(explainer.change(id)) else { return };
        let example =
            (changes.len() > 1).then(|| format!("Take `{}`, one of {}.", change.address, changes.len()));
        let steps = self.reasons(answer.steps.into_iter().chain(answer.advice));
        details
            .why
            .splice(0..0, example.map(|text| self.source_map.reason(text, None)).into_iter().chain(steps));
        let settings = explainer.prevent_destroy(id).into_iter().chain(explainer.create_before_destroy(id));
        details.explanations.extend(self.explanations(settings.collect()));
    }

    /// Adds the other explanations that concern the selection, such as a cycle through it or a suggested move.
    pub(super) fn explain_subject(&self, explainer: &Explainer<'_>, details: &mut Details) {
        let address = details.address.as_str();
        let mut answers = explainer.obstacles();
        answers.retain(|answer| answer.is_about(address));
        answers.extend(explainer.bump(address));
        answers.extend(explainer.likely_mistakes(address).into_iter().take(MAX_CONCERNS));
        if details.change.is_none() && details.tallies.is_empty() && details.blind_spots.is_empty() {
            let is_new = |topic| topic == Topic::Cause || (topic == Topic::Value && details.value.is_none());
            answers.extend(explainer.about_value(address).into_iter().filter(|answer| is_new(answer.topic)));
        }
        details.explanations.splice(0..0, self.explanations(answers));
    }

    fn order(&self, one: &str, other: &str) -> Option<Vec<explain::Explanation>> {
        let (one, other) = (self.members_named(one)?, self.members_named(other)?);
        Some(explain::order_between(self.plan, &self.scene.graph, (&one.0, &one.1), (&other.0, &other.1)))
    }

    pub(super) fn explanations(&self, answers: Vec<explain::Explanation>) -> Vec<Explanation> {
        let convert = |answer: explain::Explanation| Explanation {
            moved_blocks: answer.moved_blocks,
            question: answer.question,
            steps: self.reasons(answer.steps),
            advice: self.reasons(answer.advice),
            severity: match answer.topic {
                Topic::Obstacle => Some(Severity::Error),
                Topic::LikelyMistake => Some(Severity::Warning),
                Topic::Cause | Topic::Value => None,
            },
        };
        answers.into_iter().map(convert).collect()
    }

    pub(super) fn reasons(&self, steps: impl IntoIterator<Item = ExplanationStep>) -> Vec<Reason> {
        steps.into_iter().map(|step| self.source_map.reason(step.text, step.span)).collect()
    }
}

fn evaluation(instance: &str, value: explain::EvaluatedValue) -> Evaluation {
    Evaluation { instance: instance.to_owned(), text: value.text, notes: value.notes }
}
