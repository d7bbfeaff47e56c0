//! Turns the loops of the dependency graph into errors that show each hop.

use planscope_graph::EdgeId;
use planscope_plan::OrderGraph;
use planscope_syntax::Diagnostic;

/// A loop longer than this is named by its first hops.
const MAX_HOPS: usize = 24;

pub(crate) fn report(graph: &OrderGraph) -> Vec<Diagnostic> {
    graph.cycles().iter().map(|cycle| describe(graph, cycle)).collect()
}

fn describe(graph: &OrderGraph, cycle: &[EdgeId]) -> Diagnostic {
    let hops = || cycle.iter().take(MAX_HOPS).map(|&edge| graph.edge(edge));
    let address = |node| graph.node(node).address.as_str();
    let starts = || hops().map(|hop| address(hop.from));
    let names: Vec<&str> =
        starts().chain((cycle.len() > MAX_HOPS).then_some("…")).chain(starts().take(1)).collect();
    let detail = format!("None of these can go first: {}.", names.join(" → "));
    let hint =
        "Remove one reference, or move it to a resource of its own, such as a policy or an ingress rule.";
    let span = hops().find_map(|hop| hop.reason.span);
    let error = Diagnostic::error("Circular dependency", detail).at(span).with_hint(hint);
    let labels = hops().filter_map(|hop| {
        Some((hop.reason.span?, hop.reason.kind.sentence(address(hop.from), address(hop.to))))
    });
    labels.fold(error, |error, (span, sentence)| error.with_label(span, sentence))
}
