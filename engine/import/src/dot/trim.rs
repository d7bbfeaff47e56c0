//! What is shared of a graph: its names and arrows, written anew.

use planscope_plan::{Plan, Tool};
use planscope_workspace::detect::transcript::{self, Joined};

use super::{OPENTOFU_REGISTRY, first_graph, syntax};
use crate::Input;

pub(crate) fn trimmed(input: Input<'_>, plan: &Plan) -> String {
    let graph = &plan.plan_graph;
    let name =
        |node| format!("\"{}\"", graph.node(node).name.as_str().replace('\\', "\\\\").replace('"', "\\\""));
    let units = transcript::by_unit(transcript::lines(input.text));
    let (lines, graphs) = first_graph(&units);
    let mut text = String::from("digraph {\n");
    if plan.tool == Tool::OpenTofu {
        text += &format!("  // {OPENTOFU_REGISTRY}\n");
    }
    text.extend(graph.nodes().map(|(node, _)| format!("  {}\n", name(node))));
    text.extend(graph.edges().map(|edge| format!("  {} -> {}\n", name(edge.from), name(edge.to))));
    // The reader warns of a graph that is cut short, and counts those that follow the first.
    if syntax::parse(&Joined::new(lines, "\n").text).stops_at.is_none() {
        text += "}\n";
    }
    text + &"digraph {}\n".repeat(graphs.saturating_sub(1))
}
