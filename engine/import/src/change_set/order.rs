//! The graphs of a change set. It mentions a reference only where that causes a change, so edges may be missing.

use std::collections::{BTreeMap, BTreeSet};

use ecow::eco_format;
use planscope_graph::{NodeId, PassLabel};
use planscope_plan::{
    Action, Address, Change, ChangeId, ChangeSource, EdgeKind, EdgeReason, Node, NodeKind, Operation,
    OrderGraph, Stack, StackEdge,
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
        declared.insert(name, blocks.add_node(node(change, "", block)));
        let operation = match change.action {
            Action::Delete | Action::Forget => continue,
            Action::Update => Operation::Update,
            Action::Unknown => Operation::Unknown,
            Action::NoOp => Operation::Verify,
            _ => Operation::Create,
        };
        done.insert(
            name,
            apply_graph.add_node(node(change, "", NodeKind::Operation { change: id, operation })),
        );
    }
    add_causes(&mut blocks, &declared, stack);
    add_causes(&mut apply_graph, &done, stack);

    apply_graph.begin_pass(CLEAN_UP);
    let mut deletions = Vec::new();
    for (id, change) in
        (0..).map(ChangeId).zip(changes).filter(|(_, it)| it.action.destroys() || it.action.forgets())
    {
        let (suffix, operation) = if change.action.forgets() {
            (" (retain)", Operation::Forget)
        } else {
            (" (delete)", Operation::Destroy)
        };
        deletions.push(apply_graph.add_node(node(
            change,
            suffix,
            NodeKind::Operation { change: id, operation },
        )));
    }
    if !deletions.is_empty() && !done.is_empty() {
        let (name, because) = ("(clean-up)", |edge| EdgeReason { kind: EdgeKind::Stack(edge), span: None });
        let phase = apply_graph.add_node(Node {
            name: name.into(),
            address: Address::label(name),
            kind: NodeKind::CleanUp,
            span: None,
        });
        for &change in done.values() {
            apply_graph.add_edge(phase, change, because(StackEdge::CleanUpAfterChanges));
        }
        for deletion in deletions {
            apply_graph.add_edge(deletion, phase, because(StackEdge::InCleanUp));
        }
    }
    (blocks, apply_graph)
}

fn node(change: &Change, suffix: &str, kind: NodeKind) -> Node {
    let (address, span) = (change.address.clone(), change.block.as_ref().map(|block| block.whole));
    Node { name: eco_format!("{address}{suffix}"), address, kind, span }
}

fn add_causes(graph: &mut OrderGraph, nodes: &BTreeMap<&str, NodeId>, stack: &Stack) {
    let mut drawn = BTreeSet::new();
    for (name, detail) in
        stack.entries.iter().flat_map(|(name, it)| it.details.iter().map(move |detail| (name, detail)))
    {
        let (cause, edge) = match &detail.source {
            ChangeSource::ResourceReference(cause) => (cause.as_str(), StackEdge::Ref),
            ChangeSource::ResourceAttribute(cause) => {
                (cause.split('.').next().unwrap_or_default(), StackEdge::GetAtt)
            }
            _ => continue,
        };
        if let Some((&from, &to)) = nodes.get(name.as_str()).zip(nodes.get(cause))
            && from != to
            && drawn.insert((from, to, edge))
        {
            graph.add_edge(from, to, EdgeReason { kind: EdgeKind::Stack(edge), span: detail.span });
        }
    }
}
