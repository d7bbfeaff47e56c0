use planscope_graph::NodeId;
use planscope_plan::{self as plan, Change, EdgeKind, NodeKind, Operation, SimulatedApply};
use planscope_protocol::{Check, CheckStatus, Failure, Job, JobStatus, Play, PlayState, ResolvedUnknown};
use planscope_simulate::{FailureEffect, Rollback, Simulation, is_gate, is_work, leftovers, longest_chain};
use planscope_value::Value;
use planscope_vocabulary::counted;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::present::{Presenter, diff};

const MAX_UNKNOWNS: usize = 200;
const MAX_LEFTOVERS: usize = 12;

impl Presenter<'_> {
    pub(super) fn play(&self, state: &PlayState, applied: &SimulatedApply) -> Play {
        let graph = &self.scene.graph;
        let simulation = Simulation::new(self.plan, graph, state);
        let mut nodes: Vec<NodeId> =
            graph.nodes().filter(|(_, node)| is_work(node) || is_gate(node)).map(|(id, _)| id).collect();
        nodes.sort_by_key(|&node| simulation.run(node).start);

        let rollback = Rollback::new(self.plan, graph, &simulation);
        let leftovers = leftovers(self.plan, graph, &simulation);
        let deposed: FxHashSet<NodeId> = leftovers.iter().filter_map(|leftover| leftover.deposed).collect();
        let unlisted = leftovers.len().saturating_sub(MAX_LEFTOVERS);
        let rest = (unlisted > 0)
            .then(|| (format!("{} stopped half way too.", counted(unlisted, "more replacement")), None));
        let aftermath = leftovers
            .into_iter()
            .take(MAX_LEFTOVERS)
            .map(|leftover| leftover.sentence)
            .chain(rest)
            .chain(rollback.sentences.clone());

        let mut unknowns: Vec<ResolvedUnknown> = nodes
            .iter()
            .flat_map(|&node| self.unknowns(node, &simulation, applied))
            .take(MAX_UNKNOWNS)
            .collect();
        unknowns.sort_by_key(|learned| learned.time.unwrap_or(u32::MAX));
        let chain = longest_chain(graph);
        let failures = state.failing.keys().zip(&simulation.failures);
        Play {
            rounds: rollback.rounds(&simulation),
            jobs: nodes
                .iter()
                .map(|&node| Job {
                    undo: rollback.starts.get(&node).copied(),
                    ..self.job(node, &simulation, deposed.contains(&node))
                })
                .collect(),
            chain_rounds: chain.iter().filter(|&&node| is_work(graph.node(node))).count() as u32,
            chain: self.card_ids(chain),
            unknowns,
            checks: self.final_checks(&simulation, applied),
            failures: failures.map(|(name, effects)| self.failure(name, effects, &simulation)).collect(),
            aftermath: aftermath.map(|sentence| self.sentence(sentence)).collect(),
        }
    }

    fn job(&self, id: NodeId, simulation: &Simulation, is_deposed: bool) -> Job {
        let (graph, run) = (&self.scene.graph, simulation.run(id));
        Job {
            card: self.card_id(id),
            label: self.job_label(id),
            ready: graph.waits_for(id).map(|edge| simulation.run(edge.to).end).max().unwrap_or(0),
            start: run.start,
            end: run.end,
            undo: None,
            status: if is_deposed && run.status == JobStatus::Skipped {
                JobStatus::Deposed
            } else {
                run.status
            },
        }
    }

    /// The unknown attributes that an operation resolves. An argument that the user wrote is known when the operation
    /// starts, and an attribute that the provider computes is known when it ends. A cloud resource has many of the
    /// latter, so only a few are listed.
    fn unknowns(
        &self,
        id: NodeId,
        simulation: &Simulation,
        applied: &SimulatedApply,
    ) -> Vec<ResolvedUnknown> {
        const MAX_COMPUTED: usize = 2;
        let NodeKind::Operation {
            change,
            operation: Operation::Create | Operation::Update | Operation::Read,
        } = self.scene.graph.node(id).kind
        else {
            return Vec::new();
        };
        let Some(change) = self.plan.change(change) else { return Vec::new() };
        let attributes = change.after.as_attributes().into_iter().flatten();
        let (written, mut computed): (Vec<_>, Vec<_>) = attributes
            .filter(|(_, value)| !value.is_wholly_known())
            .partition(|(name, _)| is_written(change, name));
        computed.sort_by_key(|(name, _)| name.as_str() != "id");

        let run = simulation.run(id);
        let started = (run.status != JobStatus::Skipped).then_some(run.start);
        let ended = match run.status {
            JobStatus::Done | JobStatus::Tainted => Some(run.end),
            JobStatus::Tolerated if change.action != plan::Action::Read => Some(run.end),
            _ => None,
        };
        let result = applied.values.get(change.address.text());
        let learned = |name: &str, planned: &Value, time| {
            let value = result.and_then(|result| result.attribute(name)).filter(Value::is_wholly_known);
            let value = value.map(|value| value.with_marks(&planned.deep_marks().only_secrecy()));
            ResolvedUnknown {
                name: format!("{}.{name}", change.address),
                time,
                value: value.as_ref().map(diff::shown),
            }
        };
        let written = written.into_iter().map(|(name, value)| learned(name, value, started));
        written
            .chain(computed.into_iter().take(MAX_COMPUTED).map(|(name, value)| learned(name, value, ended)))
            .collect()
    }

    fn final_checks(&self, simulation: &Simulation, applied: &SimulatedApply) -> Vec<Check> {
        let graph = &self.scene.graph;
        let results: FxHashMap<&str, &plan::Check> =
            applied.checks.iter().map(|check| (check.address.as_str(), check)).collect();
        // A check fails if the data source nested in it does, so collect the nodes whose failure was tolerated.
        let nested: FxHashSet<&str> = (graph.nodes())
            .filter(|&(id, node)| {
                simulation.run(id).status == JobStatus::Tolerated && !matches!(node.kind, NodeKind::Check(_))
            })
            .map(|(_, node)| node.address.as_str())
            .collect();
        let checks = graph.nodes().filter_map(|(id, node)| {
            let NodeKind::Check(planned) = node.kind else { return None };
            let result = results.get(node.address.as_str()).copied().or(self.plan.check(planned))?;
            let mut reads = graph.waits_for(id).filter(|edge| edge.reason.kind == EdgeKind::NestedData);
            let lacks_data = reads.any(|edge| nested.contains(graph.node(edge.to).address.as_str()));
            // The simulated apply has its own assumption ids, which mean nothing in the plan, so they are only
            // counted.
            let mut result = result.clone();
            let assumed: usize =
                result.instances.iter_mut().map(|one| std::mem::take(&mut one.assumptions).len()).sum();
            let check = self.check(&result, Some(&node.name));
            let (status, text) = match simulation.run(id).status {
                JobStatus::Skipped => (CheckStatus::Unknown, "It is skipped, so it is not tested."),
                JobStatus::Tolerated => (CheckStatus::Fail, "You made it fail."),
                _ if lacks_data => (CheckStatus::Fail, "Its data source could not be read."),
                _ if check.status == CheckStatus::Unknown => {
                    (CheckStatus::Unknown, "It tests something that only the real world can tell.")
                }
                _ if check.status == CheckStatus::Pass && assumed > 0 => {
                    (CheckStatus::Pass, "It passes on made-up values. The real ones may differ.")
                }
                _ => return Some(check),
            };
            Some(Check { status, messages: vec![self.source_map.reason(text, None)], ..check })
        });
        checks.collect()
    }

    fn failure(&self, name: &str, effects: &[(NodeId, FailureEffect)], simulation: &Simulation) -> Failure {
        let reached = effects.iter().find(|(node, _)| simulation.run(*node).status != JobStatus::Skipped);
        let sentences = match reached {
            Some((_, outcome)) => outcome.sentences.clone(),
            None if effects.is_empty() => vec![("Nothing of this name runs in this plan.".to_owned(), None)],
            None => vec![("It never starts, because of an earlier failure.".to_owned(), None)],
        };
        Failure {
            name: name.to_owned(),
            has_provisioners: reached.is_some_and(|(_, outcome)| outcome.has_provisioners),
            consequences: sentences.into_iter().map(|sentence| self.sentence(sentence)).collect(),
        }
    }
}

fn is_written(change: &Change, name: &str) -> bool {
    change.block.iter().flat_map(|block| &block.arguments).any(|(argument, _)| argument == name)
}
