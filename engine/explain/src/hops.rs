//! Puts a path through either graph into words.

use planscope_graph::{Edge, EdgeId, NodeId};
use planscope_plan::{Address, EdgeKind, EdgeReason, Item, Node, NodeKind, OrderGraph};

use crate::ExplanationStep;
use crate::explanation::capitalized;

/// How many of a node's edges are searched for further reasons between the same two nodes.
const MAX_SEARCHED_EDGES: usize = 64;

/// Explains why each node on `path` waits for the next. Junctions, and the edges from instances to their blocks,
/// are skipped. An operation for which `is_grouped` holds is named by its block.
pub fn hops(
    graph: &OrderGraph,
    path: &[EdgeId],
    is_grouped: &dyn Fn(NodeId) -> bool,
) -> Vec<ExplanationStep> {
    let edges: Vec<_> = path.iter().map(|&edge| graph.edge(edge)).collect();
    let is_junction = |node| graph.node(node).kind == NodeKind::Junction;
    let mut steps = Vec::new();
    for (index, edge) in edges.iter().enumerate() {
        if matches!(edge.reason.kind, EdgeKind::InstanceOf | EdgeKind::Member) {
            continue;
        }
        let group_hops = edges[index..].iter().take_while(|edge| is_junction(edge.to)).count();
        let last = edges.get(index + group_hops).unwrap_or(edge);
        let from = mention(graph.node(edge.from), is_grouped(edge.from));
        let to = mention(
            graph.node(last.to),
            is_grouped(last.to) || (group_hops > 0 && names_blocks(edge.reason.kind)),
        );
        for reason in parallel_reasons(graph, edge) {
            // The edge to a junction's member has a span only if the dependency goes through a further reference.
            let is_indirect =
                edges.iter().skip(index + 1).take(group_hops).any(|hop| hop.reason.span.is_some());
            let text = sentence(reason.kind, graph.node(edge.from), &from, &to, is_indirect);
            let span = reason.span.or(last.reason.span).or(graph.node(edge.from).span);
            steps.push(ExplanationStep::new(capitalized(&text), span).about(&graph.node(edge.from).address));
        }
    }
    steps
}

/// The edge's reason, then one reason of each other kind that joins the same two nodes.
fn parallel_reasons(graph: &OrderGraph, edge: &Edge<'_, EdgeReason>) -> Vec<EdgeReason> {
    let mut reasons = vec![*edge.reason];
    for other in graph.waits_for(edge.from).take(MAX_SEARCHED_EDGES) {
        if other.to == edge.to && reasons.iter().all(|reason| reason.kind != other.reason.kind) {
            reasons.push(*other.reason);
        }
    }
    reasons
}

/// The sentence for an edge. Some kinds have a plainer one here than [`EdgeKind::sentence`] gives.
fn sentence(kind: EdgeKind, waiting: &Node, from: &str, to: &str, is_indirect: bool) -> String {
    let depended_on = if is_indirect { "depended indirectly on" } else { "depended on" };
    match (kind, &waiting.kind) {
        (EdgeKind::Reference, NodeKind::Variable) => format!("{from} is set from {to}."),
        (EdgeKind::DependsOn, NodeKind::ModuleStart) => {
            format!("{from} names {to} in `depends_on`, so everything in it waits for that.")
        }
        (EdgeKind::DependsOn, _) => format!("{from} names {to} in `depends_on`."),
        (EdgeKind::Repetition, _) => format!("The `count` or `for_each` of {from} refers to {to}."),
        (EdgeKind::ReplaceTriggeredBy, _) => format!("{from} names {to} in `replace_triggered_by`."),
        (EdgeKind::DependentDestroyedFirst, _) => {
            format!("{to} {depended_on} {from}, so it has to be destroyed first: destroying runs backwards.")
        }
        (EdgeKind::ModuleContents, _) if from == to => {
            format!("{from} cannot be done before it has started.")
        }
        (EdgeKind::ModuleContents, _) => {
            format!("Waiting for {from} means waiting for everything in it, including {to}.")
        }
        (EdgeKind::ChecksAfterChanges, _) => {
            format!("Checks wait until everything is created or updated, including {to}.")
        }
        (EdgeKind::ReadAfterGate, _) => {
            format!("{from} is inside a `check` block, so it is read last, when the checks run.")
        }
        _ => kind.sentence_with(from, to, depended_on, "`create_before_destroy`"),
    }
}

pub(crate) fn mention(node: &Node, as_block: bool) -> String {
    let (module, local, name) = (node.address.module(), node.address.local(), node.address.name());
    match node.kind {
        NodeKind::Junction => "a group of instances".to_owned(),
        NodeKind::CheckGate => "the checks".to_owned(),
        NodeKind::Provider => provider_mention(&node.address),
        NodeKind::CleanUp => "the clean-up phase".to_owned(),
        NodeKind::Variable if !module.is_root_module() => format!("the input `{name}` of `{module}`"),
        NodeKind::Output if !module.is_root_module() => format!("the output `{name}` of `{module}`"),
        NodeKind::Local if !module.is_root_module() => format!("`{local}` in `{module}`"),
        NodeKind::Operation { .. } if as_block => format!("`{}`", node.address.block_text()),
        _ => format!("`{}`", node.address),
    }
}

/// `provider["registry.opentofu.org/hashicorp/aws"].west` is "the provider `aws.west`".
fn provider_mention(address: &Address) -> String {
    let name = match address.item() {
        Item::Provider { source, alias } => {
            let name = source.rsplit('/').next().unwrap_or(source);
            alias.as_ref().map_or(name.to_owned(), |alias| format!("{name}.{alias}"))
        }
        _ => address.local().to_owned(),
    };
    match address.module() {
        module if module.is_root_module() => format!("the provider `{name}`"),
        module => format!("the provider `{name}` of `{module}`"),
    }
}

/// Whether such an edge comes from source text, which names a block and not each of its instances.
fn names_blocks(kind: EdgeKind) -> bool {
    use EdgeKind::{Condition, DependsOn, Import, Provisioner, Reference, Repetition, ReplaceTriggeredBy};
    matches!(kind, Reference | Repetition | DependsOn | Condition | Provisioner | ReplaceTriggeredBy | Import)
}
