use planscope_protocol::{Action, Category, CheckStatus, Half, NodeKind};

use super::either;

/// A colour, a glyph and a word, which always go together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Look {
    /// A `data-tone` of `tokens.css`.
    pub(crate) tone: &'static str,
    /// A `data-icon` of `icons.css`.
    pub(crate) icon: &'static str,
    pub(crate) word: &'static str,
}

const fn look(tone: &'static str, icon: &'static str, word: &'static str) -> Look {
    Look { tone, icon, word }
}

impl Look {
    pub(crate) fn of_category(category: Category) -> Self {
        match category {
            Category::Create => look("create", "create", either("create", "add")),
            Category::Update => look("update", "update", either("update", "modify")),
            Category::MayReplace => {
                look("update", "may-replace", either("update, may replace", "modify, may replace"))
            }
            Category::Replace => look("replace", "replace", "replace"),
            Category::Delete => look("delete", "delete", either("delete", "remove")),
            Category::Read => look("read", "read", "read"),
            Category::Move => look("state", "move", "move"),
            Category::Import => look("state", "import", "import"),
            Category::Forget => look("state", "forget", either("forget", "retain")),
            Category::Ephemeral => look("read", "ephemeral", "ephemeral"),
            Category::Invoke => look("invoke", "invoke", "invoke"),
            Category::Unchanged => look("none", "unchanged", "unchanged"),
        }
    }

    pub(crate) fn of_action(action: Action) -> Self {
        let look = Self::of_category(action.category());
        if action.category() == Category::Ephemeral { Self { word: action.log_name(), ..look } } else { look }
    }

    pub(crate) fn of_check(status: CheckStatus) -> Self {
        match status {
            CheckStatus::Pass => look("check", "check", "pass"),
            CheckStatus::Fail => look("delete", "close", "fail"),
            CheckStatus::Unknown => look("check", "question", "unknown"),
        }
    }

    pub(crate) fn of_node(kind: NodeKind, action: Option<Action>, half: Option<Half>) -> Self {
        match (kind, action, half) {
            (NodeKind::Check(status), ..) => Self::of_check(status),
            (NodeKind::Gate, ..) => look("check", "gate", either("check gate", "clean-up phase")),
            (_, Some(Action::CreateThenForget), Some(Half::Old)) => {
                look("state", "forget", "keep the old copy")
            }
            (_, Some(_), Some(Half::Old)) => look("delete", "delete", "delete the old copy"),
            (_, Some(action), _) => Self::of_action(action),
            (NodeKind::Resource, ..) => look("none", "resource", "resource"),
            (NodeKind::Data, ..) => look("none", "read", "data source"),
            (NodeKind::Ephemeral, ..) => look("none", "ephemeral", "ephemeral resource"),
            (NodeKind::Invocation, ..) => look("none", "invoke", "action"),
            (NodeKind::Variable, ..) => look("none", "variable", either("variable", "parameter")),
            (NodeKind::Local, ..) => look("none", "local", either("local value", "condition or mapping")),
            (NodeKind::Output, ..) => look("none", "output", "output"),
            (NodeKind::Provider, ..) => look("none", "provider", "provider"),
            (NodeKind::Junction, ..) => look("none", "graph", "junction"),
            (NodeKind::Stack, ..) => look("none", "stack", "instances"),
            (NodeKind::FoldedModule, ..) => look("none", "module", "module"),
            (NodeKind::RemoteModule, ..) => look("none", "lock", "remote module"),
            (NodeKind::Missing, ..) => look("none", "question", "not known here"),
        }
    }
}
