//! Where destroys go in the apply graph.
//!
//! A subnet depends on its VPC, and both are replaced. Each arrow reads "waits for":
//!
//! ```text
//! ordinarily:             subnet → vpc → vpc (destroy) → subnet (destroy)
//! create_before_destroy:  vpc (destroy) → subnet (destroy) → subnet → vpc
//! ```
//!
//! These edges follow what each object depended on when it was last applied, not the new configuration.

mod relatives;

use planscope_eval::Flavor;
use planscope_graph::{Direction, EdgeId, NodeId, PassLabel};
use planscope_plan::{EdgeKind, EdgeReason, NodeKind, Operation, OrderGraph};
use planscope_syntax::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use self::relatives::Relatives;
use super::builder::{Builder, OperationNode};
use super::groups::members;
use crate::lineage::Lineage;

const DESTROY_ORDER: PassLabel = PassLabel {
    name: "destroy-order",
    rule: "Destroying runs backwards: an object goes only after all that depended on it. Old objects also go before \
           anything that they were linked to is created or updated.",
};
const CREATE_BEFORE_DESTROY: PassLabel = PassLabel {
    name: "create-before-destroy",
    rule: "With create_before_destroy, the edges between a destroy and the changes around it are turned round, so \
           the old object stays until nothing needs it.",
};
const PROVIDER_LOOPS: PassLabel = PassLabel {
    name: "provider-loops",
    rule: "When one provider is configured from another's resource, an edge between their destroys can close a \
           loop. Such an edge is withdrawn.",
};

/// The part that an operation plays in destroy ordering.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum DestroyRole {
    /// A create, update or read.
    Change,
    EarlyDestroy,
    /// A destroy under `create_before_destroy`, or that of a deposed object.
    LateDestroy,
}

fn role(step: &OperationNode<'_>, flavor: Flavor) -> Option<DestroyRole> {
    match step.operation {
        Operation::Create | Operation::Update | Operation::Read | Operation::Unknown => {
            Some(DestroyRole::Change)
        }
        Operation::Verify | Operation::Open => None,
        // Terraform orders a forget as it does an early destroy; OpenTofu leaves it out.
        Operation::Forget if flavor == Flavor::OpenTofu => None,
        Operation::Destroy if step.planned.destroys_late => Some(DestroyRole::LateDestroy),
        Operation::Destroy | Operation::Forget => Some(DestroyRole::EarlyDestroy),
    }
}

pub(super) fn add(builder: &mut Builder<'_>, lineage: &Lineage) {
    let flavor = builder.flavor();
    let operations: Vec<(OperationNode<'_>, DestroyRole)> =
        builder.steps.iter().filter_map(|step| Some((*step, role(step, flavor)?))).collect();
    let graph = &mut builder.graph;
    graph.begin_pass(DESTROY_ORDER);
    if operations.iter().all(|(_, role)| *role == DestroyRole::Change) {
        return graph.begin_pass(CREATE_BEFORE_DESTROY);
    }
    let mut relatives = Relatives::new(lineage, &operations);
    let to_late_destroys = order_destroys(graph, &mut relatives, &operations);
    graph.begin_pass(CREATE_BEFORE_DESTROY);
    reverse_late_destroys(graph, &mut relatives, &operations, to_late_destroys);
    if builder.declarations.iter().any(|(_, declaration)| declaration.is_configured_provider()) {
        withdraw_provider_loops(graph, &builder.steps);
    }
}

/// Makes each destroy wait for its dependents' destroys, and each change for the destroys around it. Returns
/// the edges from changes to late destroys, which `create_before_destroy` then reverses.
fn order_destroys<'a>(
    graph: &mut OrderGraph,
    relatives: &mut Relatives<'a>,
    operations: &[(OperationNode<'a>, DestroyRole)],
) -> Vec<EdgeId> {
    let mut to_late_destroys = Vec::new();
    for (step, role) in operations {
        for destroy in [DestroyRole::EarlyDestroy, DestroyRole::LateDestroy] {
            let mut wait = |graph: &mut OrderGraph, targets: Vec<(NodeId, Option<Span>)>, kind| {
                for (target, span) in targets {
                    let edge = graph.add_edge(step.node, target, EdgeReason { kind, span });
                    if *role == DestroyRole::Change && destroy == DestroyRole::LateDestroy {
                        to_late_destroys.push(edge);
                    }
                }
            };
            let dependents = relatives.find(graph, step, Direction::Dependents, destroy);
            if *role != DestroyRole::Change {
                wait(graph, dependents, EdgeKind::DependentDestroyedFirst);
                continue;
            }
            wait(graph, relatives.of_same_instance(step, destroy), EdgeKind::DestroyBeforeCreate);
            wait(graph, dependents, EdgeKind::DependentDestroyedBeforeChange);
            let dependencies = relatives.find(graph, step, Direction::Dependencies, destroy);
            wait(graph, dependencies, EdgeKind::DependencyDestroyedBeforeChange);
        }
    }
    to_late_destroys
}

/// Makes each late destroy wait for the changes that waited for it. An edge between two operations is simply
/// reversed. An edge to a junction is removed, and the junction's members get edges of their own.
fn reverse_late_destroys<'a>(
    graph: &mut OrderGraph,
    relatives: &mut Relatives<'a>,
    operations: &[(OperationNode<'a>, DestroyRole)],
    edges: Vec<EdgeId>,
) {
    let mut waiting: FxHashMap<(NodeId, NodeId), EdgeId> =
        edges.iter().map(|&id| ((graph.edge(id).from, graph.edge(id).to), id)).collect();
    for (step, _) in operations.iter().filter(|(_, role)| *role == DestroyRole::LateDestroy) {
        let mut changes = relatives.of_same_instance(step, DestroyRole::Change);
        changes.extend(relatives.find(graph, step, Direction::Dependents, DestroyRole::Change));
        changes.extend(relatives.find(graph, step, Direction::Dependencies, DestroyRole::Change));
        for (change, link) in changes {
            let reason =
                EdgeReason { kind: EdgeKind::CreateBeforeDestroy, span: step.planned.late_span.or(link) };
            match waiting.remove(&(change, step.node)) {
                Some(edge) => graph.reverse_edge(edge, reason),
                None => graph.add_edge(step.node, change, reason),
            };
        }
    }
    edges.into_iter().for_each(|edge| graph.remove_edge(edge));
}

/// Removes the edges between two providers' operations that close a cycle.
///
/// Say a cluster's credentials configure the provider of its workloads, and both are replaced. Destroying the old
/// workloads needs that provider, which needs the new cluster, which would wait for the old workloads to be destroyed.
fn withdraw_provider_loops(graph: &mut OrderGraph, steps: &[OperationNode<'_>]) {
    let has_provider = |nodes: &Vec<NodeId>| {
        nodes.len() > 1 && nodes.iter().any(|&node| graph.node(node).kind == NodeKind::Provider)
    };
    let looping: FxHashSet<NodeId> = graph.components().into_iter().filter(has_provider).flatten().collect();
    if looping.is_empty() {
        return;
    }
    graph.begin_pass(PROVIDER_LOOPS);
    let providers: FxHashMap<NodeId, _> =
        steps.iter().map(|step| (step.node, step.planned.provider)).collect();
    for step in steps.iter().filter(|step| looping.contains(&step.node)) {
        let edges = graph.waits_for(step.node).filter(|edge| {
            use EdgeKind::{DependentDestroyedBeforeChange, DependentDestroyedFirst};
            matches!(edge.reason.kind, DependentDestroyedFirst | DependentDestroyedBeforeChange)
                && looping.contains(&edge.to)
        });
        for (edge, target, reason) in edges.map(|edge| (edge.id, edge.to, *edge.reason)).collect::<Vec<_>>() {
            let is_safe = |node: &NodeId| {
                !looping.contains(node) || providers.get(node) == Some(&step.planned.provider)
            };
            let (safe, unsafe_members): (Vec<_>, Vec<_>) =
                members(graph, [target]).into_iter().partition(is_safe);
            if !unsafe_members.is_empty() {
                graph.remove_edge(edge);
                for member in safe {
                    graph.add_edge(step.node, member, reason);
                }
            }
        }
    }
}
