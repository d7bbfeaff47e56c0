use serde::{Deserialize, Serialize};

/// What happens to one instance.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Action {
    NoOp,
    Create,
    Read,
    Update,
    /// An update that the real provider might turn into a replacement.
    MayReplace,
    DeleteThenCreate,
    CreateThenDelete,
    CreateThenForget,
    Delete,
    Forget,
    /// A move with no other change.
    Move,
    /// An import with no other change.
    Import,
    Open,

    /// The invocation of an `action` block.
    Invoke,
    /// An imported plan names an action that planscope does not know.
    Unknown,
    /// A blind spot: something is edited, and planscope cannot see what follows.
    NotSeen,
    /// No change that planscope can see, but it uses the results of a blind spot.
    MayChange,
}

impl Action {
    pub fn category(self) -> Category {
        match self {
            Self::NoOp => Category::Unchanged,
            Self::Create => Category::Create,
            Self::Read => Category::Read,
            Self::Update => Category::Update,
            Self::MayReplace => Category::MayReplace,
            Self::DeleteThenCreate | Self::CreateThenDelete | Self::CreateThenForget => Category::Replace,
            Self::Delete => Category::Delete,
            Self::Forget => Category::Forget,
            Self::Move => Category::Move,
            Self::Import => Category::Import,
            Self::Open => Category::Ephemeral,
            Self::Invoke => Category::Invoke,
            Self::Unknown => Category::Unknown,
            Self::NotSeen => Category::NotSeen,
            Self::MayChange => Category::MayChange,
        }
    }

    /// The action's name in the machine-readable log.
    pub fn log_name(self) -> &'static str {
        match self {
            Self::NoOp => "noop",
            Self::Create => "create",
            Self::Read => "read",
            Self::Update | Self::MayReplace => "update",
            Self::DeleteThenCreate | Self::CreateThenDelete | Self::CreateThenForget => "replace",
            Self::Delete => "delete",
            Self::Forget => "remove",
            Self::Move => "move",
            Self::Import => "import",
            Self::Open => "open",

            Self::Invoke => "invoke",
            Self::Unknown => "unknown",
            Self::NotSeen => "not_seen",
            Self::MayChange => "may_change",
        }
    }
}

/// Actions as the summary counts and filters them, in the order it lists them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Category {
    NotSeen,
    Create,
    Update,
    MayReplace,
    Replace,
    Delete,
    Read,
    Move,
    Import,
    Forget,
    Ephemeral,
    Invoke,
    Unknown,
    MayChange,
    Unchanged,
}

/// How many instances fall in one category. Lists of these are sorted and have no zeros.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub category: Category,
    pub count: u32,
}
