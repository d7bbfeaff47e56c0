//! The prior state that a state file records.

use planscope_config::{State, StateObject, StateOutput, StatePathStep};
use planscope_eval::Flavor;
use planscope_syntax::Diagnostic;
use planscope_value::{Marks, Step, Type, Value};
use rustc_hash::FxHashMap;

use super::{Object, PriorState};
use crate::lineage::{Lineage, Vertex, VertexId};
use crate::types::Types;

pub(crate) fn read(
    path: &str,
    text: &str,
    flavor: Flavor,
    types: &Types<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> PriorState {
    let state = match State::parse(text, flavor) {
        Ok(state) => state,
        Err(error) => {
            diagnostics.push(Diagnostic { detail: format!("{path}: {}", error.detail).into(), ..error });
            return PriorState::default();
        }
    };
    let mut lineage = Lineage::default();
    let block_vertex = |block: &planscope_config::address::ConfigResource| Vertex {
        block: Some(block.clone()),

        dependencies: Vec::new(),
    };
    let blocks: Vec<VertexId> =
        state.dependencies.iter().map(|block| lineage.add(block_vertex(block))).collect();
    // The instances of a block mostly have one list of dependencies, and so share one vertex.
    let mut lists = FxHashMap::default();
    let mut objects = Vec::new();
    for resource in &state.resources {
        let resource_type = types.of_object(&resource.provider.source, &resource.address.resource);

        for stored in &resource.objects {
            let vertex = *lists.entry(&stored.dependencies).or_insert_with(|| {
                let dependencies = stored
                    .dependencies
                    .iter()
                    .filter_map(|&index| Some((*blocks.get(index as usize)?, None)));
                lineage.add(Vertex { block: None, dependencies: dependencies.collect() })
            });
            let address = resource.address.instance(stored.key.clone());
            let value = mark_sensitive(resource_type.read_state(&stored.attributes), stored);
            objects.push(Object {
                deposed: stored.deposed.clone(),
                tainted: stored.tainted,
                create_before_destroy: stored.create_before_destroy,
                skip_destroy: stored.skip_destroy,
                ..Object::new(address, resource.provider.clone(), value, vertex)
            });
        }
    }
    let outputs = state.outputs.iter().map(|(name, output)| (name.clone(), output_value(output))).collect();
    PriorState { objects, outputs, lineage }
}

fn mark_sensitive(value: Value, stored: &StateObject) -> Value {
    let step = |step: &StatePathStep| match step {
        StatePathStep::Attribute(name) => Some(Step::Attribute(name.clone())),
        StatePathStep::Index(key) => key
            .as_str()
            .map(|key| Step::Key(key.into()))
            .or(key.as_u64().map(|index| Step::Index(index as usize))),
    };
    // A path into a set names the element itself; the whole set is then sensitive.
    let paths = stored.sensitive_paths.iter().map(|path| path.iter().map_while(step).collect::<Vec<_>>());
    paths.fold(value, |value, path| value.mark_at(&path, &Marks::SENSITIVE))
}

fn output_value(output: &StateOutput) -> Value {
    let typed =
        Type::from_json(&output.type_json).and_then(|ty| Value::from_json_as(&output.value, &ty).ok());
    let value = typed.unwrap_or_else(|| Value::from_json(&output.value));
    if output.sensitive { value.sensitive() } else { value }
}
