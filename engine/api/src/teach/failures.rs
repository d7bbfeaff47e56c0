//! What a failure does to the operation itself, and what it leaves in the state.

use planscope_graph::NodeId;
use planscope_plan::{
    Action, Change, ChangeId, ChangeReason, EdgeKind, Invocation, NodeKind, OnFailure, Operation, OrderGraph,
    Plan, Provisioner, Tool, TriggerEvent,
};
use planscope_protocol::{Fate, Fault};
use rustc_hash::FxHashMap;

use super::Sentence;
use super::walk::Walk;

pub(crate) struct Outcome {
    pub(crate) fate: Fate,
    pub(crate) has_provisioners: bool,
    pub(crate) sentences: Vec<Sentence>,
}

impl Outcome {
    fn new(fate: Fate, text: &str) -> Self {
        Self { fate, has_provisioners: false, sentences: vec![(text.to_owned(), None)] }
    }
}

pub(crate) fn fail(plan: &Plan, graph: &OrderGraph, id: NodeId, fault: Fault) -> Outcome {
    let waits_by = |kind| graph.waits_for(id).any(|edge| edge.reason.kind == kind);
    match &graph.node(id).kind {
        NodeKind::Check(_) => {
            Outcome::new(Fate::Tolerated, "A failed check is only a warning. It stops nothing.")
        }
        NodeKind::Operation { .. } if waits_by(EdgeKind::ReadAfterGate) => Outcome::new(
            Fate::Tolerated,
            "A data source inside a check may fail. That is only a warning, and the check fails with it.",
        ),
        NodeKind::Operation { .. } if plan.tool == Tool::CloudFormation => {
            let clean_up = graph.nodes().find(|(_, node)| node.kind == NodeKind::CleanUp);
            fail_in_stack(clean_up.is_some_and(|(clean_up, _)| graph.path(id, clean_up).is_some()))
        }
        &NodeKind::Operation { change, operation } => match plan.change(change) {
            Some(change) => fail_operation(plan, change, operation, fault),
            None => Outcome::new(Fate::Failed, "The operation reports an error."),
        },
        NodeKind::Invocation(runs) => fail_action(runs.first().and_then(|&run| plan.invocation(run))),
        _ => Outcome::new(Fate::Failed, "Something in it reports an error."),
    }
}

fn fail_in_stack(is_clean_up: bool) -> Outcome {
    if is_clean_up {
        let text = "A deletion that fails during clean-up rolls nothing back. The resource leaves the stack and goes on existing.";
        return Outcome::new(Fate::Tolerated, text);
    }
    let text =
        "CloudFormation starts nothing more. Unless rollback is disabled, it then undoes what it has done.";
    Outcome::new(Fate::Failed, text)
}

fn fail_action(run: Option<&Invocation>) -> Outcome {
    let trigger = run.and_then(|run| run.trigger.as_ref());
    let (fate, text) = match trigger.map(|trigger| (trigger, trigger.on_failure)) {
        Some((_, OnFailure::Continue)) => {
            (Fate::Tolerated, "With `on_failure = continue`, the error is only a warning.".to_owned())
        }
        Some((trigger, OnFailure::Taint)) if trigger.event == TriggerEvent::AfterCreate => (
            Fate::Failed,
            format!(
                "With `on_failure = taint`, the new `{}` is left tainted, so the next plan replaces it.",
                trigger.resource
            ),
        ),
        Some((_, OnFailure::Taint)) => (
            Fate::Failed,
            "`on_failure = taint` taints only an object that was just created, so here it just halts."
                .to_owned(),
        ),
        Some((_, OnFailure::Halt)) => (
            Fate::Failed,
            "With `on_failure = halt`, the default, the error stands and nothing is tainted.".to_owned(),
        ),
        None => (Fate::Failed, "The action reports an error.".to_owned()),
    };
    Outcome { fate, has_provisioners: false, sentences: vec![(text, run.map(|run| run.span))] }
}

fn fail_operation(plan: &Plan, change: &Change, operation: Operation, fault: Fault) -> Outcome {
    let provisioners = provisioners(plan, change, operation);
    let has_provisioners = !provisioners.is_empty();
    if has_provisioners && fault == Fault::Provisioner {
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
        Operation::Forget | Operation::Verify => {
            "The operation reports an error, and the state stays as it is."
        }
    };
    Outcome { has_provisioners, ..Outcome::new(Fate::Failed, text) }
}

/// Those that the operation runs. A tainted or deposed object is destroyed without any.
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

/// Each fails in turn, until one is not allowed to.
fn fail_provisioners(provisioners: &[&Provisioner]) -> Outcome {
    let mut outcome = Outcome { fate: Fate::Tolerated, has_provisioners: true, sentences: Vec::new() };
    for provisioner in provisioners {
        let result = match outcome.fate {
            Fate::Tolerated if provisioner.continues => {
                "fails. With `on_failure = continue`, the apply goes on as if it had worked"
            }
            Fate::Tolerated if provisioner.on_destroy => {
                outcome.fate = Fate::Failed;
                "fails. With `on_failure = fail`, the default, the object is not destroyed, and the next apply runs it again"
            }
            Fate::Tolerated => {
                outcome.fate = Fate::Tainted;
                "fails. With `on_failure = fail`, the default, the new object is left tainted, so the next plan replaces it"
            }
            _ => "is not run",
        };
        outcome
            .sentences
            .push((format!("The `{}` provisioner {result}.", provisioner.kind), Some(provisioner.span)));
    }
    outcome
}

/// A replacement that stopped half way.
pub(crate) struct Leftover {
    /// The destroy that did not happen, if the old object is deposed for that.
    pub(crate) deposed: Option<NodeId>,
    pub(crate) sentence: Sentence,
}

pub(crate) fn leftovers(plan: &Plan, graph: &OrderGraph, walk: &Walk) -> Vec<Leftover> {
    let halves = |wanted| {
        graph.nodes().filter_map(move |(id, node)| match node.kind {
            NodeKind::Operation { change, operation } if operation == wanted => Some((change, id)),
            _ => None,
        })
    };
    let creates: FxHashMap<ChangeId, NodeId> = halves(Operation::Create).collect();
    let leftover = |(change, destroy): (ChangeId, NodeId)| {
        let (create, change) = (*creates.get(&change)?, plan.change(change)?);
        let has_new = walk.succeeds(create) || walk.turn(create).fate == Fate::Tainted;
        let (deposed, text) = match (has_new, walk.succeeds(destroy)) {
            (true, false) => (
                Some(destroy),
                "is left deposed: it still exists beside the new one, and the next plan destroys it",
            ),
            (false, true) => (None, "is gone and has no replacement yet. The next plan creates one"),
            _ => return None,
        };
        let span = change.block.as_ref().map(|block| block.header);
        Some(Leftover { deposed, sentence: (format!("The old `{}` {text}.", change.address), span) })
    };
    // A stack rolls back, so it has nothing half done.
    halves(Operation::Destroy).filter(|_| plan.tool != Tool::CloudFormation).filter_map(leftover).collect()
}
