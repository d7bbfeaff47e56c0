//! The plan graph and the apply graph, each built by a list of named passes.

pub(crate) mod apply;
pub(crate) mod builder;
mod check_gate;
pub(crate) mod cycles;
mod destroy_order;
mod groups;
mod partial;
pub(crate) mod plan;
mod triggers;
mod unused;

use ecow::EcoVec;
use planscope_graph::{EdgeId, NodeId, PassLabel};
use planscope_plan::{CheckId, EdgeKind, Node, NodeKind, OrderGraph, ResourceMode, Suffix};

use crate::declarations::{Declaration, DeclarationId, Declarations, Kind, Use};
use crate::outcome::{PlannedChange, numbered};

const DECLARATIONS: PassLabel = PassLabel {
    name: "declarations",
    rule: "Each block of the configuration becomes a node. The order of files and blocks plays no part.",
};
const PROVIDERS: PassLabel = PassLabel {
    name: "providers",
    rule: "A resource waits until its provider is configured, and so for whatever that configuration uses.",
};
const MODULES: PassLabel = PassLabel {
    name: "modules",
    rule: "Everything in a module waits until the number of its instances is known. The module as a whole is done \
           when all of its contents are.",
};
const REFERENCES: PassLabel = PassLabel {
    name: "references",
    rule: "A block waits for everything that it refers to or names in depends_on, even in a branch that is not taken.",
};

/// The pass that adds the edge for a use, in either graph.
fn pass_of(used: &Use) -> PassLabel {
    match used.reason.kind {
        EdgeKind::Provider => PROVIDERS,
        EdgeKind::InModule | EdgeKind::ModuleContents => MODULES,
        _ => REFERENCES,
    }
}

/// The node of each declaration.
struct DeclarationNodes(Vec<NodeId>);

impl DeclarationNodes {
    fn add(graph: &mut OrderGraph, declarations: &Declarations<'_>) -> Self {
        // Check blocks come first in the plan's checks, in the order of their declarations.
        let mut checks = (0..).map(CheckId);
        let nodes = declarations.iter().map(|(_, declaration)| {
            let (suffix, kind) = describe(declaration, &mut checks);
            graph.add_node(Node::new(&declaration.address, suffix, kind, declaration.span))
        });
        Self(nodes.collect())
    }
}

impl std::ops::Index<DeclarationId> for DeclarationNodes {
    type Output = NodeId;

    fn index(&self, id: DeclarationId) -> &NodeId {
        &self.0[id.index()]
    }
}

/// The suffix that the real tools add to a declaration's address to name its node, and the node's kind.
fn describe(declaration: &Declaration<'_>, checks: &mut impl Iterator<Item = CheckId>) -> (Suffix, NodeKind) {
    let block = |mode| NodeKind::Block { mode, changes: EcoVec::new() };
    match declaration.kind {
        Kind::Variable { .. } if declaration.module.index() == 0 => (Suffix::None, NodeKind::Variable),
        Kind::Variable { .. } => (Suffix::Expand, NodeKind::Variable),
        Kind::Local(_) => (Suffix::Expand, NodeKind::Local),
        Kind::Output(_) => (Suffix::Expand, NodeKind::Output),
        Kind::Resource(resource) => (Suffix::Expand, block(resource.address.mode)),
        Kind::Action(_) => (Suffix::Expand, block(ResourceMode::Action)),
        Kind::Check(_) => (Suffix::Expand, NodeKind::Check(checks.next().unwrap_or(CheckId(0)))),
        Kind::Provider(_) => (Suffix::None, NodeKind::Provider),
        Kind::ModuleStart { .. } => (Suffix::Expand, NodeKind::ModuleStart),
        Kind::ModuleEnd { .. } => (Suffix::Other(" (close)".into()), NodeKind::ModuleEnd),
        Kind::RemoteModule(_) => (Suffix::Expand, NodeKind::RemoteModule),
        Kind::Missing => (Suffix::Other(" (missing)".into()), NodeKind::Missing),
    }
}

/// Lists, in each block's node, the changes to the block's instances.
fn attach_changes(graph: &mut OrderGraph, nodes: &DeclarationNodes, planned: &[PlannedChange]) {
    for (id, planned) in numbered(planned) {
        if let Some(declaration) = planned.declaration
            && let NodeKind::Block { changes, .. } = &mut graph.node_mut(nodes[declaration]).kind
        {
            changes.push(id);
        }
    }
}

const TARGETS: PassLabel = PassLabel {
    name: "targets",
    rule: "Targeting keeps only what is named and what that waits for. Excluding drops what is named and what \
           waits for it.",
};

fn drop_unselected(graph: &mut OrderGraph, nodes: &DeclarationNodes, selected: &[bool]) {
    if selected.contains(&false) {
        graph.begin_pass(TARGETS);
        for (&node, _) in nodes.0.iter().zip(selected).filter(|(_, selected)| !**selected) {
            graph.remove_node(node);
        }
    }
}

/// Removes the edges in a pass of their own, which is left out if there are none.
fn remove_edges(graph: &mut OrderGraph, pass: PassLabel, edges: Vec<EdgeId>) {
    if !edges.is_empty() {
        graph.begin_pass(pass);
        edges.into_iter().for_each(|edge| graph.remove_edge(edge));
    }
}
