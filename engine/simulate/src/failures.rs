//! Decides what happens when one operation fails.

use planscope_graph::NodeId;
use planscope_plan::{
    Action, Change, ChangeReason, EdgeKind, NodeKind, Operation, OrderGraph, Plan, Provisioner,
};
use planscope_protocol::{FailurePoint, JobStatus};

use crate::action_failures::fail_action;
use crate::effect::FailureEffect;

pub(crate) fn fail(plan: &Plan, graph: &OrderGraph, id: NodeId, point: FailurePoint) -> FailureEffect {
    let waits_by = |kind| graph.waits_for(id).any(|edge| edge.reason.kind == kind);
    match &graph.node(id).kind {
        NodeKind::Check(_) => {
            FailureEffect::new(JobStatus::Tolerated, "A failed check is only a warning. It stops nothing.")
        }
        NodeKind::Operation { .. } if waits_by(EdgeKind::ReadAfterGate) => FailureEffect::new(
            JobStatus::Tolerated,
            "A data source inside a check may fail. That is only a warning, and the check fails with it.",
        ),
        &NodeKind::Operation { change, .. } if plan.capabilities().rolls_back => {
            let deletes_first = plan.change(change).is_some_and(|it| it.action == Action::DeleteThenCreate);
            fail_in_stack(graph.node(id).removes() && !deletes_first)
        }
        &NodeKind::Operation { change, operation } => match plan.change(change) {
            Some(change) => fail_operation(plan, change, operation, point),
            None => FailureEffect::new(JobStatus::Failed, "The operation reports an error."),
        },
        NodeKind::Invocation(runs) => fail_action(plan, graph, id, runs),
        _ => FailureEffect::new(JobStatus::Failed, "Something in it reports an error."),
    }
}

fn fail_in_stack(is_clean_up: bool) -> FailureEffect {
    if is_clean_up {
        let text = "A deletion that fails during clean-up rolls nothing back. The resource leaves the stack and goes on existing.";
        return FailureEffect::new(JobStatus::Tolerated, text);
    }
    let text =
        "CloudFormation starts nothing more. Unless rollback is disabled, it then undoes what it has done.";
    FailureEffect::new(JobStatus::Failed, text)
}

fn fail_operation(plan: &Plan, change: &Change, operation: Operation, point: FailurePoint) -> FailureEffect {
    let provisioners = provisioners(plan, change, operation);
    let has_provisioners = !provisioners.is_empty();
    if has_provisioners && point == FailurePoint::Provisioner {
        return fail_provisioners(&provisioners);
    }
    let text = match operation {
        Operation::Create if change.action == Action::CreateThenDelete => {
            "The provider cannot create the new object, so the old one stays in use."
        }
        Operation::Create => {
            "The provider cannot create it. If it got as far as making an object, that is kept as tainted."
        }
        Operation::Update => {
            "The provider cannot update it. It is not tainted, and the next plan tries again."
        }
        Operation::Destroy => {
            "The provider cannot destroy it. It stays in the state, and the next plan tries again."
        }
        Operation::Read | Operation::Open => {
            "The provider reports an error, so there is no result to pass on."
        }
        Operation::Forget | Operation::Verify | Operation::Unknown => {
            "The operation reports an error, and the state stays as it is."
        }
    };
    FailureEffect { has_provisioners, ..FailureEffect::new(JobStatus::Failed, text) }
}

/// The provisioners that the operation runs. A tainted or deposed object is destroyed without running any.
fn provisioners<'a>(plan: &'a Plan, change: &Change, operation: Operation) -> Vec<&'a Provisioner> {
    let is_set_aside = change.deposed.is_some()
        || change.action == Action::CreateThenDelete
        || change.reason == Some(ChangeReason::Tainted);
    let on_destroy = match operation {
        Operation::Create => false,
        Operation::Destroy if !is_set_aside => true,
        _ => return Vec::new(),
    };
    let header = change.block.as_ref().map(|block| block.header);
    let runs = |provisioner: &&Provisioner| {
        Some(provisioner.resource) == header && provisioner.on_destroy == on_destroy
    };
    plan.provisioners.iter().filter(runs).collect()
}

/// Fails the provisioners in order, until one of them lacks `on_failure = continue`.
fn fail_provisioners(provisioners: &[&Provisioner]) -> FailureEffect {
    let mut effect =
        FailureEffect { status: JobStatus::Tolerated, has_provisioners: true, ..FailureEffect::default() };
    for provisioner in provisioners {
        let result = match effect.status {
            JobStatus::Tolerated if provisioner.continues => {
                "fails. With `on_failure = continue`, the apply goes on as if it had worked"
            }
            JobStatus::Tolerated if provisioner.on_destroy => {
                effect.status = JobStatus::Failed;
                "fails. With `on_failure = fail`, the default, the object is not destroyed, and the next apply runs it again"
            }
            JobStatus::Tolerated => {
                effect.status = JobStatus::Tainted;
                "fails. With `on_failure = fail`, the default, the new object is left tainted, so the next plan replaces it"
            }
            _ => "is not run",
        };
        effect
            .sentences
            .push((format!("The `{}` provisioner {result}.", provisioner.kind), Some(provisioner.span)));
    }
    effect
}
