//! What the failure of a Terraform action does to the resource that triggers it.
//!
//! In Terraform 1.15, whose graph is the one drawn, nothing waits for an action that runs after its resource, so
//! its failure stops nothing else. The versions that have `on_failure` run it as part of the resource's own step.

use planscope_graph::NodeId;
use planscope_plan::{
    EdgeKind, InvocationId, LifecycleTrigger, NodeKind, OnFailure, Operation, OrderGraph, Plan, TriggerEvent,
};
use planscope_protocol::JobStatus;

use crate::effect::FailureEffect;

pub(crate) fn fail_action(
    plan: &Plan,
    graph: &OrderGraph,
    id: NodeId,
    runs: &[InvocationId],
) -> FailureEffect {
    let runs = || runs.iter().filter_map(|&run| plan.invocation(run));
    let triggers: Vec<&LifecycleTrigger> = runs().filter_map(|run| run.trigger.as_ref()).collect();
    let span = runs().next().map(|run| run.span);
    let effect = |status, text: &str| FailureEffect {
        status,
        sentences: vec![(text.to_owned(), span)],
        ..FailureEffect::default()
    };
    let Some(trigger) = triggers.first() else {
        return effect(JobStatus::Failed, "The action reports an error.");
    };
    let resource = &trigger.resource;
    let taints =
        |it: &LifecycleTrigger| it.on_failure == OnFailure::Taint && it.event == TriggerEvent::AfterCreate;
    let text = match trigger.on_failure {
        OnFailure::Continue => {
            return effect(
                JobStatus::Tolerated,
                "With `on_failure = continue`, the error is only a warning.",
            );
        }
        _ if taints(trigger) => format!(
            "With `on_failure = taint`, the new `{resource}` is left tainted, so the next plan replaces it."
        ),
        OnFailure::Taint => {
            "`on_failure = taint` taints only an object that was just created, so here it just halts."
                .to_owned()
        }
        OnFailure::Halt | OnFailure::Unstated => {
            "With `on_failure = halt`, the default, the error stands and nothing is tainted.".to_owned()
        }
    };
    let mut effect = effect(JobStatus::Failed, &text);
    if trigger.event.is_before() {
        return effect;
    }
    let mut all_triggers = plan.invocations.iter().filter_map(|run| run.trigger.as_ref());
    if all_triggers.all(|it| it.on_failure == OnFailure::Unstated) {
        let text = format!(
            "In Terraform 1.15, what depends on `{resource}` does not wait for this action, so it still runs. \
             Versions that have `on_failure` skip it: write `on_failure = halt` to see that."
        );
        effect.sentences.push((text, None));
        return effect;
    }
    effect.sentences.push((format!("What depends on `{resource}` is skipped."), None));
    for node in triggering_operations(graph, id) {
        let NodeKind::Operation { change, operation } = graph.node(node).kind else { continue };
        let address = plan.change(change).map(|change| &change.address);
        let fired = triggers.iter().find(|it| Some(&it.resource) == address && follows(it.event, operation));
        effect
            .also_failed
            .extend(fired.map(|it| (node, if taints(it) { JobStatus::Tainted } else { JobStatus::Done })));
    }
    effect
}

/// The operations that trigger `action`. Only a resource's first action has edges to them, and each later action
/// waits for the one before it, so this first walks back to that first action.
fn triggering_operations(graph: &OrderGraph, action: NodeId) -> Vec<NodeId> {
    let by =
        |node, kind| graph.waits_for(node).filter(move |edge| edge.reason.kind == kind).map(|edge| edge.to);
    let earlier = std::iter::successors(Some(action), |&node| by(node, EdgeKind::TriggerOrder).next());
    by(earlier.last().unwrap_or(action), EdgeKind::AfterTrigger).collect()
}

fn follows(event: TriggerEvent, operation: Operation) -> bool {
    matches!(
        (event, operation),
        (TriggerEvent::AfterCreate, Operation::Create)
            | (TriggerEvent::AfterUpdate, Operation::Update)
            | (TriggerEvent::AfterDestroy, Operation::Destroy)
    )
}
