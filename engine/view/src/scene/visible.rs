//! Picks the graph to draw and the nodes of it to show.

use std::borrow::Cow;

use ecow::eco_format;
use planscope_graph::{EdgeId, NodeId};
use planscope_plan::{
    ChangeId, EdgeKind, EdgeReason, Item, Node, NodeKind, Operation, OrderGraph, Plan, Suffix,
};
use planscope_protocol::{Action, Helper, Tab, ViewState};
use planscope_simulate::{PassReplay, Snapshot};

use crate::actions::{is_wanted, passes_filter};

/// With more undeclared variables and locals than this, a file is probably yet to be pasted. Their cards would bury
/// the graph, so they are hidden like declared ones. Each still has its error.
const MAX_MISSING_SHOWN: usize = 6;

pub(super) struct Visible<'a> {
    pub(super) graph: Cow<'a, OrderGraph>,
    pub(super) shown: Vec<NodeId>,
    /// Whether each node is on a cycle, by [`NodeId::index`].
    pub(super) looping: Vec<bool>,
    pub(super) cycle: Vec<EdgeId>,
}

/// A graph to draw.
pub(crate) struct SceneGraph<'a> {
    pub(crate) graph: Cow<'a, OrderGraph>,
    /// Whether blocks are drawn, and not only their operations.
    pub(crate) declarations: bool,
    /// Kinds of node to draw that are otherwise hidden.
    pub(crate) revealed: Vec<NodeKind>,
}

impl<'a> SceneGraph<'a> {
    pub(crate) fn wanted(plan: &'a Plan, state: &ViewState) -> Self {
        if state.tab == Tab::Passes {
            return PassReplay::new(plan, &state.passes).drawn().into();
        }
        // When errors kept anything from being planned, the declarations are all there is to show.
        let has_no_order = plan.changes.is_empty() || plan.apply_graph.node_bound() == 0;
        let is_static = !plan.capabilities().lists_changes;
        let declarations = state.tab == Tab::Dependencies || is_static || (plan.has_errors() && has_no_order);
        let graph =
            if declarations { Cow::Borrowed(&plan.plan_graph) } else { with_idle_instances(plan, state) };
        Self { graph, declarations, revealed: Vec::new() }
    }
}

impl From<Snapshot> for SceneGraph<'_> {
    fn from(Snapshot { graph, declarations, revealed }: Snapshot) -> Self {
        Self { graph: Cow::Owned(graph), declarations, revealed }
    }
}

/// Whether the picture for `state` draws blocks, and not only their operations.
pub fn shows_declarations(plan: &Plan, state: &ViewState) -> bool {
    SceneGraph::wanted(plan, state).declarations
}

pub(super) fn choose<'a>(plan: &'a Plan, state: &ViewState, source: SceneGraph<'a>) -> Visible<'a> {
    let SceneGraph { graph, declarations, revealed } = source;
    let cycles = graph.cycles();
    let mut looping = vec![false; graph.node_bound()];
    for &edge in cycles.iter().flatten() {
        looping[graph.edge(edge).from.index()] = true;
    }
    let missing_values = graph.nodes().filter(|(_, node)| missing_helper(node).is_some()).count();
    let unseen = plan.blind_spots.iter().filter(|_| passes_filter(Action::NotSeen, state));
    let unseen = unseen.map(|spot| spot.block.as_str()).collect();
    let filter =
        Filter { plan, state, declarations, unseen, few_are_missing: missing_values <= MAX_MISSING_SHOWN };
    let shown = (graph.nodes())
        .filter(|&(id, node)| {
            filter.shows(node)
                || revealed.contains(&node.kind)
                || (looping[id.index()] && explains_loop(&graph, id))
        })
        .map(|(id, _)| id)
        .collect();
    Visible { graph, shown, looping, cycle: cycles.into_iter().next().unwrap_or_default() }
}

/// Whether a node on a cycle must be drawn. A cycle shows every hop that the user wrote, even of kinds that are
/// otherwise hidden.
fn explains_loop(graph: &OrderGraph, node: NodeId) -> bool {
    match graph.node(node).kind {
        NodeKind::Junction => false,
        NodeKind::Block { .. } => graph.holds_up(node).all(|edge| edge.reason.kind != EdgeKind::InstanceOf),
        _ => true,
    }
}

struct Filter<'a> {
    plan: &'a Plan,
    state: &'a ViewState,
    declarations: bool,
    /// The blocks with a blind spot, if the filter lets those through.
    unseen: rustc_hash::FxHashSet<&'a str>,
    few_are_missing: bool,
}

impl Filter<'_> {
    fn shows(&self, node: &Node) -> bool {
        let unfiltered = self.state.only.is_empty();
        let asked_for = |helper| self.state.helpers.contains(&helper);
        let has_wanted_change = || node.changes().iter().any(|&change| wants(self.plan, self.state, change));
        match &node.kind {
            NodeKind::Block { .. } => self.declarations && (unfiltered || has_wanted_change()),
            NodeKind::Orphan(_) | NodeKind::Operation { .. } => has_wanted_change(),
            NodeKind::Invocation(runs) => !runs.is_empty() && passes_filter(Action::Invoke, self.state),
            NodeKind::Variable => asked_for(Helper::Variables),
            NodeKind::Local => asked_for(Helper::Locals),
            NodeKind::Output => asked_for(Helper::Outputs),
            NodeKind::Provider => asked_for(Helper::Providers),
            NodeKind::Missing => {
                unfiltered && (self.few_are_missing || missing_helper(node).is_none_or(asked_for))
            }
            NodeKind::RemoteModule => unfiltered || self.unseen.contains(node.address.as_str()),
            NodeKind::Check(_) | NodeKind::CheckGate | NodeKind::CleanUp => unfiltered,
            NodeKind::ModuleStart | NodeKind::ModuleEnd | NodeKind::Junction => false,
        }
    }
}

fn missing_helper(node: &Node) -> Option<Helper> {
    match node.address.item() {
        Item::Variable(_) if node.kind == NodeKind::Missing => Some(Helper::Variables),
        Item::Local(_) if node.kind == NodeKind::Missing => Some(Helper::Locals),
        _ => None,
    }
}

fn wants(plan: &Plan, state: &ViewState, change: ChangeId) -> bool {
    plan.change(change).is_some_and(|change| is_wanted(change, state))
}

/// The apply graph, with a node for each wanted instance that has no operation: one that is unchanged,
/// or only moved or imported.
fn with_idle_instances<'a>(plan: &'a Plan, state: &ViewState) -> Cow<'a, OrderGraph> {
    let mut graph = Cow::Borrowed(&plan.apply_graph);
    let mut busy = vec![false; plan.changes.len()];
    for (_, node) in plan.apply_graph.nodes() {
        if let NodeKind::Operation { change, .. } = node.kind {
            busy[change.0 as usize] = true;
        }
    }
    for (block, node) in plan.apply_graph.nodes() {
        let idle = |&change: &ChangeId| !busy[change.0 as usize] && wants(plan, state, change);
        let changes: Vec<ChangeId> = node.changes().iter().copied().filter(idle).collect();
        if !changes.is_empty() {
            add_instances(graph.to_mut(), plan, block, &changes);
        }
    }
    graph
}

/// Adds nodes for the instances, between their block and whatever waits for the whole block.
fn add_instances(graph: &mut OrderGraph, plan: &Plan, block: NodeId, changes: &[ChangeId]) {
    let waiting: Vec<_> = (graph.holds_up(block))
        .filter(|edge| edge.reason.kind != EdgeKind::InstanceOf)
        .map(|edge| (edge.from, *edge.reason))
        .collect();
    let declaration = graph.node(block).clone();
    let name = eco_format!("{} (instances)", declaration.name);
    let all = graph.add_node(Node { name, kind: NodeKind::Junction, ..declaration });
    for (change, planned) in changes.iter().filter_map(|&id| Some((id, plan.change(id)?))) {
        let kind = NodeKind::Operation { change, operation: Operation::Verify };
        let instance = graph.add_node(Node::new(&planned.address, Suffix::None, kind, declaration.span));
        graph.add_edge(instance, block, EdgeReason { kind: EdgeKind::InstanceOf, span: None });
        graph.add_edge(all, instance, EdgeReason { kind: EdgeKind::Member, span: None });
    }
    for (from, reason) in waiting {
        graph.add_edge(from, all, reason);
    }
}
