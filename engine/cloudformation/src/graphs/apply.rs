//! The order of a stack update: creates and updates, and then the clean-up phase.
//!
//! ```text
//! Queue (new) <- Function (update) <- (clean-up) <- Queue (delete)
//! ```
//! An arrow points at what is waited for.

use std::collections::BTreeSet;

use planscope_graph::PassLabel;
use planscope_plan::{
    Action, Change, ChangeId, EdgeKind, EdgeReason, Operation, OrderGraph, Section, StackEdge, Suffix,
    add_clean_up, stack_operation,
};

use super::GraphBuilder;
use crate::stack::ResolvedStack;

const CHANGES: PassLabel = PassLabel {
    name: "changes",
    rule: "Each resource that is added, modified or replaced gets a node that creates or updates it. A few types delete \
           the old resource just before its replacement is created.",
};
const CLEAN_UP: PassLabel = PassLabel {
    name: "clean-up",
    rule: "Removed and replaced resources are deleted only after every create and update has succeeded, so that a \
           failed update can roll back.",
};
const DELETE_ORDER: PassLabel = PassLabel {
    name: "delete-order",
    rule: "Deleting runs backwards: what depended on a resource in the deployed template is deleted before it.",
};

pub(crate) fn build(before: Option<&ResolvedStack>, after: &ResolvedStack, changes: &[Change]) -> OrderGraph {
    let mut builder = GraphBuilder::new(after, changes, Suffix::Other(" (resolve)".into()));
    builder.add_changes(changes);
    builder.connect();
    let GraphBuilder { mut graph, done, .. } = builder;
    graph.begin_pass(CLEAN_UP);
    let deletions = add_clean_up(&mut graph, changes, done.into_values());
    graph.begin_pass(DELETE_ORDER);
    let mut drawn = BTreeSet::new();
    for (&name, &dependent) in &deletions {
        for read in before.into_iter().flat_map(|before| before.dependencies(name)) {
            if let Some(&dependency) = deletions.get(read.name.as_str())
                && drawn.insert((dependency, dependent))
            {
                graph.add_edge(dependency, dependent, StackEdge::DependentDeletedFirst.at(Some(read.span)));
            }
        }
    }
    graph
}

impl GraphBuilder<'_> {
    fn add_changes(&mut self, changes: &[Change]) {
        self.graph.begin_pass(CHANGES);
        for (id, change) in (0..).map(ChangeId).zip(changes) {
            let key = (Section::Resources, change.address.text().clone());
            let operation = match change.action {
                Action::Update => Operation::Update,
                action if action.creates() => Operation::Create,
                _ => continue,
            };
            let Some(&declaration) = self.declared.get(&key) else { continue };
            let mut add = |operation| {
                let added = self.graph.add_node(stack_operation(id, change, operation));
                let reason = EdgeReason { kind: EdgeKind::InstanceOf, span: None };
                self.graph.add_edge(added, declaration, reason);
                added
            };
            let new = add(operation);
            if change.action == Action::DeleteThenCreate {
                let old = add(Operation::Destroy);
                self.graph.add_edge(new, old, StackEdge::DeleteBeforeCreate.at(None));
            }
            self.done.insert(key, new);
        }
    }
}
