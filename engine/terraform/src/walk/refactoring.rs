//! Reports the errors in `moved` and `removed` blocks that show only once the instances are planned.

use planscope_address::{AbsInstance, Item, Target};
use planscope_eval::Flavor;
use planscope_syntax::Diagnostic;

use super::Walk;
use super::values::InstanceId;

impl Walk<'_> {
    pub(super) fn check_refactorings(&mut self) {
        let configuration = self.declarations.configuration;
        for node in &configuration.modules {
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
                    Some(resource) => configuration
                        .find(&module)
                        .and_then(|it| Some(it.module.resources.get(resource)?.header)),
                    None => configuration.call(&module).map(|call| call.header),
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
            if !any_key {
                return self.values.find(&module).is_some();
            }
            let parent = module.parent().and_then(|parent| self.values.find(&parent));
            return parent.zip(module.steps().last()).is_some_and(|(parent, step)| {
                self.declarations.find(self.values[parent].module, Item::Module(step.name.clone())).is_some()
            });
        };
        let address = AbsInstance { module, resource: resource.clone(), key: target.key().clone() };
        let id = self.declarations.find_resource(&address.config());
        let expansion = id.and_then(|id| self.values.expansion_at(&address.module, id));
        expansion.is_some_and(|expansion| {
            any_key || expansion.find(&address.key).is_some_and(|repeat| !repeat.is_ghost)
        })
    }
}
