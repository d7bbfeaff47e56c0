//! Plans calls of modules that have their files: the instances at the call's start, and the outputs at its end.

use planscope_address::InstanceKey;
use planscope_config::{ModuleCall, ModuleId};
use planscope_plan::Item;
use planscope_value::Value;

use super::Walk;
use super::costs::ENTRY_BYTES;
use super::values::{ExpandedModule, InstanceId};
use crate::declarations::DeclarationId;

impl Walk<'_> {
    pub(super) fn start_module(
        &mut self,
        id: DeclarationId,
        call: &ModuleCall,
        child: ModuleId,
        parent: InstanceId,
    ) {
        let expansion = self.expand(parent, &call.repetition, call.header);
        for repeat in expansion.repeats.iter() {
            let address = self.values[parent].address.child(call.name.clone(), repeat.key.clone());
            let item = Item::Module(call.name.clone());
            let plan_address = self.values[parent].plan_address.instance(item, repeat.key.clone());
            if self.budget.hold(4 * ENTRY_BYTES + plan_address.len() as u64, call.header).is_err() {
                break;
            }
            self.values.add(ExpandedModule {
                module: child,
                plan_address,
                address,
                parent: Some(parent),
                repeat: repeat.clone(),
            });
        }
        self.values.set_expansion(parent, id, expansion);
    }

    pub(super) fn end_module(
        &mut self,
        id: DeclarationId,
        call: &ModuleCall,
        child: ModuleId,
        parent: InstanceId,
    ) {
        let start = self.declarations.start_of(child);
        let Some(expansion) = start.and_then(|start| self.values.expansion(parent, start)) else { return };
        let names = self.declarations.configuration[child].module.outputs.keys();
        let outputs_of = |key: &InstanceKey| {
            let instance = self.values.child(parent, &call.name, key);
            Value::object(
                names
                    .clone()
                    .filter_map(|name| Some((name.clone(), self.world().output_value(instance?, name)?))),
            )
        };
        let instances: Vec<Value> = expansion.repeats.iter().map(|repeat| outputs_of(&repeat.key)).collect();
        let expansion = expansion.clone();
        if let Some(origin) = &self.context.declarations.configuration[child].origin {
            self.record_open_calls(call, origin, parent, expansion.repeats.iter().zip(&instances));
        }
        self.values.set(parent, id, expansion.combine(instances, &self.declarations[id].address));
    }
}
