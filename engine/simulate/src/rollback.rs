//! How CloudFormation undoes a deployment that fails: first it restores what it modified, and then it deletes
//! what it created, dependents first.

use planscope_graph::NodeId;
use planscope_plan::{Action, Change, NodeKind, Operation, OrderGraph, Plan};
use planscope_protocol::JobStatus;
use planscope_value::Value;
use rustc_hash::FxHashMap;

use crate::Sentence;
use crate::walk::Walk;

const MOST_NAMES: usize = 5;

#[derive(Default)]
pub struct Rollback {
    /// The round in which each operation is undone, counted from the start of the deployment.
    pub starts: FxHashMap<NodeId, u32>,
    pub sentences: Vec<Sentence>,
}

/// What the rollback does about an operation that succeeded.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Undoing {
    Restore,
    /// The old resource was deleted first, so it is made anew.
    Recreate,
    Delete,
    Retain,
}

impl Rollback {
    /// Empty unless the plan is a change set and the walk fails.
    pub fn new(plan: &Plan, graph: &OrderGraph, walk: &Walk) -> Self {
        let has_failed = graph.nodes().any(|(id, _)| walk.turn(id).status == JobStatus::Failed);
        let Some(stack) = plan.stack().filter(|_| has_failed) else { return Self::default() };
        let undoing = |id: NodeId| {
            let NodeKind::Operation { change, operation } = graph.node(id).kind else { return None };
            plan.change(change).filter(|_| walk.succeeds(id)).map(|change| undoing(change, operation))
        };
        let mut order: Vec<NodeId> = graph.components().into_iter().flatten().collect();
        let mut rollback = Self::default();
        let is_restored = |id| matches!(undoing(id), Some(Undoing::Restore | Undoing::Recreate));
        let earlier = |id| graph.waits_for(id).map(|edge| edge.to).collect();
        let restored = rollback.schedule(&order, walk.rounds, is_restored, earlier);
        order.reverse();
        let later = |id| graph.holds_up(id).map(|edge| edge.from).collect();
        rollback.schedule(&order, restored, |id| undoing(id) == Some(Undoing::Delete), later);

        let mut tell = |wanted: Undoing, words: &str| {
            let nodes = graph.nodes().filter(|&(id, _)| undoing(id) == Some(wanted));
            let mut nodes: Vec<_> = nodes.map(|(_, node)| (&node.address, node.span)).collect();
            nodes.dedup();
            let names: Vec<String> =
                nodes.iter().take(MOST_NAMES).map(|(name, _)| format!("`{name}`")).collect();
            let more = (nodes.len() > MOST_NAMES).then(|| format!(" and {} more", nodes.len() - MOST_NAMES));
            let text = format!("{words}: {}{}.", names.join(", "), more.unwrap_or_default());
            rollback.sentences.extend(nodes.first().map(|&(_, span)| (text, span)));
        };
        tell(Undoing::Restore, "The rollback puts the old properties back");
        tell(Undoing::Recreate, "What was deleted before its replacement is created anew");
        tell(
            Undoing::Delete,
            match stack.is_update {
                true => "The rollback's own clean-up phase deletes what this update created",
                false => "The rollback deletes what was created, dependents first",
            },
        );
        tell(Undoing::Retain, "`DeletionPolicy: Retain` leaves behind, outside the stack");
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

    /// Gives a round to each node that `takes_part`, after those that it `follows`, and tells when all are done.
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

    /// How many rounds the walk takes with its rollback.
    pub fn rounds(&self, walk: &Walk) -> u32 {
        self.starts.values().map(|start| start + 1).max().unwrap_or(walk.rounds)
    }
}

fn undoing(change: &Change, operation: Operation) -> Undoing {
    let is_retained = change.after.get("DeletionPolicy").and_then(Value::as_str) == Some("Retain");
    match (change.action, operation) {
        (Action::DeleteThenCreate, _) => Undoing::Recreate,
        (Action::Create, _) if is_retained => Undoing::Retain,
        (_, Operation::Create) => Undoing::Delete,
        _ => Undoing::Restore,
    }
}
