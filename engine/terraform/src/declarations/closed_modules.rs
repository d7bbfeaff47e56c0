//! Breaks the cycles that pass through a closed module: one whose files are absent.
//!
//! A closed module is a single node, as if each output depended on every argument. Two modules may validly use each
//! other's outputs, so such a cycle proves nothing. It is cut at one of the module's arguments, with a warning.

use planscope_graph::Graph;
use planscope_plan::EdgeKind;
use planscope_syntax::Diagnostic;

use super::{DeclarationId, Declarations, Kind};

pub(super) fn cut_loops(declarations: &mut Declarations<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let is_closed = |id: DeclarationId| matches!(declarations[id].kind, Kind::RemoteModule(_));
    if !declarations.has_closed_modules {
        return;
    }
    let mut graph = Graph::default();
    let nodes: Vec<_> = declarations.iter().map(|(id, _)| graph.add_node(id)).collect();
    for (id, declaration) in declarations.iter() {
        for used in declaration.prerequisites() {
            graph.add_edge(nodes[id.index()], nodes[used.target.index()], used.reason);
        }
    }
    let mut cuts = Vec::new();
    loop {
        let is_argument = |edge: &_| {
            let edge = graph.edge(*edge);
            edge.reason.kind == EdgeKind::Reference && is_closed(*graph.node(edge.from))
        };
        let found: Vec<_> =
            graph.cycles().into_iter().filter_map(|cycle| cycle.into_iter().find(is_argument)).collect();
        if found.is_empty() {
            break;
        }
        for edge in found {
            cuts.push((*graph.node(graph.edge(edge).from), *graph.edge(edge).reason));
            graph.remove_edge(edge);
        }
    }
    for (id, reason) in cuts {
        let module = &mut declarations.entries[id.index()];
        module.uses.retain(|used| used.reason != reason);
        let detail = format!(
            "This argument of {} depends on that module's own outputs. That is a cycle only if those outputs use it, \
             which planscope cannot see, so it draws no edge here.",
            module.address
        );
        let warning = Diagnostic::warning("Possible cycle through a module that is not here", detail);
        diagnostics.push(warning.at(reason.span).with_hint("Add the module's files to find out."));
    }
}
