//! The graphs of a change set. It mentions a reference only where that causes a change, so edges may be missing.

use std::collections::{BTreeMap, BTreeSet};

use planscope_graph::{NodeId, PassLabel};
use planscope_plan::{
    Action, Change, ChangeId, ChangeSource, Node, NodeKind, Operation, OrderGraph, Stack, StackEdge, Suffix,
    add_clean_up, stack_operation,
};

const CHANGES: PassLabel = PassLabel {
    name: "changes",
    rule: "Each resource of the change set gets a node, and waits for the resources that its details name as causes.",
};
const CLEAN_UP: PassLabel = PassLabel {
    name: "clean-up",
    rule: "Removed and replaced resources are deleted only after every create and update has succeeded.",
};

/// Returns the dependency graph and the apply graph.
pub(super) fn graphs(changes: &[Change], stack: &Stack) -> (OrderGraph, OrderGraph) {
    let (mut blocks, mut apply_graph) = (OrderGraph::default(), OrderGraph::default());
    blocks.begin_pass(CHANGES);
    apply_graph.begin_pass(CHANGES);
    let (mut declared, mut done) = (BTreeMap::new(), BTreeMap::new());
    for (id, change) in (0..).map(ChangeId).zip(changes) {
        let name = change.address.as_str();
        let block = NodeKind::Block { mode: change.address.mode(), changes: [id].into() };
        declared
            .insert(name, blocks.add_node(Node::new(&change.address, Suffix::None, block, change.span())));
        let operation = match change.action {
            Action::Delete | Action::Forget => continue,
            Action::Update => Operation::Update,
            Action::Unknown => Operation::Unknown,
            Action::NoOp => Operation::Verify,
            _ => Operation::Create,
        };
        done.insert(name, apply_graph.add_node(stack_operation(id, change, operation)));
    }
    add_causes(&mut blocks, &declared, stack);
    add_causes(&mut apply_graph, &done, stack);

    apply_graph.begin_pass(CLEAN_UP);
    add_clean_up(&mut apply_graph, changes, done.into_values());
    (blocks, apply_graph)
}

fn add_causes(graph: &mut OrderGraph, nodes: &BTreeMap<&str, NodeId>, stack: &Stack) {
    let mut drawn = BTreeSet::new();
    for (name, detail) in
        stack.entries.iter().flat_map(|(name, it)| it.details.iter().map(move |detail| (name, detail)))
    {
        let (cause, edge) = match &detail.source {
            ChangeSource::ResourceReference(cause) => (cause.as_str(), StackEdge::Ref),
            ChangeSource::ResourceAttribute { resource, .. } => (resource.as_str(), StackEdge::GetAtt),
            _ => continue,
        };
        if let Some((&from, &to)) = nodes.get(name.as_str()).zip(nodes.get(cause))
            && from != to
            && drawn.insert((from, to, edge))
        {
            graph.add_edge(from, to, edge.at(detail.span));
        }
    }
}
