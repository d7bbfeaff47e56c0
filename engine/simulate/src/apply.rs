//! Simulates one apply in rounds, with some operations made to fail.

use std::num::NonZeroUsize;

use planscope_graph::{Direction, NodeId, Stage};
use planscope_plan::{EdgeKind, OrderGraph, Plan};
use planscope_protocol::{JobStatus, PlayState};

use crate::effect::FailureEffect;
use crate::failures::fail;
use crate::names::{is_work, named_work};

pub struct Simulation {
    /// Indexed by [`NodeId::index`].
    runs: Vec<NodeRun>,
    pub rounds: u32,
    /// For each entry of [`PlayState::failing`], the nodes that it names and the effect of failing each.
    pub failures: Vec<Vec<(NodeId, FailureEffect)>>,
}

#[derive(Clone, Copy, Default)]
pub struct NodeRun {
    pub start: u32,
    pub end: u32,
    pub status: JobStatus,
}

impl Simulation {
    pub fn new(plan: &Plan, graph: &OrderGraph, state: &PlayState) -> Self {
        let effects = |(name, &point): (&String, _)| {
            let nodes = named_work(graph, name).into_iter().filter(|&node| is_work(graph.node(node)));
            nodes.map(|node| (node, fail(plan, graph, node, point))).collect::<Vec<_>>()
        };
        let failures: Vec<_> = state.failing.iter().map(effects).collect();
        let mut runs = vec![NodeRun::default(); graph.node_bound()];
        for (node, effect) in failures.iter().flatten() {
            runs[node.index()].status = effect.status;
        }
        let halting = failures.iter().flatten().filter(|(_, effect)| effect.status != JobStatus::Tolerated);
        let behind = halting.clone().flat_map(|&(node, _)| graph.holds_up(node)).map(|edge| edge.from);
        let mut skipped = graph.reach(behind, Direction::Dependents);
        // An action that is itself skipped cannot fail its resource.
        let spreading: Vec<_> = halting
            .clone()
            .filter(|(node, effect)| !effect.also_failed.is_empty() && !skipped[node.index()])
            .collect();
        let mut held_up = Vec::new();
        for (action, effect) in spreading {
            let edges = effect.also_failed.iter().flat_map(|&(node, _)| graph.holds_up(node));
            let behind =
                edges.filter(|edge| edge.reason.kind != EdgeKind::AfterTrigger).map(|edge| edge.from);
            let reached = graph.reach(behind, Direction::Dependents);
            skipped.iter_mut().zip(&reached).for_each(|(is_skipped, is_reached)| *is_skipped |= is_reached);
            for &(node, status) in effect.also_failed.iter().filter(|(_, status)| *status != JobStatus::Done)
            {
                runs[node.index()].status = status;
            }
            held_up.push((*action, reached));
        }

        let parallelism = match plan.capabilities().has_parallelism {
            false => NonZeroUsize::MAX,
            true => NonZeroUsize::new(state.parallelism as usize).unwrap_or(NonZeroUsize::MIN),
        };
        let duration = |node: NodeId| u32::from(is_work(graph.node(node)) && !skipped[node.index()]);
        for progress in graph.schedule(parallelism, duration) {
            let run = &mut runs[progress.node.index()];
            match progress.stage {
                Stage::Started => run.start = progress.time as u32,
                Stage::Finished => run.end = progress.time as u32,
            }
        }
        for (action, reached) in held_up {
            let failed_at = runs[action.index()].end;
            for (run, _) in runs.iter_mut().zip(reached).filter(|(_, is_reached)| *is_reached) {
                run.start = run.start.max(failed_at);
            }
        }
        // A tool that rolls back starts nothing after a failure. The others go on with all that is independent.
        let halts =
            halting.filter(|(node, _)| !skipped[node.index()]).map(|(node, _)| runs[node.index()].end);
        let stop = halts.min().filter(|_| plan.capabilities().rolls_back).unwrap_or(u32::MAX);
        for (run, is_skipped) in runs.iter_mut().zip(skipped) {
            if is_skipped || run.start >= stop {
                let time = run.start.min(stop);
                *run = NodeRun { start: time, end: time, status: JobStatus::Skipped };
            }
        }
        Self { rounds: runs.iter().map(|run| run.end).max().unwrap_or(0), runs, failures }
    }

    pub fn run(&self, node: NodeId) -> NodeRun {
        self.runs[node.index()]
    }

    pub fn succeeds(&self, node: NodeId) -> bool {
        matches!(self.run(node).status, JobStatus::Done | JobStatus::Tolerated)
    }
}

/// The critical path: the chain with the most operations, in the order in which they run.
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
