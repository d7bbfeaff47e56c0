//! One apply, with some operations made to fail.

use std::num::NonZeroUsize;

use planscope_graph::{Direction, NodeId, Stage};
use planscope_plan::{EdgeKind, OrderGraph, Plan};
use planscope_protocol::{JobStatus, PlayState};

use crate::failures::{Outcome, fail};
use crate::names::{is_work, named_work};

pub struct Walk {
    /// By [`NodeId::index`].
    turns: Vec<Turn>,
    pub rounds: u32,
    /// By entry of [`PlayState::failing`], how each of its nodes fails.
    pub failures: Vec<Vec<(NodeId, Outcome)>>,
}

#[derive(Clone, Copy, Default)]
pub struct Turn {
    pub start: u32,
    pub end: u32,
    pub status: JobStatus,
}

impl Walk {
    pub fn new(plan: &Plan, graph: &OrderGraph, state: &PlayState) -> Self {
        let outcomes = |(name, &point): (&String, _)| {
            let nodes = named_work(graph, name).into_iter().filter(|&node| is_work(graph.node(node)));
            nodes.map(|node| (node, fail(plan, graph, node, point))).collect::<Vec<_>>()
        };
        let failures: Vec<_> = state.failing.iter().map(outcomes).collect();
        let mut turns = vec![Turn::default(); graph.node_bound()];
        for (node, outcome) in failures.iter().flatten() {
            turns[node.index()].status = outcome.status;
        }
        let halting = failures.iter().flatten().filter(|(_, outcome)| outcome.status != JobStatus::Tolerated);
        let behind = halting.clone().flat_map(|&(node, _)| graph.holds_up(node)).map(|edge| edge.from);
        let mut skipped = graph.reach(behind, Direction::Dependents);
        // An action that never starts drags nothing down.
        let dragging: Vec<_> = halting
            .clone()
            .filter(|(node, outcome)| !outcome.drags.is_empty() && !skipped[node.index()])
            .collect();
        let mut held_up = Vec::new();
        for (action, outcome) in dragging {
            let edges = outcome.drags.iter().flat_map(|&(node, _)| graph.holds_up(node));
            let behind =
                edges.filter(|edge| edge.reason.kind != EdgeKind::AfterTrigger).map(|edge| edge.from);
            let reached = graph.reach(behind, Direction::Dependents);
            skipped.iter_mut().zip(&reached).for_each(|(is_skipped, is_reached)| *is_skipped |= is_reached);
            for &(node, status) in outcome.drags.iter().filter(|(_, status)| *status != JobStatus::Done) {
                turns[node.index()].status = status;
            }
            held_up.push((*action, reached));
        }

        let parallelism = match plan.capabilities().has_parallelism {
            false => NonZeroUsize::MAX,
            true => NonZeroUsize::new(state.parallelism as usize).unwrap_or(NonZeroUsize::MIN),
        };
        let duration = |node: NodeId| u32::from(is_work(graph.node(node)) && !skipped[node.index()]);
        for progress in graph.schedule(parallelism, duration) {
            let turn = &mut turns[progress.node.index()];
            match progress.stage {
                Stage::Started => turn.start = progress.time as u32,
                Stage::Finished => turn.end = progress.time as u32,
            }
        }
        for (action, reached) in held_up {
            let failed_at = turns[action.index()].end;
            for (turn, _) in turns.iter_mut().zip(reached).filter(|(_, is_reached)| *is_reached) {
                turn.start = turn.start.max(failed_at);
            }
        }
        // After a failure, CloudFormation starts nothing more. The others go on with all that is independent.
        let halts =
            halting.filter(|(node, _)| !skipped[node.index()]).map(|(node, _)| turns[node.index()].end);
        let stop = halts.min().filter(|_| plan.capabilities().rolls_back).unwrap_or(u32::MAX);
        for (turn, is_skipped) in turns.iter_mut().zip(skipped) {
            if is_skipped || turn.start >= stop {
                let time = turn.start.min(stop);
                *turn = Turn { start: time, end: time, status: JobStatus::Skipped };
            }
        }
        Self { rounds: turns.iter().map(|turn| turn.end).max().unwrap_or(0), turns, failures }
    }

    pub fn turn(&self, node: NodeId) -> Turn {
        self.turns[node.index()]
    }

    pub fn succeeds(&self, node: NodeId) -> bool {
        matches!(self.turn(node).status, JobStatus::Done | JobStatus::Tolerated)
    }
}

/// The path with the most work on it, from what goes first.
pub fn longest_chain(graph: &OrderGraph) -> Vec<NodeId> {
    let mut best: Vec<(u32, Option<NodeId>)> = vec![(0, None); graph.node_bound()];
    let mut done = vec![false; graph.node_bound()];
    for node in graph.components().into_iter().flatten() {
        let earlier = graph.waits_for(node).map(|edge| edge.to).filter(|earlier| done[earlier.index()]);
        let previous = earlier.max_by_key(|earlier| best[earlier.index()].0);
        let length = previous.map_or(0, |previous| best[previous.index()].0);
        best[node.index()] = (length + u32::from(is_work(graph.node(node))), previous);
        done[node.index()] = true;
    }
    let ends = graph.nodes().filter(|(_, node)| is_work(node)).map(|(id, _)| id);
    let last = ends.max_by_key(|node| best[node.index()].0);
    let mut chain: Vec<NodeId> = std::iter::successors(last, |node| best[node.index()].1).collect();
    chain.reverse();
    chain
}
