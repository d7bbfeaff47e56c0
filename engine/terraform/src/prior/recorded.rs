//! Builds the prior state from a state file.

use planscope_config::{State, StateObject, StateOutput};
use planscope_providers::manifest::Fit;
use planscope_providers::{Mismatch, ResourceType};
use planscope_secrets::conceal_copies;
use planscope_value::{Marks, Type, Value};
use rustc_hash::FxHashMap;

use super::{OtherVersion, PriorObject, PriorState};
use crate::lineage::Lineage;
use crate::types::ProviderTypes;

pub(crate) fn read(state: &State, types: &ProviderTypes) -> PriorState {
    types.follow_state(state);
    let mut lineage = Lineage::default();
    let blocks = lineage.add_blocks(&state.dependencies);
    // The instances of a block mostly have the same dependencies, so each distinct list gets one vertex.
    let mut lists = FxHashMap::default();
    let mut objects = Vec::new();
    for resource in &state.resources {
        let resource_type = types.of_object(&resource.provider.source, &resource.address.resource);
        let (fit, is_open) =
            (types.fit(&resource.provider.source), types.is_major_open(&resource.provider.source));
        for stored in &resource.objects {
            let list = &stored.dependencies;
            let vertex = *lists.entry(list).or_insert_with(|| lineage.add_recorded(list, &blocks));
            let address = resource.address.instance(stored.key.clone());
            let value = mark_sensitive(resource_type.read_state(&stored.attributes), stored);
            objects.push(PriorObject {
                other_version: other_version(&resource_type, stored, fit, is_open).map(Box::new),
                deposed: stored.deposed.clone(),
                tainted: stored.tainted,
                create_before_destroy: stored.create_before_destroy,
                skip_destroy: stored.skip_destroy,
                ..PriorObject::new(address, resource.provider.clone(), value, vertex)
            });
        }
    }
    let outputs = state.outputs.iter().map(|(name, output)| (name.clone(), output_value(output))).collect();
    let mut prior = PriorState {
        objects,
        outputs,
        lineage,
        tool_version: state.tool_version.clone(),
        ..PriorState::default()
    };
    let values = prior.objects.iter_mut().map(|object| &mut object.value).chain(prior.outputs.values_mut());
    conceal_copies(&mut values.collect::<Vec<_>>(), &[]);
    prior
}

/// `is_open` says that nothing but the state tells which major version runs.
fn other_version(ty: &ResourceType, stored: &StateObject, fit: Fit, is_open: bool) -> Option<OtherVersion> {
    let schema = ty.schema()?;
    let Mismatch { unrecorded, foreign_count } = ty.mismatch(&stored.attributes);
    let age = stored.schema_version.cmp(&ty.schema_version().into());
    // A minor version only adds attributes, so it cannot both lack known attributes and have unknown ones.
    let is_other_major = age.is_ne() || foreign_count > 0 && !unrecorded.is_empty();
    let is_in_doubt = fit == Fit::OtherMajor || age.is_gt() || is_open && is_other_major;
    // A link's state keeps only a few attributes, and a real one has most.
    let is_whole = 2 * unrecorded.len() < schema.attributes.len();
    let is_upgraded = is_other_major || is_whole && unrecorded.iter().any(|name| name == "region");
    let recorded =
        (is_in_doubt || fit != Fit::Whole).then(|| mark_sensitive(stored.attributes.clone(), stored));
    let is_needed = recorded.is_some() || is_upgraded || !unrecorded.is_empty();
    is_needed.then_some(OtherVersion { recorded, unrecorded, is_upgraded, is_in_doubt })
}

/// Marks the parts of `value` that the state lists as sensitive for the object.
pub fn mark_sensitive(value: Value, stored: &StateObject) -> Value {
    stored.sensitive_paths.iter().fold(value, |value, path| value.mark_at(path, &Marks::SENSITIVE))
}

pub fn output_value(output: &StateOutput) -> Value {
    let typed =
        Type::from_json(&output.type_json).and_then(|ty| Value::from_json_as(&output.value, &ty).ok());
    let value = typed.unwrap_or_else(|| Value::from_json(&output.value));
    if output.sensitive { value.sensitive() } else { value }
}
