//! The prior state, or what exists before the plan: objects, outputs, and what each object depended on.

pub(crate) mod calls;
mod index;
mod moves;
pub(crate) mod recorded;
mod statements;
mod upgrade;

use std::collections::BTreeMap;
use std::sync::Arc;

use ecow::EcoString;
use planscope_address::{AbsInstance, AbsResource, ConfigResource, InstanceKey, ModuleInstance};
use planscope_config::Configuration;
use planscope_config::address::AbsProvider;
use planscope_plan::SourceBlock;
use planscope_syntax::{Diagnostic, Span};
use planscope_value::{Marks, Value};
use rustc_hash::FxHashMap;

use self::calls::PriorCalls;
pub(crate) use self::moves::implied_module_move;
pub(crate) use self::recorded::read;
pub(crate) use self::upgrade::OtherVersion;
use crate::filter::Filter;
use crate::lineage::{Lineage, VertexId};
use crate::types::ProviderTypes;

#[derive(Clone, Default)]
pub(crate) struct PriorState {
    pub(crate) objects: Vec<PriorObject>,
    /// The root outputs. A sensitive one has the mark on its whole value.
    pub(crate) outputs: BTreeMap<EcoString, Value>,
    pub(crate) lineage: Lineage,
    /// The release that wrote the state file. Empty without one.
    pub(crate) tool_version: EcoString,
    /// Before's calls of remote modules. A state file does not record them.
    pub(crate) calls: PriorCalls,
}

/// An existing object: the current one of a resource instance, or a deposed one.
#[derive(Clone)]
pub(crate) struct PriorObject {
    pub(crate) address: AbsInstance,
    pub(crate) previous_address: Option<AbsInstance>,
    pub(crate) deposed: Option<EcoString>,
    pub(crate) provider: AbsProvider,
    pub(crate) value: Value,
    pub(crate) vertex: VertexId,
    pub(crate) tainted: bool,
    pub(crate) create_before_destroy: bool,
    pub(crate) skip_destroy: bool,
    /// Set if another version of the provider stored the object, or may have.
    pub(crate) other_version: Option<Box<OtherVersion>>,
    // The fields below are set only by a simulated apply.
    /// The marks of each `count` or `for_each` on the way to the object, outermost first. Empty unless one is a guess.
    pub(crate) expansion_marks: Vec<Marks>,
    pub(crate) create_before_destroy_span: Option<Span>,
    pub(crate) replacements: u32,
    /// The arguments that the object was created with, if a stand-in went into them.
    pub(crate) guessed_config: Option<Value>,
    /// Whether an error left some of its arguments without a value.
    pub(crate) is_incomplete: bool,
    pub(crate) source: Option<Arc<SourceBlock>>,
}

impl PriorObject {
    pub(crate) fn new(address: AbsInstance, provider: AbsProvider, value: Value, vertex: VertexId) -> Self {
        Self {
            address,
            previous_address: None,
            deposed: None,
            provider,
            value,
            vertex,
            tainted: false,
            create_before_destroy: false,
            skip_destroy: false,
            other_version: None,
            expansion_marks: Vec::new(),
            create_before_destroy_span: None,
            replacements: 0,
            guessed_config: None,
            is_incomplete: false,
            source: None,
        }
    }
}

impl PriorState {
    pub(crate) fn taint(&mut self, addresses: &[AbsInstance], diagnostics: &mut Vec<Diagnostic>) {
        for address in addresses {
            let is_it = |object: &&mut PriorObject| object.address == *address && object.deposed.is_none();
            let is_managed = address.resource.mode == planscope_address::ResourceMode::Managed;
            match self.objects.iter_mut().find(is_it).filter(|_| is_managed) {
                Some(object) => object.tainted = true,
                None => diagnostics.push(
                    Diagnostic::warning("Nothing to taint", format!("There is no object {address} yet."))
                        .with_hint("Name one existing instance of a resource, with its key if it has one."),
                ),
            }
        }
    }

    pub(crate) fn apply_moves(
        &mut self,
        configuration: &Configuration,
        types: &ProviderTypes,
        filter: &Filter,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let statements = statements::in_order(configuration, diagnostics);
        diagnostics.extend(moves::apply(configuration, &statements, &mut self.objects));
        for object in &mut self.objects {
            let Some(previous) = &object.previous_address else { continue };
            let address = &object.address;
            if !filter.admits(previous) || !filter.admits(address) {
                let detail =
                    format!("{previous} moves to {address}, and a plan must take in both ends of a move.");
                diagnostics.push(
                    Diagnostic::error("Move left out of a partial plan", detail)
                        .with_hint("Target both addresses, or exclude neither."),
                );
            }
            let old_type = &previous.resource.type_name;
            if *old_type != address.resource.type_name
                && let Some(resource) = configuration.resource(&address.config())
            {
                let source = &resource.provider.source;
                match types.of_object(source, &resource.address).move_from(old_type, &object.value) {
                    Ok(value) => (object.value, object.provider.source) = (value, source.clone()),
                    Err(error) => diagnostics.push(error.at(resource.header)),
                }
            }
        }
    }
}

/// The prior objects that the walk has not yet planned.
///
/// They are boxed because most blocks have one object, and each node of a `BTreeMap` reserves room for eleven.
pub(crate) struct UnplannedObjects(FxHashMap<ConfigResource, BTreeMap<Slot, Box<PriorObject>>>);

/// An object's place within its block: its module instance, its key and, if it is deposed, its deposed key.
type Slot = (ModuleInstance, InstanceKey, Option<EcoString>);

impl UnplannedObjects {
    pub(crate) fn new(objects: Vec<PriorObject>) -> Self {
        let mut by_block: FxHashMap<_, BTreeMap<_, _>> = FxHashMap::default();
        for object in objects {
            let slot = (object.address.module.clone(), object.address.key.clone(), object.deposed.clone());
            by_block.entry(object.address.config()).or_default().insert(slot, Box::new(object));
        }
        Self(by_block)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &PriorObject> {
        self.0.values().flat_map(BTreeMap::values).map(Box::as_ref)
    }

    /// Removes and returns the instance's current object, as opposed to a deposed one.
    pub(crate) fn take(&mut self, address: &AbsInstance) -> Option<PriorObject> {
        let slot = (address.module.clone(), address.key.clone(), None);
        self.0.get_mut(&address.config())?.remove(&slot).map(|object| *object)
    }

    /// The remaining current objects of one resource in one module instance, in the order of their keys.
    pub(crate) fn left_of(&self, resource: &AbsResource) -> impl Iterator<Item = &PriorObject> {
        let first = (resource.module.clone(), InstanceKey::None, None);
        let objects = self.0.get(&resource.config()).map(|objects| objects.range(first..));
        let objects = objects.into_iter().flatten().map(|(_, object)| object.as_ref());
        objects
            .take_while(|object| object.address.module == resource.module)
            .filter(|object| object.deposed.is_none())
    }

    pub(crate) fn take_block(&mut self, block: &ConfigResource) -> Vec<PriorObject> {
        self.0.remove(block).unwrap_or_default().into_values().map(|object| *object).collect()
    }

    pub(crate) fn take_where(&mut self, wanted: impl Fn(&ConfigResource) -> bool) -> Vec<PriorObject> {
        let mut blocks: Vec<ConfigResource> = self.0.keys().filter(|block| wanted(block)).cloned().collect();
        blocks.sort();
        blocks.iter().flat_map(|block| self.take_block(block)).collect()
    }
}
