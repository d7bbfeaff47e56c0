//! Stores the module instances, and the value of each declaration in each of them.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use ecow::EcoString;
use planscope_address::{InstanceKey, ModuleInstance};
use planscope_config::ModuleId;
use planscope_config::address::AbsProvider;
use planscope_plan::Address;
use planscope_syntax::Span;
use planscope_value::Value;
use rustc_hash::FxHashMap;

use super::hashes::Hashes;
use super::repeats::{Expansion, Repeat};
use crate::declarations::DeclarationId;
use crate::decode::ExpandedBlocks;
use crate::prior::calls::RemoteCall;

#[derive(Default)]
pub(crate) struct Values {
    instances: Vec<ExpandedModule>,
    /// For each module, its instances.
    instances_of: Vec<Vec<InstanceId>>,
    by_address: FxHashMap<ModuleInstance, InstanceId>,
    values: FxHashMap<(InstanceId, DeclarationId), Value>,
    /// The instances of each resource, action and module call, in each instance of its module.
    expansions: FxHashMap<(InstanceId, DeclarationId), Expansion>,
    /// The call of each instance of a closed module and, in a simulation, of each remote module that has its files.
    pub(crate) calls: BTreeMap<ModuleInstance, RemoteCall>,
    /// The arguments of each provider block that was evaluated, and the span of the block's header.
    pub(super) providers: BTreeMap<AbsProvider, (Value, Span)>,
    pub(crate) hashes: Hashes,
    /// What stands in for each file that a data source would have written, by path. It hides an older file there.
    pub(super) written_files: RefCell<FxHashMap<String, Vec<u8>>>,
    pub(super) expanded_blocks: ExpandedBlocks,
    /// The arguments that the user's own code gives each instance of a fetched module, before any default is applied.
    pub(super) passed_to_package: FxHashMap<InstanceId, Vec<Value>>,
    /// Each path that a fetched module asked for and may not read, with the module.
    pub(super) refused_paths: RefCell<BTreeSet<(ModuleId, EcoString)>>,
}

/// Identifies one instance of a module.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct InstanceId(u32);

impl InstanceId {
    pub(super) const ROOT: Self = Self(0);
}

/// One instance of a module.
pub(crate) struct ExpandedModule {
    pub(super) module: ModuleId,
    pub(super) address: ModuleInstance,
    /// The same address as the plan holds it, which the addresses of all that lies in the instance share.
    pub(super) plan_address: Address,
    pub(super) parent: Option<InstanceId>,
    /// The instance's key in its call's `count` or `for_each`, with the marks of all the calls above it.
    pub(super) repeat: Repeat,
}

impl Values {
    pub(super) fn new(modules: usize) -> Self {
        let mut values = Self { instances_of: vec![Vec::new(); modules], ..Self::default() };
        values.add(ExpandedModule {
            module: ModuleId::ROOT,
            address: ModuleInstance::root(),
            plan_address: Address::ROOT_MODULE,
            parent: None,
            repeat: Repeat::default(),
        });
        values
    }

    pub(super) fn add(&mut self, instance: ExpandedModule) {
        let id = InstanceId(self.instances.len() as u32);
        self.instances_of[instance.module.index()].push(id);
        self.by_address.insert(instance.address.clone(), id);
        self.instances.push(instance);
    }

    pub(super) fn instances_of(&self, module: ModuleId) -> Vec<InstanceId> {
        self.instances_of[module.index()].clone()
    }

    pub(super) fn find(&self, address: &ModuleInstance) -> Option<InstanceId> {
        self.by_address.get(address).copied()
    }

    /// `instance`, and then each module instance around it up to the root.
    pub(super) fn outwards(&self, instance: InstanceId) -> impl Iterator<Item = InstanceId> {
        std::iter::successors(Some(instance), |&inner| self[inner].parent)
    }

    pub(super) fn child(
        &self,
        parent: InstanceId,
        call: &EcoString,
        key: &InstanceKey,
    ) -> Option<InstanceId> {
        self.find(&self[parent].address.child(call.clone(), key.clone()))
    }

    pub(super) fn get(&self, instance: InstanceId, id: DeclarationId) -> Option<&Value> {
        self.values.get(&(instance, id))
    }

    pub(super) fn set(&mut self, instance: InstanceId, id: DeclarationId, value: Value) {
        self.values.insert((instance, id), value);
    }

    pub(super) fn expansion(&self, instance: InstanceId, id: DeclarationId) -> Option<&Expansion> {
        self.expansions.get(&(instance, id))
    }

    pub(super) fn expansion_at(&self, module: &ModuleInstance, id: DeclarationId) -> Option<&Expansion> {
        self.expansion(self.find(module)?, id)
    }

    pub(super) fn set_expansion(&mut self, instance: InstanceId, id: DeclarationId, expansion: Expansion) {
        self.expansions.insert((instance, id), expansion);
    }
}

impl std::ops::Index<InstanceId> for Values {
    type Output = ExpandedModule;

    fn index(&self, id: InstanceId) -> &ExpandedModule {
        &self.instances[id.0 as usize]
    }
}
