//! The changes planned so far, indexed for the declarations that are planned later and look at them.

use planscope_address::{InstanceKey, ModuleInstance};
use planscope_plan::{Action, Change};
use rustc_hash::FxHashMap;

use crate::declarations::DeclarationId;
use crate::outcome::PlannedChange;

#[derive(Default)]
pub(super) struct Changes {
    pub(super) all: Vec<PlannedChange>,
    by_instance: FxHashMap<(DeclarationId, ModuleInstance, InstanceKey), usize>,
    /// The most significant change of each block, by [`weight`]: in one instance of its module and, under
    /// `None`, in any.
    by_block: FxHashMap<(DeclarationId, Option<ModuleInstance>), usize>,
    /// The changes to objects whose block is gone.
    undeclared: Vec<usize>,
}

impl Changes {
    pub(super) fn add(&mut self, planned: PlannedChange) {
        let index = self.all.len();
        match planned.declaration {
            Some(id) => {
                let module = &planned.address.module;
                if planned.change.deposed.is_none() {
                    self.by_instance.insert((id, module.clone(), planned.address.key.clone()), index);
                }
                for module in [Some(module.clone()), None] {
                    let best = self.by_block.entry((id, module)).or_insert(index);
                    if self.all.get(*best).is_some_and(|best| weight(&best.change) < weight(&planned.change))
                    {
                        *best = index;
                    }
                }
            }
            None => self.undeclared.push(index),
        }
        self.all.push(planned);
    }

    /// The changes sorted by address. A change is large, and this sort moves each only once.
    pub(super) fn in_order(mut self) -> Vec<PlannedChange> {
        self.all.sort_by_cached_key(|planned| (planned.address.clone(), planned.change.deposed.clone()));
        self.all
    }

    /// The change of one instance or, without a key, the block's most significant change.
    pub(super) fn of_block(
        &self,
        id: DeclarationId,
        module: &ModuleInstance,
        key: Option<&InstanceKey>,
    ) -> Option<&Change> {
        let index = match key {
            Some(key) => self.by_instance.get(&(id, module.clone(), key.clone())),
            None => self.by_block.get(&(id, Some(module.clone()))),
        };
        Some(&self.all[*index?].change)
    }

    /// A change of the block other than a no-op, in one instance of its module or, with `None`, in any.
    pub(super) fn pending(&self, id: DeclarationId, module: Option<&ModuleInstance>) -> Option<&Change> {
        let change = &self.all[*self.by_block.get(&(id, module.cloned()))?].change;
        (change.action != Action::NoOp).then_some(change)
    }

    pub(super) fn undeclared(&self) -> impl Iterator<Item = &PlannedChange> {
        self.undeclared.iter().map(|&index| &self.all[index])
    }
}

fn weight(change: &Change) -> u8 {
    match change.action {
        Action::NoOp => 0,
        action if action == Action::Update || action.is_replace() => 2,
        _ => 1,
    }
}
