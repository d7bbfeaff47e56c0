//! Adds graph nodes for the closed modules that only Before calls. After has no declaration to make them from.

use planscope_graph::{NodeId, PassLabel};
use planscope_plan::{Action, Address, EdgeKind, EdgeReason, Node, NodeKind, OrderGraph, Plan, Suffix};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{BeforeSide, FoundSpot};
use crate::declarations::{DeclarationId, Declarations, Kind};

const REMOVED_MODULES: PassLabel = PassLabel {
    name: "removed-modules",
    rule: "A module whose files are not here is destroyed as one: after what depended on it, and before what it \
           depended on.",
};

pub(super) fn add_nodes(before: &BeforeSide<'_>, found: &[FoundSpot], plan: &mut Plan) {
    let is_removed = |it: &&FoundSpot| it.spot.action().is_some_and(|action| action != Action::Create);
    let removed: FxHashSet<&str> = found.iter().filter(is_removed).map(|it| it.spot.block.as_str()).collect();
    if removed.is_empty() {
        return;
    }
    let declarations = before.declarations();
    let is_wanted =
        |kind: Kind<'_>, address: &str| matches!(kind, Kind::RemoteModule(_)) && removed.contains(address);
    let calls: Vec<DeclarationId> =
        declarations.iter().filter(|(_, it)| is_wanted(it.kind, &it.address)).map(|(id, _)| id).collect();
    add_missing(&mut plan.plan_graph, declarations, &calls, Suffix::Other(" (orphan)".into()));
    let nodes = add_missing(&mut plan.apply_graph, declarations, &calls, Suffix::Removal("destroy"));
    order(&mut plan.apply_graph, declarations, nodes);
}

/// Adds a node for each call that the graph lacks. A call that only lost some instances has a node already.
fn add_missing(
    graph: &mut OrderGraph,
    declarations: &Declarations<'_>,
    calls: &[DeclarationId],
    suffix: Suffix,
) -> FxHashMap<Address, Vec<NodeId>> {
    let closed = graph.nodes().filter(|(_, node)| node.kind == NodeKind::RemoteModule);
    let present: FxHashSet<Address> = closed.map(|(_, node)| node.address.clone()).collect();
    let missing: Vec<_> =
        calls.iter().map(|&id| &declarations[id]).filter(|it| !present.contains(&it.address)).collect();
    if !missing.is_empty() {
        graph.begin_pass(REMOVED_MODULES);
    }
    let add = |call: &crate::declarations::Declaration<'_>| {
        let node =
            graph.add_node(Node::new(&call.address, suffix.clone(), NodeKind::RemoteModule, call.span));
        (call.address.clone(), vec![node])
    };
    missing.into_iter().map(add).collect()
}

/// Orders the removed modules among the destroys, backwards along Before's references. The destroys on either
/// side of a module are already ordered through it, so these edges close no cycle.
fn order(graph: &mut OrderGraph, declarations: &Declarations<'_>, modules: FxHashMap<Address, Vec<NodeId>>) {
    if modules.is_empty() {
        return;
    }
    let mut destroys = modules.clone();
    for (id, node) in graph.nodes().filter(|(_, node)| node.removes()) {
        destroys.entry(node.address.without_keys()).or_default().push(id);
    }
    let is_end = |id: DeclarationId| {
        declarations[id].is_managed() || matches!(declarations[id].kind, Kind::RemoteModule(_))
    };
    for (id, dependent) in declarations.iter().filter(|(id, _)| is_end(*id)) {
        let Some(first) = destroys.get(&dependent.address) else { continue };
        let (mut pending, mut seen) = (vec![id], FxHashSet::default());
        while let Some(next) = pending.pop() {
            for used in declarations[next].prerequisites().filter(|used| seen.insert(used.target)) {
                let address = &declarations[used.target].address;
                if !is_end(used.target) {
                    pending.push(used.target);
                } else if modules.contains_key(address) || modules.contains_key(&dependent.address) {
                    let reason =
                        EdgeReason { kind: EdgeKind::DependentDestroyedFirst, span: used.reason.span };
                    // One end is a module's single node, so this does not add n × m edges.
                    for &later in destroys.get(address).into_iter().flatten() {
                        first.iter().for_each(|&earlier| _ = graph.add_edge(later, earlier, reason));
                    }
                }
            }
        }
    }
}
