//! Pairs the messages that start and end each operation of an apply.

use std::collections::VecDeque;

use ecow::EcoString;
use planscope_plan::{Operation, ReplayedRun, RunOutcome};
use planscope_syntax::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

use crate::printed::started_run;

#[derive(Default)]
pub(super) struct RunTracker {
    runs: Vec<ReplayedRun>,
    /// The indexes of unfinished runs, by address and action. A deposed object shares its key with the current one.
    open: FxHashMap<(EcoString, EcoString), VecDeque<usize>>,
    /// The addresses whose provisioner failed in a run that has not ended yet.
    failed_provisioners: FxHashSet<EcoString>,
    /// When the first run started, in milliseconds since 1970.
    epoch: Option<i64>,
    now: u32,
}

impl RunTracker {
    /// Takes any message, and ignores those that are not about operations.
    pub(super) fn add_message(&mut self, kind: &str, message: &Json, span: Span) {
        let hook = &message["hook"];
        let word = hook["action"].as_str().unwrap_or_default();
        let operation = match word {
            _ if kind.starts_with("action_") => None,
            "create" => Some(Operation::Create),
            "update" => Some(Operation::Update),
            "delete" => Some(Operation::Destroy),
            "read" => Some(Operation::Read),
            "remove" | "forget" => Some(Operation::Forget),
            _ => Some(Operation::Unknown),
        };
        let address = &hook[if operation.is_some() { "resource" } else { "action" }]["addr"];
        let Some(address) = address.as_str().filter(|_| word != "noop").map(EcoString::from) else { return };
        let is_start = matches!(kind, "apply_start" | "action_start");
        let stamp = message["@timestamp"].as_str().and_then(|it| it.parse::<jiff::Timestamp>().ok());
        if let Some(stamp) =
            stamp.map(jiff::Timestamp::as_millisecond).filter(|_| is_start || !self.runs.is_empty())
        {
            let since = stamp - *self.epoch.get_or_insert(stamp);
            self.now = self.now.max(since.clamp(0, i64::from(u32::MAX / 2)) as u32);
        }
        let key = (address.clone(), word.into());
        let has_failed = match kind {
            _ if is_start => {
                self.open.entry(key).or_default().push_back(self.runs.len());
                return self.runs.push(started_run(&address, operation, self.now, span));
            }
            "provision_errored" => {
                self.failed_provisioners.insert(address);
                return;
            }
            "apply_complete" | "action_complete" => false,
            "apply_errored" | "action_errored" => true,
            _ => return,
        };
        let Some(index) = self.open.get_mut(&key).and_then(VecDeque::pop_front) else { return };
        let ending = match (has_failed, self.failed_provisioners.remove(&address)) {
            (false, false) => RunOutcome::Done,
            (false, true) => RunOutcome::Tolerated,
            (true, true) if operation == Some(Operation::Create) => RunOutcome::Tainted,
            (true, _) => RunOutcome::Failed,
        };
        self.runs[index] = ReplayedRun { end: self.now, ending, span, ..self.runs[index].clone() };
    }

    /// Whether any operation other than a read has run. Reads also happen during a plan.
    pub(super) fn has_changes(&self) -> bool {
        self.runs.iter().any(|run| run.operation != Some(Operation::Read))
    }

    pub(super) fn finish(mut self) -> (Vec<ReplayedRun>, Option<i64>) {
        let unfinished = self.runs.iter_mut().filter(|run| run.ending == RunOutcome::Unseen);
        unfinished.for_each(|run| run.end = self.now);
        (self.runs, self.epoch)
    }
}
