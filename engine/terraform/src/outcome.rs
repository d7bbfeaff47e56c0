//! A change as the graph builders see it, and the step from Terraform's terms to the plan's.

use ecow::{EcoString, eco_format};
use planscope_config::address::{AbsInstance, InstanceKey, Mode};
use planscope_config::{ActionEvent, Resource};
use planscope_plan::{Address, Change, ChangeId, ResourceMode, SourceBlock, TriggerEvent};
use planscope_syntax::Span;

use crate::declarations::DeclarationId;
use crate::lineage::VertexId;

pub(crate) struct Planned {
    pub(crate) change: Change,
    pub(crate) address: AbsInstance,
    /// `None` if its block is gone.
    pub(crate) declaration: Option<DeclarationId>,
    pub(crate) provider: Option<DeclarationId>,
    /// What the old object depended on or, if there is none, what the new one does.
    pub(crate) vertex: VertexId,
    /// Whether the old object is destroyed after the changes around it, and not before.
    pub(crate) destroys_late: bool,
    /// The `create_before_destroy` that makes it so, which may be a dependent's.
    pub(crate) late_span: Option<Span>,
}

pub(crate) fn numbered(planned: &[Planned]) -> impl Iterator<Item = (ChangeId, &Planned)> {
    (0..).map(ChangeId).zip(planned)
}

pub(crate) fn has_conditions(resource: &Resource) -> bool {
    !resource.lifecycle.preconditions.is_empty() || !resource.lifecycle.postconditions.is_empty()
}

pub fn plan_address(address: &AbsInstance) -> Address {
    worded_address(address, eco_format!("{address}"), eco_format!("{}", address.module))
}

/// The same, for a caller that has the text of the address and of its module already.
pub(crate) fn worded_address(address: &AbsInstance, text: EcoString, module: EcoString) -> Address {
    Address {
        text,
        module,
        mode: resource_mode(address.resource.mode),
        type_name: address.resource.type_name.clone(),
        name: address.resource.name.clone(),
        key: plan_key(&address.key),
    }
}

pub(crate) fn plan_key(key: &InstanceKey) -> Option<planscope_plan::InstanceKey> {
    match key {
        InstanceKey::None => None,
        InstanceKey::Int(index) => Some(planscope_plan::InstanceKey::Index((*index).into())),
        InstanceKey::String(name) => Some(planscope_plan::InstanceKey::Name(name.clone())),
    }
}

pub(crate) fn resource_mode(mode: Mode) -> ResourceMode {
    match mode {
        Mode::Managed => ResourceMode::Managed,
        Mode::Data => ResourceMode::Data,
        Mode::Ephemeral => ResourceMode::Ephemeral,
    }
}

pub(crate) fn trigger_event(event: ActionEvent) -> TriggerEvent {
    match event {
        ActionEvent::BeforeCreate => TriggerEvent::BeforeCreate,
        ActionEvent::AfterCreate => TriggerEvent::AfterCreate,
        ActionEvent::BeforeUpdate => TriggerEvent::BeforeUpdate,
        ActionEvent::AfterUpdate => TriggerEvent::AfterUpdate,
        ActionEvent::BeforeDestroy => TriggerEvent::BeforeDestroy,
        ActionEvent::AfterDestroy => TriggerEvent::AfterDestroy,
    }
}

pub(crate) fn source_block(resource: &Resource) -> SourceBlock {
    let attributes =
        resource.body.attributes.iter().map(|attribute| (attribute.name.text.clone(), attribute.span));
    let blocks = resource.body.blocks.iter().map(|block| (crate::decode::block_name(block), block.span));
    let arguments: Vec<(EcoString, Span)> = attributes.chain(blocks).collect();
    SourceBlock { header: resource.header, whole: resource.span, arguments }
}
