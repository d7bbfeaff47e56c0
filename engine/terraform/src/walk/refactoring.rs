//! Reports the errors in `moved` and `removed` blocks that show only once the instances are planned.

use planscope_address::{AbsInstance, ConfigResource, Target};
use planscope_eval::Flavor;
use planscope_syntax::Diagnostic;

use super::Walk;
use super::values::InstanceId;
use crate::declarations::Name;

impl Walk<'_> {
    pub(super) fn check_refactorings(&mut self) {
        for node in &self.declarations.configuration.modules {
            for instance in self.values.instances_of(node.id) {
                for moved in &node.module.moved {
                    if self.is_planned(instance, &moved.from.target, moved.moves_all_instances()) {
                        let detail = format!(
                            "This block moves {}, but the configuration still declares it.",
                            moved.from.target
                        );
                        let hint = format!("Declare {} in its place, or remove this block.", moved.to.target);
                        self.results.diagnostics.push(
                            Diagnostic::error("Moved object still exists", detail)
                                .at(moved.header)
                                .with_hint(hint),
                        );
                    }
                }
            }
            for removed in &node.module.removed {
                let from = &removed.from.target;
                let module = node.path.join(&from.module().path());
                let declared = match from.resource() {
                    Some(resource) => {
                        let block = ConfigResource { module, resource: resource.clone() };
                        self.declarations.configuration.resource(&block).map(|resource| resource.header)
                    }
                    None => {
                        let parent =
                            module.parent().and_then(|parent| self.declarations.configuration.find(&parent));
                        parent
                            .and_then(|parent| parent.module.calls.get(module.steps().last()?))
                            .map(|call| call.header)
                    }
                };
                let Some(declared) = declared else { continue };
                // OpenTofu blames the removed block, and Terraform the declaration.
                let (blamed, other) = if self.flavor() == Flavor::OpenTofu {
                    (removed.header, declared)
                } else {
                    (declared, removed.header)
                };
                let error = Diagnostic::error(
                    "Removed object still exists",
                    format!("{from} is both declared and removed."),
                );
                self.results.diagnostics.push(
                    error
                        .at(blamed)
                        .with_label(other, "The other block.")
                        .with_hint("Delete one of the two blocks."),
                );
            }
        }
    }

    /// Whether the configuration has what `target` names, relative to `base`. With `any_key` the block must
    /// exist, and otherwise the instance with exactly that key.
    fn is_planned(&self, base: InstanceId, target: &Target, any_key: bool) -> bool {
        let module = self.values[base].address.join(target.module());
        let Some(resource) = target.resource() else {
            let declares_call = |parent: InstanceId| {
                let name = module.steps().last().map(|step| Name::Module(step.name.clone()));
                name.and_then(|name| self.declarations.find(self.values[parent].module, name)).is_some()
            };
            let parent = module.parent().and_then(|parent| self.values.find(&parent));
            return if any_key {
                parent.is_some_and(declares_call)
            } else {
                self.values.find(&module).is_some()
            };
        };
        let address = AbsInstance { module, resource: resource.clone(), key: target.key().clone() };
        let expansion =
            self.values.find(&address.module).zip(self.declarations.find_resource(&address.config()));
        let expansion = expansion.and_then(|(instance, id)| self.values.expansion(instance, id));
        expansion.is_some_and(|expansion| {
            any_key || expansion.find(&address.key).is_some_and(|repeat| !repeat.is_ghost)
        })
    }
}
