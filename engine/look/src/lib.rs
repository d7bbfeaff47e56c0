//! How the protocol's data looks and reads: colours, icons, arrows, card sizes and the wording of questions. The
//! page, the view and the reports all use it, so they agree.

#![doc(hidden)]

mod arrow;
mod card;
mod diff;
pub mod quiz;

use planscope_protocol::{Action, Category, CheckStatus, Half, Node, NodeKind};

pub use arrow::Arrow;
pub use card::{card_size, shown_note};
pub use diff::{FORCES_REPLACEMENT, MAY_FORCE_REPLACEMENT, forcing_text, is_whole, row_look, telling_rows};
pub use planscope_vocabulary::{Dialect, PageWords, Verb, Vocabulary, counted, other_assumptions};

/// A colour, a glyph and a word, which always go together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Look {
    /// A `data-tone` of `tokens.css`.
    pub tone: &'static str,
    /// A `data-icon` of `icons.css`.
    pub icon: &'static str,
    pub word: &'static str,
}

const fn look(tone: &'static str, icon: &'static str, word: &'static str) -> Look {
    Look { tone, icon, word }
}

impl Look {
    pub fn of_category(dialect: Dialect, category: Category) -> Look {
        let words = dialect.words();
        match category {
            Category::Create => look("create", "create", words.create.base),
            Category::Update => look("update", "update", words.update.base),
            Category::MayReplace => look("update", "may-replace", words.may_replace),
            Category::Replace => look("replace", "replace", "replace"),
            Category::Delete => look("delete", "delete", words.delete.base),
            Category::Read => look("read", "read", "read"),
            Category::Move => look("state", "move", "move"),
            Category::Import => look("state", "import", "import"),
            Category::Forget => look("state", "forget", words.forget.base),
            Category::Ephemeral => look("read", "ephemeral", "ephemeral"),
            Category::Invoke => look("invoke", "invoke", "invoke"),
            Category::Unknown => look("update", "question", "unknown action"),
            Category::NotSeen => look("update", "not-seen", "not seen"),
            Category::MayChange => look("update", "question", "may change"),
            Category::Unchanged => look("none", "unchanged", "unchanged"),
        }
    }

    pub fn of_action(dialect: Dialect, action: Action) -> Look {
        let look = Self::of_category(dialect, action.category());
        if action.category() == Category::Ephemeral { Look { word: action.log_name(), ..look } } else { look }
    }

    pub fn of_check(status: CheckStatus) -> Look {
        match status {
            CheckStatus::Pass => look("check", "check", "pass"),
            CheckStatus::Fail => look("delete", "close", "fail"),
            CheckStatus::Unknown => look("check", "question", "unknown"),
        }
    }

    pub fn of_node(dialect: Dialect, kind: NodeKind, action: Option<Action>, half: Option<Half>) -> Look {
        let words = dialect.words();
        match (kind, action, half) {
            (NodeKind::Check(status), ..) => Self::of_check(status),
            (NodeKind::Gate, ..) => look("check", "gate", words.gate),
            (_, Some(Action::CreateThenForget), Some(Half::Old)) => {
                look("state", "forget", "keep the old copy")
            }
            (_, Some(_), Some(Half::Old)) => look("delete", "delete", "delete the old copy"),
            (_, Some(action), _) => Self::of_action(dialect, action),
            (NodeKind::Resource, ..) => look("none", "resource", "resource"),
            (NodeKind::Data, ..) => look("none", "read", "data source"),
            (NodeKind::Ephemeral, ..) => look("none", "ephemeral", "ephemeral resource"),
            (NodeKind::Invocation, ..) => look("none", "invoke", "action"),
            (NodeKind::Variable, ..) => look("none", "variable", words.variable),
            (NodeKind::Local, ..) => look("none", "local", words.local),
            (NodeKind::Output, ..) => look("none", "output", "output"),
            (NodeKind::Provider, ..) => look("none", "provider", "provider"),
            (NodeKind::Junction, ..) => look("none", "graph", "junction"),
            (NodeKind::Instances, ..) => look("none", "stack", "instances"),
            (NodeKind::Bundle, ..) => look("none", "stack", "blocks"),
            (NodeKind::FoldedModule, ..) => look("none", "module", "module"),
            (NodeKind::RemoteModule, ..) => look("none", "lock", "remote module"),
            (NodeKind::Missing, ..) => look("none", "question", "not known here"),
        }
    }

    /// The look of a card. A fold whose members all have one action looks like that action.
    pub fn of_card(dialect: Dialect, node: &Node) -> Look {
        match node.tallies.as_slice() {
            [only] => Self::of_category(dialect, only.category),
            _ => Self::of_node(dialect, node.kind, node.action, node.half),
        }
    }
}

/// Whether `name` holds every word of `find`, ignoring case. `find` must be in lower case.
pub fn name_matches(name: &str, find: &str) -> bool {
    find.is_empty() || {
        let name = name.to_lowercase();
        find.split_whitespace().all(|word| name.contains(word))
    }
}
