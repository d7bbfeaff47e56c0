//! A planned change with what the graph builders need to order it, and conversions to the types of `Plan`.

use ecow::EcoString;
use itertools::Itertools;
use planscope_address::AbsInstance;
use planscope_config::{ProvisionerWhen, Resource, block_name};
use planscope_plan::{Change, ChangeId, Provisioner, SourceBlock};
use planscope_syntax::Span;

use crate::declarations::{DeclarationId, Declarations};
use crate::lineage::VertexId;

pub(crate) struct PlannedChange {
    pub(crate) change: Change,
    pub(crate) address: AbsInstance,
    /// The resource block. `None` if the configuration does not have it.
    pub(crate) declaration: Option<DeclarationId>,
    pub(crate) provider: Option<DeclarationId>,
    /// The old object's dependencies in the lineage or, if there is no old object, the new one's.
    pub(crate) vertex: VertexId,
    /// Whether the old object is destroyed after the changes around it, and not before.
    pub(crate) destroys_late: bool,
    /// The `create_before_destroy` setting behind `destroys_late`. It may be in a block that depends on this one.
    pub(crate) late_span: Option<Span>,
}

impl PlannedChange {
    pub(crate) fn resource<'c>(&self, declarations: &Declarations<'c>) -> Option<&'c Resource> {
        declarations[self.declaration?].resource()
    }
}

pub(crate) fn numbered(planned: &[PlannedChange]) -> impl Iterator<Item = (ChangeId, &PlannedChange)> {
    (0..).map(ChangeId).zip(planned)
}

pub(crate) fn has_conditions(resource: &Resource) -> bool {
    !resource.lifecycle.preconditions.is_empty() || !resource.lifecycle.postconditions.is_empty()
}

pub(crate) fn source_block(resource: &Resource) -> SourceBlock {
    let attributes =
        resource.body.attributes.iter().map(|attribute| (attribute.name.text.clone(), attribute.span));
    let blocks = resource.body.blocks.iter().map(|block| (block_name(block), block.span));
    let arguments: Vec<(EcoString, Span)> = attributes.chain(blocks).collect();
    SourceBlock { header: resource.header, whole: resource.span, arguments }
}

pub(crate) fn provisioners(declarations: &Declarations<'_>) -> Vec<Provisioner> {
    let of_resources = declarations.resources().flat_map(|(_, resource)| {
        resource.provisioners.iter().map(|provisioner| Provisioner {
            resource: resource.header,
            kind: provisioner.kind.clone(),
            on_destroy: provisioner.when == ProvisionerWhen::Destroy,
            continues: provisioner.continue_on_failure,
            span: provisioner.header,
        })
    });

    // A module that is called twice declares the same provisioners twice.
    of_resources.sorted_by_key(|it| it.span).dedup_by(|a, b| a.span == b.span).collect()
}
