//! Finds edits that a stand-in hides: in a branch that it does not take, in a block that it gives no
//! instances, or in the arguments of the data source that it stands for.

use std::cell::Cell;

use itertools::Itertools;
use planscope_address::InstanceKey;
use planscope_config::ModuleId;
use planscope_eval::Phase;
use planscope_plan::{Address, AssumptionKind, BlindSpot, BlindSpotKind, Change, Plan};
use planscope_syntax::Span;
use planscope_syntax::hcl::Expr;
use planscope_value::{AssumptionId, Marks, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::choices::{Choice, ChoiceSearch, Digests, reads_file};
use super::side::{DeclarationVersion, EvaluatedSide};
use super::{BeforeSide, FoundSpot};
use crate::declarations::{DeclarationId, Kind};
use crate::walk::repeats::Repeat;
use crate::walk::scope::EvalContext;
use crate::walk::values::InstanceId;

pub(super) fn find(after: EvalContext<'_>, before: &BeforeSide<'_>, plan: &Plan) -> Vec<FoundSpot> {
    let stand_ins = after
        .assumptions
        .made_up(|kind| !matches!(kind, AssumptionKind::Existing | AssumptionKind::Provider));
    if stand_ins.is_empty() {
        return Vec::new();
    }
    let (declarations, values) = (before.declarations(), &before.evaluated.values);
    let before = EvalContext {
        declarations,
        values,
        files: before.files,
        before_files: None,
        phase: Phase::Apply,
        ..after
    };
    let stand_in = |marks: &Marks| marks.assumptions().iter().copied().find(|id| stand_ins.contains_key(id));
    let (digests, met_unknown) = ([Digests::default(), Digests::default()], &Cell::new(false));
    let [old, new] = [(before, &digests[0]), (after, &digests[1])].map(|(world, digests)| EvaluatedSide {
        world,
        sources: &plan.sources,
        search: ChoiceSearch { stand_in: &stand_in, digests, by_text: false, met_unknown },
    });
    let pairs = MatchedSides::new(old, new, plan);
    let found = |(side, id, hidden): (EvaluatedSide<'_>, DeclarationId, HiddenEdit)| {
        let declaration = &side.world.declarations[id];
        let is_after = std::ptr::eq(side.world.values, after.values);
        let (kind, span) = match hidden {
            HiddenEdit::Query(span) => (BlindSpotKind::DataSource, span),
            HiddenEdit::Behind(stand_in, span) => {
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
        (stands_alone || is_after).then_some(FoundSpot { spot, results, needs_user: !stands_alone })
    };
    pairs.hidden().into_iter().filter_map(found).collect()
}

enum HiddenEdit {
    /// The arguments of a data source differ, but its result is made up.
    Query(Span),
    /// The edit is among the values that this stand-in does not pick.
    Behind(AssumptionId, Span),
}

/// The declarations of both sides, matched by address or by a move.
struct MatchedSides<'a> {
    old: EvaluatedSide<'a>,
    new: EvaluatedSide<'a>,
    /// For each declaration of After, the matching one of Before.
    counterparts: Vec<Option<DeclarationId>>,
    removed: Vec<DeclarationId>,
}

impl<'a> MatchedSides<'a> {
    fn new(old: EvaluatedSide<'a>, new: EvaluatedSide<'a>, plan: &Plan) -> Self {
        let key = |address: &Address, kind: &Kind<'a>| (address.clone(), std::mem::discriminant(kind));
        let mut unmatched: FxHashMap<_, _> =
            old.world.declarations.iter().map(|(id, it)| (key(&it.address, &it.kind), id)).collect();

        let moved = |it: &Change| {
            it.previous_address.as_ref().map(|from| (it.address.without_keys(), from.without_keys()))
        };
        let previous: FxHashMap<Address, Address> = plan.changes.iter().filter_map(moved).collect();
        let counterparts = (new.world.declarations.iter())
            .map(|(_, it)| {
                let own = unmatched.remove(&key(&it.address, &it.kind));
                own.or_else(|| unmatched.remove(&key(previous.get(&it.address)?, &it.kind)))
            })
            .collect();
        Self { old, new, counterparts, removed: unmatched.into_values().sorted_unstable().collect() }
    }

    fn hidden(&self) -> Vec<(EvaluatedSide<'a>, DeclarationId, HiddenEdit)> {
        let ids = || self.new.world.declarations.iter().map(|(id, _)| (id, self.counterparts[id.index()]));
        let added: Vec<DeclarationId> = ids().filter(|(_, old)| old.is_none()).map(|(id, _)| id).collect();
        let differs: Vec<bool> =
            ids().map(|(new, old)| old.is_some_and(|old| self.value_differs(old, new))).collect();

        // A choice that only moved into or out of a local is not an edit.
        let mut relocated = FxHashSet::default();
        let mut hidden = Vec::new();
        for (side, ids) in [(self.old, &self.removed), (self.new, &added)] {
            for &id in ids {
                for module in side.modules(id) {
                    let version = side.at(id, module);
                    if let Kind::Local(_) = version.declaration().kind {
                        relocated.extend(version.choices(None).into_iter().map(|choice| choice.operands));
                    }
                    let edit = version.suppressed_by().map(|it| HiddenEdit::Behind(it, version.header()));
                    hidden.extend(edit.map(|edit| (side, id, edit)));
                }
            }
        }
        for (new, old) in ids().filter_map(|(new, old)| Some((new, old?))) {
            let reads_edit =
                self.new.world.declarations[new].uses.iter().any(|used| differs[used.target.index()]);
            if reads_edit || self.may_be_edited(old, new) {
                let mut modules = self.new.modules(new).into_iter();
                let first = modules.find_map(|module| self.compare(old, new, module, &relocated));
                hidden.extend(first.map(|first| (self.new, new, first)));
            }
        }
        hidden
    }

    /// Whether the declaration's known value differs between the sides. A managed resource does not count,
    /// because the plan shows its changes.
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

    /// A quick test on the text, which saves the full comparison for nearly every declaration.
    fn may_be_edited(&self, old: DeclarationId, new: DeclarationId) -> bool {
        let exprs = self.new.exprs(new);
        let texts = |side: EvaluatedSide<'a>, exprs: &[&Expr]| {
            Vec::from_iter(exprs.iter().map(|it| side.sources.text(it.span)))
        };
        let reads_files = |expr: &&Expr| expr.calls().iter().any(|call| reads_file(&call.name.text));
        let whole = |side: EvaluatedSide<'a>, id| {
            side.world.declarations[id].span.map(|span| side.sources.text(span))
        };
        matches!(self.new.world.declarations[new].kind, Kind::ModuleStart { .. })
            || whole(self.old, old) != whole(self.new, new)
            || texts(self.old, &self.old.exprs(old)) != texts(self.new, &exprs)
            || exprs.iter().any(reads_files)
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
    ) -> Option<HiddenEdit> {
        let old_module = self.old_module(module)?;
        let versions = |by_text| {
            [self.old.by_text(by_text).at(old, old_module), self.new.by_text(by_text).at(new, module)]
        };
        self.new.search.met_unknown.set(false);
        let by_value = hidden_edit(versions(false), relocated);
        if self.new.search.met_unknown.get() { hidden_edit(versions(true), relocated) } else { by_value }
    }
}

fn hidden_edit(versions: [DeclarationVersion<'_>; 2], relocated: &FxHashSet<u64>) -> Option<HiddenEdit> {
    let [Some(old), Some(new)] = versions.map(|it| Some(&*it.expansion()?.repeats)) else {
        return hidden_in_instance(versions, [None; 2], relocated);
    };
    if old.is_empty() && new.is_empty() {
        let stand_in = versions.iter().rev().find_map(|it| it.suppressed_by())?;
        let [before, after] = versions.map(|it| it.whole(None));
        return (before != after).then(|| HiddenEdit::Behind(stand_in, versions[1].header()));
    }
    let is_same = || {
        old.len() == new.len()
            && old.iter().zip(new).all(|(a, b)| a.key == b.key && a.each_value == b.each_value)
    };
    let in_repetition = hidden_choice(versions.map(|it| it.repetition_choices()), is_same, relocated);
    in_repetition.or_else(|| {
        new.iter().find_map(|repeat| {
            let counterpart = &old[old.binary_search_by(|it| it.key.cmp(&repeat.key)).ok()?];
            hidden_in_instance(versions, [Some(counterpart), Some(repeat)], relocated)
        })
    })
}

fn hidden_in_instance(
    versions: [DeclarationVersion<'_>; 2],
    repeats: [Option<&Repeat>; 2],
    relocated: &FxHashSet<u64>,
) -> Option<HiddenEdit> {
    let (new, instances) = (versions[1], [(versions[0], repeats[0]), (versions[1], repeats[1])]);
    if versions.iter().any(|it| it.is_stand_in_query()) {
        let [before, after] = instances.map(|(it, repeat)| it.whole(repeat));
        return (before != after).then(|| HiddenEdit::Query(new.header()));
    }
    // The arguments of a module with files are compared through the module's variables.
    if matches!(new.declaration().kind, Kind::ModuleStart { .. }) {
        return None;
    }
    let is_same = || {
        let key = repeats[1].map_or(&InstanceKey::None, |repeat| &repeat.key);
        let outcomes = versions.map(|it| it.outcome(key).filter(Value::is_wholly_known));
        // Compare as JSON, so that a list equals the tuple that it was made from.
        let [before, after] = outcomes.map(|outcome| outcome.map(|it| it.to_json()));
        after.is_some() && before == after
    };
    hidden_choice(instances.map(|(it, repeat)| it.choices(repeat)), is_same, relocated)
}

/// Finds a choice that only one side makes and that has no visible effect: either its own result is the same,
/// or `is_same` says that the whole instance is.
fn hidden_choice(
    [mut old, mut new]: [Vec<Choice>; 2],
    is_same: impl Fn() -> bool,
    relocated: &FxHashSet<u64>,
) -> Option<HiddenEdit> {
    let [of_old, of_new] = [&old, &new].map(|all| FxHashSet::from_iter(all.iter().map(|it| it.operands)));
    let is_own = |choice: &Choice, other: &FxHashSet<u64>| {
        !other.contains(&choice.operands) && !relocated.contains(&choice.operands)
    };
    old.retain(|choice| is_own(choice, &of_new));
    new.retain(|choice| is_own(choice, &of_old));
    let is_same = !(old.is_empty() && new.is_empty()) && is_same();
    let results: FxHashSet<u64> = old.iter().filter_map(|choice| choice.result).collect();
    let shows_nothing = |choice: &&Choice| is_same || choice.result.is_some_and(|it| results.contains(&it));
    let choice = new.iter().find(shows_nothing).or(old.first().filter(|_| is_same))?;
    Some(HiddenEdit::Behind(choice.stand_in, choice.span))
}
