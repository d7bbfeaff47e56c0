use std::collections::BTreeMap;
use std::io::{self, Write};

use planscope_graph::{Edge, NodeId};
use planscope_plan::{Dialect, EdgeKind, EdgeReason, Node, NodeKind, OrderGraph, Plan, edge_sentence};
use serde::Serialize;

use super::{Detail, GraphKind, action_of, changes_of, operation_name};
use crate::aliased::write_aliased;
use crate::json::{BlindSpotEntry, LazyArray, assumption_keys};
use crate::names::Range;
use crate::printable::PrintableJson;

/// Writes every node of a graph, and every edge with all its reasons. `from` waits for `to`.
pub fn write_graph_json(plan: &Plan, kind: GraphKind, out: &mut dyn Write) -> io::Result<()> {
    write_aliased(plan, out, |out| write(plan, kind, out))
}

fn write(plan: &Plan, kind: GraphKind, out: &mut dyn Write) -> io::Result<()> {
    let graph = kind.of(plan);
    let mut pairs: BTreeMap<(NodeId, NodeId), Vec<Edge<'_, EdgeReason>>> = BTreeMap::new();
    for edge in graph.edges() {
        pairs.entry((edge.from, edge.to)).or_default().push(edge);
    }
    let name = |id| graph.node(id).name.as_str();
    let document = GraphDocument {
        format_version: "1.0",
        r#type: kind.name(),
        blind_spots: BlindSpotEntry::all(plan),
        nodes: LazyArray(|| graph.nodes().map(|(_, node)| node_entry(plan, kind, node))),
        edges: LazyArray(|| {
            pairs.iter().map(|(&(from, to), edges)| EdgeEntry {
                from: name(from),
                to: name(to),
                reasons: edges.iter().map(|edge| reason(plan, graph, edge)).collect(),
            })
        }),
        cycles: (graph.cycles().into_iter())
            .map(|cycle| cycle.into_iter().map(|edge| name(graph.edge(edge).from)).collect())
            .collect(),
        errored: plan.has_errors(),
    };
    serde_json::to_writer(PrintableJson(&mut *out), &document)?;
    writeln!(out)
}

#[derive(Serialize)]
struct GraphDocument<'a, N, E> {
    format_version: &'static str,
    r#type: &'static str,
    blind_spots: Vec<BlindSpotEntry<'a>>,
    nodes: N,
    edges: E,
    cycles: Vec<Vec<&'a str>>,
    errored: bool,
}

#[derive(Serialize)]
struct NodeEntry<'a> {
    id: &'a str,
    address: &'a str,
    module: &'a str,
    kind: &'static str,
    helper: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    operation: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    may_replace: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    assumptions: Vec<&'a str>,
    range: Option<Range<'a>>,
}

#[derive(Serialize)]
struct EdgeEntry<'a> {
    from: &'a str,
    to: &'a str,
    reasons: Vec<Reason<'a>>,
}

#[derive(Serialize)]
struct Reason<'a> {
    kind: &'static str,
    sentence: String,
    range: Option<Range<'a>>,
}

fn node_entry<'a>(plan: &'a Plan, kind: GraphKind, node: &'a Node) -> NodeEntry<'a> {
    let assumptions = changes_of(plan, node).flat_map(|change| change.assumptions.iter().copied());
    NodeEntry {
        id: &node.name,
        address: &node.address,
        module: node.address.module(),
        kind: node_kind(&node.kind),
        helper: kind.detail_of(node) == Detail::All,
        operation: match node.kind {
            NodeKind::Operation { operation, .. } => Some(operation_name(operation, Dialect::Terraform)),
            _ => None,
        },
        action: action_of(plan, node),
        may_replace: changes_of(plan, node).any(|change| !change.may_replace.is_empty()),
        status: match node.kind {
            NodeKind::Check(id) => plan.check(id).map(|check| check.status.name()),
            _ => None,
        },
        assumptions: assumption_keys(plan, assumptions),
        range: Range::of(plan, node.span),
    }
}

fn reason<'a>(plan: &'a Plan, graph: &OrderGraph, edge: &Edge<'_, EdgeReason>) -> Reason<'a> {
    Reason {
        kind: edge_kind(edge.reason.kind),
        sentence: edge_sentence(graph, edge),
        range: Range::of(plan, edge.reason.span.or(graph.node(edge.from).span).or(graph.node(edge.to).span)),
    }
}

fn node_kind(kind: &NodeKind) -> &'static str {
    match kind {
        NodeKind::Block { .. } => "block",
        NodeKind::Orphan(_) => "orphan",
        NodeKind::Operation { .. } => "operation",
        NodeKind::Invocation(_) => "invocation",
        NodeKind::Variable => "variable",
        NodeKind::Local => "local",
        NodeKind::Output => "output",
        NodeKind::Provider => "provider",
        NodeKind::ModuleStart => "module_start",
        NodeKind::ModuleEnd => "module_end",
        NodeKind::RemoteModule => "remote_module",
        NodeKind::Missing => "missing",
        NodeKind::Check(_) => "check",
        NodeKind::CheckGate => "check_gate",
        NodeKind::CleanUp => "clean_up",
        NodeKind::Junction => "junction",
    }
}

fn edge_kind(kind: EdgeKind) -> &'static str {
    match kind {
        EdgeKind::Reference => "reference",
        EdgeKind::Repetition => "repetition",
        EdgeKind::DependsOn => "depends_on",
        EdgeKind::Condition => "condition",
        EdgeKind::Provisioner => "provisioner",
        EdgeKind::ReplaceTriggeredBy => "replace_triggered_by",
        EdgeKind::Import => "import",
        EdgeKind::Provider => "provider",
        EdgeKind::InModule => "in_module",
        EdgeKind::ModuleContents => "module_contents",
        EdgeKind::InstanceOf => "instance_of",
        EdgeKind::Member => "member",
        EdgeKind::NestedData => "nested_data",
        EdgeKind::DestroyBeforeCreate => "destroy_before_create",
        EdgeKind::DependentDestroyedFirst => "dependent_destroyed_first",
        EdgeKind::DependentDestroyedBeforeChange => "dependent_destroyed_before_change",
        EdgeKind::DependencyDestroyedBeforeChange => "dependency_destroyed_before_change",
        EdgeKind::CreateBeforeDestroy => "create_before_destroy",
        EdgeKind::ChecksAfterChanges => "checks_after_changes",
        EdgeKind::ReadAfterGate => "read_after_gate",
        EdgeKind::BeforeTrigger => "before_trigger",
        EdgeKind::AfterTrigger => "after_trigger",
        EdgeKind::Recorded => "recorded",
        EdgeKind::TriggerOrder => "trigger_order",
        EdgeKind::Stack(edge) => edge.name(),
    }
}
