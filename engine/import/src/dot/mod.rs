//! What `terraform graph` and `tofu graph` print: resources alone, as Terraform does from 1.7 on, or every
//! node of the plan graph or the apply graph.

mod names;
mod syntax;
pub(crate) mod trim;

use planscope_graph::{NodeId, PassLabel};
use planscope_plan::{Caveat, EdgeKind, EdgeReason, ImportFormat, NodeKind, OrderGraph, Tool, paths};
use planscope_syntax::{Diagnostic, Span};
use planscope_workspace::detect::opens_graph;
use planscope_workspace::detect::transcript::{self, Joined, Line};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Input;
use crate::draft::Draft;
use crate::report::add_shortfall;

const OPENTOFU_REGISTRY: &str = "registry.opentofu.org";
const DRAWN: PassLabel = PassLabel {
    name: "recorded",
    rule: "The nodes and edges are those of the file, which does not say why an edge is there.",
};

pub(crate) fn read(input: Input<'_>) -> Draft {
    let units = transcript::by_unit(transcript::lines(input.text));
    let (lines, graphs) = first_graph(&units);
    let joined = Joined::new(lines, "\n");
    let span = |part| {
        let origin = joined.origin(part);
        Span::new(input.file, origin.start, origin.end)
    };
    let parsed = syntax::parse(&joined.text);

    let mut graph = OrderGraph::default();
    graph.begin_pass(DRAWN);
    let mut known: FxHashMap<&str, Option<NodeId>> = FxHashMap::default();
    let mut add = |name, place| {
        *known.entry(name).or_insert_with(|| names::node(name, span(place)).map(|node| graph.add_node(node)))
    };
    // The tools quote every name. A bare word that no arrow touches is more likely other output in between.
    let joined_up: FxHashSet<usize> = parsed.edges.iter().flat_map(|&(tail, head)| [tail, head]).collect();
    let ids: Vec<Option<NodeId>> = (parsed.nodes.iter().enumerate())
        .map(|(index, (name, place))| {
            let is_meant = joined.text[place.start..].starts_with('"') || joined_up.contains(&index);
            is_meant.then(|| add(name.as_str(), place.clone()))?
        })
        .collect();
    for &(tail, head) in &parsed.edges {
        if let Some((from, to)) = ids[tail].zip(ids[head]) {
            let span = Some(span(parsed.nodes[tail].1.start..parsed.nodes[head].1.end));
            graph.add_edge(from, to, EdgeReason { kind: EdgeKind::Recorded, span });
        }
    }
    hide_expansions(&mut graph);

    let mut draft = Draft::new(ImportFormat::Dot, input);
    draft.plan.tool = if input.text.contains(OPENTOFU_REGISTRY) { Tool::OpenTofu } else { Tool::Terraform };
    draft.plan.plan_graph = graph;
    let sentence = "A graph says what waits for what. It does not say why, nor what will change.".into();
    draft.imported.caveats.push(Caveat::Other { name: "only_order", sentence });
    let stop = parsed.stops_at.map(|place| {
        Diagnostic::warning(
            "The graph is cut short",
            "It stops here, before its closing brace, so edges may be missing.",
        )
        .at(span(place))
        .with_hint("Save it to a file with `terraform graph > graph.dot`, and use that.")
    });
    let others = (graphs > 1).then(|| {
        Diagnostic::warning("The file holds several graphs", format!("Only the first of {graphs} is drawn."))
            .at(span(0..lines.first().map_or(0, |line| line.text.len())))
    });
    add_shortfall(&mut draft, stop);
    add_shortfall(&mut draft, others);
    draft
}

/// The lines from the head of the first graph on, and how many graphs there are.
fn first_graph<'u, 'a>(units: &'u [Vec<Line<'a>>]) -> (&'u [Line<'a>], usize) {
    let opens = |line: &Line<'_>| opens_graph(&line.text);
    let lines = units.iter().find_map(|lines| Some(&lines[lines.iter().position(opens)?..]));
    (lines.unwrap_or_default(), units.iter().flatten().filter(|line| opens(line)).count())
}

/// An apply graph has a node for each instance, and one more that expands their block. That one only passes
/// order on.
fn hide_expansions(graph: &mut OrderGraph) {
    let blocks = || graph.nodes().filter(|(_, node)| matches!(node.kind, NodeKind::Block { .. }));
    let is_instance =
        |name: &str| matches!(names::parts(name).2.split(' ').next(), Some("" | "destroy" | "forget"));
    let expanded: FxHashSet<String> = blocks()
        .filter(|(_, node)| is_instance(&node.name))
        .map(|(_, node)| paths::without_keys(names::parts(&node.name).1))
        .collect();
    let is_expansion = |name: &str| matches!(names::parts(name).2, "expand" | "prepare state");
    let hidden: Vec<NodeId> = blocks()
        .filter(|(_, node)| is_expansion(&node.name) && expanded.contains(node.address.as_str()))
        .map(|(id, _)| id)
        .collect();
    hidden.into_iter().for_each(|id| graph.node_mut(id).kind = NodeKind::Junction);
}
