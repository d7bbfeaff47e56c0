//! The real tools' words for reasons and events.

use planscope_plan::{ChangeReason, OnFailure, StatedReason, TriggerEvent};

/// Takes the words of both plan JSON and the log.
pub(crate) fn reason(word: &str) -> Option<ChangeReason> {
    Some(match word {
        "" => return None,
        "replace_because_tainted" | "tainted" => ChangeReason::Tainted,
        "replace_by_request" | "requested" => ChangeReason::Requested,
        "replace_by_triggers" | "replace_triggered_by" => ChangeReason::Stated(StatedReason::Triggered),
        "replace_because_cannot_update" | "cannot_update" => ChangeReason::CannotUpdate,
        "delete_because_no_resource_config" => ChangeReason::NoResourceConfig,
        "delete_because_no_module" => ChangeReason::NoModule,
        "delete_because_wrong_repetition" => ChangeReason::WrongRepetition,
        "delete_because_count_index" => ChangeReason::CountIndex,
        "delete_because_each_key" => ChangeReason::EachKey,
        "delete_because_enabled_false" => ChangeReason::EnabledFalse,
        "delete_because_no_move_target" => ChangeReason::NoMoveTarget,
        "read_because_config_unknown" => ChangeReason::ConfigUnknown,
        "read_because_dependency_pending" => ChangeReason::Stated(StatedReason::DependencyPending),
        "read_because_check_nested" => ChangeReason::CheckNested,
        "forgot_because_lifecycle_destroy_in_config" => {
            ChangeReason::Stated(StatedReason::KeptByConfiguration)
        }
        "forgot_because_lifecycle_destroy_in_state" => ChangeReason::Stated(StatedReason::KeptByState),
        _ => ChangeReason::Stated(StatedReason::Unfamiliar(word.into())),
    })
}

/// Takes both `BeforeCreate` and `before_create`.
pub(crate) fn event(word: &str) -> Option<TriggerEvent> {
    Some(match word.replace('_', "").to_ascii_lowercase().as_str() {
        "beforecreate" => TriggerEvent::BeforeCreate,
        "aftercreate" => TriggerEvent::AfterCreate,
        "beforeupdate" => TriggerEvent::BeforeUpdate,
        "afterupdate" => TriggerEvent::AfterUpdate,
        "beforedestroy" => TriggerEvent::BeforeDestroy,
        "afterdestroy" => TriggerEvent::AfterDestroy,
        _ => return None,
    })
}

/// The releases that have `on_failure` write it as `ActionOnFailureHalt`.
pub(crate) fn on_failure(word: &str) -> OnFailure {
    match word {
        "" => OnFailure::Unstated,
        "ActionOnFailureTaint" => OnFailure::Taint,
        "ActionOnFailureContinue" => OnFailure::Continue,
        _ => OnFailure::Halt,
    }
}
