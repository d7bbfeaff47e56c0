//! Explains why one thing waits for another, or says that neither does.

use planscope_graph::{EdgeId, NodeId};
use planscope_plan::{CaveatKind, Node, NodeKind, OrderGraph, Plan};
use planscope_syntax::Diagnostic;
use rustc_hash::FxHashSet;

use crate::hops::mention;
use crate::{Explainer, Explanation, ExplanationStep, hops};

/// Explains the order between two named sets of nodes. There is one answer for each direction found, because the
/// halves of two replacements may wait in opposite directions.
pub fn order_between(
    plan: &Plan,
    graph: &OrderGraph,
    one: (&str, &[NodeId]),
    other: (&str, &[NodeId]),
) -> Vec<Explanation> {
    let mut found = [paths_between(graph, one.1, other.1), paths_between(graph, other.1, one.1)].concat();
    found.dedup();
    if found.is_empty() {
        let text = if one.1 == other.1 {
            "Both name the same thing. Name two different ones to see their order."
        } else if !plan.capabilities().has_order {
            "This file does not say what waits for what. Add its source to find out."
        } else if plan.imported().is_some_and(|file| file.has(CaveatKind::EdgesMayBeMissing)) {
            "Not as far as this file shows, but it leaves some references out. Add its source to be sure."
        } else {
            "Neither waits for the other, directly or through anything else. They can run at the same time."
        };
        let question = format!("Does `{}` wait for `{}`?", one.0, other.0);
        return vec![Explanation::new(question, vec![ExplanationStep::new(text, None)])];
    }
    found.iter().filter_map(|path| waiting(plan, graph, path)).collect()
}

/// The shortest path between the new objects, and the shortest between the old ones. If there is neither, any path.
fn paths_between(graph: &OrderGraph, waiting: &[NodeId], awaited: &[NodeId]) -> Vec<Vec<EdgeId>> {
    let ends: FxHashSet<NodeId> = awaited.iter().copied().collect();
    let among = |removes: Option<bool>| {
        let fits = |node: NodeId| removes.is_none_or(|removes| graph.node(node).removes() == removes);
        let starts: Vec<NodeId> = waiting.iter().copied().filter(|&node| fits(node)).collect();
        graph.path_between(&starts, |node| ends.contains(&node) && fits(node))
    };
    let alike: Vec<_> = [Some(false), Some(true)].into_iter().filter_map(among).collect();
    if alike.is_empty() { Vec::from_iter(among(None)) } else { alike }
}

fn waiting(plan: &Plan, graph: &OrderGraph, path: &[EdgeId]) -> Option<Explanation> {
    let (from, to) = (graph.node(graph.edge(*path.first()?).from), graph.node(graph.edge(*path.last()?).to));
    let mut steps = hops(graph, path, &|_| false);
    if steps.is_empty() {
        steps.push(ExplanationStep::new(
            format!("{} is an instance of {}.", mention(from, false), mention(to, false)),
            to.span,
        ));
    }
    let verb = if from.kind == NodeKind::CheckGate { "do" } else { "does" };
    Some(Explanation::new(
        format!("Why {verb} {} wait for {}?", activity(plan, from), activity(plan, to)),
        steps,
    ))
}

fn activity(plan: &Plan, node: &Node) -> String {
    let NodeKind::Operation { operation, .. } = node.kind else { return mention(node, false) };
    format!("{} `{}`", operation.verb(plan.dialect()).gerund, node.address)
}

impl Explainer<'_> {
    /// Explains the order between two addresses or node names. It uses the apply graph if both have something to do
    /// in it, and otherwise the plan graph.
    pub fn order(&self, one: &str, other: &str) -> Result<Vec<Explanation>, Diagnostic> {
        let named = |graph: &OrderGraph, address: &str, fits: fn(&NodeKind) -> bool| -> Vec<NodeId> {
            let nodes = graph.nodes().filter(|(_, node)| {
                fits(&node.kind) && (node.name == address || node.address.is_named_by(address))
            });
            nodes.map(|(id, _)| id).collect()
        };
        let acts = |kind: &NodeKind| {
            use NodeKind::{Check, CheckGate, CleanUp, Invocation, Operation, RemoteModule};
            matches!(kind, Operation { .. } | Invocation(_) | Check(_) | CheckGate | CleanUp | RemoteModule)
        };
        let (apply, plan) = (&self.plan.apply_graph, &self.plan.plan_graph);
        let [first, second] = [one, other].map(|address| named(apply, address, acts));
        if !first.is_empty() && !second.is_empty() {
            return Ok(order_between(self.plan, apply, (one, &first), (other, &second)));
        }
        let declared = |address: &str| {
            let mut nodes = named(plan, address, |_| true);
            if let Some((_, instance)) = self.change_at(address).filter(|_| nodes.is_empty()) {
                nodes = named(plan, &instance.address.without_keys(), |_| true);
            }
            if nodes.is_empty() { Err(self.no_such_address(address)) } else { Ok(nodes) }
        };
        let mut answers = order_between(self.plan, plan, (one, &declared(one)?), (other, &declared(other)?));
        let idle = if first.is_empty() { one } else { other };
        let note = if self.plan.has_errors() && apply.node_bound() == 0 {
            "Errors leave nothing to apply, so this is the order of the declarations.".to_owned()
        } else {
            (self.plan.dialect().words().idle_order)(idle)
        };
        answers.iter_mut().for_each(|answer| answer.steps.push(ExplanationStep::new(&note, None)));
        Ok(answers)
    }
}
