//! A graph as it stands after some of its passes, with others switched off.

use planscope_graph::{Event, Pass};
use planscope_plan::{EdgeKind, NodeKind, OrderGraph, Plan};
use planscope_protocol::PassState;
use rustc_hash::FxHashSet;

use crate::names::is_gate;

/// The graph between two passes, and what a picture of it should show.
pub struct Snapshot {
    pub graph: OrderGraph,
    /// Whether blocks are drawn, and not only their operations.
    pub declarations: bool,
    /// Kinds of node to draw that are otherwise hidden.
    pub revealed: Vec<NodeKind>,
}

pub struct PassReplay<'a> {
    pub graph: &'a OrderGraph,
    pub is_plan_graph: bool,
    /// The index of the pass that the user is looking at. `None` for the finished graph.
    pub at: Option<usize>,
    /// For each pass, whether it is switched off.
    pub off: Vec<bool>,
}

impl<'a> PassReplay<'a> {
    pub fn new(plan: &'a Plan, state: &PassState) -> Self {
        let is_plan_graph = state.plan || plan.apply_graph.passes().is_empty();
        let graph = if is_plan_graph { &plan.plan_graph } else { &plan.apply_graph };
        let passes = graph.passes();
        let is_off = |pass: &Pass| state.off.contains(pass.label.name) && is_switchable(graph, pass);
        Self {
            graph,
            is_plan_graph,
            at: passes.iter().position(|pass| state.at.as_deref() == Some(pass.label.name)),
            off: passes.iter().map(is_off).collect(),
        }
    }

    /// How many passes have run.
    fn count(&self) -> usize {
        self.at.map_or(self.off.len(), |at| at + 1)
    }

    pub fn pass(&self) -> Option<&'a Pass> {
        self.graph.passes().get(self.at?)
    }

    /// The graph to draw. For a pass that only removes things it is the graph before the pass, so that the picture
    /// can mark what goes.
    pub fn drawn(&self) -> Snapshot {
        if self.only_removes() { self.before() } else { self.after() }
    }

    pub fn only_removes(&self) -> bool {
        let removes = |event: &Event| matches!(event, Event::EdgeRemoved(_) | Event::NodeRemoved(_));
        self.pass().is_some_and(|pass| pass.events.iter().all(removes))
    }

    pub fn before(&self) -> Snapshot {
        self.snapshot(self.count().saturating_sub(1))
    }

    pub fn after(&self) -> Snapshot {
        self.snapshot(self.count())
    }

    /// The graph after the current pass, with no pass switched off.
    pub fn intact(&self) -> OrderGraph {
        self.graph.replay(|number, _| number < self.count())
    }

    fn snapshot(&self, count: usize) -> Snapshot {
        let undone = self.undone();
        let graph = self
            .graph
            .replay(|number, event| number < count && !(undone[number] && orders(self.graph, event)));
        Snapshot {
            graph,
            declarations: self.is_plan_graph || self.awaits_operations(),
            revealed: self.revealed(),
        }
    }

    /// For each pass, whether to undo it: either it is off, or it only changes edges that undone passes added. For
    /// example, without `destroy-order` there is nothing for `create-before-destroy` to reverse.
    fn undone(&self) -> Vec<bool> {
        let mut gone = FxHashSet::default();
        let is_undone = |(pass, &is_off): (&Pass, &bool)| {
            let taken = pass.events.iter().filter_map(|event| match *event {
                Event::EdgeRemoved(edge) | Event::EdgeReversed { old: edge, .. } => Some(edge),
                _ => None,
            });
            let is_void = taken.clone().next().is_some() && taken.clone().all(|edge| gone.contains(&edge));
            let is_undone = is_off || (is_void && is_switchable(self.graph, pass));
            if is_undone {
                gone.extend(pass.events.iter().filter_map(|event| match *event {
                    Event::EdgeAdded(edge) | Event::EdgeReversed { new: edge, .. } => Some(edge),
                    _ => None,
                }));
            }
            is_undone
        };
        self.graph.passes().iter().zip(&self.off).map(is_undone).collect()
    }

    /// Whether the pass that adds the operations has yet to run, so that there are only blocks to draw.
    fn awaits_operations(&self) -> bool {
        let is_operation = |event: &Event| matches!(event, Event::NodeAdded(node) if matches!(self.graph.node(*node).kind, NodeKind::Operation { .. }));
        let first = self.graph.passes().iter().position(|pass| pass.events.iter().any(is_operation));
        first.is_some_and(|first| first >= self.count())
    }

    /// The kinds of node that are usually hidden but must be drawn to show what the current pass does.
    fn revealed(&self) -> Vec<NodeKind> {
        let has = |kinds: &[EdgeKind]| {
            self.pass().iter().flat_map(|pass| &pass.events).any(|event| match *event {
                Event::EdgeAdded(edge) | Event::EdgeRemoved(edge) => {
                    kinds.contains(&self.graph.edge(edge).reason.kind)
                }
                _ => false,
            })
        };
        let mut kinds = Vec::new();
        if self.pass().is_some_and(|pass| is_switchable(self.graph, pass)) {
            kinds.extend(has(&[EdgeKind::Provider]).then_some(NodeKind::Provider));
            if has(&[EdgeKind::InModule, EdgeKind::ModuleContents]) {
                kinds.extend([NodeKind::ModuleStart, NodeKind::ModuleEnd]);
            }
        }
        kinds
    }
}

pub fn is_switchable(graph: &OrderGraph, pass: &Pass) -> bool {
    let drops_nodes = pass.events.iter().any(|event| matches!(event, Event::NodeRemoved(_)));
    !drops_nodes && pass.events.iter().any(|&event| orders(graph, event))
}

/// Whether switching off the event's pass undoes the event. Only ordering is undone. Operations stay, and so do the
/// edges that tie instances to their blocks and junctions, since later passes build on them.
fn orders(graph: &OrderGraph, event: Event) -> bool {
    match event {
        Event::NodeAdded(node) => is_gate(graph.node(node)),
        Event::NodeRemoved(_) => false,
        Event::EdgeAdded(edge) => {
            !matches!(graph.edge(edge).reason.kind, EdgeKind::InstanceOf | EdgeKind::Member)
        }
        Event::EdgeRemoved(_) | Event::EdgeReversed { .. } => true,
    }
}
