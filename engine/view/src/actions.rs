//! Converts a plan's actions to those of the protocol, and filters, ranks and counts them.

use std::collections::BTreeMap;

use planscope_plan::{self as plan, Change, Plan};
use planscope_protocol::{Action, Category, CheckStatus, Tally, ViewState};
use planscope_value::AssumptionId;

/// The action to show. A move or an `import` block shows only if nothing else happens to the object, and a move takes
/// precedence.
pub(crate) fn action_of(change: &Change) -> Action {
    match change.action {
        plan::Action::NoOp if change.previous_address.is_some() => Action::Move,
        plan::Action::NoOp if change.importing.is_some() => Action::Import,
        plan::Action::NoOp if change.may_change_with.is_some() => Action::MayChange,
        plan::Action::Update if !change.may_replace.is_empty() => Action::MayReplace,
        action => from_plan_action(action),
    }
}

pub(crate) fn from_plan_action(action: plan::Action) -> Action {
    match action {
        plan::Action::NoOp => Action::NoOp,
        plan::Action::Create => Action::Create,
        plan::Action::Read => Action::Read,
        plan::Action::Update => Action::Update,
        plan::Action::DeleteThenCreate => Action::DeleteThenCreate,
        plan::Action::CreateThenDelete => Action::CreateThenDelete,
        plan::Action::CreateThenForget => Action::CreateThenForget,
        plan::Action::Delete => Action::Delete,
        plan::Action::Forget => Action::Forget,
        plan::Action::Open => Action::Open,
        plan::Action::Unknown => Action::Unknown,
    }
}

/// The address and action of every change, invocation and blind spot.
pub fn all_actions(plan: &Plan) -> impl Iterator<Item = (&str, Action)> {
    let changes = plan.reported_changes().map(|(_, change)| (change.address.as_str(), action_of(change)));
    let runs = plan.invocations.iter().map(|run| (run.action.as_str(), Action::Invoke));
    changes.chain(runs).chain(plan.blind_spots.iter().map(|spot| (spot.address.as_str(), Action::NotSeen)))
}

pub(crate) fn action_of_blind_spot(spot: &plan::BlindSpot) -> Action {
    spot.action().map_or(Action::NotSeen, from_plan_action)
}

/// Whether the change passes the user's filters. The centre of a neighbourhood always does.
pub(crate) fn is_wanted(change: &Change, state: &ViewState) -> bool {
    let is_centre =
        || state.neighbourhood.as_ref().is_some_and(|around| change.address.text() == around.of.as_str());
    // The ghost of an unknown `count` shows where the error is, so it is kept even if it is unchanged.
    let shows_error = change.is_ghost && state.only.is_empty();
    change.is_reported() && (passes_filter(action_of(change), state) || is_centre() || shows_error)
}

pub(crate) fn passes_filter(action: Action, state: &ViewState) -> bool {
    if state.only.is_empty() {
        action != Action::NoOp || state.show_unchanged
    } else {
        state.only.contains(&action.category())
    }
}

pub(crate) fn most_drastic(actions: impl IntoIterator<Item = Action>) -> Option<Action> {
    actions.into_iter().max_by_key(|&action| severity(action))
}

pub fn severity(action: Action) -> u8 {
    match action.category() {
        Category::Unchanged => 0,
        Category::Ephemeral | Category::Read | Category::Invoke | Category::MayChange => 1,
        Category::Move | Category::Import => 2,
        Category::Update => 3,
        Category::Create => 4,
        Category::Forget => 5,
        Category::MayReplace | Category::Unknown | Category::NotSeen => 6,
        Category::Replace => 7,
        Category::Delete => 8,
    }
}

/// The assumptions among `ids` that are worth marking a change for. Values that the user set are not, and neither are
/// those that nearly every change rests on, such as the ids of existing objects.
pub fn notable_assumptions<'a>(
    plan: &'a Plan,
    ids: &[AssumptionId],
) -> impl Iterator<Item = &'a plan::Assumption> {
    let assumptions = ids.iter().filter_map(|&id| plan.assumption(id));
    assumptions.filter(|assumption| {
        !assumption.set_by_user
            && !matches!(
                assumption.kind,
                plan::AssumptionKind::Existing
                    | plan::AssumptionKind::Provider
                    | plan::AssumptionKind::Stack(plan::StackAssumption::Setting)
            )
    })
}

pub(crate) fn tally(actions: impl IntoIterator<Item = Action>) -> Vec<Tally> {
    let mut counts = BTreeMap::new();
    for action in actions {
        *counts.entry(action.category()).or_default() += 1;
    }
    counts.into_iter().map(|(category, count)| Tally { category, count }).collect()
}

pub(crate) fn check_status(status: plan::CheckStatus) -> CheckStatus {
    match status {
        plan::CheckStatus::Pass => CheckStatus::Pass,
        plan::CheckStatus::Unknown => CheckStatus::Unknown,
        plan::CheckStatus::Fail | plan::CheckStatus::Error => CheckStatus::Fail,
    }
}
