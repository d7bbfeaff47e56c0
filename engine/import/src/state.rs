//! Reads a state by itself: the objects that exist, and what each depended on when it was last applied.

use std::rc::Rc;

use ecow::{EcoString, eco_format};
use planscope_config::State;
use planscope_graph::PassLabel;
use planscope_plan::{Action, Address, CaveatKind, EdgeKind, EdgeReason, FrontEnd, ImportFormat};
use planscope_syntax::Diagnostic;
use planscope_terraform::{Flavor, GivenChange, mark_sensitive, output_value, shown_state};
use planscope_value::{Type, Value};
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::builder::PlanBuilder;
use crate::entry::{block_names, new_entry, unchanged_output};
use crate::raw::{self, JsonResult};
use crate::unordered::block_graph;
use crate::{InputFile, flavor, masking};

const OBJECTS: PassLabel =
    PassLabel { name: "declarations", rule: "Each resource that the state has objects of becomes a node." };
const RECORDED: PassLabel = PassLabel {
    name: "references",
    rule: "The state records every resource that an object depended on when it was last applied, directly or not.",
};

/// A second view of the file that gives the span of each object, which [`State`] does not keep.
#[derive(Deserialize)]
struct RawState<'a> {
    #[serde(borrow)]
    resources: Option<Vec<RawResource<'a>>>,
}

#[derive(Deserialize)]
struct RawResource<'a> {
    #[serde(borrow)]
    instances: Option<Vec<&'a RawValue>>,
}

/// Reads `terraform.tfstate`.
pub(crate) fn read(input: InputFile<'_>) -> JsonResult<PlanBuilder> {
    let document: &RawValue = raw::read(input, input.json())?;
    let state = State::parse(document.get(), Flavor::Terraform)?;
    let raw_resources = raw::read::<RawState>(input, document.get())?.resources.into_iter().flatten();
    let mut builder = PlanBuilder::new(ImportFormat::State, input);
    for (resource, raw_resource) in state.resources.into_iter().zip(raw_resources) {
        let provider = eco_format!("{}", resource.provider.source);
        for (object, raw) in resource.objects.into_iter().zip(raw_resource.instances.into_iter().flatten()) {
            let address = resource.address.instance(object.key.clone());
            let mut entry = new_entry(address, Action::NoOp, input.span(raw.get()));
            let value = mark_sensitive(attributes(&object.attributes), &object);
            entry.change.block_names = block_names([&value, &Value::NULL]).into();
            (entry.change.before, entry.change.after) = (value.clone(), value);
            (entry.change.provider, entry.change.deposed) = (provider.clone(), object.deposed);
            entry.dependencies = Some(Rc::from(object.dependencies));
            builder.plan.diagnostics.extend(object.tainted.then(|| tainted(&entry)));
            builder.entries.push(entry);
        }
    }
    for (name, output) in state.outputs {
        builder.plan.outputs.push(unchanged_output(name, output_value(&output), output.sensitive, None));
    }
    builder.dependency_blocks = state.dependencies;
    finish(&mut builder, Some(state.tool_version).filter(|version| !version.is_empty()));
    Ok(builder)
}

/// The state reduced for sharing. It fails wherever [`read`] fails.
pub(crate) fn trimmed(input: InputFile<'_>) -> JsonResult<Option<String>> {
    read(input)?;
    Ok(shown_state(raw::read::<&RawValue>(input, input.json())?.get()))
}

/// Unwraps each attribute of dynamic type, which a state stores as `{"value": …, "type": …}`.
fn attributes(stored: &Value) -> Value {
    stored.map_children(&mut |_, attribute| {
        let typed = (attribute.size() == Some(2)).then(|| attribute.stored_as(&Type::Dynamic).ok());
        typed.flatten().unwrap_or_else(|| attribute.clone())
    })
}

pub(crate) fn tainted(entry: &GivenChange) -> Diagnostic {
    let detail = eco_format!("{} is tainted, so the next plan will replace it.", entry.address);
    Diagnostic::warning("Tainted object", detail).at(entry.change.span())
}

/// The last step for both a state file and `show -json` of a state: sets the tool, masks secrets and builds the
/// graph.
pub(crate) fn finish(builder: &mut PlanBuilder, version: Option<EcoString>) {
    let flavor = flavor::guess(builder, version.as_deref());
    builder.plan.front_end = FrontEnd::Terraform(flavor.unwrap_or_default());
    builder.imported.version = version.filter(|_| flavor.is_some());
    builder.add_caveat(CaveatKind::NoChanges, "This file says what exists, and not what will change.");
    masking::mask_by_name(builder);
    builder.sort();
    let (changes, dependencies): (Vec<_>, Vec<_>) =
        builder.entries.drain(..).map(|entry| (entry.change, entry.dependencies)).unzip();

    let (mut graph, nodes) = block_graph(&changes, OBJECTS);
    graph.begin_pass(RECORDED);
    let targets =
        Vec::from_iter(builder.dependency_blocks.iter().map(|block| nodes.get(&Address::from(block))));
    let mut drawn = FxHashSet::default();
    for (change, indexes) in changes.iter().zip(dependencies.iter().map(Option::as_deref)) {
        let Some(&from) = nodes.get(&change.address.without_keys()) else { continue };
        for &to in indexes.into_iter().flatten().filter_map(|&index| *targets.get(index as usize)?) {
            if from != to && drawn.insert((from, to)) {
                graph.add_edge(from, to, EdgeReason { kind: EdgeKind::Recorded, span: change.span() });
            }
        }
    }
    (builder.plan.plan_graph, builder.plan.changes) = (graph, changes);
}
