use std::collections::BTreeSet;

use leptos::prelude::*;
use planscope_page_model::lesson::LessonRun;
use planscope_protocol::link::Position;

/// How far the user is in the apply and in the lesson. A draft stores all of it, and a link all but
/// `lesson_run`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    pub(crate) round: RwSignal<u32>,
    pub(crate) step: RwSignal<usize>,
    /// The highest step that the user has opened.
    pub(crate) furthest: RwSignal<usize>,
    pub(crate) solved: RwSignal<BTreeSet<usize>>,
    pub(crate) lesson_run: RwSignal<LessonRun>,
    /// Whether the link or draft had a position. Its view state is then kept, in place of the first step's.
    pub(crate) is_resumed: StoredValue<bool>,
}

impl Progress {
    pub(crate) fn get(self) -> Position {
        Position {
            round: self.round.get(),
            step: self.step.get(),
            furthest: self.furthest.get(),
            solved: self.solved.get(),
            edited: false,
        }
    }

    pub(crate) fn set(self, position: Option<Position>) {
        self.is_resumed.set_value(position.is_some());
        let Position { round, step, furthest, solved, edited: _ } = position.unwrap_or_default();
        self.round.set(round);
        self.step.set(step);
        self.furthest.set(furthest.max(step));
        self.solved.set(solved);
    }
}
