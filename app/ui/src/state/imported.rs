use leptos::prelude::*;
use planscope_protocol::ImportedFile;

use super::Planner;

/// What the controls need to know of a plan that a real tool made. Each changes far less often than the view.
#[derive(Clone, Copy)]
pub(crate) struct Import {
    pub(crate) is_active: Memo<bool>,
    pub(crate) is_change_set: Memo<bool>,
    /// Whether the file is a state or a graph, in which nothing changes.
    pub(crate) is_static: Memo<bool>,
    /// Whether playing the apply would show an order that the file does not have.
    pub(crate) lacks_order: Memo<bool>,
}

impl Import {
    pub(super) fn new(planner: Planner) -> Self {
        let flag = |test: fn(&ImportedFile) -> bool| {
            Memo::new(move |_| planner.latest().imported.as_ref().is_some_and(test))
        };
        Self {
            is_active: flag(|_| true),
            is_change_set: flag(|it| it.is_change_set),
            is_static: flag(|it| !it.lists_changes),
            lacks_order: flag(|it| !it.can_play),
        }
    }
}
