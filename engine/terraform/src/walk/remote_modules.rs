//! Plans calls of remote modules. A module whose files are absent is *closed*: its inputs and instances are
//! real, its outputs are assumed, and its contents are not planned.

use std::collections::BTreeMap;
use std::sync::Arc;

use ecow::{EcoString, eco_format};
use planscope_address::{ModuleInstance, ResourceMode};
use planscope_config::{Callee, ModuleCall, RemoteSource};
use planscope_plan::{AssumptionKind, ChangeReason};
use planscope_syntax::{Diagnostic, Span};
use planscope_value::{Marks, Value};

use super::Walk;
use super::repeats::{Repeat, key_step};
use super::scope::{EvalContext, EvalSite};
use super::values::InstanceId;
use crate::declarations::DeclarationId;
use crate::prior::calls::RemoteCall;
use crate::prior::implied_module_move;

/// Whether After has some module instance.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Presence {
    Present,
    Gone,
    /// The instance is absent, but only according to a stand-in in a `count` or `for_each`.
    PerhapsGone,
    /// An error, a partial plan or an enclosing closed module hides the answer.
    Undecided,
}

impl Walk<'_> {
    pub(super) fn closed_module(
        &mut self,
        id: DeclarationId,
        call: &ModuleCall,
        parent: InstanceId,
    ) -> Result<(), Diagnostic> {
        let declaration = &self.context.declarations[id];
        let callees = &self.context.declarations.configuration[declaration.module].callees;
        let Some(Callee::Remote(origin)) = callees.get(&call.name) else {
            self.failed[id.index()] = true;
            return Ok(());
        };
        let expansion = self.expand(parent, &call.repetition, call.header);
        let key = &declaration.address;
        let assumed = self.assumptions.stand_in(key, AssumptionKind::Module, Some(call.header));
        let is_given = self.assumptions.given(key).is_some();
        let arguments = argument_spans(call);
        let mut instances = Vec::new();
        for repeat in expansion.repeats.iter() {
            let address = self.values[parent].address.child(call.name.clone(), repeat.key.clone());
            let inputs = self.inputs(call, origin, EvalSite::repeated(parent, repeat))?;
            let step = key_step(&repeat.key).filter(|_| !is_given);
            let own = step.map_or_else(|| assumed.clone(), |step| assumed.placeholder_part(&step));
            let prior =
                self.results.prior_calls.0.get(&address).filter(|(_, prior)| !is_given && !prior.is_given);
            let outputs = prior.map_or(own.clone(), |(_, prior)| kept_outputs(&prior.outputs, own));
            instances.push(outputs.clone());
            if !repeat.is_ghost {
                let (arguments, header) = (arguments.clone(), call.header);
                let record = RemoteCall { inputs, arguments, outputs, is_given, is_closed: true, header };
                self.values.calls.insert(address, record);
            }
        }
        self.values.set(parent, id, expansion.combine(instances, key));
        self.values.set_expansion(parent, id, expansion);
        Ok(())
    }

    /// Records Before's call of a remote module that has its files, because After may lack them and must then
    /// compare the calls.
    pub(super) fn record_open_calls<'r>(
        &mut self,
        call: &ModuleCall,
        origin: &RemoteSource,
        parent: InstanceId,
        instances: impl Iterator<Item = (&'r Repeat, &'r Value)>,
    ) {
        if !self.is_simulation() {
            return;
        }
        let arguments = argument_spans(call);
        for (repeat, outputs) in instances {
            // The module's variables have reported any error.
            let Ok(inputs) = self.inputs(call, origin, EvalSite::repeated(parent, repeat)) else { continue };
            let address = self.values[parent].address.child(call.name.clone(), repeat.key.clone());
            let (arguments, outputs, header) = (arguments.clone(), outputs.clone(), call.header);
            let record = RemoteCall { inputs, arguments, outputs, is_given: false, is_closed: false, header };
            self.values.calls.insert(address, record);
        }
    }

    fn inputs(
        &self,
        call: &ModuleCall,
        origin: &RemoteSource,
        place: EvalSite<'_>,
    ) -> Result<Value, Diagnostic> {
        let mut inputs: Vec<(EcoString, Value)> = vec![("source".into(), origin.source.clone().into())];
        inputs.extend(origin.version.clone().map(|version| ("version".into(), version.into())));
        let passed = call.providers.iter().map(|passed| {
            (eco_format!("{}", passed.in_child.value), eco_format!("{}", passed.in_parent.local).into())
        });
        inputs.extend((!call.providers.is_empty()).then(|| ("providers".into(), Value::object(passed))));
        for (name, argument) in &call.arguments {
            inputs.push((name.clone(), self.evaluate(&argument.expr, place)?));
        }
        Ok(Value::object(inputs))
    }

    /// Plans the prior objects in closed modules. An object whose module instance is gone is destroyed. The
    /// others are left alone, and their number in each module instance is returned.
    pub(super) fn settle_closed_objects(&mut self) -> BTreeMap<ModuleInstance, usize> {
        let configuration = self.context.declarations.configuration;
        let mut counts = BTreeMap::new();
        for object in std::mem::take(&mut self.closed_objects) {
            let module = &object.address.module;
            let Some((depth, Callee::Remote(_))) = configuration.first_unloaded(module) else { continue };
            let stored = module.steps()[..=depth].iter().cloned().collect();
            let address = implied_module_move(configuration, &stored);
            if self.world().presence(&address) == Presence::Gone {
                self.remove(object, None, Some(ChangeReason::NoModule));
            } else {
                *counts.entry(address).or_default() +=
                    usize::from(object.address.resource.mode == ResourceMode::Managed);
            }
        }
        counts
    }
}

impl EvalContext<'_> {
    pub(super) fn presence(&self, address: &ModuleInstance) -> Presence {
        let mut parent = Some(InstanceId::ROOT);
        for step in address.steps() {
            let Some(instance) = parent else { return Presence::Undecided };
            let module = self.values[instance].module;
            if !self.declarations.configuration[module].module.calls.contains_key(&step.name) {
                return Presence::Gone;
            }
            let Some(expansion) = self.call_expansion(instance, &step.name) else {
                return Presence::Undecided;
            };
            if expansion.find(&step.key).is_none() {
                let is_doubtful = self.assumptions.is_made_up(&expansion.marks);
                return if is_doubtful { Presence::PerhapsGone } else { Presence::Gone };
            }
            parent = self.values.child(instance, &step.name, &step.key);
        }
        Presence::Present
    }
}

/// The outputs of a closed module that Before calls too. Before's are kept, since new stand-ins would differ
/// from them and so invent changes.
fn kept_outputs(prior: &Value, own: Value) -> Value {
    let marks =
        own.marks().assumptions().iter().fold(Marks::NONE, |all, &id| all.union(&Marks::assuming(id)));
    match prior.as_attributes() {
        Some(outputs) => Value::open_object(outputs.clone(), own).with_marks(&marks),
        None => prior.clone().with_marks(&marks),
    }
}

fn argument_spans(call: &ModuleCall) -> Arc<[(EcoString, Span)]> {
    let own = [("source", &call.source), ("version", &call.version)];
    let own = own.into_iter().filter_map(|(name, expr)| Some((name.into(), expr.as_ref()?.span)));
    own.chain(call.arguments.iter().map(|(name, argument)| (name.clone(), argument.span))).collect()
}
