//! Finds the `moved`, `import` and `removed` blocks that apply to an instance.

use planscope_address::AbsInstance;
use planscope_config::Import;
use planscope_plan::{Address, Change, RefactoringSpans};
use planscope_value::PathStep;

use super::Tracer;
use super::readings::TraceSite;
use crate::walk::repeats::key_step;
use crate::walk::values::InstanceId;

impl Tracer<'_> {
    pub(super) fn statements_about(&self, change: &Change) -> Option<RefactoringSpans> {
        let address = change.address.to_instance()?;
        let (block, configuration) = (address.config(), self.declarations.configuration);
        let previous = change.previous_address.as_ref().and_then(Address::to_instance);
        let moved = configuration.modules.iter().find_map(|node| {
            let previous = previous.as_ref()?;
            node.module.moved.iter().find(|moved| moved.destination(&node.path, previous).is_some())
        });
        let removed = configuration.removed_blocks().find(|(path, it)| it.covers(path, &block));
        let id = self.declarations.find_resource(&block);
        let setting = id.and_then(|id| self.declarations[id].resource()?.lifecycle.destroy);
        let imports = self
            .declarations
            .imports_into(id)
            .filter(|(module, it)| it.to.config_within(&configuration[*module].path) == block)
            .map(|(_, import)| import);
        Some(RefactoringSpans {
            moved: moved.map(|moved| moved.header),
            import: imports.min_by_key(|it| self.key_mismatch(it, &address)).map(|it| it.header),
            keep: removed.map(|(_, removed)| removed.header).or(setting.map(|setting| setting.span)),
        })
    }

    /// Scores how badly the keys in the import's `to` fit the address: 2 for each wrong key, and 1 for each
    /// that cannot be evaluated, such as `each.key`.
    fn key_mismatch(&self, import: &Import, address: &AbsInstance) -> usize {
        let wanted = address.module.steps().iter().map(|step| &step.key).chain([&address.key]);
        let given = import.to.keys().map(|key| TraceSite::module(InstanceId::ROOT).step_for(self, key));
        let weight = |(given, wanted): (Option<PathStep>, PathStep)| {
            given.map_or(1, |given| 2 * usize::from(given != wanted))
        };
        given.zip(wanted.filter_map(key_step)).map(weight).sum()
    }
}
