//! Applies `-target` and `-exclude` a second time, to the apply graph, as the real tools do.
//!
//! The apply graph's edges are finer than the plan graph's, so a planned change can be left out. With
//! `-target=b` and a reference from `b` to `a[0]`, all of `a` is planned, but only `a[0]` is applied.

use planscope_graph::{Direction, NodeId, PassLabel};
use planscope_plan::{NodeKind, Operation};
use planscope_syntax::Diagnostic;

use super::builder::{Builder, OperationNode};
use crate::declarations::DeclarationId;
use crate::filter::Filter;

const LEFT_OUT: PassLabel = PassLabel {
    name: "left-out",
    rule: "The targets and exclusions are applied again to the operations. One that no target waits for, or that \
           waits for something excluded, is planned but never run.",
};

/// Removes the operations that will not run, and returns a warning if there are any.
pub(super) fn leave_out(builder: &mut Builder<'_>, filter: &Filter, needed: &[bool]) -> Option<Diagnostic> {
    let blocks =
        builder.declarations.resources().map(|(id, _)| id).filter(|&id| needed[builder.nodes[id].index()]);
    let is_named = |&id: &DeclarationId| {
        builder.declarations.block_address(id).is_some_and(|block| filter.touches(&block))
    };
    let named_blocks: Vec<NodeId> = blocks.filter(is_named).map(|id| builder.nodes[id]).collect();
    let wanted = match filter {
        Filter::Everything => return None,
        Filter::Only(_) => targeted(builder, filter, named_blocks),
        Filter::Except(_) => not_excluded(builder, filter, named_blocks),
    };
    let graph = &mut builder.graph;
    let runs = graph.reach(wanted, Direction::Dependencies);
    let gate = graph.nodes().find(|(_, node)| node.kind == NodeKind::CheckGate).map(|(id, _)| id);
    let dropped: Vec<NodeId> =
        builder.steps.iter().map(|step| step.node).chain(gate).filter(|node| !runs[node.index()]).collect();
    if !dropped.is_empty() {
        graph.begin_pass(LEFT_OUT);
        dropped.into_iter().for_each(|node| graph.remove_node(node));
    }
    let is_missed = |step: &&OperationNode<'_>| {
        !runs[step.node.index()] && !matches!(step.operation, Operation::Verify | Operation::Open)
    };
    let mut missed = builder.steps.iter().filter(is_missed);
    let first = graph.node(missed.next()?.node);
    let others = match missed.count() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    let detail =
        format!("Applying this partial plan will skip {}{others}, although the plan lists it.", first.name);
    let hint = "Target its address too, or plan again with nothing left out.";
    Some(Diagnostic::warning("Planned but not applied", detail).at(first.span).with_hint(hint))
}

fn targeted(builder: &Builder<'_>, filter: &Filter, named_blocks: Vec<NodeId>) -> Vec<NodeId> {
    let steps =
        builder.steps.iter().filter(|step| filter.admits(&step.planned.address)).map(|step| step.node);
    let actions = builder.graph.nodes().filter(|(_, node)| matches!(node.kind, NodeKind::Invocation(_)));
    steps.chain(actions.map(|(id, _)| id)).chain(named_blocks).collect()
}

/// The operations that run under `-exclude`. Excluding one instance drops everything that waits for its
/// block, apart from the block's other instances.
fn not_excluded(builder: &Builder<'_>, filter: &Filter, named_blocks: Vec<NodeId>) -> Vec<NodeId> {
    let behind = builder.graph.reach(named_blocks, Direction::Dependents);
    let is_kept = |step: &&OperationNode<'_>| {
        !behind[step.node.index()] || filter.touches(&step.planned.address.config())
    };
    builder.steps.iter().filter(is_kept).map(|step| step.node).collect()
}
