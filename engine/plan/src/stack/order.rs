//! The parts of a stack's apply graph that are the same whether its change set was computed or read from a file.

use std::collections::BTreeMap;

use planscope_graph::NodeId;
use planscope_syntax::Span;

use super::StackEdge;
use crate::{
    Action, Address, Change, ChangeId, EdgeKind, EdgeReason, Node, NodeKind, Operation, OrderGraph, Suffix,
};

impl StackEdge {
    pub fn at(self, span: Option<Span>) -> EdgeReason {
        EdgeReason { kind: EdgeKind::Stack(self), span }
    }
}

/// The node for one operation on a stack's resource.
pub fn stack_operation(id: ChangeId, change: &Change, operation: Operation) -> Node {
    let suffix = match operation {
        Operation::Destroy => Suffix::Removal("delete"),
        Operation::Forget => Suffix::Removal("retain"),
        _ => Suffix::None,
    };
    Node::new(&change.address, suffix, NodeKind::Operation { change: id, operation }, change.span())
}

/// Adds the clean-up phase: a node that deletes or retains each old resource, after all the creates and updates in
/// `updates`. Returns those nodes by logical id.
pub fn add_clean_up<'c>(
    graph: &mut OrderGraph,
    changes: &'c [Change],
    updates: impl ExactSizeIterator<Item = NodeId>,
) -> BTreeMap<&'c str, NodeId> {
    let mut deletions = Vec::new();
    for (id, change) in (0..).map(ChangeId).zip(changes) {
        let operation = match change.action {
            Action::Delete | Action::CreateThenDelete => Operation::Destroy,
            Action::Forget | Action::CreateThenForget => Operation::Forget,
            _ => continue,
        };
        deletions.push((change.address.as_str(), graph.add_node(stack_operation(id, change, operation))));
    }
    if !deletions.is_empty() && updates.len() > 0 {
        let phase =
            graph.add_node(Node::new(&Address::label("(clean-up)"), Suffix::None, NodeKind::CleanUp, None));
        for update in updates {
            graph.add_edge(phase, update, StackEdge::CleanUpAfterChanges.at(None));
        }
        for &(_, deletion) in &deletions {
            graph.add_edge(deletion, phase, StackEdge::InCleanUp.at(None));
        }
    }
    deletions.into_iter().collect()
}
