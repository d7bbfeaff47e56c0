//! Infers from the rest of a plan what its `configuration` omits: check blocks, the data sources nested in them,
//! conditions and action triggers.

use std::collections::BTreeMap;

use ecow::EcoString;
use itertools::Itertools;
use planscope_address::{self as address, ModulePath, ResourceMode};
use planscope_config::{self as config, ActionRef, ActionTrigger, Condition, Module};
use planscope_plan::{ChangeReason, Check, Invocation, Item, LifecycleTrigger};
use planscope_syntax::Span;

use super::expressions::unstated;
use crate::builder::PlanBuilder;

/// A larger trigger index is ignored, so that a damaged file cannot cause a huge allocation.
const MAX_TRIGGER_INDEX: usize = 256;

#[derive(Default)]
pub(super) struct ImpliedDeclarations(BTreeMap<ModulePath, InModule>);

#[derive(Default)]
struct InModule {
    check_blocks: Vec<(EcoString, Span)>,
    nested: Vec<address::Resource>,
    with_conditions: Vec<(address::Resource, Span)>,
    triggers: BTreeMap<address::Resource, Vec<ActionTrigger>>,
}

impl ImpliedDeclarations {
    pub(super) fn by(builder: &PlanBuilder) -> Self {
        let mut implied = Self::default();
        for entry in
            builder.entries.iter().filter(|entry| entry.change.reason == Some(ChangeReason::CheckNested))
        {
            let nested = &mut implied.0.entry(entry.address.module.path()).or_default().nested;
            nested.extend(Some(entry.address.resource.clone()).filter(|it| !nested.contains(it)));
        }
        builder.plan.checks.iter().for_each(|check| implied.check(check));
        for run in &builder.plan.invocations {
            run.trigger.iter().for_each(|trigger| implied.trigger(run, trigger));
        }
        implied
    }

    fn check(&mut self, check: &Check) {
        let Some(module) = check.address.module().to_module_instance() else { return };
        let (module, span) = (self.0.entry(module.path()).or_default(), check.span);
        match check.address.item() {
            Item::Check(name) => module.check_blocks.push((name.clone(), span)),
            Item::Resource(resource) => module.with_conditions.push((resource.clone(), span)),
            _ => {}
        }
    }

    fn trigger(&mut self, run: &Invocation, trigger: &LifecycleTrigger) {
        let (block, list_index, span) = (trigger.block_index, trigger.list_index, run.span);
        let Some(owner) = trigger.resource.to_instance() else { return };
        if block.max(list_index) > MAX_TRIGGER_INDEX {
            return;
        }
        let blocks =
            self.0.entry(owner.module.path()).or_default().triggers.entry(owner.resource).or_default();
        let (events, actions, on_failure) = Default::default();
        let silent = ActionTrigger { events, condition: None, actions, on_failure, span };
        blocks.resize(blocks.len().max(block + 1), silent);
        let action = address::Resource::action(run.action.type_name().clone(), run.action.name().clone());
        let (block, entry) = (&mut blocks[block], ActionRef { action, key: None, span });
        block.actions.resize(block.actions.len().max(list_index + 1), entry.clone());
        block.actions[list_index] = entry;
        block.events.extend(Some(trigger.event).filter(|it| !block.events.contains(it)));
    }

    pub(super) fn add_to(&self, path: &ModulePath, module: &mut Module) {
        let Some(implied) = self.0.get(path) else { return };
        for &(ref name, span) in &implied.check_blocks {
            let check =
                config::Check { name: name.clone(), data: None, asserts: Vec::new(), header: span, span };
            module.checks.insert(name.clone(), check);
        }
        // The file does not say which check block holds a data source, so that is known only if there is one block.
        let only = implied.check_blocks.iter().map(|(name, _)| name).exactly_one().ok();
        for address in implied.nested.iter().filter(|address| address.mode == ResourceMode::Data) {
            let Some(resource) = module.resources.get_mut(address) else { continue };
            resource.check = Some(only.cloned().unwrap_or_default());
            if let Some(check) = only.and_then(|name| module.checks.get_mut(name)) {
                check.data = Some(address.clone());
            }
        }
        for &(ref address, span) in &implied.with_conditions {
            let Some(resource) = module.resources.get_mut(address) else { continue };
            let condition = Condition { condition: unstated(span), error_message: unstated(span), span };
            resource.lifecycle.preconditions.push(condition);
        }
        for (address, triggers) in &implied.triggers {
            if let Some(resource) = module.resources.get_mut(address) {
                resource.lifecycle.action_triggers.clone_from(triggers);
            }
        }
    }
}
