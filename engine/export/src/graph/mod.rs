//! The plan graph and the apply graph, for Graphviz and for scripts.

mod dot;
mod json;
mod thin;

use planscope_plan::{Change, Dialect, Node, NodeKind, Operation, OrderGraph, Plan};

pub use dot::write_graph_dot;
pub use json::write_graph_json;

use crate::names;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GraphKind {
    /// Which declarations wait for which while planning.
    Plan,
    /// Which operations wait for which while applying.
    Apply,
}

/// How much of a graph is drawn. The order between the nodes that are shown is the same at every level.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Resources, their operations, actions and checks, without implied edges.
    Resources,
    /// Also variables, locals, outputs and providers.
    Values,
    /// Every node and every edge.
    All,
}

impl GraphKind {
    fn of(self, plan: &Plan) -> &OrderGraph {
        match self {
            Self::Plan => &plan.plan_graph,
            Self::Apply => &plan.apply_graph,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Plan => "plan",
            Self::Apply => "apply",
        }
    }

    /// The lowest level of detail at which the node is drawn with its name.
    fn detail_of(self, node: &Node) -> Detail {
        match node.kind {
            NodeKind::Block { .. } if self == Self::Apply => Detail::All,
            NodeKind::Junction | NodeKind::ModuleStart | NodeKind::ModuleEnd => Detail::All,
            NodeKind::Variable | NodeKind::Local | NodeKind::Output | NodeKind::Provider => Detail::Values,
            NodeKind::Block { .. }
            | NodeKind::Orphan(_)
            | NodeKind::Operation { .. }
            | NodeKind::Invocation(_)
            | NodeKind::RemoteModule
            | NodeKind::Missing
            | NodeKind::Check(_)
            | NodeKind::CheckGate
            | NodeKind::CleanUp => Detail::Resources,
        }
    }
}

/// The changes that a node stands for.
fn changes_of<'a>(plan: &'a Plan, node: &'a Node) -> impl Iterator<Item = &'a Change> {
    node.changes().iter().filter_map(|&id| plan.change(id))
}

/// What happens at a node, in the log's words: `mixed` if its instances differ.
fn action_of(plan: &Plan, node: &Node) -> Option<&'static str> {
    let words = || changes_of(plan, node).map(names::change_word);
    let mut changing = words().filter(|&word| word != "noop");
    match changing.next() {
        Some(first) => Some(if changing.all(|word| word == first) { first } else { "mixed" }),
        None => words().next(),
    }
}

fn operation_name(operation: Operation, dialect: Dialect) -> &'static str {
    if operation == Operation::Unknown { "unknown" } else { operation.verb(dialect).base }
}
