//! The plan as a list: resources, action runs, outputs and checks.

use planscope_plan::{self as plan, ChangeId, DiffEntry, NodeKind};
use planscope_protocol::{Action, Change, Changes, Check, OutputChange, Tab};
use planscope_syntax::Span;
use rustc_hash::FxHashMap;

use super::diff::Owner;
use super::{Presenter, diff};
use crate::actions::{action_of, check_status, from_plan_action, is_wanted, passes_filter};

/// A view holds at most this many changes of each category. The page looks the rest up as it scrolls.
pub(super) const MAX_IN_VIEW: usize = 100;

impl Presenter<'_> {
    pub fn first_changes(&self, max_per_category: usize) -> Changes {
        let mut counts = FxHashMap::<_, usize>::default();
        let first = self.listed_changes().filter(|(_, change)| {
            let count = counts.entry(action_of(change).category()).or_default();
            *count += 1;
            *count <= max_per_category
        });
        let with_diffs = self.state.tab == Tab::Changes;
        self.listed_with(first.map(|(id, change)| self.change(Some(id), change, with_diffs)).collect())
    }

    /// The changes that pass the filters and lie in the neighbourhood.
    pub fn listed_changes(&self) -> impl Iterator<Item = (ChangeId, &plan::Change)> {
        let near = self.scene.is_narrowed.then(|| {
            let members = self.scene.cards.iter().flat_map(|card| &card.members);
            self.changes_in(&members.copied().collect::<Vec<_>>())
        });
        self.plan.reported_changes().filter(move |(id, change)| {
            (self.is_listed(action_of(change)) || is_wanted(change, self.state))
                && near.as_ref().is_none_or(|near| near.binary_search(id).is_ok())
        })
    }

    /// A state or a graph has only unchanged entries, so the filter does not apply to it.
    fn is_listed(&self, action: Action) -> bool {
        passes_filter(action, self.state) || !self.capabilities.lists_changes
    }

    /// Completes the list by adding the invocations, outputs and checks to `resources`.
    pub(super) fn listed_with(&self, mut resources: Vec<Change>) -> Changes {
        let with_diffs = self.state.tab == Tab::Changes;
        let wanted = |action| self.is_listed(action);
        let (mut run_nodes, mut check_nodes) = (FxHashMap::default(), FxHashMap::default());
        for (id, node) in self.scene.graph.nodes() {
            let name = self.scene.drawn_as(id).unwrap_or(&node.name);
            match &node.kind {
                NodeKind::Invocation(runs) => run_nodes.extend(runs.iter().map(|run| (run.0, name))),
                NodeKind::Check(check) => drop(check_nodes.insert(check.0, name)),
                _ => {}
            }
        }
        let runs = (0..).zip(&self.plan.invocations).filter(|_| wanted(Action::Invoke));
        resources.extend(runs.map(|(id, run)| self.run(run, run_nodes.get(&id).copied(), with_diffs)));

        let outputs = self
            .plan
            .outputs
            .iter()
            .chain(self.stack_sections())
            .filter(|output| wanted(from_plan_action(output.action)));
        let checks = (0..).zip(&self.plan.checks);
        Changes {
            resources,
            outputs: outputs.map(|output| self.output(output, with_diffs)).collect(),
            checks: checks.map(|(id, check)| self.check(check, check_nodes.get(&id).copied())).collect(),
        }
    }

    /// One row of the list. `id` is `None` for an entry outside `Plan::changes`, such as a data source that was read
    /// while planning.
    pub(super) fn change(&self, id: Option<ChangeId>, change: &plan::Change, with_diff: bool) -> Change {
        let drawn = id.and_then(|id| self.scene.drawn_as(self.scene.node_of(id)?));
        let entries = if with_diff { change.diff() } else { Vec::new() };
        Change {
            address: match &change.deposed {
                Some(key) => format!("{} (deposed {key})", change.address),
                None => change.address.to_string(),
            },
            node: drawn.unwrap_or(change.address.text()).to_owned(),
            action: action_of(change),
            reason: change
                .reason
                .as_ref()
                .map(plan::ChangeReason::sentence)
                .or_else(|| {
                    Some(format!(
                        "It may change with `{}`, which is not seen.",
                        change.may_change_with.as_ref()?
                    ))
                })
                .or_else(|| self.stack_reason(change)),
            lacks_only_a_pack: change.lacks_only_a_pack() && change.action == plan::Action::Update,
            labels: self.stack_labels(change),
            moved_from: change.previous_address.as_ref().map(ToString::to_string),
            import_id: change.importing.as_ref().map(|import| import.id.to_string()),
            generated_config: change.importing.as_ref().and_then(|import| import.generated_config.clone()),
            diff: diff::lines(self.notation(), &entries, Owner::Instance(change.address.text()), |name| {
                self.source_map.of(argument(change, name))
            }),
            place: self.source_map.of(change.block.as_ref().map(|block| block.header)),
        }
    }

    pub(super) fn run(&self, run: &plan::Invocation, node: Option<&str>, with_diff: bool) -> Change {
        Change {
            address: run.action.to_string(),
            node: node.unwrap_or(run.action.text()).to_owned(),
            action: Action::Invoke,
            reason: Some(planscope_explain::run_reason(run)),
            lacks_only_a_pack: false,
            labels: Vec::new(),
            moved_from: None,
            import_id: None,
            generated_config: None,
            diff: if with_diff {
                diff::lines(self.notation(), &run.arguments(), Owner::Other, |_| None)
            } else {
                Vec::new()
            },
            place: self.source_map.of(run.span),
        }
    }

    fn output(&self, output: &plan::OutputChange, with_diff: bool) -> OutputChange {
        let entry = with_diff.then(|| DiffEntry { name: output.qualified_name(), diff: output.diff() });
        OutputChange {
            name: output.qualified_name().into(),
            action: from_plan_action(output.action),
            diff: diff::lines(self.notation(), entry.as_slice(), Owner::Outputs, |_| {
                self.source_map.of(output.span)
            }),
            place: self.source_map.of(output.span),
        }
    }

    pub(super) fn check(&self, check: &plan::Check, node: Option<&str>) -> Check {
        let mut texts: Vec<String> = Vec::new();
        for instance in &check.instances {
            let prefix =
                if check.instances.len() > 1 { format!("`{}`: ", instance.address) } else { String::new() };
            texts.extend(instance.problems.iter().map(|problem| format!("{prefix}{problem}")));
        }
        let assumed = check.instances.iter().flat_map(|instance| &instance.assumptions);
        if let Some(assumption) =
            assumed.filter_map(|&id| self.plan.assumption(id)).find(|found| !found.set_by_user)
        {
            texts.push(format!("The result rests on `{}`, which is not known here.", assumption.key));
        } else if check.status == plan::CheckStatus::Unknown {
            texts.push("It needs values that are known only after apply.".to_owned());
        }
        Check {
            address: check.address.to_string(),
            node: node.unwrap_or(&check.address).to_owned(),
            status: check_status(check.status),
            messages: texts.into_iter().map(|text| self.source_map.reason(text, check.span)).collect(),
            place: self.source_map.of(check.span),
        }
    }
}

/// Where the top-level argument or nested block of this name is written.
pub(super) fn argument(change: &plan::Change, name: &str) -> Option<Span> {
    change.block.as_ref()?.arguments.iter().find(|(argument, _)| argument == name).map(|&(_, span)| span)
}
