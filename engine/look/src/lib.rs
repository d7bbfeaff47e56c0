//! How a plan is drawn, in the page and in the exports alike.

#![doc(hidden)]

mod arrow;
mod diff;

use planscope_protocol::{Action, Category, CheckStatus, Half, Node, NodeKind};

pub use arrow::Arrow;
pub use diff::{forcing_text, is_whole, row_look, telling_rows};
pub use planscope_vocabulary::{counted, other_assumptions};

/// A colour, a glyph and a word, which always go together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Look {
    /// A `data-tone` of `tokens.css`.
    pub tone: &'static str,
    /// A `data-icon` of `icons.css`.
    pub icon: &'static str,
    pub word: &'static str,
}

/// Whose words to use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Terraform,
    CloudFormation,
}

const fn look(tone: &'static str, icon: &'static str, word: &'static str) -> Look {
    Look { tone, icon, word }
}

impl Dialect {
    pub fn category(self, category: Category) -> Look {
        match category {
            Category::Create => look("create", "create", self.either("create", "add")),
            Category::Update => look("update", "update", self.either("update", "modify")),
            Category::MayReplace => {
                look("update", "may-replace", self.either("update, may replace", "modify, may replace"))
            }
            Category::Replace => look("replace", "replace", "replace"),
            Category::Delete => look("delete", "delete", self.either("delete", "remove")),
            Category::Read => look("read", "read", "read"),
            Category::Move => look("state", "move", "move"),
            Category::Import => look("state", "import", "import"),
            Category::Forget => look("state", "forget", self.either("forget", "retain")),
            Category::Ephemeral => look("read", "ephemeral", "ephemeral"),
            Category::Invoke => look("invoke", "invoke", "invoke"),
            Category::Unknown => look("update", "question", "unknown action"),
            Category::NotSeen => look("update", "not-seen", "not seen"),
            Category::MayChange => look("update", "question", "may change"),
            Category::Unchanged => look("none", "unchanged", "unchanged"),
        }
    }

    pub fn action(self, action: Action) -> Look {
        let look = self.category(action.category());
        if action.category() == Category::Ephemeral { Look { word: action.log_name(), ..look } } else { look }
    }

    pub fn check(self, status: CheckStatus) -> Look {
        match status {
            CheckStatus::Pass => look("check", "check", "pass"),
            CheckStatus::Fail => look("delete", "close", "fail"),
            CheckStatus::Unknown => look("check", "question", "unknown"),
        }
    }

    pub fn node(self, kind: NodeKind, action: Option<Action>, half: Option<Half>) -> Look {
        match (kind, action, half) {
            (NodeKind::Check(status), ..) => self.check(status),
            (NodeKind::Gate, ..) => look("check", "gate", self.either("check gate", "clean-up phase")),
            (_, Some(Action::CreateThenForget), Some(Half::Old)) => {
                look("state", "forget", "keep the old copy")
            }
            (_, Some(_), Some(Half::Old)) => look("delete", "delete", "delete the old copy"),
            (_, Some(action), _) => self.action(action),
            (NodeKind::Resource, ..) => look("none", "resource", "resource"),
            (NodeKind::Data, ..) => look("none", "read", "data source"),
            (NodeKind::Ephemeral, ..) => look("none", "ephemeral", "ephemeral resource"),
            (NodeKind::Invocation, ..) => look("none", "invoke", "action"),
            (NodeKind::Variable, ..) => look("none", "variable", self.either("variable", "parameter")),
            (NodeKind::Local, ..) => {
                look("none", "local", self.either("local value", "condition or mapping"))
            }
            (NodeKind::Output, ..) => look("none", "output", "output"),
            (NodeKind::Provider, ..) => look("none", "provider", "provider"),
            (NodeKind::Junction, ..) => look("none", "graph", "junction"),
            (NodeKind::Stack, ..) => look("none", "stack", "instances"),
            (NodeKind::Bundle, ..) => look("none", "stack", "blocks"),
            (NodeKind::FoldedModule, ..) => look("none", "module", "module"),
            (NodeKind::RemoteModule, ..) => look("none", "lock", "remote module"),
            (NodeKind::Missing, ..) => look("none", "question", "not known here"),
        }
    }

    /// A fold whose members all have one action looks like that action.
    pub fn card(self, node: &Node) -> Look {
        match node.tallies.as_slice() {
            [only] => self.category(only.category),
            _ => self.node(node.kind, node.action, node.half),
        }
    }

    pub fn either(self, terraform: &'static str, cloudformation: &'static str) -> &'static str {
        match self {
            Self::Terraform => terraform,
            Self::CloudFormation => cloudformation,
        }
    }
}
