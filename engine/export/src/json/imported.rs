//! The parts of plan JSON that only an imported plan has: drift, deferred changes and the original `configuration`.

use planscope_plan::{ImportFormat, Plan};
use serde::{Deserialize, Serialize};

use super::changes::ResourceChange;

#[derive(Serialize)]
pub(super) struct DeferredChange<'a> {
    reason: &'a str,
    resource_change: ResourceChange<'a>,
}

/// Reads `configuration` from the imported file again, since the plan keeps only the graphs made from it.
pub(super) fn configuration(plan: &Plan) -> Option<serde_json::Value> {
    #[derive(Deserialize)]
    struct ImportedDocument {
        configuration: Option<serde_json::Value>,
    }
    let imported = plan.imported().filter(|imported| imported.format == ImportFormat::PlanJson)?;
    let text = plan.sources.get(imported.file)?.text();
    let document = &text[planscope_workspace::detect::document_start(text)?..];
    ImportedDocument::deserialize(&mut serde_json::Deserializer::from_str(document)).ok()?.configuration
}

pub(super) fn drift(plan: &Plan) -> Vec<ResourceChange<'_>> {
    plan.imported()
        .into_iter()
        .flat_map(|it| &it.drift)
        .map(|change| ResourceChange::new(plan, change))
        .collect()
}

pub(super) fn deferred(plan: &Plan) -> Vec<DeferredChange<'_>> {
    (plan.imported().into_iter().flat_map(|imported| &imported.deferred))
        .map(|it| DeferredChange {
            reason: &it.reason,
            resource_change: ResourceChange::new(plan, &it.change),
        })
        .collect()
}
