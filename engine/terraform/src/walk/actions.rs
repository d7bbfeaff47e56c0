//! Plans Terraform's `action` blocks, and the invocations that triggers and `--invoke` ask for.

use ecow::eco_format;
use planscope_address::{AbsInstance, InstanceKey, Item};
use planscope_config::{self as config, ActionRef, ActionTrigger};
use planscope_graph::Direction;
use planscope_plan::{Action, Invocation, LifecycleTrigger, TriggerEvent};
use planscope_syntax::Diagnostic;
use planscope_value::{Type, Value, convert};

use super::scope::EvalSite;
use super::values::InstanceId;
use super::{Walk, WalkContext, unknown};
use crate::declarations::{CALLER, DeclarationId, Kind};
use crate::decode::DecodeRules;
use crate::outcome::PlannedChange;

impl WalkContext<'_> {
    fn find_action(&self, target: &AbsInstance) -> Option<DeclarationId> {
        let module = self.declarations.configuration.find(&target.module.path())?;
        self.declarations.find(module.id, Item::Resource(target.resource.clone()))
    }

    /// Returns, for each declaration, whether an action named by `--invoke` needs it.
    pub(super) fn needed_to_invoke(&self) -> Vec<bool> {
        let actions = self.request.invoke.iter().filter_map(|target| self.find_action(target));
        self.graph.reach(actions, Direction::Dependencies)
    }
}

impl Walk<'_> {
    pub(super) fn action(
        &mut self,
        id: DeclarationId,
        action: &config::Action,
        instance: InstanceId,
    ) -> Result<(), Diagnostic> {
        self.types.of_block(&action.provider.source, &action.address).map_err(|it| it.at(action.header))?;
        let expansion = self.expand(instance, &action.repetition, action.header);
        let caller = unknown(Type::Dynamic, CALLER);
        let configs = expansion.repeats.iter().map(|repeat| {
            self.action_config(action, EvalSite::repeated(instance, repeat).with_caller(&caller))
        });
        self.values.set(instance, id, Value::tuple(configs.collect::<Result<Vec<_>, _>>()?));
        self.values.set_expansion(instance, id, expansion);
        Ok(())
    }

    fn action_config(&self, action: &config::Action, place: EvalSite<'_>) -> Result<Value, Diagnostic> {
        let source = &action.provider.source;
        let action_type = self.types.of_object(source, &action.address);
        self.decode(
            &action.body,
            action.header,
            DecodeRules::unstored(action_type.schema(), self.types.fit(source)),
            place,
        )
    }

    pub(super) fn invoke_actions(&mut self) {
        for target in &self.context.request.invoke {
            let found = self.find_action(target).zip(self.values.find(&target.module));
            let mut runs = Vec::new();
            if let Some((id, instance)) = found
                && let Some(expansion) = self.values.expansion(instance, id)
            {
                let wanted =
                    expansion.repeats.iter().filter(|it| target.key.is_none() || target.key == it.key);
                runs.extend(wanted.filter_map(|it| self.run(id, instance, &it.key)));
            }
            if runs.is_empty() && found.is_none_or(|(id, _)| !self.failed[id.index()]) {
                let error = Diagnostic::error(
                    "No such action to invoke",
                    format!("The configuration has no {target}."),
                );
                self.results
                    .diagnostics
                    .push(error.with_hint("Name an action block, such as action.local_command.notify."));
            }
            self.results.invocations.extend(runs);
        }
    }

    /// Plans the invocations that the changes trigger. This comes last, because an action may use the
    /// resource that triggers it.
    pub(super) fn trigger_actions(&mut self) {
        for planned in self.changes.all.iter().filter(|it| !it.change.is_ghost && it.change.deposed.is_none())
        {
            let Some(resource) = planned.resource(self.declarations) else { continue };
            for (index, trigger) in resource.lifecycle.action_triggers.iter().enumerate() {
                match self.runs_of(planned, index, trigger) {
                    Ok(runs) => self.results.invocations.extend(runs),
                    Err(error) => self.results.diagnostics.push(error),
                }
            }
        }
    }

    fn runs_of(
        &self,
        planned: &PlannedChange,
        block_index: usize,
        trigger: &ActionTrigger,
    ) -> Result<Vec<Invocation>, Diagnostic> {
        let events: Vec<TriggerEvent> =
            trigger.events.iter().copied().filter(|&event| fires(event, planned.change.action)).collect();
        let instance = self.values.find(&planned.address.module);
        let (Some(instance), Some(id), false) = (instance, planned.declaration, events.is_empty()) else {
            return Ok(Vec::new());
        };
        let repeat =
            self.values.expansion(instance, id).and_then(|expansion| expansion.find(&planned.address.key));
        let place = EvalSite::repeated(instance, repeat);
        if !self.is_enabled(trigger, place)? {
            return Ok(Vec::new());
        }
        let on_failure = trigger.on_failure;
        let mut runs = Vec::new();
        for event in events {
            for (list_index, entry) in trigger.actions.iter().enumerate() {
                let resource = planned.change.address.clone();
                let trigger = Some(LifecycleTrigger { resource, event, block_index, list_index, on_failure });
                let is_destroy = matches!(event, TriggerEvent::BeforeDestroy | TriggerEvent::AfterDestroy);
                let caller = if is_destroy { &planned.change.before } else { &planned.change.after };
                runs.extend(
                    self.listed_run(entry, instance, place, caller)?.map(|run| Invocation { trigger, ..run }),
                );
            }
        }
        Ok(runs)
    }

    fn is_enabled(&self, trigger: &ActionTrigger, place: EvalSite<'_>) -> Result<bool, Diagnostic> {
        let Some(condition) = &trigger.condition else { return Ok(true) };
        let value = convert(&self.evaluate(condition, place)?, &Type::Bool).ok();
        value.and_then(|value| value.as_bool()).ok_or_else(|| {
            Diagnostic::error(
                "Invalid trigger condition",
                "The condition must be true or false, and known while planning.",
            )
            .at(condition.span)
            .with_hint("Base it on a variable or on a resource's arguments.")
        })
    }

    /// The invocation for one entry of a trigger's `actions`. `None` if the action has an error, which is
    /// already reported.
    fn listed_run(
        &self,
        entry: &ActionRef,
        instance: InstanceId,
        place: EvalSite<'_>,
        caller: &Value,
    ) -> Result<Option<Invocation>, Diagnostic> {
        let id = self.declarations.find(self.values[instance].module, Item::Resource(entry.action.clone()));
        let Some(id) =
            id.filter(|&id| self.values.expansion(instance, id).is_some() && !self.failed[id.index()])
        else {
            return Ok(None);
        };
        let key =
            entry.key.as_ref().map(|key| self.instance_key(key, place)).transpose()?.unwrap_or_default();
        let missing = || {
            Diagnostic::error("No such action instance", format!("There is no {}{key}.", entry.action))
                .at(entry.span)
                .with_hint("Give a key that the action's count or for_each has.")
        };
        let mut run = self.run(id, instance, &key).ok_or_else(missing)?;
        // Arguments that use `caller` were unknown until now.
        if let (Kind::Action(action), false) = (self.declarations[id].kind, run.config.is_wholly_known()) {
            let repeat = self.values.expansion(instance, id).and_then(|expansion| expansion.find(&key));
            run.config =
                self.action_config(action, EvalSite::repeated(instance, repeat).with_caller(caller))?;
        }
        Ok(Some(run))
    }

    fn run(&self, id: DeclarationId, instance: InstanceId, key: &InstanceKey) -> Option<Invocation> {
        let Kind::Action(action) = self.declarations[id].kind else { return None };
        let index = self.values.expansion(instance, id)?.position(key)?;
        let item = Item::Resource(action.address.clone());
        Some(Invocation {
            action: self.values[instance].plan_address.instance(item, key.clone()),
            provider: eco_format!("{}", action.provider.source),
            config: self.values.get(instance, id)?.as_elements()?.get(index)?.clone(),
            trigger: None,
            span: action.span,
        })
    }
}

/// Whether the action fires the event. A replacement fires the events of a create and a destroy, but not of an update.
fn fires(event: TriggerEvent, action: Action) -> bool {
    match event {
        TriggerEvent::BeforeCreate | TriggerEvent::AfterCreate => action.creates(),
        TriggerEvent::BeforeUpdate | TriggerEvent::AfterUpdate => action == Action::Update,
        TriggerEvent::BeforeDestroy | TriggerEvent::AfterDestroy => action.destroys(),
    }
}
