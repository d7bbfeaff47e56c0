//! Finds the differences between a prior and a planned object, each with its measured verdict.

use itertools::EitherOrBoth::{self, Both, Left, Right};
use itertools::Itertools;
use planscope_value::{Path, PathStep, Value, View};

use crate::Nesting;
use crate::pack::{Presence, Verdict, Verdicts, join};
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
        Self { dotted: join(&self.dotted, &field.name), ..self.step(PathStep::Attribute(field.name.clone())) }
    }

    fn step(&self, step: PathStep) -> Self {
        Self { path: if self.in_set { self.path.clone() } else { self.path.join(step) }, ..self.clone() }
    }
}

impl Planning<'_> {
    pub(super) fn compare<'s>(&self, schema: &'s Schema, old: &Value, new: &Value) -> Vec<FieldChange<'s>> {
        let mut comparison = Comparison { planning: self, changes: Vec::new() };
        comparison.objects(schema, old, new, &FieldPath::default());
        comparison.changes
    }

    pub(super) fn is_same(&self, schema: &Schema, prior: &Value, planned: &Value) -> bool {
        planned.is_wholly_known() && (prior == planned || self.compare(schema, prior, planned).is_empty())
    }
}

struct Comparison<'a, 's> {
    planning: &'a Planning<'a>,
    changes: Vec<FieldChange<'s>>,
}

impl<'s> Comparison<'_, 's> {
    fn add(&mut self, at: &FieldPath, field: &'s Field, before: &Value, after: &Value, verdict: Verdict) {
        let verdict = if field.presence == Presence::Computed { Verdict::Update } else { verdict };
        let (path, dotted) = (at.path.clone(), at.dotted.clone());
        let (before, after) = (before.clone(), after.clone());
        self.changes.push(FieldChange { path, dotted, field, before, after, verdict });
    }

    fn objects(&mut self, schema: &'s Schema, prior: &Value, planned: &Value, at: &FieldPath) {
        for field in &schema.fields {
            let (before, after) = (get(prior, &field.name), get(planned, &field.name));
            if !after.is_wholly_known() || before != after {
                self.field(field, before, after, &at.field(field));
            }
        }
    }

    fn field(&mut self, field: &'s Field, before: &Value, after: &Value, at: &FieldPath) {
        let (verdicts, legacy) = (field.behaviour.verdicts, self.planning.model.legacy);
        let nested = match &field.nested {
            Some(nested) => nested,
            None if legacy && is_zero(before) && is_zero(after) => return,
            None => return self.add(at, field, before, after, self.verdict(field, before, after)),
        };
        if !after.is_known() || after.children().any(|(_, object)| !nested.is_single() && !object.is_known())
        {
            return self.add(at, field, before, after, verdicts.unknown);
        }
        let (old, new) = (objects(nested, before), objects(nested, after));
        let (had_none, has_none) = (old.is_empty(), new.is_empty());
        if had_none && has_none && !legacy {
            let verdict = if after.is_null() { verdicts.unset } else { verdicts.set };
            return self.add(at, field, before, after, verdict);
        }
        let inner = FieldPath { in_set: at.in_set || nested.nesting == Nesting::Set, ..at.clone() };
        for pair in self.pair_up(nested, old, new) {
            let (Both((step, _), _) | Left((step, _)) | Right((step, _))) = &pair;
            let inner = step.clone().map_or(inner.clone(), |step| inner.step(step));
            match pair {
                Both((_, old), (_, new)) => {
                    self.objects(&nested.schema, old, new, &inner);
                    // To the older SDK, a changed element of a set is removed and added again, so all of its fields
                    // count as set.
                    if nested.nesting == Nesting::Set && legacy {
                        let start = self.changes.len();
                        self.contents(&nested.schema, new, true, &inner);
                        self.changes.extract_if(start.., |it| it.verdict != Verdict::Replace).for_each(drop);
                    }
                }
                Right((_, new)) => {
                    let verdict = if had_none { verdicts.set } else { verdicts.raise };
                    self.add(at, field, before, after, verdict);
                    self.contents(&nested.schema, new, true, &inner);
                }
                Left((_, old)) => {
                    let verdict = if has_none { verdicts.unset } else { verdicts.lower };
                    self.add(at, field, before, after, verdict);
                    self.contents(&nested.schema, old, false, &inner);
                }
            }
        }
    }

    /// Pairs the old objects of a nested block with the new ones. For a set, unchanged objects are left out.
    fn pair_up<'v>(
        &self,
        nested: &NestedBlock,
        mut old: Vec<Object<'v>>,
        mut new: Vec<Object<'v>>,
    ) -> Vec<EitherOrBoth<Object<'v>>> {
        if nested.nesting == Nesting::Set {
            new.retain(|(_, new)| {
                let equal = old.iter().position(|(_, old)| new.is_wholly_known() && old == new);
                let same = equal.or_else(|| {
                    old.iter().position(|(_, old)| self.planning.is_same(&nested.schema, old, new))
                });
                same.map(|place| old.remove(place)).is_none()
            });
            return old.into_iter().zip_longest(new).collect();
        }
        old.into_iter().merge_join_by(new, |old, new| old.0.cmp(&new.0)).collect()
    }

    /// Adds a change for each optional field of an object that is added (`comes`) or removed. The block's own
    /// verdict does not cover those, since it was measured with only the required fields and the defaults.
    fn contents(&mut self, schema: &'s Schema, object: &Value, comes: bool, at: &FieldPath) {
        for field in schema.fields.iter().filter(|field| field.presence != Presence::Computed) {
            let value = get(object, &field.name);
            let is_own_unknown = value
                .as_unknown()
                .is_some_and(|unknown| unknown.origin.address == self.planning.request.address);
            if is_own_unknown
                || value.is_null()
                || Some(value) == field.default.as_ref()
                || (!comes && field.is_computed())
            {
                continue;
            }
            let (at, nothing, verdicts) = (at.field(field), field.absent(), field.behaviour.verdicts);
            if field.presence != Presence::Required && !is_zero(value) {
                match comes {
                    true => self.add(&at, field, &nothing, value, verdicts.set),
                    false => self.add(&at, field, value, &nothing, verdicts.unset),
                }
            }
            if let Some(nested) = &field.nested {
                let at = FieldPath { in_set: true, ..at };
                for (_, inner) in objects(nested, value) {
                    self.contents(&nested.schema, inner, comes, &at);
                }
            }
        }
    }

    fn verdict(&self, field: &Field, before: &Value, after: &Value) -> Verdict {
        let Verdicts { raise, lower, set, unset, unknown } = field.behaviour.verdicts;
        let is_nothing = |value: &Value| {
            value.is_null() || (self.planning.model.legacy && is_zero(value) && field.default.is_none())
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

/// An object of a nested block, with its index or key if the block has several.
type Object<'v> = (Option<PathStep>, &'v Value);

fn objects<'v>(nested: &NestedBlock, value: &'v Value) -> Vec<Object<'v>> {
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
