//! Casts doubt on the replacements and deletes that rest on a stand-in, or on the rules of another version of
//! the provider. The plan does not state those as certain.

use ecow::EcoString;
use planscope_address::{AbsInstance, InstanceKey, Item, ResourceMode};
use planscope_plan::{BlindSpot, BlindSpotKind, Doubt, MayReplace};
use planscope_value::{Marks, Origin, Path, PathStep, Value};
use rustc_hash::FxHashMap;

use super::Walk;
use super::managed::EXISTING;
use super::repeats::{Expansion, ExpansionKind};
use super::resources::{ResourceBlock, ResourceInstance};
use super::values::InstanceId;
use crate::declarations::DeclarationId;
use crate::guesses::{differs_for_sure, is_unset};
use crate::prior::PriorObject;

#[derive(Default)]
pub(super) struct Doubts {
    /// The instances whose update may be no change at all, and the reads that wait for them, each with the
    /// marks of the stand-ins behind it. The real plan may know the values that these make unknown.
    pub(super) updates: FxHashMap<EcoString, Marks>,
}

impl Doubts {
    /// Whether the value holds unknowns, and the real plan may know them all.
    pub(super) fn may_be_known(&self, value: &Value) -> bool {
        let mut may_be_known = !self.updates.is_empty() && !value.is_wholly_known();
        value.walk(&mut |_, part| {
            may_be_known &=
                part.as_unknown().is_none_or(|unknown| self.updates.contains_key(&unknown.origin.address));
            may_be_known && !part.is_wholly_known()
        });
        may_be_known
    }
}

impl Walk<'_> {
    /// Whether the values may be the same once real values replace the stand-ins.
    pub(super) fn may_be_unchanged(&self, address: &str, before: &Value, after: &Value) -> bool {
        let is_in_doubt = |origin: &Origin| self.doubts.updates.contains_key(&origin.address);
        let has_guess = !(before.deep_marks().is_exact() && after.deep_marks().is_exact());
        // An attribute that the provider computes anew is a result of the change, never its cause.
        let is_sure_to_wait = |origin: &Origin| origin.address != address && !is_in_doubt(origin);
        let mut waits_in_doubt = false;
        after.walk(&mut |_, part| {
            waits_in_doubt |= part.as_unknown().is_some_and(|unknown| is_in_doubt(&unknown.origin));
            !part.is_wholly_known() && !self.doubts.updates.is_empty()
        });
        (has_guess || waits_in_doubt) && !differs_for_sure(before, after, &is_sure_to_wait)
    }

    /// Pairs each path that would force a replacement with the reason to doubt it. Returns `None` if any is certain.
    pub(super) fn doubt_replacement(
        &self,
        subject: &ResourceInstance<'_>,
        prior: Option<&PriorObject>,
        (before, after): (&Value, &Value),
        paths: &[Path],
    ) -> Option<Vec<MayReplace>> {
        let is_unrecorded = |path: &Path| {
            let name = path.first().and_then(PathStep::name);
            prior.zip(name).is_some_and(|(object, name)| {
                object.lacks(name) && nearest_part(before, &path[..1]).is_blank()
            })
        };
        let doubt = |path: &Path| {
            let doubt = if prior.is_some_and(PriorObject::is_of_unknown_version) || is_unrecorded(path) {
                Doubt::OtherVersion
            } else {
                let (old, new) = (&nearest_part(before, path), &nearest_part(after, path));
                let is_in_doubt = self.may_be_unchanged(&subject.plan_address, old, new)
                    && !self.overrides_default(subject.block, old, new, path);
                is_in_doubt.then_some(Doubt::StandIn)?
            };
            Some(MayReplace { path: path.clone(), doubt })
        };
        paths.iter().map(doubt).collect()
    }

    /// Whether an exact value replaces a default that the simulated apply filled in. That is a certain change.
    fn overrides_default(&self, block: &ResourceBlock<'_>, old: &Value, new: &Value, path: &Path) -> bool {
        let is_simulated =
            self.assumptions.find(EXISTING).is_some_and(|id| old.marks().assumptions() == [id]);
        let is_predictable = |name: &EcoString| block.resource_type.fills_predictably(name);
        is_simulated
            && !old.marks().chosen
            && new.deep_marks().is_exact()
            && (is_unset(old) || path.first().and_then(PathStep::name).is_some_and(is_predictable))
    }

    /// The marks of each `count` or `for_each` on the way to the instance, outermost first.
    /// Empty if none of them is a guess.
    pub(super) fn expansion_marks(&self, subject: &ResourceInstance<'_>) -> Vec<Marks> {
        if !subject.repeat.marks.is_guess() {
            return Vec::new();
        }
        let of_calls = self.expansions_of_calls(&subject.address).into_iter().map(|it| &it.marks);
        of_calls.chain([subject.expansion_marks]).cloned().collect()
    }

    /// Spares an object whose key is gone only according to a stand-in, and records a blind spot instead of a
    /// delete. Returns whether it did.
    pub(super) fn spare_if_in_doubt(&mut self, block: &ResourceBlock<'_>, object: &PriorObject) -> bool {
        if object.deposed.is_some()
            || object.address.resource.mode != ResourceMode::Managed
            || !self.plans_changes()
        {
            return false;
        }
        let Some(grounds) = self.doubt_about_key(block.id, object) else { return false };
        let kind = BlindSpotKind::DoubtfulDelete { assumptions: self.assumptions.keys_of(&grounds) };
        let address = (&object.address).into();
        self.results.blind_spots.push(BlindSpot::new(address, kind, Some(block.resource.header)));
        // A partial plan lists all the objects that it leaves alone in `keep_untouched`.
        if !self.request.filter.is_partial() {
            self.reads.push((object.address.clone(), self.planned_removal(object, None, None).change));
        }
        true
    }

    /// The marks of the `count` or `for_each` that lacks the object's key, if its real value may have that key.
    fn doubt_about_key(&self, id: DeclarationId, object: &PriorObject) -> Option<Marks> {
        let address = &object.address;
        let own = self.values.expansion_at(&address.module, id);
        let expansions = self.expansions_of_calls(address).into_iter().chain(own);
        let keys = address.module.steps().iter().map(|step| &step.key).chain([&address.key]);
        let lacking =
            expansions.zip(keys).enumerate().find(|(_, (expansion, key))| expansion.find(key).is_none());
        let (depth, (expansion, key)) = lacking?;
        let fits = matches!(
            (expansion.shape, key),
            (ExpansionKind::Count, InstanceKey::Int(_))
                | (ExpansionKind::ForEach, InstanceKey::String(_))
                | (ExpansionKind::Single, InstanceKey::None)
        );
        let (before, after) =
            (object.expansion_marks.get(depth).unwrap_or(const { &Marks::NONE }), &expansion.marks);
        let is_in_doubt = match (before.is_guess(), after.is_guess()) {
            (false, false) => false,
            // Before's made-up key may stand for one that After still has.
            (true, false) => !expansion.repeats.is_empty(),
            (_, true) => !before.shares_stand_ins_with(after),
        };
        (fits && is_in_doubt).then(|| before.clone().union(after))
    }

    /// The expansions of the module calls on the way to an instance, up to the first that lacks its key.
    fn expansions_of_calls(&self, address: &AbsInstance) -> Vec<&Expansion> {
        let (mut found, mut instance) = (Vec::new(), Some(InstanceId::ROOT));
        for step in address.module.steps() {
            let Some(parent) = instance else { break };
            let call = self.declarations.find(self.values[parent].module, Item::Module(step.name.clone()));
            found.extend(call.and_then(|call| self.world().expansion(parent, call)));
            instance = self.values.child(parent, &step.name, &step.key);
        }
        found
    }
}

/// The part at `path`. If the value has no such part, a null with the marks of the nearest part that it has.
fn nearest_part(value: &Value, path: &[PathStep]) -> Value {
    path.iter().fold(value.clone(), |value, step| {
        value.part(std::slice::from_ref(step)).unwrap_or_else(|| Value::NULL.with_marks(value.marks()))
    })
}
