//! Presents the log of a real apply for the player. Its times are milliseconds and not rounds.

use std::collections::VecDeque;

use planscope_graph::NodeId;
use planscope_plan::{NodeKind, Operation, Replay, ReplayedRun, RunOutcome};
use planscope_protocol::{Failure, Job, JobStatus, Play};
use planscope_simulate::is_work;
use rustc_hash::FxHashMap;

use crate::present::Presenter;

const MAX_FAILURES: usize = 20;

impl Presenter<'_> {
    pub(super) fn replay(&self, replay: &Replay) -> Play {
        let graph = &self.scene.graph;
        let mut waiting: FxHashMap<(&str, Option<u8>), VecDeque<NodeId>> = FxHashMap::default();
        let key = |operation: Option<Operation>| operation.map(|operation| operation as u8);
        for (id, node) in graph.nodes() {
            let operation = match node.kind {
                // A log has no message for forgetting an object.
                NodeKind::Operation { operation: Operation::Forget | Operation::Open, .. } => continue,
                NodeKind::Operation { operation, .. } if is_work(node) => Some(operation),
                NodeKind::Invocation(_) if is_work(node) => None,
                _ => continue,
            };
            waiting.entry((&node.address, key(operation))).or_default().push_back(id);
        }
        // Every run gets at least a millisecond, so that the player's cursor can stop inside it.
        let end_of = |run: &ReplayedRun| run.end.max(run.start + 1);
        let rounds = replay.runs.iter().map(end_of).max().unwrap_or(1);
        let label = |id| self.job_label(id);
        let mut jobs = Vec::new();
        for run in &replay.runs {
            let node =
                waiting.get_mut(&(run.address.as_str(), key(run.operation))).and_then(VecDeque::pop_front);
            let (end, status) = match run.ending {
                RunOutcome::Done => (end_of(run), JobStatus::Done),
                RunOutcome::Tolerated => (end_of(run), JobStatus::Tolerated),
                RunOutcome::Failed => (end_of(run), JobStatus::Failed),
                RunOutcome::Tainted => (end_of(run), JobStatus::Tainted),
                RunOutcome::Unseen => (rounds + 1, JobStatus::Done),
            };
            let (card, label) =
                (node.and_then(|id| self.card_id(id)), node.map_or(format!("`{}`", run.address), label));
            jobs.push(Job { card, label, ready: run.start, start: run.start, end, status, undo: None });
        }
        let mut unstarted: Vec<NodeId> = waiting.into_values().flatten().collect();
        unstarted.sort_unstable();
        // If the log is cut short, these may have run later, so they are placed past its end.
        let time = rounds + u32::from(!replay.is_whole);
        let skipped = |id| Job {
            card: self.card_id(id),
            label: label(id),
            ready: time,
            start: time,
            end: time,
            status: JobStatus::Skipped,
            undo: None,
        };
        jobs.extend(unstarted.into_iter().map(skipped));

        let failed = replay.runs.iter().filter(|run| {
            matches!(run.ending, RunOutcome::Failed | RunOutcome::Tainted | RunOutcome::Tolerated)
        });
        let cut = (!replay.is_whole)
            .then(|| self.source_map.reason("The log stops before the apply has ended.", None));
        Play {
            rounds,
            jobs,
            failures: failed.take(MAX_FAILURES).map(|run| self.real_failure(run)).collect(),
            aftermath: cut.into_iter().collect(),
            ..Play::default()
        }
    }

    fn real_failure(&self, run: &ReplayedRun) -> Failure {
        let errors = self
            .plan
            .diagnostics
            .iter()
            .filter(|it| it.is_error() && it.address.as_ref() == Some(run.address.text()));
        let mut consequences: Vec<_> = errors
            .map(|error| {
                let detail = error.detail.split("\n\n").next().unwrap_or_default();
                self.source_map
                    .reason(format!("{}. {detail}", error.summary.trim_end_matches('.')), error.span)
            })
            .collect();
        let outcome = match run.ending {
            RunOutcome::Tainted => Some("The object exists and is tainted, so the next plan replaces it."),
            RunOutcome::Tolerated => Some("A provisioner failed, and the apply went on."),
            _ => consequences.is_empty().then_some("The log has no error under this address. See Problems."),
        };
        consequences.extend(outcome.map(|text| self.source_map.reason(text, Some(run.span))));
        Failure { name: run.address.to_string(), has_provisioners: false, consequences }
    }
}
