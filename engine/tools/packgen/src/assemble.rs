//! Combines a type's schema, its measurement and its written rules into the facts of a pack.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Result, ensure};
use ecow::EcoString;
use planscope_providers::pack::{
    Behaviour, Condition, Fallback, FieldFacts, Presence, Rule, Shape, TypeFacts, TypeKind, Verdict,
};

use crate::probe::{Measurement, Seen, is_within, join};
use crate::schema::{Block, Field, Form, Syntax, TypeSchema};
use crate::verdicts;
use crate::written::{Outcome, WrittenRule, WrittenType};

struct Assembler<'a> {
    measurement: &'a Measurement,
    written: &'a WrittenType,
    is_resource: bool,
    by_any_update: BTreeSet<String>,
    places: HashMap<Vec<FieldFacts>, u32>,
    blocks: Vec<Vec<FieldFacts>>,
}

pub(crate) fn assemble(
    schema: &TypeSchema,
    measurement: &Measurement,
    written: &WrittenType,
) -> Result<TypeFacts> {
    let by_any_update = unsettled_by_any_update(measurement);
    let is_resource = schema.kind == TypeKind::Resource;
    let mut assembler = Assembler {
        measurement,
        written,
        is_resource,
        by_any_update,
        places: HashMap::new(),
        blocks: Vec::new(),
    };
    assembler.block(&schema.block, "", false);
    let measured = TypeFacts {
        blocks: assembler.blocks,
        schema_version: schema.version,
        legacy: measurement.legacy,
        unsettled_by_any_update: shared(&assembler.by_any_update),
        ..TypeFacts::default()
    };
    with_rules(schema, measured, written)
}

/// Replaces the rules and stand-in templates in `facts`. These come from the written file and need no measuring.
pub(crate) fn with_rules(schema: &TypeSchema, facts: TypeFacts, written: &WrittenType) -> Result<TypeFacts> {
    for path in named_fields(written) {
        ensure!(path == "*" || schema.block.find(path).is_some(), "{} has no field {path}", schema.name);
    }
    let template =
        |(name, value): (&String, _)| Ok((name.as_str().into(), serde_json::to_string(value)?.into()));
    Ok(TypeFacts {
        rules: written.rules.iter().flat_map(rules).collect(),
        stand_ins: written.stand_ins.iter().map(template).collect::<Result<_>>()?,
        ..facts
    })
}

impl Assembler<'_> {
    /// Adds the block and returns its index. `general` is true inside `timeouts`, where every change is an
    /// update.
    fn block(&mut self, block: &Block, path: &str, general: bool) -> u32 {
        let field = |field: &Field| {
            let general = general || !field.is_measurable(path.is_empty());
            self.field(field, &join(path, &field.name), general)
        };
        let fields: Vec<_> = block.0.iter().map(field).collect();
        *self.places.entry(fields).or_insert_with_key(|fields| {
            self.blocks.push(fields.clone());
            self.blocks.len() as u32 - 1
        })
    }

    fn field(&mut self, field: &Field, path: &str, general: bool) -> FieldFacts {
        let shape = match &field.form {
            Form::Plain(kind) => Shape::Plain(kind.clone()),
            Form::Nested(nested) => {
                let (nesting, block) = (nested.nesting, self.block(&nested.block, path, general));
                match nested.syntax {
                    Syntax::Block { min_items, max_items } => {
                        Shape::Block { nesting, min_items, max_items, block }
                    }
                    Syntax::Attribute => Shape::NestedAttribute { nesting, block },
                    Syntax::BlocksAsAttribute => Shape::BlocksAsAttribute { nesting, block },
                }
            }
        };
        let mut behaviour = self.behaviour(field, path);
        if general && self.is_resource && field.presence != Presence::Computed {
            behaviour.verdicts = verdicts::always(Verdict::Update);
        }
        let Field { presence, sensitive, write_only, .. } = *field;
        FieldFacts { name: field.name.as_str().into(), shape, presence, sensitive, write_only, behaviour }
    }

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

fn named_fields(written: &WrittenType) -> impl Iterator<Item = &String> {
    let in_rules = written.rules.iter().flat_map(|rule| {
        let tests = [&rule.was, &rule.was_not, &rule.is, &rule.is_not];
        rule.on.iter().chain(&rule.unsettles).chain(tests.into_iter().flat_map(BTreeMap::keys))
    });
    (in_rules.chain(&written.with).chain(&written.keeps).chain(written.seeds.keys()))
        .chain(written.ignores.keys().chain(written.tidies.keys()))
        .chain(written.defaults.keys().chain(written.stand_ins.keys()))
}

fn shared<'a>(names: impl IntoIterator<Item = &'a String>) -> Vec<EcoString> {
    names.into_iter().map(|name| name.as_str().into()).collect()
}
