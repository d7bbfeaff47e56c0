//! Tells a replacement or a removal that is certain from one that only stand-ins suggest.

use std::collections::BTreeSet;

use ecow::EcoString;
use planscope_plan::{AssumptionKind, StackAssumption};
use planscope_value::{AssumptionId, Marks, Value};

use super::Comparison;
use super::details::Versions;
use crate::context::Context;
use crate::evaluate::Section;
use crate::stack::{EvaluatedField, FieldKey, Stack};

/// Whether a deployed resource that is not in `after` would be, with other values than the stand-ins.
pub(crate) fn may_stay(name: &str, before: &Stack, after: &Stack) -> bool {
    if after.template.resources.contains_key(name) {
        return before.is_undecided(name) || after.is_undecided(name);
    }
    before.template.loops.resources.get(name).into_iter().flatten().any(|(looping, item)| {
        let [old, new] = [before, after].map(|side| side.template.loops.lists.get(looping));
        old.zip(new)
            .is_some_and(|(old, new)| (old.is_stand_in || new.is_stand_in) && !new.items.contains(item))
    })
}

impl Comparison<'_> {
    /// Whether a create-only part of the field differs, whatever the real values of its stand-ins are.
    pub(super) fn replaces_for_sure(
        &self,
        key: &FieldKey,
        versions: &Versions<'_>,
        context: &mut Context<'_>,
    ) -> bool {
        let Some(property) = &key.1 else { return false };
        let fields =
            [versions.before, versions.held].map(|it| it.fields.get(key).or_else(|| it.dropped.get(key)));
        let [old, new] = fields.map(|field| self.generated_reads(field, context));
        let judge = Judge {
            is_steered: fields.iter().flatten().any(|field| field.is_steered),
            generated_are_distinct: self.are_distinct(&old, &new),
            context,
        };
        let (before, after) = (versions.before.value(key), versions.held.value(key));
        // A function marks its whole result, and not the parts that a pointer leads to.
        match before.iter().chain(&after).any(|value| value.marks().provisional) {
            true => judge.differs(before, after),
            false => versions
                .rules
                .any_create_only_part(property, before, after, &|old, new| judge.differs(old, new)),
        }
    }

    /// The ids and attributes that the field reads and that have only a stand-in.
    fn generated_reads(&self, field: Option<&EvaluatedField>, context: &mut Context<'_>) -> GeneratedReads {
        let reads =
            field.iter().flat_map(|field| &field.reads).filter(|read| read.section == Section::Resources);
        let generated = reads.filter(|read| self.deployed.value(read, context).deep_marks().provisional);
        generated.map(|read| (read.name.clone(), read.attribute.clone())).collect()
    }

    /// Whether the two read the same things, but for the ids or ARNs of other resources of the same types.
    fn are_distinct(&self, old: &GeneratedReads, new: &GeneratedReads) -> bool {
        let kinds = |reads: &GeneratedReads, others: &GeneratedReads| {
            let kinds = reads.difference(others).map(|(name, attribute)| {
                let is_identity = attribute.as_ref().is_none_or(|attribute| attribute == "Arn");
                is_identity.then(|| (self.deployed.type_of(name), attribute.clone()))
            });
            kinds.collect::<Option<BTreeSet<_>>>()
        };
        kinds(old, new).is_some_and(|kinds_before| Some(kinds_before) == kinds(new, old))
    }
}

/// Each a logical id, with an attribute unless it is read with `Ref`.
type GeneratedReads = BTreeSet<(EcoString, Option<EcoString>)>;

struct Judge<'a, 'c> {
    is_steered: bool,
    /// Whether unequal stand-ins for what AWS generated stand for unequal values.
    generated_are_distinct: bool,
    context: &'a Context<'c>,
}

impl Judge<'_, '_> {
    fn differs(&self, old: Option<&Value>, new: Option<&Value>) -> bool {
        let (Some(old), Some(new)) = (old, new) else {
            return old.is_some() != new.is_some() && !self.is_steered;
        };
        if old == new {
            return false;
        }
        if !new.is_known() {
            return true;
        }
        if old.marks().provisional || new.marks().provisional {
            return !self.is_steered && self.have_same_stand_ins(&old.deep_marks(), &new.deep_marks());
        }
        if let Some((old, new)) = old.as_elements().zip(new.as_elements()) {
            return (0..old.len().max(new.len())).any(|index| self.differs(old.get(index), new.get(index)));
        }
        match old.as_attributes().zip(new.as_attributes()) {
            Some((old, new)) => {
                old.keys().chain(new.keys()).any(|key| self.differs(old.get(key), new.get(key)))
            }
            None => true,
        }
    }

    /// If two values are made from the same stand-ins, what differs is the template's own text.
    fn have_same_stand_ins(&self, old: &Marks, new: &Marks) -> bool {
        let assumption = |id: &AssumptionId| self.context.assumptions.get(id.0 as usize);
        let stand_ins = |marks: &Marks| -> Vec<AssumptionId> {
            let is_stand_in = |id: &&AssumptionId| {
                assumption(id).is_some_and(|it| {
                    !it.set_by_user && it.kind != AssumptionKind::Stack(StackAssumption::PreviousValue)
                })
            };
            marks.assumptions().iter().filter(is_stand_in).copied().collect()
        };
        let ids = stand_ins(old);
        ids == stand_ins(new)
            && ids.iter().filter_map(assumption).all(|it| match it.kind {
                AssumptionKind::Existing => self.generated_are_distinct,
                AssumptionKind::Stack(StackAssumption::Unexpanded) => false,
                _ => it.distinct_before().is_none(),
            })
    }
}
