//! Decides whether a data source must wait for a change, although its own arguments are known.
//!
//! It waits for the managed resources that it refers to directly or names in `depends_on`. If `depends_on`
//! names anything else, it waits for all that this depends on. So it does for each `depends_on` of the
//! modules around it. A data source with conditions waits for all of its dependencies, direct or not.

use std::rc::Rc;

use planscope_eval::Flavor;
use planscope_graph::Direction;
use planscope_plan::{ChangeReason, EdgeKind};
use planscope_syntax::Span;

use super::Walk;
use super::values::InstanceId;
use crate::declarations::{DeclarationId, Kind, Use};
use crate::outcome::has_conditions;

/// The blocks whose changes may defer a data source, each with the reference that leads to it.
#[derive(Default)]
pub(super) struct AwaitedChanges {
    blocks: Vec<(DeclarationId, Option<Span>)>,
    /// The reason to defer, if a module that the data source waits for has an object whose block is gone.
    undeclared: Option<ChangeReason>,
}

impl Walk<'_> {
    pub(super) fn awaited(&mut self, id: DeclarationId) -> AwaitedChanges {
        let declarations = self.declarations;
        let is_strict = declarations[id].resource().is_some_and(has_conditions);
        // OpenTofu overlooks a `depends_on` entry that has an instance key.
        let heeds_keys = self.flavor() == Flavor::Terraform;
        let is_named =
            |used: &&Use| used.reason.kind == EdgeKind::DependsOn && (heeds_keys || used.key.is_none());
        let is_direct = |used: &&Use| is_strict || is_named(used) || declarations[used.target].is_managed();
        let starts = std::iter::successors(declarations.start_of(declarations[id].module), |&start| {
            declarations.start_of(declarations[start].module)
        });
        let of_modules = starts.flat_map(|start| &declarations[start].uses).filter(is_named);

        let mut awaited = AwaitedChanges::default();
        let own = declarations[id].prerequisites().filter(is_direct).map(|used| (used, is_strict));
        for (used, is_transitive) in own.chain(of_modules.map(|used| (used, true))) {
            let span = used.reason.span;
            if declarations[used.target].resource().is_some() && !is_transitive {
                awaited.blocks.extend(declarations[used.target].is_managed().then_some((used.target, span)));
                continue;
            }
            for &behind in self.changing_dependencies(used.target).iter() {
                match declarations[behind].kind {
                    Kind::ModuleEnd { child, .. } => {
                        awaited.undeclared = awaited.undeclared.or_else(|| self.removal_in(child, span))
                    }
                    _ => awaited.blocks.push((behind, span)),
                }
            }
        }
        awaited
    }

    /// The managed resources with changes, and the ends of modules, among `start` and all that it depends on.
    fn changing_dependencies(&mut self, start: DeclarationId) -> Rc<[DeclarationId]> {
        let (declarations, graph, changes) = (self.declarations, self.graph, &self.changes);
        let find = || {
            let behind = graph.reach([start], Direction::Dependencies);
            let matters = |id: DeclarationId| {
                matches!(declarations[id].kind, Kind::ModuleEnd { .. })
                    || (declarations[id].is_managed() && changes.pending(id, None).is_some())
            };
            declarations.ids().filter(|&id| behind[id.index()] && matters(id)).collect()
        };
        self.changing_dependencies.entry(start).or_insert_with(find).clone()
    }

    fn removal_in(&self, module: planscope_config::ModuleId, span: Option<Span>) -> Option<ChangeReason> {
        let path = &self.declarations.configuration[module].path;
        let removed =
            self.changes.undeclared().find(|planned| path.contains(&planned.address.module.path()))?;
        Some(ChangeReason::DependencyPending { cause: removed.change.address.clone(), span })
    }

    /// Why a data source in `instance` is deferred, if it is. Changes in other instances of its own module do
    /// not count.
    pub(super) fn pending_change(
        &self,
        awaited: &AwaitedChanges,
        instance: InstanceId,
    ) -> Option<ChangeReason> {
        let here = &self.values[instance];
        let pending = awaited.blocks.iter().find_map(|&(block, span)| {
            let module = (self.declarations[block].module == here.module).then_some(&here.address);
            Some(ChangeReason::DependencyPending {
                cause: self.changes.pending(block, module)?.address.clone(),
                span,
            })
        });
        pending.or_else(|| awaited.undeclared.clone())
    }
}
