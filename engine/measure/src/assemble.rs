//! Combines a type's schema, its measurement and its written rules into the facts of a pack.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use ecow::EcoString;
use planscope_providers::pack::outline::{Field, TypeSchema};
use planscope_providers::pack::{Behaviour, Condition, Fallback, Rule, TypeFacts, Verdict, is_within};

use crate::probe::{Measurement, Seen};
use crate::verdicts;
use crate::written::{Outcome, WrittenRule, WrittenType};

struct Assembler<'a> {
    measurement: &'a Measurement,
    written: &'a WrittenType,
    by_any_update: BTreeSet<String>,
}

pub(crate) fn assemble(
    schema: &TypeSchema,
    measurement: &Measurement,
    written: &WrittenType,
) -> Result<TypeFacts> {
    let assembler = Assembler { measurement, written, by_any_update: unsettled_by_any_update(measurement) };
    let measured = TypeFacts {
        legacy: measurement.legacy,
        unsettled_by_any_update: shared(&assembler.by_any_update),
        ..schema.facts(&|field, path| assembler.behaviour(field, path))
    };
    with_rules(measured, written)
}

/// Replaces the rules and stand-in templates in `facts`. These come from the written file and need no measuring.
pub(crate) fn with_rules(facts: TypeFacts, written: &WrittenType) -> Result<TypeFacts> {
    let template =
        |(name, value): (&String, _)| Ok((name.as_str().into(), serde_json::to_string(value)?.into()));
    Ok(TypeFacts {
        rules: written.rules.iter().flat_map(rules).collect(),
        stand_ins: written.stand_ins.iter().map(template).collect::<Result<_>>()?,
        ..facts
    })
}

impl Assembler<'_> {
    fn behaviour(&self, field: &Field, path: &str) -> Behaviour {
        let unseen = Seen::default();
        let (seen, written) = (self.measurement.fields.get(path).unwrap_or(&unseen), self.written);
        let mut verdicts = verdicts::conclude(field, seen);
        let is_kept = written.keeps.iter().any(|kept| kept == path);
        if is_kept {
            verdicts.unset = Verdict::Ignored;
        }
        let fallback = match written.defaults.get(path) {
            Some(default) => {
                if verdicts.unset == Verdict::Ignored && !is_kept {
                    verdicts.unset = verdicts.lower;
                }
                Fallback::Default(default.to_string().into())
            }
            None if written.no_default.iter().any(|it| it == path) => Fallback::Usual,
            None => seen.fallback.clone(),
        };
        Behaviour {
            fallback,
            verdicts,
            unsettles: shared(seen.unsettles.difference(&self.by_any_update)),
            ignores: written_or_seen(written.ignores.get(path), &seen.ignores),
            tidies: written_or_seen(written.tidies.get(path), &seen.tidies),
        }
    }
}

fn written_or_seen<T: Copy>(written: Option<&Vec<T>>, seen: &BTreeSet<T>) -> Vec<T> {
    written.cloned().unwrap_or_else(|| seen.iter().copied().collect())
}

/// The attributes that every measured update of another attribute turns unknown.
fn unsettled_by_any_update(measurement: &Measurement) -> BTreeSet<String> {
    let updated: Vec<_> = measurement.fields.iter().filter(|(_, seen)| seen.was_updated()).collect();
    let by_all = |path: &&String| {
        updated.iter().all(|(own, seen)| seen.unsettles.contains(*path) || is_within(path, own))
    };
    updated.iter().flat_map(|(_, seen)| &seen.unsettles).filter(by_all).cloned().collect()
}

fn rules(written: &WrittenRule) -> impl Iterator<Item = Rule> {
    let on = written.on.clone();
    let fallback =
        written.otherwise.map(|then| rule(&WrittenRule { on, then: Some(then), ..WrittenRule::default() }));
    std::iter::once(rule(written)).chain(fallback)
}

fn rule(written: &WrittenRule) -> Rule {
    let conditions = |tests: &BTreeMap<String, Vec<String>>, prior, negated| {
        let condition = |(field, values): (&String, _)| Condition {
            field: field.as_str().into(),
            prior,
            one_of: shared(values),
            negated,
        };
        tests.iter().map(condition).collect::<Vec<_>>()
    };
    Rule {
        on: shared(&written.on),
        conditions: [
            conditions(&written.was, true, false),
            conditions(&written.was_not, true, true),
            conditions(&written.is, false, false),
            conditions(&written.is_not, false, true),
        ]
        .concat(),
        trend: written.goes,
        verdict: written.then.map(|outcome| match outcome {
            Outcome::Ignore => Verdict::Ignored,
            Outcome::Update => Verdict::Update,
            Outcome::MayReplace => Verdict::Conditional,
            Outcome::Replace => Verdict::Replace,
        }),
        unsettles: shared(&written.unsettles),
    }
}

fn shared<'a>(names: impl IntoIterator<Item = &'a String>) -> Vec<EcoString> {
    names.into_iter().map(|name| name.as_str().into()).collect()
}
