//! Tells a replacement or a removal that is certain from one that only stand-ins suggest.

use std::collections::BTreeSet;

use ecow::EcoString;
use planscope_plan::{AssumptionKind, Section, StackAssumption};
use planscope_value::{AssumptionId, Marks, Value};

use super::Comparison;
use super::details::ResourceVersions;
use crate::context::Context;
use crate::stack::{EvaluatedField, FieldKey, ResolvedStack};

/// Whether a deployed resource that `after` lacks could still be there if the stand-ins had other values.
pub(crate) fn may_stay(name: &str, before: &ResolvedStack, after: &ResolvedStack) -> bool {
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
        versions: &ResourceVersions<'_>,
        context: &mut Context<'_>,
    ) -> bool {
        let Some(property) = &key.1 else { return false };
        let fields = [versions.before, versions.isolated].map(|it| it.written_field(key));
        let [old, new] = fields.map(|field| self.generated_reads(field, context));
        let difference = CertainDifference {
            stand_in_chose: fields.iter().flatten().any(|field| field.stand_in_chose),
            generated_are_distinct: self.are_distinct(&old, &new),
            context,
        };
        let (before, after) = (versions.before.value(key), versions.isolated.value(key));
        // A function marks only its whole result as provisional, so such a value must be compared as a whole.
        match before.iter().chain(&after).any(|value| value.marks().provisional) {
            true => difference.differs(before, after),
            false => versions
                .rules
                .any_create_only_part(property, [before, after], &|old, new| difference.differs(old, new)),
        }
    }

    /// The ids and attributes that the field reads and that have only a stand-in.
    fn generated_reads(&self, field: Option<&EvaluatedField>, context: &mut Context<'_>) -> GeneratedReads {
        let reads =
            field.iter().flat_map(|field| &field.reads).filter(|read| read.section == Section::Resources);
        let generated = reads.filter(|read| self.deployed.value(read, context).deep_marks().provisional);
        generated.map(|read| (read.name.clone(), read.attribute.clone())).collect()
    }

    /// Whether both read the same things, except for ids or ARNs of different resources of the same types.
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

/// Pairs of a logical id and an attribute. The attribute is `None` for a `Ref`.
type GeneratedReads = BTreeSet<(EcoString, Option<EcoString>)>;

/// Decides whether two values differ for every real value of their stand-ins.
struct CertainDifference<'a, 'c> {
    stand_in_chose: bool,
    /// Whether different stand-ins for generated ids are sure to stand for different values.
    generated_are_distinct: bool,
    context: &'a Context<'c>,
}

impl CertainDifference<'_, '_> {
    fn differs(&self, old: Option<&Value>, new: Option<&Value>) -> bool {
        let (Some(old), Some(new)) = (old, new) else {
            return old.is_some() != new.is_some() && !self.stand_in_chose;
        };
        if old == new {
            return false;
        }
        if !new.is_known() {
            return true;
        }
        if old.marks().provisional || new.marks().provisional {
            return !self.stand_in_chose && self.have_same_stand_ins(&old.deep_marks(), &new.deep_marks());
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

    /// If two values are built from the same stand-ins, their difference comes from the template's own text.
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
