//! Finds the differences between a prior and a planned object, each with its measured verdict.

use planscope_value::{Path, PathStep, Value, View};

use crate::Nesting;
use crate::pack::{Presence, Verdict, Verdicts};
use crate::planning::{FieldChange, Planning};
use crate::schema::{Field, NestedBlock, Schema};
use crate::values::{get, is_zero};

#[derive(Clone, Default)]
struct FieldPath {
    path: Path,
    dotted: String,
    in_set: bool,
}

impl FieldPath {
    fn field(&self, field: &Field) -> Self {
        let dot = if self.dotted.is_empty() { "" } else { "." };
        let dotted = format!("{}{dot}{}", self.dotted, field.name);
        Self { dotted, ..self.step(PathStep::Attribute(field.name.clone())) }
    }

    fn step(&self, step: PathStep) -> Self {
        Self { path: if self.in_set { self.path.clone() } else { self.path.join(step) }, ..self.clone() }
    }

    fn change<'a>(
        &self,
        field: &'a Field,
        before: &Value,
        after: &Value,
        verdict: Verdict,
    ) -> FieldChange<'a> {
        let verdict = if field.presence == Presence::Computed { Verdict::Update } else { verdict };
        let (path, dotted) = (self.path.clone(), self.dotted.clone());
        FieldChange { path, dotted, field, before: before.clone(), after: after.clone(), verdict }
    }
}

impl Planning<'_> {
    pub(super) fn compare<'s>(
        &self,
        schema: &'s Schema,
        prior: &Value,
        planned: &Value,
    ) -> Vec<FieldChange<'s>> {
        let mut changes = Vec::new();
        self.compare_objects(schema, prior, planned, &FieldPath::default(), &mut changes);
        changes
    }

    pub(super) fn is_same(&self, schema: &Schema, prior: &Value, planned: &Value) -> bool {
        planned.is_wholly_known() && (prior == planned || self.compare(schema, prior, planned).is_empty())
    }

    fn compare_objects<'s>(
        &self,
        schema: &'s Schema,
        prior: &Value,
        planned: &Value,
        at: &FieldPath,
        changes: &mut Vec<FieldChange<'s>>,
    ) {
        for field in &schema.fields {
            let (before, after) = (get(prior, &field.name), get(planned, &field.name));
            if after.is_wholly_known() && before == after {
                continue;
            }
            let at = at.field(field);
            match &field.nested {
                Some(nested) => self.compare_nested(field, nested, before, after, &at, changes),
                None if self.model.legacy && is_zero(before) && is_zero(after) => {}
                None => changes.push(at.change(field, before, after, self.verdict(field, before, after))),
            }
        }
    }

    fn compare_nested<'s>(
        &self,
        field: &'s Field,
        nested: &'s NestedBlock,
        before: &Value,
        after: &Value,
        at: &FieldPath,
        changes: &mut Vec<FieldChange<'s>>,
    ) {
        let verdicts = field.behaviour.verdicts;
        if !after.is_known() || after.children().any(|(_, object)| !nested.is_single() && !object.is_known())
        {
            return changes.push(at.change(field, before, after, verdicts.unknown));
        }
        let (old, new) = (objects(nested, before), objects(nested, after));
        let (had_none, has_none) = (old.is_empty(), new.is_empty());
        if had_none && has_none && !self.model.legacy {
            let verdict = if after.is_null() { verdicts.unset } else { verdicts.set };
            return changes.push(at.change(field, before, after, verdict));
        }
        let inner = FieldPath { in_set: at.in_set || nested.nesting == Nesting::Set, ..at.clone() };
        for (step, old, new) in self.pair_up(nested, old, new) {
            let inner = step.map_or(inner.clone(), |step| inner.step(step));
            match (old, new) {
                (Some(old), Some(new)) => {
                    self.compare_objects(&nested.schema, old, new, &inner, changes);
                    // To the older SDK, a changed element of a set is removed and added again, so all of its fields
                    // count as set.
                    if nested.nesting == Nesting::Set && self.model.legacy {
                        let mut held = Vec::new();
                        self.contents(&nested.schema, new, true, &inner, &mut held);
                        changes.extend(held.into_iter().filter(|change| change.verdict == Verdict::Replace));
                    }
                }
                (None, Some(new)) => {
                    let verdict = if had_none { verdicts.set } else { verdicts.raise };
                    changes.push(at.change(field, before, after, verdict));
                    self.contents(&nested.schema, new, true, &inner, changes);
                }
                (Some(old), None) => {
                    let verdict = if has_none { verdicts.unset } else { verdicts.lower };
                    changes.push(at.change(field, before, after, verdict));
                    self.contents(&nested.schema, old, false, &inner, changes);
                }
                (None, None) => {}
            }
        }
    }

    /// Pairs the old objects of a nested block with the new ones. For a set, unchanged objects are left out.
    fn pair_up<'v>(
        &self,
        nested: &NestedBlock,
        mut old: Vec<(Option<PathStep>, &'v Value)>,
        mut new: Vec<(Option<PathStep>, &'v Value)>,
    ) -> Vec<(Option<PathStep>, Option<&'v Value>, Option<&'v Value>)> {
        if nested.nesting == Nesting::Set {
            new.retain(|(_, new)| {
                let equal = old.iter().position(|(_, old)| new.is_wholly_known() && old == new);
                let same =
                    equal.or_else(|| old.iter().position(|(_, old)| self.is_same(&nested.schema, old, new)));
                same.map(|place| old.remove(place)).is_none()
            });
            let object =
                |objects: &[(_, &'v Value)], index: usize| objects.get(index).map(|(_, object)| *object);
            return (0..old.len().max(new.len()))
                .map(|index| (None, object(&old, index), object(&new, index)))
                .collect();
        }
        let mut pairs = std::collections::BTreeMap::<_, (_, _)>::new();
        old.into_iter().for_each(|(step, object)| pairs.entry(step).or_default().0 = Some(object));
        new.into_iter().for_each(|(step, object)| pairs.entry(step).or_default().1 = Some(object));
        pairs.into_iter().map(|(step, (old, new))| (step, old, new)).collect()
    }

    /// Adds a change for each optional field of an object that is added (`comes`) or removed. The block's own
    /// verdict does not cover those, since it was measured with only the required fields and the defaults.
    fn contents<'s>(
        &self,
        schema: &'s Schema,
        object: &Value,
        comes: bool,
        at: &FieldPath,
        changes: &mut Vec<FieldChange<'s>>,
    ) {
        for field in schema.fields.iter().filter(|field| field.presence != Presence::Computed) {
            let value = get(object, &field.name);
            let is_own_unknown =
                value.as_unknown().is_some_and(|unknown| unknown.origin.address == self.request.address);
            if is_own_unknown
                || value.is_null()
                || Some(value) == field.default.as_ref()
                || (!comes && field.is_computed())
            {
                continue;
            }
            let (at, nothing, verdicts) = (at.field(field), field.absent(), field.behaviour.verdicts);
            if field.presence != Presence::Required && !is_zero(value) {
                changes.push(match comes {
                    true => at.change(field, &nothing, value, verdicts.set),
                    false => at.change(field, value, &nothing, verdicts.unset),
                });
            }
            if let Some(nested) = &field.nested {
                let at = FieldPath { in_set: true, ..at };
                objects(nested, value)
                    .iter()
                    .for_each(|(_, inner)| self.contents(&nested.schema, inner, comes, &at, changes));
            }
        }
    }

    fn verdict(&self, field: &Field, before: &Value, after: &Value) -> Verdict {
        let Verdicts { raise, lower, set, unset, unknown } = field.behaviour.verdicts;
        let is_nothing = |value: &Value| {
            value.is_null() || (self.model.legacy && is_zero(value) && field.default.is_none())
        };
        match (before.view(), after.view()) {
            (_, View::Unknown(_)) if is_nothing(before) && !field.is_computed() => set.max(unknown),
            (_, View::Unknown(_)) => unknown,
            (View::Bool(_), View::Bool(true)) => raise,
            (View::Bool(_), View::Bool(false)) => lower,
            _ if is_nothing(before) => set,
            _ if is_nothing(after) && !field.is_computed() => unset,
            (View::Number(old), View::Number(new)) if new.compare(old).is_gt() => raise,
            (View::Number(_), View::Number(_)) => lower,
            _ if after.is_wholly_known() && holds_all(after, before) => raise,
            _ if after.is_wholly_known() && holds_all(before, after) => lower,
            _ => raise.max(lower),
        }
    }
}

fn objects<'v>(nested: &NestedBlock, value: &'v Value) -> Vec<(Option<PathStep>, &'v Value)> {
    match nested.is_single() {
        true => value.as_attributes().map(|_| (None, value)).into_iter().collect(),
        false => value.children().map(|(step, object)| (Some(step), object)).collect(),
    }
}

/// Whether `larger` holds everything in `smaller`, in the same order, and more.
fn holds_all(larger: &Value, smaller: &Value) -> bool {
    let mut remaining = larger.children();
    let mut is_held = |(step, part): (PathStep, &Value)| {
        remaining.any(|(at, held)| held == part && at.name() == step.name())
    };
    larger.size() > smaller.size() && smaller.children().all(&mut is_held)
}
