//! Reads the output of `terraform graph` and `tofu graph`. It holds either only resources, as Terraform prints by
//! default from 1.7 on, or every node of the plan graph or the apply graph.

mod names;
mod syntax;
pub(crate) mod trim;

use planscope_graph::{NodeId, PassLabel};
use planscope_plan::{
    Address, CaveatKind, EdgeKind, EdgeReason, Flavor, FrontEnd, ImportFormat, NodeKind, OrderGraph,
};
use planscope_syntax::Diagnostic;
use planscope_workspace::detect::opens_graph;
use planscope_workspace::detect::transcript::{Joined, Line};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::InputFile;
use crate::builder::PlanBuilder;

const DRAWN: PassLabel = PassLabel {
    name: "recorded",
    rule: "The nodes and edges are those of the file, which does not say why an edge is there.",
};

pub(crate) fn read(input: InputFile<'_>) -> PlanBuilder {
    let units = input.units();
    let (lines, graphs) = first_graph(&units);
    let joined = Joined::new(lines, "\n");
    let span = |part| input.joined_span(&joined, part);
    let parsed = syntax::parse(&joined.text);

    let mut graph = OrderGraph::default();
    graph.begin_pass(DRAWN);
    let mut known: FxHashMap<&str, Option<NodeId>> = FxHashMap::default();
    let mut add = |name, range| {
        *known.entry(name).or_insert_with(|| names::node(name, span(range)).map(|node| graph.add_node(node)))
    };
    // The tools quote every name, so an unquoted word with no edge is probably stray output.
    let joined_up: FxHashSet<usize> = parsed.edges.iter().flat_map(|&(tail, head)| [tail, head]).collect();
    let ids: Vec<Option<NodeId>> = (parsed.nodes.iter().enumerate())
        .map(|(index, (name, range))| {
            let is_meant = joined.text[range.start..].starts_with('"') || joined_up.contains(&index);
            is_meant.then(|| add(name.as_str(), range.clone()))?
        })
        .collect();
    for &(tail, head) in &parsed.edges {
        if let Some((from, to)) = ids[tail].zip(ids[head]) {
            let span = Some(span(parsed.nodes[tail].1.start..parsed.nodes[head].1.end));
            graph.add_edge(from, to, EdgeReason { kind: EdgeKind::Recorded, span });
        }
    }
    hide_expansions(&mut graph);

    let mut builder = PlanBuilder::new(ImportFormat::Dot, input);
    let flavor = Some(Flavor::OpenTofu).filter(|it| input.text.contains(it.registry()));
    builder.plan.front_end = FrontEnd::Terraform(flavor.unwrap_or(Flavor::Terraform));
    builder.plan.plan_graph = graph;
    let sentence = "A graph says what waits for what. It does not say why, nor what will change.";
    builder.add_caveat(CaveatKind::OnlyOrder, sentence);
    if let Some(end) = parsed.stops_at {
        let detail = "It stops here, before its closing brace, so edges may be missing.";
        let hint = "Save it to a file with `terraform graph > graph.dot`, and use that.";
        builder.warn_incomplete(
            Diagnostic::warning("The graph is cut short", detail).at(span(end)).with_hint(hint),
        );
    }
    if graphs > 1 {
        let detail = format!("Only the first of {graphs} is drawn.");
        let head = span(0..lines.first().map_or(0, |line| line.text.len()));
        builder.warn_incomplete(Diagnostic::warning("The file holds several graphs", detail).at(head));
    }
    builder
}

/// The lines from the start of the first graph on, and the number of graphs in the file.
fn first_graph<'u, 'a>(units: &'u [Vec<Line<'a>>]) -> (&'u [Line<'a>], usize) {
    let opens = |line: &Line<'_>| opens_graph(&line.text);
    let lines = units.iter().find_map(|lines| Some(&lines[lines.iter().position(opens)?..]));
    (lines.unwrap_or_default(), units.iter().flatten().filter(|line| opens(line)).count())
}

/// An apply graph has a node for each instance, and an `(expand)` node for their block. The latter only passes
/// order on, so it becomes a junction.
fn hide_expansions(graph: &mut OrderGraph) {
    let blocks = || graph.nodes().filter(|(_, node)| matches!(node.kind, NodeKind::Block { .. }));
    let is_instance =
        |name: &str| matches!(names::parts(name).2.split(' ').next(), Some("" | "destroy" | "forget"));
    let expanded: FxHashSet<Address> = blocks()
        .filter(|(_, node)| is_instance(&node.name))
        .map(|(_, node)| Address::parse(names::parts(&node.name).1).without_keys())
        .collect();
    let is_expansion = |name: &str| matches!(names::parts(name).2, "expand" | "prepare state");
    let hidden: Vec<NodeId> = blocks()
        .filter(|(_, node)| is_expansion(&node.name) && expanded.contains(node.address.as_str()))
        .map(|(id, _)| id)
        .collect();
    hidden.into_iter().for_each(|id| graph.node_mut(id).kind = NodeKind::Junction);
}
