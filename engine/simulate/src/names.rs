//! Finds the nodes that a lesson or a link names, and describes nodes in words.

use planscope_graph::NodeId;
use planscope_look::quiz::DESTROY_SUFFIX;
use planscope_plan::{Dialect, Node, NodeKind, Operation, OrderGraph, Verb};

/// Whether the node does something during an apply, and so takes time.
pub fn is_work(node: &Node) -> bool {
    match &node.kind {
        NodeKind::Operation { operation, .. } => *operation != Operation::Verify,
        NodeKind::Invocation(runs) => !runs.is_empty(),
        NodeKind::Check(_) | NodeKind::RemoteModule => true,
        _ => false,
    }
}

pub fn is_gate(node: &Node) -> bool {
    matches!(node.kind, NodeKind::CheckGate | NodeKind::CleanUp)
}

/// Whether the user's text `name` is this address or a leading part of it, such as its block or its module.
pub(crate) fn covers(name: &str, address: &str) -> bool {
    address.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(['[', '.']))
}

/// The nodes that a name stands for. A plain address means the destroy only if nothing else happens at that address.
pub fn named(graph: &OrderGraph, name: &str) -> Vec<NodeId> {
    let destroyed = name.strip_suffix(DESTROY_SUFFIX);
    let address = destroyed.unwrap_or(name);
    let matching = graph.nodes().filter(|(_, node)| node.name == name || covers(address, &node.address));
    let (removals, others): (Vec<_>, Vec<_>) = matching.partition(|(_, node)| node.removes());
    let has_other_work = others.iter().any(|(_, node)| is_work(node));
    let means_removal = destroyed.is_some() || !(has_other_work || removals.is_empty());
    if means_removal { removals } else { others }.into_iter().map(|(id, _)| id).collect()
}

/// Whether the name is the address of a replaced instance. It then means only the create, and not the destroy of the
/// old object.
pub fn means_new_copy(graph: &OrderGraph, name: &str) -> bool {
    let work = || graph.nodes().map(|(_, node)| node).filter(|node| node.address == name && is_work(node));
    work().any(Node::removes) && !work().all(Node::removes)
}

/// The nodes of [`named`] that take part in the apply, including gates.
pub(crate) fn named_work(graph: &OrderGraph, name: &str) -> Vec<NodeId> {
    let mut nodes = named(graph, name);
    nodes.retain(|&id| is_work(graph.node(id)) || is_gate(graph.node(id)));
    nodes
}

/// What the node does during an apply.
pub fn verb(node: &Node, dialect: Dialect) -> Verb {
    match node.kind {
        NodeKind::Operation { operation, .. } => operation.verb(dialect),
        NodeKind::Invocation(_) => Verb::new("run", "running", "run"),
        NodeKind::Check(_) => Verb::new("test", "testing", "tested"),
        NodeKind::Provider => Verb::new("configure", "configuring", "configured"),
        NodeKind::RemoteModule => Verb::new("apply", "applying", "applied"),
        NodeKind::CheckGate | NodeKind::CleanUp => Verb::new("pass", "passing", "passed"),
        _ => Verb::new("evaluate", "evaluating", "evaluated"),
    }
}

/// How a sentence names the node. A removal gets its verb, to tell it from the other half of a replacement.
pub fn mention(node: &Node, dialect: Dialect) -> String {
    match node.kind {
        _ if node.removes() => format!("`{}` ({})", node.address, verb(node, dialect).base),
        NodeKind::ModuleStart => format!("the start of `{}`", node.address),
        NodeKind::ModuleEnd => format!("the end of `{}`", node.address),
        _ => format!("`{}`", node.address),
    }
}
