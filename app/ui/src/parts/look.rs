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
        dialect().category(category).into()
    }

    pub(crate) fn of_action(action: Action) -> Self {
        dialect().action(action).into()
    }

    pub(crate) fn of_check(status: CheckStatus) -> Self {
        dialect().check(status).into()
    }

    pub(crate) fn of_node(kind: NodeKind, action: Option<Action>, half: Option<Half>) -> Self {
        dialect().node(kind, action, half).into()
    }

    pub(crate) fn of_card(node: &Node) -> Self {
        dialect().card(node).into()
    }
}

impl From<planscope_look::Look> for Look {
    fn from(planscope_look::Look { tone, icon, word }: planscope_look::Look) -> Self {
        Self { tone, icon, word }
    }
}

fn dialect() -> Dialect {
    if super::is_stack() { Dialect::CloudFormation } else { Dialect::Terraform }
}
