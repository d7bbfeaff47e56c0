//! Plans calls of modules that have their files: the instances at the call's start, and the outputs at its end.

use ecow::EcoString;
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
            let (parent, repeat) = (Some(parent), repeat.clone());
            self.values.add(ExpandedModule { module: child, plan_address, address, parent, repeat });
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
        let Some(expansion) = self.world().expansion(parent, id) else { return };
        let names = self.declarations.configuration[child].module.outputs.keys();
        let outputs_of = |key: &InstanceKey| {
            let instance = self.values.child(parent, &call.name, key);
            let output = |name: &EcoString| Some((name.clone(), self.world().output_value(instance?, name)?));
            Value::object(names.clone().filter_map(output))
        };
        let instances: Vec<Value> = expansion.repeats.iter().map(|repeat| outputs_of(&repeat.key)).collect();
        let expansion = expansion.clone();
        if let Some(origin) = &self.context.declarations.configuration[child].origin {
            self.record_open_calls(call, origin, parent, expansion.repeats.iter().zip(&instances));
        }
        self.values.set(parent, id, expansion.combine(instances, &self.declarations[id].address));
    }
}
