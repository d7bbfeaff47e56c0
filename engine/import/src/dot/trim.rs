//! Trims a graph for sharing, by writing only its names and edges out again.

use planscope_plan::{Flavor, Plan};
use planscope_workspace::detect::transcript::Joined;

use super::{first_graph, syntax};
use crate::InputFile;

pub(crate) fn trimmed(input: InputFile<'_>, plan: &Plan) -> String {
    let graph = &plan.plan_graph;
    let name =
        |node| format!("\"{}\"", graph.node(node).name.as_str().replace('\\', "\\\\").replace('"', "\\\""));
    let units = input.units();
    let (lines, graphs) = first_graph(&units);
    let mut text = String::from("digraph {\n");
    if plan.flavor() == Flavor::OpenTofu {
        text += &format!("  // {}\n", Flavor::OpenTofu.registry());
    }
    text.extend(graph.nodes().map(|(node, _)| format!("  {}\n", name(node))));
    text.extend(graph.edges().map(|edge| format!("  {} -> {}\n", name(edge.from), name(edge.to))));
    // Truncation and the number of graphs are preserved, so that the reader gives the same warnings.
    if syntax::parse(&Joined::new(lines, "\n").text).stops_at.is_none() {
        text += "}\n";
    }
    text + &"digraph {}\n".repeat(graphs.saturating_sub(1))
}
