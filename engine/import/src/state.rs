//! A state alone: what exists, and what each object depended on when it was last applied.

use std::rc::Rc;

use ecow::{EcoString, EcoVec, eco_format};
use planscope_config::State;
use planscope_config::address::ConfigResource;
use planscope_graph::{NodeId, PassLabel};
use planscope_plan::{
    Action, Caveat, ChangeId, EdgeKind, EdgeReason, ImportFormat, Node, NodeKind, OrderGraph, OutputChange,
};
use planscope_syntax::Diagnostic;
use planscope_terraform::{Flavor, mark_sensitive, output_value, shown_state};
use planscope_value::{Type, Value};
use planscope_workspace::detect::document_start;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::draft::{Draft, Entry};
use crate::json::{block_names, raw};
use crate::{Input, secrets, tools};

const OBJECTS: PassLabel =
    PassLabel { name: "declarations", rule: "Each resource that the state has objects of becomes a node." };
const RECORDED: PassLabel = PassLabel {
    name: "references",
    rule: "The state records every resource that an object depended on when it was last applied, directly or not.",
};

/// Only where each object lies, which [`State`] does not keep.
#[derive(Deserialize)]
struct Places<'a> {
    #[serde(borrow)]
    resources: Option<Vec<Instances<'a>>>,
}

#[derive(Deserialize)]
struct Instances<'a> {
    #[serde(borrow)]
    instances: Option<Vec<&'a RawValue>>,
}

/// Reads `terraform.tfstate`.
pub(crate) fn read(input: Input<'_>) -> Result<Draft, Diagnostic> {
    let document = document(input)?;
    let state = State::parse(document.get(), Flavor::Terraform)?;
    let places = raw::read::<Places>(input, document.get())?.resources.into_iter().flatten();
    let mut draft = Draft::new(ImportFormat::State, input);
    for (resource, places) in state.resources.into_iter().zip(places) {
        let provider = eco_format!("{}", resource.provider.source);
        for (object, raw) in resource.objects.into_iter().zip(places.instances.into_iter().flatten()) {
            let address = resource.address.instance(object.key.clone());
            let mut entry = Entry::at(address, Action::NoOp, input.span(raw.get()));
            let value = mark_sensitive(attributes(&object.attributes), &object);
            entry.change.block_names = block_names([&value, &Value::NULL]).into();
            (entry.change.before, entry.change.after) = (value.clone(), value);
            (entry.change.provider, entry.change.deposed) = (provider.clone(), object.deposed);
            entry.dependencies = Some(Rc::from(object.dependencies));
            draft.plan.diagnostics.extend(object.tainted.then(|| tainted(&entry)));
            draft.entries.push(entry);
        }
    }
    for (name, output) in state.outputs {
        let (before, sensitive) = (output_value(&output), output.sensitive);
        let after = before.clone();
        draft.plan.outputs.push(OutputChange {
            name,
            action: Action::NoOp,
            before,
            after,
            sensitive,
            span: None,
            stated_diff: None,
        });
    }
    draft.recorded = state.dependencies;
    finish(&mut draft, Some(state.tool_version).filter(|version| !version.is_empty()));
    Ok(draft)
}

/// What is shared of it. It fails where [`read`] does.
pub(crate) fn trimmed(input: Input<'_>) -> Result<Option<String>, Diagnostic> {
    read(input)?;
    Ok(shown_state(document(input)?.get()))
}

fn document(input: Input<'_>) -> Result<&RawValue, Diagnostic> {
    raw::read(input, &input.text[document_start(input.text).unwrap_or_default()..])
}

/// An attribute that takes any type is stored as `{"value": …, "type": …}`.
fn attributes(stored: &Value) -> Value {
    stored.map_children(&mut |_, attribute| {
        let typed = (attribute.size() == Some(2)).then(|| attribute.stored_as(&Type::Dynamic).ok());
        typed.flatten().unwrap_or_else(|| attribute.clone())
    })
}

pub(crate) fn tainted(entry: &Entry) -> Diagnostic {
    let detail = eco_format!("{} is tainted, so the next plan will replace it.", entry.address);
    Diagnostic::warning("Tainted object", detail).at(entry.change.block.as_ref().map(|block| block.header))
}

/// What both forms of a state share, once the draft has its entries.
pub(crate) fn finish(draft: &mut Draft, version: Option<EcoString>) {
    let tool = tools::guess(draft, version.as_deref());
    (draft.plan.tool, draft.imported.version) =
        (tool.unwrap_or_default(), version.filter(|_| tool.is_some()));
    draft.imported.caveats.push(Caveat::NoChanges);
    secrets::mask_by_name(draft);
    draft.sort();
    draft.plan.plan_graph = graph(&draft.entries, &draft.recorded);
    draft.plan.changes = draft.entries.drain(..).map(|entry| entry.change).collect();
}

fn graph(entries: &[Entry], recorded: &[ConfigResource]) -> OrderGraph {
    let mut graph = OrderGraph::default();
    graph.begin_pass(OBJECTS);
    let mut nodes: FxHashMap<ConfigResource, NodeId> = FxHashMap::default();
    let mut owners = Vec::new();
    for (id, Entry { address, change, .. }) in (0..).map(ChangeId).zip(entries) {
        let span = change.block.as_ref().map(|block| block.whole);
        let node = *nodes.entry(address.config()).or_insert_with_key(|block| {
            let (address, module) = (eco_format!("{block}"), eco_format!("{}", block.module));
            let kind = NodeKind::Block { mode: change.address.mode, changes: EcoVec::new() };
            graph.add_node(Node { name: eco_format!("{address} (expand)"), address, module, kind, span })
        });
        if let NodeKind::Block { changes, .. } = &mut graph.node_mut(node).kind {
            changes.push(id);
        }
        owners.push((node, span));
    }
    graph.begin_pass(RECORDED);
    let targets: Vec<Option<NodeId>> = recorded.iter().map(|block| nodes.get(block).copied()).collect();
    let mut drawn = FxHashSet::default();
    for (entry, (from, span)) in entries.iter().zip(owners) {
        let positions = entry.dependencies.iter().flat_map(|list| list.iter());
        for to in positions.filter_map(|&position| *targets.get(position as usize)?) {
            if from != to && drawn.insert((from, to)) {
                graph.add_edge(from, to, EdgeReason { kind: EdgeKind::Recorded, span });
            }
        }
    }
    graph
}
