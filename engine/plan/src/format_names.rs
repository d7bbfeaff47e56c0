//! The names that plan JSON and the JSON log give to actions, reasons and the like. Exports write these names, and
//! the readers of real output look them up.

use crate::{Action, ChangeReason, CheckStatus, Doubt, StatedReason, Tool};

impl Action {
    /// Every action but `Unknown`. The usual order of a replacement comes first, because a log has one name for all.
    const KNOWN: [Self; 10] = {
        use Action::*;
        [
            NoOp,
            Create,
            Read,
            Update,
            DeleteThenCreate,
            CreateThenDelete,
            CreateThenForget,
            Delete,
            Forget,
            Open,
        ]
    };

    /// The `actions` of a change in plan JSON.
    pub fn json_names(self, tool: Tool) -> &'static [&'static str] {
        match (self, tool) {
            (Self::NoOp, _) => &["no-op"],
            (Self::Create, _) => &["create"],
            (Self::Read, _) => &["read"],
            (Self::Update, _) => &["update"],
            (Self::DeleteThenCreate, _) => &["delete", "create"],
            (Self::CreateThenDelete, _) => &["create", "delete"],
            (Self::CreateThenForget, Tool::OpenTofu) => &["forget", "create"],
            (Self::CreateThenForget, _) => &["create", "forget"],
            (Self::Delete, _) => &["delete"],
            (Self::Forget, _) => &["forget"],
            (Self::Open, _) => &["open"],
            (Self::Unknown, _) => &["unknown"],
        }
    }

    pub fn from_json_names(names: &[&str]) -> Self {
        let has_names =
            |it: &Self| [Tool::Terraform, Tool::OpenTofu].iter().any(|&tool| it.json_names(tool) == names);
        Self::KNOWN.into_iter().find(has_names).unwrap_or(Self::Unknown)
    }

    pub fn log_name(self) -> &'static str {
        match self {
            Self::NoOp => "noop",
            Self::Create => "create",
            Self::Read => "read",
            Self::Update => "update",
            Self::DeleteThenCreate | Self::CreateThenDelete | Self::CreateThenForget => "replace",
            Self::Delete => "delete",
            Self::Forget => "remove",
            Self::Open => "open",
            Self::Unknown => "unknown",
        }
    }

    pub fn from_log_name(name: &str) -> Self {
        match name {
            "move" | "import" => Self::NoOp,
            "forget" => Self::Forget,
            _ => Self::KNOWN.into_iter().find(|it| it.log_name() == name).unwrap_or(Self::Unknown),
        }
    }
}

impl ChangeReason {
    pub fn json_name(&self) -> &'static str {
        match self {
            Self::Tainted => "replace_because_tainted",
            Self::Requested => "replace_by_request",
            Self::Triggered { .. } | Self::Stated(StatedReason::Triggered) => "replace_by_triggers",
            Self::CannotUpdate => "replace_because_cannot_update",
            _ => self.log_name(),
        }
    }

    pub fn log_name(&self) -> &'static str {
        match self {
            Self::Tainted => "tainted",
            Self::Requested => "requested",
            Self::Triggered { .. } | Self::Stated(StatedReason::Triggered) => "replace_triggered_by",
            Self::CannotUpdate => "cannot_update",
            Self::NoResourceConfig => "delete_because_no_resource_config",
            Self::NoModule => "delete_because_no_module",
            Self::WrongRepetition => "delete_because_wrong_repetition",
            Self::CountIndex => "delete_because_count_index",
            Self::EachKey => "delete_because_each_key",
            Self::EnabledFalse => "delete_because_enabled_false",
            Self::NoMoveTarget => "delete_because_no_move_target",
            Self::ConfigUnknown => "read_because_config_unknown",
            Self::DependencyPending { .. } | Self::Stated(StatedReason::DependencyPending) => {
                "read_because_dependency_pending"
            }
            Self::CheckNested => "read_because_check_nested",
            Self::Stated(StatedReason::KeptByConfiguration) => "forgot_because_lifecycle_destroy_in_config",
            Self::Stated(StatedReason::KeptByState) => "forgot_because_lifecycle_destroy_in_state",
            Self::Stack(reason) => reason.name(),
            Self::Stated(StatedReason::Unfamiliar(_) | StatedReason::UnfamiliarAction(_)) => "unknown",
        }
    }

    /// Looks up a name from plan JSON or from the log. `None` if it is empty.
    pub fn from_name(name: &str) -> Option<Self> {
        use ChangeReason::*;
        use StatedReason::{DependencyPending, KeptByConfiguration, KeptByState, Triggered, Unfamiliar};
        if name.is_empty() {
            return None;
        }
        let replaces = [Tainted, Requested, CannotUpdate];
        let deletes =
            [NoResourceConfig, NoModule, WrongRepetition, CountIndex, EachKey, EnabledFalse, NoMoveTarget];
        let stated = [Triggered, DependencyPending, KeptByConfiguration, KeptByState].map(Stated);
        let mut known = replaces.into_iter().chain(deletes).chain([ConfigUnknown, CheckNested]).chain(stated);
        let found = known.find(|it| it.json_name() == name || it.log_name() == name);
        Some(found.unwrap_or_else(|| Stated(Unfamiliar(name.into()))))
    }
}

impl CheckStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Unknown => "unknown",
            Self::Fail => "fail",
            Self::Error => "error",
        }
    }

    pub fn from_name(name: &str) -> Self {
        [Self::Pass, Self::Fail, Self::Error]
            .into_iter()
            .find(|it| it.name() == name)
            .unwrap_or(Self::Unknown)
    }
}

impl Doubt {
    pub fn name(self) -> &'static str {
        match self {
            Self::NoPack => "no_pack",
            Self::NotMeasured => "not_measured",
            Self::Conditional => "conditional",
            Self::StandIn => "stand_in",
            Self::OtherVersion => "other_version",
            Self::ToolVersion => "tool_version",
            Self::DuringUpdate => "during_update",
        }
    }

    /// Looks up a doubt about a Terraform change.
    pub fn from_name(name: &str) -> Self {
        let all = [Self::NoPack, Self::Conditional, Self::StandIn, Self::OtherVersion, Self::ToolVersion];
        all.into_iter().find(|it| it.name() == name).unwrap_or(Self::NotMeasured)
    }
}
