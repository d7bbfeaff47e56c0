//! The plan graph: which declarations must be evaluated before which.

use ecow::eco_format;
use planscope_eval::Flavor;
use planscope_graph::{Direction, PassLabel};
use planscope_plan::{Action, EdgeKind, Node, NodeKind, OrderGraph, Suffix};

use super::{
    DECLARATIONS, DeclarationNodes, MODULES, PROVIDERS, REFERENCES, attach_changes, drop_unselected, pass_of,
};
use crate::declarations::{DeclarationId, Declarations};
use crate::outcome::{PlannedChange, numbered};

const ORPHANS: PassLabel = PassLabel {
    name: "orphans",
    rule: "An object that exists but no longer has a block gets a node of its own. It refers to nothing.",
};
const IMPORT_REFERENCES: PassLabel = PassLabel {
    name: "import-references",
    rule: "OpenTofu draws no edge for what an import block refers to: it is needed only to find the object.",
};

pub(crate) struct PlanGraph {
    pub(crate) graph: OrderGraph,
    nodes: DeclarationNodes,
    order: Vec<DeclarationId>,
    on_cycle: Vec<bool>,
}

impl PlanGraph {
    pub(crate) fn new(declarations: &Declarations<'_>) -> Self {
        let mut graph = OrderGraph::default();
        graph.begin_pass(DECLARATIONS);
        let nodes = DeclarationNodes::add(&mut graph, declarations);
        for pass in [PROVIDERS, MODULES, REFERENCES] {
            graph.begin_pass(pass);
            for (id, declaration) in declarations.iter() {
                for used in declaration.prerequisites().filter(|used| pass_of(used) == pass) {
                    graph.add_edge(nodes[id], nodes[used.target], used.reason);
                }
            }
        }
        let components = graph.components();
        let mut on_cycle = vec![false; declarations.len()];
        for component in &components {
            for &node in component {
                on_cycle[node.index()] =
                    component.len() > 1 || graph.waits_for(node).any(|edge| edge.to == node);
            }
        }
        let order = components.iter().flatten().filter_map(|node| declarations.at(node.index())).collect();
        Self { graph, nodes, order, on_cycle }
    }

    /// The declarations, each after all that it waits for. The members of a cycle are adjacent.
    pub(crate) fn order(&self) -> &[DeclarationId] {
        &self.order
    }

    pub(crate) fn is_provider_in_use(&self, id: DeclarationId) -> bool {
        self.graph.holds_up(self.nodes[id]).any(|edge| edge.reason.kind == EdgeKind::Provider)
    }

    pub(crate) fn is_on_cycle(&self, id: DeclarationId) -> bool {
        self.on_cycle[id.index()]
    }

    /// Returns, for each declaration, whether it is one of `starts` or is reachable from one.
    pub(crate) fn reach(
        &self,
        starts: impl IntoIterator<Item = DeclarationId>,
        direction: Direction,
    ) -> Vec<bool> {
        self.graph.reach(starts.into_iter().map(|id| self.nodes[id]), direction)
    }

    /// Runs the passes that need the result of planning.
    pub(crate) fn finish(self, flavor: Flavor, selected: &[bool], planned: &[PlannedChange]) -> OrderGraph {
        let Self { mut graph, nodes, .. } = self;
        attach_changes(&mut graph, &nodes, planned);
        add_orphans(&mut graph, planned);
        drop_unselected(&mut graph, &nodes, selected);
        if flavor == Flavor::OpenTofu {
            let imports = graph.edges().filter(|edge| edge.reason.kind == EdgeKind::Import);
            let imports = imports.map(|edge| edge.id).collect();
            super::remove_edges(&mut graph, IMPORT_REFERENCES, imports);
        }
        graph
    }
}

fn add_orphans(graph: &mut OrderGraph, planned: &[PlannedChange]) {
    graph.begin_pass(ORPHANS);
    for (id, PlannedChange { change, .. }) in
        numbered(planned).filter(|(_, planned)| planned.declaration.is_none())
    {
        let suffix = match &change.deposed {
            Some(key) => eco_format!(" (deposed {key})"),
            None if matches!(change.action, Action::Delete | Action::Forget) => " (orphan)".into(),
            None => " (import)".into(),
        };
        graph.add_node(Node::new(
            &change.address,
            Suffix::Other(suffix),
            NodeKind::Orphan(id),
            change.span(),
        ));
    }
}
