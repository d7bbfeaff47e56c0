//! The graphs of a plan whose file does not say what waits for what.

use ecow::{EcoString, EcoVec, eco_format};
use planscope_graph::{NodeId, PassLabel};
use planscope_plan::{
    Action, Address, ChangeId, CheckId, EdgeKind, EdgeReason, InvocationId, Node, NodeKind, OrderGraph, Plan,
    TriggerEvent,
};
use planscope_terraform::{operation_node, operations};
use rustc_hash::FxHashMap;

const LISTED: PassLabel = PassLabel {
    name: "operations",
    rule: "Each change that the file lists becomes an operation, and a replacement becomes two. The file does \
           not say what they wait for.",
};
const BLOCKS: PassLabel = PassLabel {
    name: "declarations",
    rule: "Each block that the file has a change for becomes a node. The file does not say what they refer to.",
};

/// Adds a node for each change. The only edges join the halves of a replacement, and an action to its trigger.
pub(crate) fn add_graphs(plan: &mut Plan) {
    let (mut blocks, mut apply_graph) = (OrderGraph::default(), OrderGraph::default());
    blocks.begin_pass(BLOCKS);
    apply_graph.begin_pass(LISTED);
    let mut nodes: FxHashMap<Address, NodeId> = FxHashMap::default();
    let mut nodes_of: FxHashMap<&str, Vec<NodeId>> = FxHashMap::default();
    for (id, change) in (0..).map(ChangeId).zip(&plan.changes) {
        let span = change.block.as_ref().map(|block| block.whole);
        let block = *nodes.entry(change.address.without_keys()).or_insert_with_key(|address| {
            let kind = NodeKind::Block { mode: change.address.mode(), changes: EcoVec::new() };

            blocks.add_node(Node { name: expanded(address), address: address.clone(), kind, span })
        });
        if let NodeKind::Block { changes, .. } = &mut blocks.node_mut(block).kind {
            changes.push(id);
        }

        let halves = operations(change.action).iter().map(|&operation| operation_node(id, change, operation));
        let halves: Vec<NodeId> = halves.map(|node| apply_graph.add_node(node)).collect();
        nodes_of.entry(change.address.text()).or_default().extend(&halves);
        if let [first, second] = halves[..] {
            let kind = match change.action {
                Action::DeleteThenCreate => EdgeKind::DestroyBeforeCreate,
                _ => EdgeKind::CreateBeforeDestroy,
            };
            apply_graph.add_edge(second, first, EdgeReason { kind, span });
        }
    }
    for (id, run) in (0..).map(InvocationId).zip(&plan.invocations) {
        let address = run.action.clone();
        let (name, kind) =
            (eco_format!("{address} (invocation {})", id.0 + 1), NodeKind::Invocation([id].into()));
        let span = Some(run.span);
        let node = apply_graph.add_node(Node { name, address, kind, span });
        let Some(trigger) = &run.trigger else { continue };
        let on_destroy = matches!(trigger.event, TriggerEvent::BeforeDestroy | TriggerEvent::AfterDestroy);
        for &step in nodes_of.get(trigger.resource.as_str()).into_iter().flatten() {
            if apply_graph.node(step).removes() != on_destroy {
                continue;
            }
            match trigger.event.is_before() {
                true => apply_graph.add_edge(step, node, EdgeReason { kind: EdgeKind::BeforeTrigger, span }),
                false => apply_graph.add_edge(node, step, EdgeReason { kind: EdgeKind::AfterTrigger, span }),
            };
        }
    }
    for (id, check) in (0..).map(CheckId).zip(&plan.checks).filter(|(_, check)| check.is_block()) {
        let (name, address) = (expanded(&check.address), check.address.clone());
        let node = Node { name, address, kind: NodeKind::Check(id), span: Some(check.span) };
        blocks.add_node(node.clone());
        apply_graph.add_node(node);
    }
    (plan.plan_graph, plan.apply_graph) = (blocks, apply_graph);
}

fn expanded(address: &str) -> EcoString {
    eco_format!("{address} (expand)")
}
