//! Finds calls of closed modules that differ between the sides, and copies of remote modules that fit only one side.

use std::collections::BTreeSet;

use ecow::{EcoString, eco_format};
use planscope_address::{Item, ModuleInstance, ModulePath, Target};
use planscope_config::{Callee, Configuration, ModuleNode, RemoteSource};
use planscope_plan::{Address, BlindSpot, BlindSpotKind, Mode, ModuleEdit, Plan};
use planscope_secrets::{NameContext, concealed_by_name};
use planscope_syntax::Sources;
use planscope_value::Value;
use rustc_hash::FxHashMap;

use super::{BeforeSide, Comparison, FoundSpot};
use crate::Prior;
use crate::declarations::DeclarationId;
use crate::prior::calls::RemoteCall;
use crate::walk::remote_modules::Presence;
use crate::walk::scope::EvalContext;

impl Comparison<'_> {
    pub(super) fn of_modules(&self, after: EvalContext<'_>, plan: &Plan) -> Vec<FoundSpot> {
        let named_inside = self.named_inside();
        let mut found = Vec::new();
        for (address, (old_address, call)) in &self.prior_calls.0 {
            // If Before had the module's files, the removal of its objects is already among the changes.
            if call.is_closed && !self.values.calls.contains_key(address) {
                let kind = self.kind_of_missing(after, address);
                found.extend(kind.map(|kind| self.found(old_address, kind, Some(call), None)));
            }
        }
        for (address, objects) in self.unplanned.iter().filter(|_| self.before.is_none()) {
            if *objects > 0 && after.presence(address) == Presence::PerhapsGone {
                let kind = BlindSpotKind::Module(ModuleEdit::PerhapsRemoved);
                found.push(self.found(address, kind, None, None));
            }
        }
        for (address, call) in &self.values.calls {
            let prior = self.prior_calls.0.get(address);
            let kind = match prior {
                Some((old_address, old)) => self.edit_of((old_address, old), (address, call), &named_inside),
                None => Some(self.kind_without_prior(address, plan)),
            };
            let is_excluded =
                !self.request.filter.admits_module(address) && !self.is_needed_by_target(address);
            let kind = kind.filter(|_| !is_excluded);
            found.extend(kind.map(|kind| self.found(address, kind, prior.map(|(_, old)| old), Some(call))));
        }
        pair_renames(&mut found);
        found
    }

    /// Whether the call is planned only because a target depends on it. All of its instances are then planned.
    fn is_needed_by_target(&self, address: &ModuleInstance) -> bool {
        let crate::filter::Filter::Only(targets) = &self.request.filter else { return false };
        !targets.iter().any(|target| crate::filter::reaches(target, &address.path()))
    }

    /// The blind spot for an instance of a closed module that Before has, and that After lacks or has the files for.
    fn kind_of_missing(&self, after: EvalContext<'_>, address: &ModuleInstance) -> Option<BlindSpotKind> {
        if !self.request.filter.admits_module(address) {
            return None;
        }
        let is_destroy = self.request.mode == Mode::Destroy;
        Some(match if is_destroy { Presence::Gone } else { after.presence(address) } {
            Presence::Gone if !is_destroy && self.is_forgotten(&address.path()) => {
                BlindSpotKind::Module(ModuleEdit::Forgotten)
            }
            Presence::Gone => BlindSpotKind::Module(ModuleEdit::Removed { renamed_to: None }),
            Presence::PerhapsGone => BlindSpotKind::Module(ModuleEdit::PerhapsRemoved),
            Presence::Present if self.values.find(address).is_some() => BlindSpotKind::ModuleOnOneSide,
            Presence::Present | Presence::Undecided => return None,
        })
    }

    fn is_forgotten(&self, path: &ModulePath) -> bool {
        self.declarations.configuration.removed_blocks().any(|(holder, removed)| match &removed.from.target {
            Target::Module(module) => !removed.destroy && holder.join(&module.path()).contains(path),
            Target::Resource(_) | Target::Instance(_) => false,
        })
    }

    fn edit_of(
        &self,
        (old_address, old): (&ModuleInstance, &RemoteCall),
        (address, new): (&ModuleInstance, &RemoteCall),
        named_inside: &BTreeSet<ModulePath>,
    ) -> Option<BlindSpotKind> {
        let moved_from = (old_address != address).then(|| Address::from(old_address));
        let edit = if differ(&old.inputs, &new.inputs) {
            if !old.is_closed || self.one_sided_modules.contains(&address.path()) {
                return Some(BlindSpotKind::ModuleOnOneSide);
            }
            ModuleEdit::Changed { moved_from }
        } else if named_inside.contains(&address.path()) {
            ModuleEdit::NamedInside
        } else {
            ModuleEdit::Moved { from: moved_from? }
        };
        Some(BlindSpotKind::Module(edit))
    }

    fn kind_without_prior(&self, address: &ModuleInstance, plan: &Plan) -> BlindSpotKind {
        let objects = self.unplanned.get(address).copied().unwrap_or(0);
        let is_state_empty =
            || self.unplanned.is_empty() && plan.changes.iter().all(|it| it.before.is_null());
        match (self.before, self.inputs.prior) {
            // Before had a local module at this address.
            (Some(before), _) if before.values.find(address).is_some() => BlindSpotKind::ModuleOnOneSide,
            (_, Prior::State { .. }) if !is_state_empty() => {
                BlindSpotKind::Module(ModuleEdit::NotCompared { objects })
            }
            _ => BlindSpotKind::Module(ModuleEdit::Added),
        }
    }

    /// The closed modules that `--replace`, `--taint` or a new `moved`, `removed` or `import` block names
    /// something inside.
    fn named_inside(&self) -> BTreeSet<ModulePath> {
        let Some(before) = self.before.filter(|_| self.declarations.has_closed_modules) else {
            return BTreeSet::new();
        };
        let configuration = self.declarations.configuration;
        let old = refactorings(&before.configuration);
        let new =
            refactorings(configuration).into_iter().filter(|it| !old.contains(it)).map(|(_, holder)| holder);
        let forced = self.request.replace.iter().chain(&self.request.taint).map(|it| it.module.path());
        let closed_around = |holder: ModulePath| {
            let mut outwards = std::iter::successors(Some(holder), ModulePath::parent);
            outwards.find(|path| matches!(configuration.callee(path), Some(Callee::Remote(_))))
        };
        new.chain(forced).filter_map(closed_around).collect()
    }

    fn found(
        &self,
        address: &ModuleInstance,
        kind: BlindSpotKind,
        old: Option<&RemoteCall>,
        new: Option<&RemoteCall>,
    ) -> FoundSpot {
        let path = address.path();
        let results =
            self.call_at(&path).filter(|_| !matches!(kind, BlindSpotKind::Module(ModuleEdit::Moved { .. })));
        let call = self.call_at(&path).and_then(|id| self.declarations[id].span);
        let is_compared = !matches!(kind, BlindSpotKind::Module(ModuleEdit::NotCompared { .. }));
        // Of a removed call only the `source` is shown, which says what is removed.
        let source_of =
            |call: &RemoteCall| Value::object(call.inputs.get("source").map(|it| ("source", it.clone())));
        let (before, after) = match (old, new) {
            (Some(old), None) if kind == BlindSpotKind::ModuleOnOneSide => (source_of(old), source_of(old)),
            (Some(old), None) => (source_of(old), Value::NULL),
            (old, Some(new)) if is_compared => {
                (old.map_or(Value::NULL, |it| it.inputs.clone()), new.inputs.clone())
            }
            _ => (Value::NULL, Value::NULL),
        };
        let shown = new.or(old);
        let span = new.map(|it| it.header).or(call).or(old.map(|it| it.header));
        let spot = BlindSpot {
            block: (&path).into(),
            before: concealed_by_name(&before, NameContext::Open),
            after: concealed_by_name(&after, NameContext::Open),
            arguments: shown.map(|call| call.arguments.clone()).unwrap_or_default(),
            ..BlindSpot::new(address.into(), kind, span)
        };
        FoundSpot { spot, results, needs_user: false }
    }

    /// Whether some instance of a closed module is on both sides.
    pub(super) fn keeps_closed_module(&self) -> bool {
        self.values.calls.keys().any(|address| self.prior_calls.0.contains_key(address))
    }

    /// The declaration that stands for a module call as a whole.
    pub(super) fn call_at(&self, path: &ModulePath) -> Option<DeclarationId> {
        let caller = self.declarations.configuration.find(&path.parent()?)?;
        self.declarations.find(caller.id, Item::Module(path.steps().last()?.clone()))
    }

    /// Finds the calls that ask for another source or version, although both sides read the same files for the module.
    pub(super) fn of_stale_modules(&self, before: &BeforeSide<'_>, plan: &Plan) -> Vec<FoundSpot> {
        let configuration = self.declarations.configuration;
        let stale = |node: &ModuleNode| {
            let new = node.origin.as_ref().filter(|_| !self.values.instances_of(node.id).is_empty())?;
            let old_node = before.evaluated.configuration.find(&node.path)?;
            let old = old_node.origin.as_ref().filter(|old| *old != new)?;
            // A fetched package is the very one that its call asks for.
            let is_fetched = node.package.is_some() || old_node.package.is_some();
            if is_fetched || texts(node, &plan.sources) != texts(old_node, &plan.sources) {
                return None;
            }
            let header = configuration.caller(node.id).map(|(_, call)| call.header);
            let spot = BlindSpot::new((&node.path).into(), BlindSpotKind::StaleModule, header);
            let spot = BlindSpot { before: described(old), after: described(new), ..spot };
            Some(FoundSpot::alone(spot))
        };
        configuration.modules.iter().filter_map(stale).collect()
    }
}

/// Whether the module would get other arguments. A list and a tuple with the same elements count as equal.
fn differ(old: &Value, new: &Value) -> bool {
    if old == new && new.is_wholly_known() {
        return false;
    }
    // A null argument differs from one that is left out, but a diff shows neither, so the names are compared too.
    let names = |inputs: &Value| inputs.as_attributes().map(|it| it.keys().cloned().collect::<Vec<_>>());
    names(old) != names(new)
        || planscope_plan::diff_of_arguments(old, new).iter().any(|it| it.diff.is_notable())
}

/// Each address in a `moved`, `removed` or `import` block, as written, with the module that the addressed thing is in.
fn refactorings(configuration: &Configuration) -> BTreeSet<(EcoString, ModulePath)> {
    let mut ends = BTreeSet::new();
    for node in &configuration.modules {
        let moved = node.module.moved.iter().flat_map(|moved| [&moved.from, &moved.to]);
        for target in
            moved.chain(node.module.removed.iter().map(|removed| &removed.from)).map(|end| &end.target)
        {
            let path = node.path.join(&target.module().path());
            let holder = if target.resource().is_some() { Some(path) } else { path.parent() };
            ends.extend(holder.map(|holder| (eco_format!("{target}"), holder)));
        }
        let imported = node.module.imports.iter().map(|import| import.to.config_within(&node.path));
        ends.extend(imported.map(|block| (eco_format!("import {}", block.resource), block.module)));
    }
    ends
}

/// Marks a removed call as renamed if an added call has the same source, and the pairing is unambiguous.
fn pair_renames(found: &mut [FoundSpot]) {
    let mut by_source: FxHashMap<EcoString, [Vec<usize>; 2]> = FxHashMap::default();
    for (index, FoundSpot { spot, .. }) in found.iter().enumerate() {
        let (side, inputs) = match spot.kind {
            BlindSpotKind::Module(ModuleEdit::Removed { .. }) => (0, &spot.before),
            BlindSpotKind::Module(ModuleEdit::Added) => (1, &spot.after),
            _ => continue,
        };
        let source = inputs.get("source").and_then(Value::as_string).cloned().unwrap_or_default();
        by_source.entry(source).or_default()[side].push(index);
    }
    for [removed, added] in by_source.into_values() {
        let key = |index: usize| {
            let address = &found[index].spot.address;
            address.module().ancestors().all(|it| it.key().is_none()).then(|| address.key())
        };
        let has_same_key = |(&old, &new)| key(old) == key(new) && key(old).is_none_or(|key| !key.is_none());
        let is_alike = removed.len() == added.len()
            && (removed.len() == 1 || removed.iter().zip(&added).all(has_same_key));
        for (old, new) in removed.into_iter().zip(added).filter(|_| is_alike) {
            let renamed_to = Some(found[new].spot.address.clone());
            found[old].spot.kind = BlindSpotKind::Module(ModuleEdit::Removed { renamed_to });
        }
    }
}

fn texts<'a>(node: &ModuleNode, sources: &'a Sources) -> Vec<&'a str> {
    node.module.files.iter().filter_map(|&file| Some(sources.get(file)?.text())).collect()
}

fn described(origin: &RemoteSource) -> Value {
    let parts = [("source", Some(&origin.source)), ("version", origin.version.as_ref())];
    Value::object(parts.into_iter().filter_map(|(name, text)| Some((name, text?.clone().into()))))
}
