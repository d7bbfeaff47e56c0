//! Builds the prior state from a state file.

use planscope_config::{Configuration, State, StateObject, StateOutput};
use planscope_secrets::conceal_copies;
use planscope_value::{Marks, Type, Value};
use rustc_hash::FxHashMap;

use super::{PriorObject, PriorState};
use crate::lineage::Lineage;
use crate::types::ProviderTypes;
use crate::versions::wants_other_major;

pub(crate) fn read(state: &State, configuration: &Configuration, types: &ProviderTypes<'_>) -> PriorState {
    let mut lineage = Lineage::default();
    let blocks = lineage.add_blocks(&state.dependencies);
    // The instances of a block mostly have the same dependencies, so each distinct list gets one vertex.
    let mut lists = FxHashMap::default();
    let mut objects = Vec::new();
    for resource in &state.resources {
        let resource_type = types.of_object(&resource.provider.source, &resource.address.resource);
        let is_other_version = wants_other_major(configuration, types, &resource.provider.source);
        for stored in &resource.objects {
            let list = &stored.dependencies;
            let vertex = *lists.entry(list).or_insert_with(|| lineage.add_recorded(list, &blocks));
            let address = resource.address.instance(stored.key.clone());
            let value = mark_sensitive(resource_type.read_state(&stored.attributes), stored);
            let is_other_version = is_other_version
                || resource_type.is_of_other_version(stored.schema_version, &stored.attributes);
            objects.push(PriorObject {
                unrecorded: resource_type.unrecorded(&stored.attributes),
                deposed: stored.deposed.clone(),
                recorded: is_other_version.then(|| mark_sensitive(stored.attributes.clone(), stored)),
                tainted: stored.tainted,
                create_before_destroy: stored.create_before_destroy,
                skip_destroy: stored.skip_destroy,
                ..PriorObject::new(address, resource.provider.clone(), value, vertex)
            });
        }
    }
    let outputs = state.outputs.iter().map(|(name, output)| (name.clone(), output_value(output))).collect();
    let mut prior = PriorState { objects, outputs, lineage, ..PriorState::default() };
    let values = prior.objects.iter_mut().map(|object| &mut object.value).chain(prior.outputs.values_mut());
    conceal_copies(&mut values.collect::<Vec<_>>(), &[]);
    prior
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
