//! Edits that a stand-in hides: in a branch that it does not take, in a block that it gives no instances, or in
//! the arguments of the data source that it stands for.

use ecow::EcoString;
use planscope_config::ModuleId;
use planscope_config::address::InstanceKey;
use planscope_eval::Phase;
use planscope_plan::{AssumptionKind, BlindSpot, BlindSpotKind, Plan};
use planscope_syntax::Span;
use planscope_syntax::hcl::Expr;
use planscope_value::{AssumptionId, Marks, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::choices::Choice;
use super::side::{MAX_INSTANCES, Side};
use super::{Before, Found};
use crate::declarations::{DeclarationId, Kind};
use crate::walk::expansion::Repeat;
use crate::walk::scope::World;
use crate::walk::values::InstanceId;

pub(super) fn find(after: World<'_>, before: &Before<'_>, plan: &Plan) -> Vec<Found> {
    let stand_ins = after
        .assumptions
        .made_up(|kind| !matches!(kind, AssumptionKind::Existing | AssumptionKind::Provider));
    if stand_ins.is_empty() {
        return Vec::new();
    }
    let (declarations, values) = (before.declarations(), &before.evaluated.values);
    let before =
        World { declarations, values, files: before.files, before_files: None, phase: Phase::Apply, ..after };
    let stand_in = |marks: &Marks| marks.assumptions().iter().copied().find(|id| stand_ins.contains_key(id));
    let [old, new] = [before, after].map(|world| Side { world, stand_in: &stand_in, sources: &plan.sources });
    let pairs = Pairs::new(old, new);
    let found = |(side, id, hidden): (Side<'_>, DeclarationId, Hidden)| {
        let declaration = &side.world.declarations[id];
        let is_after = std::ptr::eq(side.world.values, after.values);
        let (kind, span) = match hidden {
            Hidden::Query(span) => (BlindSpotKind::DataSource, span),
            Hidden::Behind(stand_in, span) => {
                (BlindSpotKind::BehindStandIn { assumption: stand_ins.get(&stand_in)?.clone() }, span)
            }
        };
        let stands_alone = match declaration.kind {
            Kind::Output(_) => declaration.module == ModuleId::ROOT,
            Kind::RemoteModule(_) | Kind::ModuleStart { .. } | Kind::Provider(_) => true,
            _ => declaration.is_managed(),
        };
        let spot = BlindSpot::new(declaration.address.clone(), kind, Some(span));
        let results = (is_after && !declaration.is_managed()).then_some(id);
        (stands_alone || is_after).then_some(Found { spot, results, needs_user: !stands_alone })
    };
    pairs.hidden().into_iter().filter_map(found).collect()
}

enum Hidden {
    /// A data source's arguments differ.
    Query(Span),
    Behind(AssumptionId, Span),
}

/// The declarations of both sides, matched by address.
struct Pairs<'a> {
    old: Side<'a>,
    new: Side<'a>,
    /// By After's declaration, Before's.
    counterparts: Vec<Option<DeclarationId>>,
    removed: Vec<DeclarationId>,
}

impl<'a> Pairs<'a> {
    fn new(old: Side<'a>, new: Side<'a>) -> Self {
        let key = |side: Side<'a>, id: DeclarationId| -> (&'a EcoString, _) {
            let declaration = &side.world.declarations[id];
            (&declaration.address, std::mem::discriminant(&declaration.kind))
        };
        let mut unmatched: FxHashMap<_, _> =
            old.world.declarations.iter().map(|(id, _)| (key(old, id), id)).collect();
        let counterparts =
            new.world.declarations.iter().map(|(id, _)| unmatched.remove(&key(new, id))).collect();
        let mut removed: Vec<DeclarationId> = unmatched.into_values().collect();
        removed.sort_unstable();
        Self { old, new, counterparts, removed }
    }

    fn hidden(&self) -> Vec<(Side<'a>, DeclarationId, Hidden)> {
        let ids = || self.new.world.declarations.iter().map(|(id, _)| (id, self.counterparts[id.index()]));
        let added: Vec<DeclarationId> = ids().filter(|(_, old)| old.is_none()).map(|(id, _)| id).collect();
        let differs: Vec<bool> =
            ids().map(|(new, old)| old.is_some_and(|old| self.value_differs(old, new))).collect();

        // A choice that only moved into or out of a local is no edit.
        let mut relocated = FxHashSet::default();
        let mut hidden = Vec::new();
        for (side, ids) in [(self.old, &self.removed), (self.new, &added)] {
            for &id in ids {
                for module in side.modules(id) {
                    if let Kind::Local(_) = side.world.declarations[id].kind {
                        let choices = side.choices(id, module, None).into_iter().flatten();
                        relocated.extend(choices.map(|choice| choice.operands));
                    }
                    hidden.extend(
                        side.suppressed_by(id, module)
                            .map(|it| (side, id, Hidden::Behind(it, side.header(id)))),
                    );
                }
            }
        }
        for (new, old) in ids().filter_map(|(new, old)| Some((new, old?))) {
            let reads_edit =
                self.new.world.declarations[new].uses.iter().any(|used| differs[used.target.index()]);
            if reads_edit || self.may_be_edited(old, new) {
                let first = self
                    .new
                    .modules(new)
                    .into_iter()
                    .find_map(|module| self.compare(old, new, module, &relocated));
                hidden.extend(first.map(|first| (self.new, new, first)));
            }
        }
        hidden
    }

    /// Whether it is known to have another value. A resource does not count: the plan shows its changes.
    fn value_differs(&self, old: DeclarationId, new: DeclarationId) -> bool {
        let differs = |module: InstanceId| {
            let value = self.new.world.values.get(module, new).filter(|value| value.is_wholly_known());
            value.is_some()
                && self.old_module(module).is_some_and(|it| self.old.world.values.get(it, old) != value)
        };
        let declaration = &self.new.world.declarations[new];
        !declaration.is_managed()
            && self.new.world.values.instances_of(declaration.module).into_iter().any(differs)
    }

    /// A quick test that spares the comparison to nearly every declaration.
    fn may_be_edited(&self, old: DeclarationId, new: DeclarationId) -> bool {
        let exprs = self.new.exprs(new);
        let texts = |side: Side<'a>, exprs: &[&Expr]| {
            Vec::from_iter(exprs.iter().map(|it| side.sources.text(it.span)))
        };
        let reads_template = |expr: &&Expr| expr.calls().iter().any(|call| call.name.text == "templatefile");
        let whole = |side: Side<'a>, id| side.world.declarations[id].span.map(|span| side.sources.text(span));
        matches!(self.new.world.declarations[new].kind, Kind::ModuleStart { .. })
            || whole(self.old, old) != whole(self.new, new)
            || texts(self.old, &self.old.exprs(old)) != texts(self.new, &exprs)
            || exprs.iter().any(reads_template)
    }

    fn old_module(&self, module: InstanceId) -> Option<InstanceId> {
        self.old.world.values.find(&self.new.world.values[module].address)
    }

    /// The first hidden edit of a declaration in one instance of its module.
    fn compare(
        &self,
        old: DeclarationId,
        new: DeclarationId,
        module: InstanceId,
        relocated: &FxHashSet<u64>,
    ) -> Option<Hidden> {
        let old_module = self.old_module(module)?;
        let (old_repeats, new_repeats) = (self.old.repeats(old, old_module), self.new.repeats(new, module));
        if old_repeats.is_some_and(<[_]>::is_empty) && new_repeats.is_some_and(<[_]>::is_empty) {
            let stand_in =
                self.new.suppressed_by(new, module).or_else(|| self.old.suppressed_by(old, old_module))?;
            let is_edited = self.old.whole(old, old_module, None)? != self.new.whole(new, module, None)?;
            return is_edited.then(|| Hidden::Behind(stand_in, self.new.header(new)));
        }
        let in_instance = |old_repeat: Option<&Repeat>, new_repeat: Option<&Repeat>| {
            if self.new.is_stand_in_query(new, module) || self.old.is_stand_in_query(old, old_module) {
                let is_edited = self.old.whole(old, old_module, old_repeat)?
                    != self.new.whole(new, module, new_repeat)?;
                return is_edited.then(|| Hidden::Query(self.new.header(new)));
            }
            // The variables of a module with files speak for its arguments.
            if matches!(self.new.world.declarations[new].kind, Kind::ModuleStart { .. }) {
                return None;
            }
            let key = new_repeat.map_or(&InstanceKey::None, |repeat| &repeat.key);
            let outcomes = [self.old.outcome(old, old_module, key), self.new.outcome(new, module, key)];
            // As JSON, a list is the same as the tuple that it was made from.
            let [before, after] = outcomes.map(|it| it.filter(Value::is_wholly_known).map(|it| it.to_json()));
            let is_same = after.is_some() && before == after;
            let choices =
                [self.old.choices(old, old_module, old_repeat)?, self.new.choices(new, module, new_repeat)?];
            hidden_choice(choices, is_same, relocated)
        };
        let Some((old_repeats, new_repeats)) = old_repeats.zip(new_repeats) else {
            return in_instance(None, None);
        };
        let of_repetition = || {
            let keys = |repeats: &[Repeat]| Vec::from_iter(repeats.iter().map(|it| it.key.clone()));
            let choices =
                [self.old.repetition_choices(old, old_module)?, self.new.repetition_choices(new, module)?];
            let is_same_value =
                old_repeats.iter().zip(new_repeats).all(|(a, b)| a.each_value == b.each_value);
            hidden_choice(choices, is_same_value && keys(old_repeats) == keys(new_repeats), relocated)
        };
        let counterpart = |repeat: &Repeat| {
            Some(&old_repeats[old_repeats.binary_search_by(|it| it.key.cmp(&repeat.key)).ok()?])
        };
        let mut instances: Vec<_> =
            new_repeats.iter().filter_map(|it| Some((counterpart(it)?, it))).collect();
        instances.sort_by_cached_key(|(old, new)| old.each_value == new.each_value);
        let mut instances = instances.into_iter().take(MAX_INSTANCES);
        of_repetition().or_else(|| instances.find_map(|(old, new)| in_instance(Some(old), Some(new))))
    }
}

/// A choice that only one side makes, and that leaves no trace in its result or, with `is_same`, anywhere.
fn hidden_choice([old, new]: [Vec<Choice>; 2], is_same: bool, relocated: &FxHashSet<u64>) -> Option<Hidden> {
    let only = |own: &'_ [Choice], other: &[Choice]| -> Vec<usize> {
        let other: FxHashSet<u64> = other.iter().map(|it| it.operands).collect();
        let is_own = |index: &usize| {
            !other.contains(&own[*index].operands) && !relocated.contains(&own[*index].operands)
        };
        (0..own.len()).filter(is_own).collect()
    };
    let (old_only, new_only) = (only(&old, &new), only(&new, &old));
    let results: FxHashSet<u64> = old_only.iter().filter_map(|&index| old[index].result).collect();
    let shows_nothing = |choice: &&Choice| is_same || choice.result.is_some_and(|it| results.contains(&it));
    let removed = old_only.first().map(|&index| &old[index]).filter(|_| is_same);
    let choice = new_only.iter().map(|&index| &new[index]).find(shows_nothing).or(removed)?;
    Some(Hidden::Behind(choice.stand_in, choice.span))
}
