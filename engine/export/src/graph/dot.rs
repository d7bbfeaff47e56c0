use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use planscope_graph::NodeId;
use planscope_plan::{AssumptionKind, Node, NodeKind, Operation, OrderGraph, Plan, Suffix, edge_sentence};

use super::thin::ThinnedGraph;
use super::{Detail, GraphKind, action_of, changes_of, operation_name};
use crate::aliased::write_aliased;
use crate::printable;

/// A line colour and a fill colour.
type Paint = (&'static str, &'static str);

const GREEN: Paint = ("#1a7f37", "#dafbe1");
const AMBER: Paint = ("#9a6700", "#fff8c5");
const RED: Paint = ("#cf222e", "#ffebe9");
const PURPLE: Paint = ("#8250df", "#fbefff");
const BLUE: Paint = ("#0969da", "#ddf4ff");
const GREY: Paint = ("#6e7781", "#f6f8fa");

const PREAMBLE: &str = r##"  rankdir = "RL"
  newrank = "true"
  graph [fontname = "Helvetica", fontsize = "11", color = "#8c959f", style = "rounded"]
  node [fontname = "Helvetica", fontsize = "11", shape = "box", style = "rounded,filled"]
  edge [color = "#6e7781", arrowsize = "0.7"]"##;

/// Writes a graph for Graphviz, with OpenTofu's node names. `"a" -> "b"` means that a waits for b.
///
/// A helper node that joins many nodes to many others stays, as a dot. A cycle is drawn red.
pub fn write_graph_dot(plan: &Plan, kind: GraphKind, detail: Detail, out: &mut dyn Write) -> io::Result<()> {
    write_aliased(plan, out, |out| write(plan, kind, detail, out))
}

fn write(plan: &Plan, kind: GraphKind, detail: Detail, out: &mut dyn Write) -> io::Result<()> {
    let graph = kind.of(plan);
    let loops: BTreeSet<(NodeId, NodeId)> = graph
        .cycles()
        .into_iter()
        .flatten()
        .map(|id| graph.edge(id))
        .map(|edge| (edge.from, edge.to))
        .collect();
    let looping: BTreeSet<NodeId> = loops.iter().map(|&(from, _)| from).collect();
    let is_helper = |id| kind.detail_of(graph.node(id)) > detail && !looping.contains(&id);
    let mut thinned = ThinnedGraph::new(graph);
    if detail < Detail::All {
        thinned.simplify(is_helper);
    }

    writeln!(out, "digraph {{\n{PREAMBLE}")?;
    write_blind_spots(plan, out)?;
    let mut modules: BTreeMap<&str, Vec<&Node>> = BTreeMap::new();
    for id in thinned.nodes() {
        let node = graph.node(id);
        if is_helper(id) {
            let (name, tooltip) = (identifier(node), label(&node.name));
            writeln!(out, r#"  {name} [shape = "point", color = "{}", tooltip = {tooltip}]"#, GREY.0)?;
        } else {
            modules.entry(node.address.module()).or_default().push(node);
        }
    }
    for (number, (module, nodes)) in modules.into_iter().enumerate() {
        write_module(plan, number, module, &nodes, out)?;
    }
    write_edges(graph, &thinned, &loops, out)?;
    writeln!(out, "}}")
}

fn write_module(
    plan: &Plan,
    number: usize,
    module: &str,
    nodes: &[&Node],
    out: &mut dyn Write,
) -> io::Result<()> {
    if module.is_empty() {
        return nodes.iter().try_for_each(|node| writeln!(out, "  {}", statement(plan, node)));
    }
    writeln!(out, "  subgraph cluster_{number} {{\n    label = {}", label(module))?;
    nodes.iter().try_for_each(|node| writeln!(out, "    {}", statement(plan, node)))?;
    writeln!(out, "  }}")
}

fn write_edges(
    graph: &OrderGraph,
    thinned: &ThinnedGraph,
    loops: &BTreeSet<(NodeId, NodeId)>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut first_reasons = BTreeMap::new();
    for edge in graph.edges() {
        first_reasons.entry((edge.from, edge.to)).or_insert(edge);
    }
    for pair @ (from, to) in thinned.edges() {
        write!(out, "  {} -> {}", identifier(graph.node(from)), identifier(graph.node(to)))?;
        match first_reasons.get(&pair).map(|edge| label(&edge_sentence(graph, edge))) {
            Some(why) if loops.contains(&pair) => {
                writeln!(out, r#" [tooltip = {why}, color = "{}", penwidth = "2"]"#, RED.0)?;
            }
            Some(why) => writeln!(out, " [tooltip = {why}]")?,
            None => writeln!(out)?,
        }
    }
    Ok(())
}

fn statement(plan: &Plan, node: &Node) -> String {
    let local = match node.suffix {
        // The caption or the shape already says what these suffixes do.
        Suffix::Expand | Suffix::Removal(_) if node.kind != NodeKind::ModuleStart => node.address.local(),
        _ => node.local_name(),
    };
    let text = match caption(plan, node) {
        Some(caption) => format!("{local}\n{caption}"),
        None => local.to_owned(),
    };
    let (line, fill) = paint(plan, node);
    let shape = match node.kind {
        NodeKind::CheckGate | NodeKind::CleanUp => r#", shape = "hexagon", style = "filled""#,
        NodeKind::Provider => r#", shape = "component", style = "filled""#,
        NodeKind::Variable | NodeKind::Local | NodeKind::Output => r#", shape = "note", style = "filled""#,
        NodeKind::Missing | NodeKind::RemoteModule => r#", style = "rounded,dashed""#,
        _ => "",
    };
    format!(
        r#"{} [label = {}, color = "{line}", fillcolor = "{fill}"{shape}]"#,
        identifier(node),
        label(&text)
    )
}

/// Lists the blind spots in the graph's own label, since not every blind spot has a node.
fn write_blind_spots(plan: &Plan, out: &mut dyn Write) -> io::Result<()> {
    if plan.blind_spots.is_empty() {
        return Ok(());
    }
    let addresses: Vec<&str> = plan.blind_spots.iter().map(|spot| spot.address.as_str()).collect();
    let text = format!("Not seen: what happens in {}", planscope_vocabulary::first_of(&addresses, 6));
    writeln!(out, r#"  graph [label = {}, labelloc = "t"]"#, label(&text))
}

/// What happens at the node, in words, so that colour is never the only sign.
fn caption(plan: &Plan, node: &Node) -> Option<String> {
    let mut caption = match (&node.kind, action_of(plan, node)) {
        (NodeKind::Missing, _) => return Some("not declared".into()),
        (NodeKind::RemoteModule, _) => return Some("files not here".into()),
        (NodeKind::Check(id), _) => return plan.check(*id).map(|check| check.status.name().into()),
        (NodeKind::Operation { operation, .. }, Some("replace")) => {
            format!("{} (replace)", operation_name(*operation, plan.dialect()))
        }
        (NodeKind::Operation { operation, .. }, _) => operation_name(*operation, plan.dialect()).into(),
        (_, None | Some("noop")) => return None,
        (_, Some(action)) => action.into(),
    };
    if changes_of(plan, node).any(|change| !change.may_replace.is_empty()) {
        caption += ", may replace";
    }
    // Nearly every node rests on a provider with no pack or on a simulated Before, if any does, so those are not
    // mentioned.
    let ids = changes_of(plan, node).flat_map(|change| &change.assumptions);
    let mut kinds = ids.filter_map(|&id| Some(plan.assumption(id)?.kind));
    if kinds.any(|kind| !matches!(kind, AssumptionKind::Provider | AssumptionKind::Existing)) {
        caption += ", rests on assumptions";
    }
    Some(caption)
}

fn paint(plan: &Plan, node: &Node) -> Paint {
    match (&node.kind, action_of(plan, node)) {
        (NodeKind::Operation { operation: Operation::Destroy, .. }, _) | (_, Some("delete")) => RED,
        (NodeKind::CheckGate | NodeKind::CleanUp | NodeKind::Invocation(_), _)
        | (_, Some("read" | "open" | "import" | "move")) => BLUE,
        (_, Some("create")) => GREEN,
        (_, Some("update" | "mixed")) => AMBER,
        (_, Some("replace")) => PURPLE,
        _ => GREY,
    }
}

fn identifier(node: &Node) -> String {
    format!("\"[root] {}\"", escaped(&node.name))
}

/// Graphviz reads character entities in what it displays, but not in identifiers.
fn label(text: &str) -> String {
    format!("\"{}\"", escaped(text).replace('&', "&amp;"))
}

fn escaped(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n")
}
