//! From the names that people write to nodes, and from nodes to words.

use planscope_graph::NodeId;
use planscope_plan::{Node, NodeKind, Operation, OrderGraph};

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

/// Whether `address` is `name`, or an instance of it, or lies in it.
pub fn covers(name: &str, address: &str) -> bool {
    address.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(['[', '.']))
}

/// The nodes that a name stands for. A plain address means a destroy only where nothing else happens.
pub fn named(graph: &OrderGraph, name: &str) -> Vec<NodeId> {
    let destroyed = name.strip_suffix(" (destroy)");
    let address = destroyed.unwrap_or(name);
    let matching = graph.nodes().filter(|(_, node)| node.name == name || covers(address, &node.address));
    let (removals, others): (Vec<_>, Vec<_>) = matching.partition(|(_, node)| node.removes());
    let has_other_work = others.iter().any(|(_, node)| is_work(node));
    let means_removal = destroyed.is_some() || !(has_other_work || removals.is_empty());
    if means_removal { removals } else { others }.into_iter().map(|(id, _)| id).collect()
}

/// Whether the name is that of one replaced instance, and so leaves out the destroy of its old copy.
pub fn means_new_copy(graph: &OrderGraph, name: &str) -> bool {
    let work = || graph.nodes().map(|(_, node)| node).filter(|node| node.address == name && is_work(node));
    work().any(Node::removes) && !work().all(Node::removes)
}

/// Those of [`named`] that run during the apply, gates included.
pub fn named_work(graph: &OrderGraph, name: &str) -> Vec<NodeId> {
    let mut nodes = named(graph, name);
    nodes.retain(|&id| is_work(graph.node(id)) || is_gate(graph.node(id)));
    nodes
}

/// What the node does: `create`, and what is then said of its subject: `created`.
pub fn verb(node: &Node) -> (&'static str, &'static str) {
    match node.kind {
        NodeKind::Operation { operation, .. } => match operation {
            Operation::Create => ("create", "created"),
            Operation::Update => ("update", "updated"),
            Operation::Read => ("read", "read"),
            Operation::Open => ("open", "opened"),
            Operation::Destroy if node.is_stack_removal() => ("delete", "deleted"),
            Operation::Forget if node.is_stack_removal() => ("retain", "retained"),
            Operation::Destroy => ("destroy", "destroyed"),
            Operation::Forget => ("forget", "forgotten"),
            Operation::Verify => ("verify", "verified"),
            Operation::Unknown => ("act on", "acted on"),
        },
        NodeKind::Invocation(_) => ("run", "run"),
        NodeKind::Check(_) => ("test", "tested"),
        NodeKind::Provider => ("configure", "configured"),
        NodeKind::RemoteModule => ("apply", "applied"),
        NodeKind::CheckGate | NodeKind::CleanUp => ("pass", "passed"),
        _ => ("evaluate", "evaluated"),
    }
}

/// The node as prose, with a destroy told apart from the other half of its replacement.
pub fn mention(node: &Node) -> String {
    match node.kind {
        _ if node.removes() => format!("`{}` ({})", node.address, verb(node).0),
        NodeKind::ModuleStart => format!("the start of `{}`", node.address),
        NodeKind::ModuleEnd => format!("the end of `{}`", node.address),
        _ => format!("`{}`", node.address),
    }
}
