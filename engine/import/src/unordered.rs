//! The graphs of a plan whose file does not say what waits for what.

use ecow::EcoVec;
use planscope_graph::{NodeId, PassLabel};
use planscope_plan::{
    Action, Address, Change, ChangeId, CheckId, EdgeKind, EdgeReason, InvocationId, Node, NodeKind,
    OrderGraph, Plan, Suffix, TriggerEvent,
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
    let (mut blocks, _) = block_graph(&plan.changes, BLOCKS);
    let mut apply_graph = OrderGraph::default();
    apply_graph.begin_pass(LISTED);
    let mut nodes_of: FxHashMap<&str, Vec<NodeId>> = FxHashMap::default();
    for (id, change) in (0..).map(ChangeId).zip(&plan.changes) {
        let halves = operations(change.action).iter().map(|&operation| operation_node(id, change, operation));
        let halves: Vec<NodeId> = halves.map(|node| apply_graph.add_node(node)).collect();
        nodes_of.entry(change.address.text()).or_default().extend(&halves);
        if let [first, second] = halves[..] {
            let kind = match change.action {
                Action::DeleteThenCreate => EdgeKind::DestroyBeforeCreate,
                _ => EdgeKind::CreateBeforeDestroy,
            };
            apply_graph.add_edge(second, first, EdgeReason { kind, span: change.span() });
        }
    }
    for (id, run) in (0..).map(InvocationId).zip(&plan.invocations) {
        let (suffix, span) = (Suffix::Other(format!(" (invocation {})", id.0 + 1).into()), Some(run.span));
        let node =
            apply_graph.add_node(Node::new(&run.action, suffix, NodeKind::Invocation([id].into()), span));
        let Some(trigger) = &run.trigger else { continue };
        let on_destroy = matches!(trigger.event, TriggerEvent::BeforeDestroy | TriggerEvent::AfterDestroy);
        for &operation in nodes_of.get(trigger.resource.as_str()).into_iter().flatten() {
            if apply_graph.node(operation).removes() != on_destroy {
                continue;
            }
            let (from, to, kind) = match trigger.event.is_before() {
                true => (operation, node, EdgeKind::BeforeTrigger),
                false => (node, operation, EdgeKind::AfterTrigger),
            };
            apply_graph.add_edge(from, to, EdgeReason { kind, span });
        }
    }
    for (id, check) in (0..).map(CheckId).zip(&plan.checks).filter(|(_, check)| check.is_block()) {
        let node = Node::new(&check.address, Suffix::Expand, NodeKind::Check(id), Some(check.span));
        blocks.add_node(node.clone());
        apply_graph.add_node(node);
    }
    (plan.plan_graph, plan.apply_graph) = (blocks, apply_graph);
}

/// A graph with a node for each block that has a change, and no edges. Also returns those nodes by address.
pub(crate) fn block_graph(changes: &[Change], pass: PassLabel) -> (OrderGraph, FxHashMap<Address, NodeId>) {
    let (mut graph, mut nodes) = (OrderGraph::default(), FxHashMap::default());
    graph.begin_pass(pass);
    for (id, change) in (0..).map(ChangeId).zip(changes) {
        let node = *nodes.entry(change.address.without_keys()).or_insert_with_key(|address| {
            let kind = NodeKind::Block { mode: address.mode(), changes: EcoVec::new() };
            graph.add_node(Node::new(address, Suffix::Expand, kind, change.span()))
        });
        if let NodeKind::Block { changes, .. } = &mut graph.node_mut(node).kind {
            changes.push(id);
        }
    }
    (graph, nodes)
}
