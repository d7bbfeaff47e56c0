use std::collections::BTreeSet;

use leptos::prelude::*;
use planscope_protocol::Workspace;
use planscope_protocol::link::Position;

/// How far the user is in the apply and in the lesson. Links and drafts hold it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    pub(crate) round: RwSignal<u32>,
    pub(crate) step: RwSignal<usize>,
    pub(crate) solved: RwSignal<BTreeSet<usize>>,
    /// The files as the lesson gave them.
    pub(crate) original: StoredValue<Workspace>,
    /// Whether the document came with a position, and so with the view that goes with it.
    pub(crate) is_resumed: StoredValue<bool>,
}

impl Progress {
    pub(super) fn get(self) -> Position {
        Position { round: self.round.get(), step: self.step.get(), solved: self.solved.get() }
    }

    pub(super) fn set(self, position: Option<Position>) {
        self.is_resumed.set_value(position.is_some());
        let Position { round, step, solved } = position.unwrap_or_default();
        self.round.set(round);
        self.step.set(step);
        self.solved.set(solved);
    }
}
