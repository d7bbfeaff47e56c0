//! Module calls: their instances, and their value as a whole.

use planscope_config::address::InstanceKey;
use planscope_config::{Callee, ModuleCall, ModuleId};
use planscope_plan::AssumptionKind;
use planscope_syntax::Diagnostic;
use planscope_value::Value;

use super::Walk;
use super::costs::ENTRY_BYTES;
use super::scope::Place;
use super::values::{Instance, InstanceId};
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
            let text = ecow::eco_format!("{address}");
            if self.budget.hold(4 * ENTRY_BYTES + text.len() as u64, call.header).is_err() {
                break;
            }
            self.values.add(Instance {
                module: child,
                text,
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
        let instances = expansion.repeats.iter().map(|repeat| outputs_of(&repeat.key)).collect();
        let value = expansion.combine(instances, &self.declarations[id].address);
        self.values.set(parent, id, value);
    }

    /// A module whose files are not here has real arguments and instances, and assumed outputs.
    pub(super) fn remote_module(
        &mut self,
        id: DeclarationId,
        call: &ModuleCall,
        parent: InstanceId,
    ) -> Result<(), Diagnostic> {
        let declaration = &self.declarations[id];
        if !matches!(
            self.declarations.configuration[declaration.module].callees.get(&call.name),
            Some(Callee::Remote { .. })
        ) {
            self.failed[id.index()] = true;
            return Ok(());
        }
        let expansion = self.expand(parent, &call.repetition, call.header);
        for repeat in expansion.repeats.iter() {
            for argument in call.arguments.values() {
                let held = self.budget.held();
                self.evaluate(&argument.expr, Place::repeated(parent, repeat))?;
                self.budget.release_to(held);
            }
        }
        let outputs =
            self.assumptions.stand_in(&declaration.address, AssumptionKind::Module, Some(call.header));
        let of_instance = |key: &InstanceKey| match key {
            InstanceKey::Int(index) if outputs.is_placeholder() => {
                outputs.placeholder_part(&planscope_value::Step::Index(*index as usize))
            }
            InstanceKey::String(key) if outputs.is_placeholder() => {
                outputs.placeholder_part(&planscope_value::Step::Key(key.clone()))
            }
            _ => outputs.clone(),
        };
        let instances = expansion.repeats.iter().map(|repeat| of_instance(&repeat.key)).collect();
        self.values.set(parent, id, expansion.combine(instances, &declaration.address));
        Ok(())
    }
}
