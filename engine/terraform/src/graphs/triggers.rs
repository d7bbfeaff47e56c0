//! Adds Terraform's actions to the apply graph.
//!
//! Each entry in an `action_trigger` gets one node for all instances of its resource. It gets the node
//! whether it fires or not, as long as one instance changes outside destroy mode. The entries that run before
//! a resource run in the order written, and so do those that run after it.

use std::collections::BTreeMap;

use ecow::{EcoVec, eco_format};
use planscope_config::{ActionRef, ActionTrigger};
use planscope_graph::{NodeId, PassLabel};
use planscope_plan::{
    EdgeKind, EdgeReason, Invocation, InvocationId, Item, Node, NodeKind, Operation, Suffix,
};
use rustc_hash::FxHashMap;

use super::builder::{Builder, OperationNode};
use crate::declarations::DeclarationId;

const TRIGGERS: PassLabel = PassLabel {
    name: "action-triggers",
    rule: "An action runs before or after the resource that triggers it, once its own arguments are known. What \
           depends on the resource does not wait for an action that runs after it.",
};

/// The invocations of each entry. The key is the resource block, the index of the trigger, the index in its
/// `actions`, and whether the entry runs before the resource.
type InvocationsByEntry = FxHashMap<(Option<DeclarationId>, usize, usize, bool), EcoVec<InvocationId>>;

pub(super) fn add(builder: &mut Builder<'_>, invocations: &[Invocation]) {
    let mut triggering: BTreeMap<DeclarationId, Vec<OperationNode<'_>>> = BTreeMap::new();
    for step in &builder.steps {
        let resource = step.planned.resource(builder.declarations);
        let has_triggers = resource.is_some_and(|it| !it.lifecycle.action_triggers.is_empty());
        if let Some(id) = step.planned.declaration.filter(|_| has_triggers) {
            triggering.entry(id).or_default().push(*step);
        }
    }
    if triggering.is_empty() && invocations.is_empty() {
        return;
    }
    builder.graph.begin_pass(TRIGGERS);
    let runs = group_invocations(builder, invocations);
    for (id, steps) in triggering {
        let has_runs = runs.keys().any(|(block, ..)| *block == Some(id));
        let is_planned_change = |step: &OperationNode<'_>| {
            step.planned.change.reason.is_some()
                || matches!(step.operation, Operation::Create | Operation::Update)
        };
        if has_runs || steps.iter().any(is_planned_change) {
            add_chain(builder, id, &steps, &runs, true);
            add_chain(builder, id, &steps, &runs, false);
        }
    }
}

/// Groups the triggered invocations by entry, and adds a node for each one that `--invoke` asks for.
fn group_invocations(builder: &mut Builder<'_>, invocations: &[Invocation]) -> InvocationsByEntry {
    let mut runs = InvocationsByEntry::default();
    for (id, invocation) in (0..).map(InvocationId).zip(invocations) {
        let Some(trigger) = &invocation.trigger else {
            let kind = NodeKind::Invocation([id].into());
            builder.graph.add_node(Node::new(
                &invocation.action,
                Suffix::Other(" (invoke)".into()),
                kind,
                Some(invocation.span),
            ));
            continue;
        };
        let resource = trigger.resource.to_instance();
        let block = resource.and_then(|resource| builder.declarations.find_resource(&resource.config()));
        runs.entry((block, trigger.block_index, trigger.list_index, trigger.event.is_before()))
            .or_default()
            .push(id);
    }
    runs
}

fn add_chain(
    builder: &mut Builder<'_>,
    id: DeclarationId,
    steps: &[OperationNode<'_>],
    runs: &InvocationsByEntry,
    before: bool,
) {
    let Some(resource) = builder.declarations[id].resource() else { return };
    let mut chain: Vec<(NodeId, &ActionRef)> = Vec::new();
    for (block_index, trigger) in resource.lifecycle.action_triggers.iter().enumerate() {
        if trigger.events.iter().all(|event| event.is_before() != before) {
            continue;
        }
        for (list_index, entry) in trigger.actions.iter().enumerate() {
            let runs = runs.get(&(Some(id), block_index, list_index, before)).cloned().unwrap_or_default();
            let repeats = chain.iter().filter(|(_, earlier)| earlier.action == entry.action).count();
            let suffix = format!("(apply - {})", if before { "before" } else { "after" });
            let suffix = if repeats == 0 { suffix } else { format!("{suffix} #{}", repeats + 1) };
            let node = add_entry(builder, id, trigger, entry, &suffix, runs);
            if let Some(&(previous, _)) = chain.last() {
                let reason = EdgeReason { kind: EdgeKind::TriggerOrder, span: Some(entry.span) };
                builder.graph.add_edge(node, previous, reason);
            }
            chain.push((node, entry));
        }
    }
    let Some(&(node, entry)) = (if before { chain.last() } else { chain.first() }) else { return };
    for step in steps {
        let (from, to, kind) = if before {
            (step.node, node, EdgeKind::BeforeTrigger)
        } else {
            (node, step.node, EdgeKind::AfterTrigger)
        };
        builder.graph.add_edge(from, to, EdgeReason { kind, span: Some(entry.span) });
    }
}

/// Adds the node for one entry, which waits for its action's arguments and its trigger's condition.
fn add_entry(
    builder: &mut Builder<'_>,
    id: DeclarationId,
    trigger: &ActionTrigger,
    entry: &ActionRef,
    suffix: &str,
    runs: EcoVec<InvocationId>,
) -> NodeId {
    let declarations = builder.declarations;
    let resource = &declarations[id];
    let action = declarations.find(resource.module, Item::Resource(entry.action.clone()));
    let address = resource.address.module().child(Item::Resource(entry.action.clone()));
    let suffix = Suffix::Other(eco_format!(" triggered by {} {suffix}", resource.address));
    let node =
        builder.graph.add_node(Node::new(&address, suffix, NodeKind::Invocation(runs), Some(trigger.span)));
    if let Some(action) = action {
        let reason = EdgeReason { kind: EdgeKind::InstanceOf, span: Some(entry.span) };
        builder.graph.add_edge(node, builder.nodes[action], reason);
    }
    for used in
        resource.uses.iter().filter(|used| used.reason.span.is_some_and(|span| trigger.span.contains(span)))
    {
        if let Some(target) = builder.awaited(used, None) {
            builder.graph.add_edge(node, target, EdgeReason { kind: EdgeKind::Condition, ..used.reason });
        }
    }
    node
}
