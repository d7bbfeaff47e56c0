//! Deletes or forgets the prior objects that the configuration has no instance for.

use std::sync::Arc;

use planscope_address::{AbsInstance, AbsResource, InstanceKey, ResourceMode};
use planscope_config::{Repetition, Resource};
use planscope_plan::{Action, Change, ChangeReason, SourceBlock};
use planscope_syntax::Diagnostic;
use planscope_value::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Walk;
use super::repeats::ExpansionKind;
use super::resources::ResourceBlock;
use super::values::InstanceId;
use crate::declarations::DeclarationId;
use crate::outcome::source_block;
use crate::prior::PriorObject;

impl Walk<'_> {
    /// Plans the block's prior objects that none of its instances claimed.
    pub(super) fn remove_leftovers(&mut self, block: &ResourceBlock<'_>) {
        let id = block.id;
        let Some(address) = self.declarations.block_address(id) else { return };
        for object in self.prior.take_block(&address) {
            if self.request.filter.admits_in_block(&object.address)
                && !self.is_undecided(id, &object.address)
                && !self.spare_if_in_doubt(block, &object)
            {
                let reason = self.why_left_over(id, &object.address);
                self.remove(object, Some((id, block.source.clone())), Some(reason));
            }
        }
    }

    /// Adds to a block's value the surplus instances that a partial plan does not remove. References still see them.
    pub(super) fn with_spared(&self, whole: Value, module: InstanceId, resource: &Resource) -> Value {
        if !self.request.filter.is_partial() {
            return whole;
        }
        let address =
            AbsResource { module: self.values[module].address.clone(), resource: resource.address.clone() };
        let spared =
            self.prior.left_of(&address).filter(|it| !self.request.filter.admits_in_block(&it.address));
        let (mut listed, mut named) = (Vec::new(), Vec::new());
        for object in spared {
            match &object.address.key {
                InstanceKey::Int(_) => listed.push(object.value.clone()),
                InstanceKey::String(key) => named.push((key.clone(), object.value.clone())),
                InstanceKey::None => {}
            }
        }
        let extended = match (&resource.repetition, whole.as_elements(), whole.as_attributes()) {
            (Repetition::Count(_), Some(own), _) => Value::tuple(own.iter().cloned().chain(listed)),
            (Repetition::ForEach(_), _, Some(own)) => {
                Value::object(own.iter().map(|(key, value)| (key.clone(), value.clone())).chain(named))
            }
            _ => return whole,
        };
        extended.with_marks(whole.marks())
    }

    /// Plans the objects whose block is gone. Nothing can refer to them, so their order does not matter.
    pub(super) fn remove_undeclared(&mut self) {
        let declarations = self.declarations;
        for object in self.prior.take_where(|block| declarations.find_resource(block).is_none()) {
            if !self.request.filter.admits(&object.address) {
                continue;
            }
            if self.lies_in_closed_module(&object.address) {
                self.closed_objects.push(object);
            } else {
                let reason = match object.previous_address {
                    Some(_) => ChangeReason::NoMoveTarget,
                    None => ChangeReason::NoResourceConfig,
                };
                self.remove(object, None, Some(reason));
            }
        }
    }

    pub(super) fn destroy_all(&mut self) {
        let objects = self.prior.take_where(|_| true);
        let taken = self.request.filter.select_for_destroy(&objects, &self.results.lineage);
        let blocks =
            self.declarations.resources().map(|(id, resource)| (id, Arc::new(source_block(resource))));
        let sources: FxHashMap<DeclarationId, Arc<SourceBlock>> = blocks.collect();
        for (object, _) in objects.into_iter().zip(taken).filter(|(_, taken)| *taken) {
            let id = self.declarations.find_resource(&object.address.config());
            self.remove(object, id.and_then(|id| Some((id, sources.get(&id)?.clone()))), None);
        }
    }

    /// The prior managed objects as unchanged entries. Empty unless the plan is partial or refresh-only, and
    /// so may skip some.
    pub(super) fn existing_objects(&self) -> Vec<(AbsInstance, Change)> {
        if self.plans_changes() && !self.request.filter.is_partial() {
            return Vec::new();
        }
        let current = self.prior.iter().filter(|it| it.deposed.is_none());
        let managed = current.filter(|it| it.address.resource.mode == ResourceMode::Managed);
        managed.map(|it| (it.address.clone(), self.planned_removal(it, None, None).change)).collect()
    }

    /// Adds the objects of `existing` that got no change to the plan's reads, beside the data sources.
    pub(super) fn keep_untouched(&mut self, mut existing: Vec<(AbsInstance, Change)>) {
        let planned: FxHashSet<&AbsInstance> =
            self.changes.all.iter().map(|planned| &planned.address).collect();
        existing.retain(|(address, _)| !planned.contains(address));
        self.reads.append(&mut existing);
    }

    /// Plans a delete or a forget. A destroy plan passes no `reason`, and then `removed` blocks are ignored.
    pub(super) fn remove(
        &mut self,
        object: PriorObject,
        block: Option<(DeclarationId, Arc<SourceBlock>)>,
        reason: Option<ChangeReason>,
    ) {
        let (id, source) = block.unzip();
        if object.address.resource.mode != ResourceMode::Managed || !self.plans_changes() {
            return;
        }
        let is_kept = match id.and_then(|id| self.declarations[id].resource()) {
            Some(resource) => resource.lifecycle.forgets(),
            // Only OpenTofu keeps `destroy = false` in the state.
            None => {
                (object.skip_destroy && self.flavor() == planscope_eval::Flavor::OpenTofu)
                    || (reason.is_some() && self.is_forgotten(&object.address))
            }
        };
        let mut planned = self.planned_removal(&object, id, source);
        let provider = &object.provider;
        let needs_block = provider.alias.is_some() || !provider.module.is_root();
        if planned.provider.is_none() && !is_kept && needs_block && !self.is_torn_down(&object) {
            let detail =
                format!("{} was created through {provider}, which is needed to destroy it.", object.address);
            let hint = "Put the provider block back until the object is destroyed.";
            self.report(Diagnostic::error("Provider configuration is gone", detail).with_hint(hint));
        }
        planned.change.action = if is_kept { Action::Forget } else { Action::Delete };
        planned.change.reason = reason.filter(|_| object.deposed.is_none());
        planned.change.after = Value::NULL;
        if let Some(expansion) = id.and_then(|id| self.values.expansion_at(&object.address.module, id)) {
            planned.change.assumptions = expansion.marks.assumptions().to_vec();
        }
        self.add_change(planned);
    }

    /// Whether the object comes from Before and After is empty. Before's own providers are then taken to destroy it.
    fn is_torn_down(&self, object: &PriorObject) -> bool {
        let root = &self.declarations.configuration.root().module;
        object.source.is_some()
            && root.resources.is_empty()
            && root.calls.is_empty()
            && root.providers.is_empty()
    }

    fn is_forgotten(&self, address: &AbsInstance) -> bool {
        let block = address.config();
        self.declarations
            .configuration
            .removed_blocks()
            .any(|(path, it)| !it.destroy && it.covers(path, &block))
    }

    /// Whether the address lies in a module whose files are absent or could not be read.
    pub(super) fn lies_in_closed_module(&self, address: &AbsInstance) -> bool {
        self.declarations.configuration.first_unloaded(&address.module).is_some()
    }

    /// Whether a `count` or `for_each` on the way to the object could not be decided.
    fn is_undecided(&self, id: DeclarationId, address: &AbsInstance) -> bool {
        let mut instance = InstanceId::ROOT;
        for step in address.module.steps() {
            if self.world().call_expansion(instance, &step.name).is_none() {
                return true;
            }
            let Some(child) = self.values.child(instance, &step.name, &step.key) else { return false };
            instance = child;
        }
        self.values.expansion(instance, id).is_none_or(|it| it.shape == ExpansionKind::Undecided)
    }

    fn why_left_over(&self, id: DeclarationId, address: &AbsInstance) -> ChangeReason {
        if self.values.find(&address.module).is_none() {
            return ChangeReason::NoModule;
        }
        match (self.declarations[id].resource().map(|resource| &resource.repetition), &address.key) {
            (Some(Repetition::Count(_)), InstanceKey::Int(_)) => ChangeReason::CountIndex,
            (Some(Repetition::ForEach(_)), InstanceKey::String(_)) => ChangeReason::EachKey,
            (Some(Repetition::Enabled(_)), InstanceKey::None) => ChangeReason::EnabledFalse,
            _ => ChangeReason::WrongRepetition,
        }
    }
}
