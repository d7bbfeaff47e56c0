//! The order of a stack update: creates and updates, and then the clean-up phase.
//!
//! ```text
//! Queue (new) <- Function (update) <- (clean-up) <- Queue (delete)
//! ```
//! An arrow points at what is waited for.

use std::collections::{BTreeMap, BTreeSet};

use ecow::EcoString;
use planscope_graph::{NodeId, PassLabel};
use planscope_plan::{
    Action, Address, Change, EdgeKind, EdgeReason, NodeKind, Operation, OrderGraph, Section, StackEdge,
};

use super::{GraphBuilder, because, node, numbered, whole};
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
    let mut builder = GraphBuilder::new(after, changes, " (resolve)");
    builder.add_changes(changes);
    builder.connect();
    let deletions = builder.add_clean_up(changes);
    builder.graph.begin_pass(DELETE_ORDER);
    let mut drawn = BTreeSet::new();
    for (name, &dependent) in &deletions {
        for read in before.into_iter().flat_map(|before| before.dependencies(name)) {
            if let Some(&dependency) = deletions.get(&read.name).filter(|&&it| drawn.insert((it, dependent)))
            {
                builder.graph.add_edge(
                    dependency,
                    dependent,
                    because(StackEdge::DependentDeletedFirst, Some(read.span)),
                );
            }
        }
    }
    builder.graph
}

impl GraphBuilder<'_> {
    fn add_changes(&mut self, changes: &[Change]) {
        self.graph.begin_pass(CHANGES);
        for (id, change) in numbered(changes) {
            let key = (Section::Resources, change.address.text().clone());
            let operation = match change.action {
                Action::Update => Operation::Update,
                action if action.creates() => Operation::Create,
                _ => continue,
            };
            let Some(&declaration) = self.declared.get(&key) else { continue };
            let mut add = |suffix, operation| {
                let added = self.graph.add_node(node(
                    &change.address,
                    suffix,
                    NodeKind::Operation { change: id, operation },
                    whole(change),
                ));
                self.graph.add_edge(
                    added,
                    declaration,
                    EdgeReason { kind: EdgeKind::InstanceOf, span: None },
                );
                added
            };
            let new = add("", operation);
            if change.action == Action::DeleteThenCreate {
                let old = add(" (delete)", Operation::Destroy);
                self.graph.add_edge(new, old, because(StackEdge::DeleteBeforeCreate, None));
            }
            self.done.insert(key, new);
        }
    }

    /// Gives the node that ends each old resource, by logical id.
    fn add_clean_up<'c>(&mut self, changes: &'c [Change]) -> BTreeMap<&'c EcoString, NodeId> {
        self.graph.begin_pass(CLEAN_UP);
        let mut deletions = BTreeMap::new();
        for (id, change) in numbered(changes) {
            let (suffix, operation) = match change.action {
                Action::Delete | Action::CreateThenDelete => (" (delete)", Operation::Destroy),
                Action::Forget | Action::CreateThenForget => (" (retain)", Operation::Forget),
                _ => continue,
            };
            let kind = NodeKind::Operation { change: id, operation };
            deletions.insert(
                change.address.text(),
                self.graph.add_node(node(&change.address, suffix, kind, whole(change))),
            );
        }
        if !deletions.is_empty() && !self.done.is_empty() {
            let phase = self.graph.add_node(node(&Address::label("(clean-up)"), "", NodeKind::CleanUp, None));
            for &change in self.done.values() {
                self.graph.add_edge(phase, change, because(StackEdge::CleanUpAfterChanges, None));
            }
            for &deletion in deletions.values() {
                self.graph.add_edge(deletion, phase, because(StackEdge::InCleanUp, None));
            }
        }
        deletions
    }
}
