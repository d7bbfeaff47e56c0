//! Turns the cycles of a graph into errors that show each hop.

use planscope_graph::EdgeId;
use planscope_plan::{EdgeKind, NodeKind, OrderGraph};
use planscope_syntax::{Diagnostic, Span};

/// The most hops of a cycle that its error names.
const MAX_HOPS: usize = 24;

pub(crate) fn report(graph: &OrderGraph) -> Vec<Diagnostic> {
    graph.cycles().iter().map(|cycle| describe(graph, cycle)).collect()
}

fn describe(graph: &OrderGraph, cycle: &[EdgeId]) -> Diagnostic {
    let hops = hops(graph, cycle);
    let name = |hop: &Hop<'_>| format!("{}{}", hop.from, if hop.is_removal { " (destroy)" } else { "" });
    let mut names: Vec<String> = hops.iter().take(MAX_HOPS).map(name).collect();
    names.dedup();
    names.extend((hops.len() > MAX_HOPS).then(|| "…".to_owned()));
    names.extend(names.first().cloned());
    let detail = format!("Each of these waits for the next, so none can go first: {}.", names.join(" → "));
    let error =
        Diagnostic::error("Cycle", detail).at(hops.iter().find_map(|hop| hop.span)).with_hint(advice(&hops));
    hops.iter().take(MAX_HOPS).fold(error, |error, hop| match hop.span {
        Some(span) => error.with_label(span, hop.kind.sentence(hop.from, hop.to)),
        None => error,
    })
}

struct Hop<'a> {
    from: &'a str,
    /// Whether `from` is a destroy or a forget. This tells the two halves of a replacement apart.
    is_removal: bool,
    to: &'a str,
    kind: EdgeKind,
    span: Option<Span>,
}

/// The cycle's edges as a user sees them: junctions are passed through, and the edges from an instance to its
/// block are left out.
fn hops<'a>(graph: &'a OrderGraph, cycle: &[EdgeId]) -> Vec<Hop<'a>> {
    let is_junction = |node| graph.node(node).kind == NodeKind::Junction;
    let mut hops = Vec::new();
    for (index, edge) in cycle.iter().map(|&edge| graph.edge(edge)).enumerate() {
        let onward = cycle.iter().cycle().skip(index).take(cycle.len());
        let to = onward.map(|&edge| graph.edge(edge).to).find(|&node| !is_junction(node));
        if let Some(to) = to.filter(|_| !is_junction(edge.from) && edge.reason.kind != EdgeKind::InstanceOf) {
            let (from, to) = (&graph.node(edge.from).address, &graph.node(to).address);
            let is_removal = graph.node(edge.from).removes();
            hops.push(Hop { from, is_removal, to, kind: edge.reason.kind, span: edge.reason.span });
        }
    }
    hops
}

fn advice(hops: &[Hop<'_>]) -> &'static str {
    let has = |kind| hops.iter().any(|hop| hop.kind == kind);
    if has(EdgeKind::ReadAfterGate) {
        "A data source in a check is read after every change, so no change may wait for it. Depend on the \
         module's outputs and not on the whole module, or move the check out of it."
    } else if has(EdgeKind::CreateBeforeDestroy) {
        "create_before_destroy keeps an old object until another change is done, but that change waits for it to \
         go. Apply twice: first the change that stops using the old object, and then its removal."
    } else if has(EdgeKind::DependentDestroyedFirst) {
        "The old objects remember what they depended on, whatever the files say now. Apply the change of \
         dependencies on its own, and the removal or replacement afterwards."
    } else if has(EdgeKind::Provider) {
        "A provider cannot be configured from a resource that it manages. Give that resource another provider \
         configuration with an alias."
    } else if has(EdgeKind::DependsOn) {
        "Remove the depends_on, or narrow it from a whole module to what is needed."
    } else if has(EdgeKind::ModuleContents) {
        "A reference to a whole module waits for all that is in it, as does one through [*] or a computed key. \
         Refer to one output, by a literal key if the module has instances."
    } else {
        "Remove one of these references, or move the part that needs the other into a block of its own."
    }
}
