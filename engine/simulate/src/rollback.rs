//! How CloudFormation undoes a deployment that fails: first it restores what it modified, and then it deletes
//! what it created, dependents first.

use planscope_graph::NodeId;
use planscope_plan::{Action, Change, NodeKind, Operation, OrderGraph, Plan};
use planscope_protocol::JobStatus;
use planscope_value::Value;
use planscope_vocabulary::first_of;
use rustc_hash::FxHashMap;

use crate::Sentence;
use crate::apply::Simulation;

const MAX_NAMES: usize = 5;

#[derive(Default)]
pub struct Rollback {
    /// The round in which each operation is undone, counted from the start of the deployment.
    pub starts: FxHashMap<NodeId, u32>,
    pub sentences: Vec<Sentence>,
}

/// What the rollback does about an operation that succeeded.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Undo {
    Restore,
    /// The old resource was deleted first, so it is made anew.
    Recreate,
    Delete,
    Retain,
}

impl Rollback {
    /// The rollback is empty unless the plan is a change set and an operation of the simulation fails.
    pub fn new(plan: &Plan, graph: &OrderGraph, simulation: &Simulation) -> Self {
        let has_failed = graph.nodes().any(|(id, _)| simulation.run(id).status == JobStatus::Failed);
        let Some(stack) = plan.stack().filter(|_| has_failed) else { return Self::default() };
        let undo_of = |id: NodeId| {
            let NodeKind::Operation { change, operation } = graph.node(id).kind else { return None };
            plan.change(change).filter(|_| simulation.succeeds(id)).map(|change| undo_of(change, operation))
        };
        let mut order: Vec<NodeId> = graph.components().into_iter().flatten().collect();
        let mut rollback = Self::default();
        let is_restored = |id| matches!(undo_of(id), Some(Undo::Restore | Undo::Recreate));
        let earlier = |id| graph.waits_for(id).map(|edge| edge.to).collect();
        let restored = rollback.schedule(&order, simulation.rounds, is_restored, earlier);
        order.reverse();
        let later = |id| graph.holds_up(id).map(|edge| edge.from).collect();
        rollback.schedule(&order, restored, |id| undo_of(id) == Some(Undo::Delete), later);

        let mut tell = |wanted: Undo, words: &str| {
            let nodes = graph.nodes().filter(|&(id, _)| undo_of(id) == Some(wanted));
            let mut nodes: Vec<_> = nodes.map(|(_, node)| (&node.address, node.span)).collect();
            nodes.dedup();
            let names: Vec<String> = nodes.iter().map(|(name, _)| format!("`{name}`")).collect();
            let text = format!("{words}: {}.", first_of(&names, MAX_NAMES));
            rollback.sentences.extend(nodes.first().map(|&(_, span)| (text, span)));
        };
        tell(Undo::Restore, "The rollback puts the old properties back");
        tell(Undo::Recreate, "What was deleted before its replacement is created anew");
        tell(
            Undo::Delete,
            match stack.is_update {
                true => "The rollback's own clean-up phase deletes what this update created",
                false => "The rollback deletes what was created, dependents first",
            },
        );
        tell(Undo::Retain, "`DeletionPolicy: Retain` leaves behind, outside the stack");
        let ending = match stack.is_update {
            true => {
                "The stack ends in `UPDATE_ROLLBACK_COMPLETE`, on the old template and with its old resources."
            }
            false => {
                "The stack ends in `ROLLBACK_COMPLETE`. It must be deleted before it can be created again."
            }
        };
        rollback.sentences.push((ending.to_owned(), None));
        rollback
    }

    /// Gives each node that `takes_part` the first round after the nodes that it `follows`. Returns the round by
    /// which all are done.
    fn schedule(
        &mut self,
        order: &[NodeId],
        start: u32,
        takes_part: impl Fn(NodeId) -> bool,
        follows: impl Fn(NodeId) -> Vec<NodeId>,
    ) -> u32 {
        let mut ends: FxHashMap<NodeId, u32> = FxHashMap::default();
        for &node in order {
            let ready =
                follows(node).iter().filter_map(|other| ends.get(other).copied()).max().unwrap_or(start);
            self.starts.extend(takes_part(node).then_some((node, ready)));
            ends.insert(node, ready + u32::from(takes_part(node)));
        }
        ends.into_values().max().unwrap_or(start)
    }

    /// The number of rounds of the whole deployment, including the rollback.
    pub fn rounds(&self, simulation: &Simulation) -> u32 {
        self.starts.values().map(|start| start + 1).max().unwrap_or(simulation.rounds)
    }
}

fn undo_of(change: &Change, operation: Operation) -> Undo {
    let is_retained = change.after.get("DeletionPolicy").and_then(Value::as_str) == Some("Retain");
    match (change.action, operation) {
        (Action::DeleteThenCreate, _) => Undo::Recreate,
        (Action::Create, _) if is_retained => Undo::Retain,
        (_, Operation::Create) => Undo::Delete,
        _ => Undo::Restore,
    }
}
