use planscope_look::Dialect;
use planscope_protocol::{Action, Category, CheckStatus, Half, Node, NodeKind};

/// A [`planscope_look::Look`] in the words of the tool on show.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Look {
    pub(crate) tone: &'static str,
    pub(crate) icon: &'static str,
    pub(crate) word: &'static str,
}

impl Look {
    pub(crate) fn of_category(category: Category) -> Self {
        planscope_look::Look::of_category(dialect(), category).into()
    }

    pub(crate) fn of_action(action: Action) -> Self {
        planscope_look::Look::of_action(dialect(), action).into()
    }

    pub(crate) fn of_check(status: CheckStatus) -> Self {
        planscope_look::Look::of_check(status).into()
    }

    pub(crate) fn of_node(kind: NodeKind, action: Option<Action>, half: Option<Half>) -> Self {
        planscope_look::Look::of_node(dialect(), kind, action, half).into()
    }

    pub(crate) fn of_card(node: &Node) -> Self {
        planscope_look::Look::of_card(dialect(), node).into()
    }
}

impl From<planscope_look::Look> for Look {
    fn from(planscope_look::Look { tone, icon, word }: planscope_look::Look) -> Self {
        Self { tone, icon, word }
    }
}

pub(crate) fn dialect() -> Dialect {
    if super::is_stack() { Dialect::CloudFormation } else { Dialect::Terraform }
}
