/// When an `action_trigger` runs its actions. Configurations and plans both name these events.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TriggerEvent {
    BeforeCreate,
    AfterCreate,
    BeforeUpdate,
    AfterUpdate,
    BeforeDestroy,
    AfterDestroy,
}

impl TriggerEvent {
    pub fn is_before(self) -> bool {
        matches!(self, Self::BeforeCreate | Self::BeforeUpdate | Self::BeforeDestroy)
    }

    /// Its name in plan JSON and in the log.
    pub fn name(self) -> &'static str {
        match self {
            Self::BeforeCreate => "BeforeCreate",
            Self::AfterCreate => "AfterCreate",
            Self::BeforeUpdate => "BeforeUpdate",
            Self::AfterUpdate => "AfterUpdate",
            Self::BeforeDestroy => "BeforeDestroy",
            Self::AfterDestroy => "AfterDestroy",
        }
    }

    /// Accepts both `BeforeCreate` and `before_create`.
    pub fn from_name(name: &str) -> Option<Self> {
        use TriggerEvent::*;
        let name = name.replace('_', "");
        let all = [BeforeCreate, AfterCreate, BeforeUpdate, AfterUpdate, BeforeDestroy, AfterDestroy];
        all.into_iter().find(|it| it.name().eq_ignore_ascii_case(&name))
    }
}

/// What an apply does when one of a trigger's actions fails.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum OnFailure {
    /// Halts too. It is kept apart from `Halt` because older releases lack the argument `on_failure`.
    #[default]
    Unstated,
    Halt,
    Taint,
    Continue,
}

impl OnFailure {
    /// `None` if it is not stated, because a release that lacks the argument writes no such field.
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Unstated => None,
            Self::Halt => Some("ActionOnFailureHalt"),
            Self::Taint => Some("ActionOnFailureTaint"),
            Self::Continue => Some("ActionOnFailureContinue"),
        }
    }

    pub fn from_name(name: &str) -> Self {
        let all = [Self::Unstated, Self::Taint, Self::Continue];
        all.into_iter().find(|it| it.name().unwrap_or_default() == name).unwrap_or(Self::Halt)
    }
}
