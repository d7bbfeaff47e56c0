//! Taking a lesson, and making one.

mod author;
mod band;
mod menu;
mod quiz;

use std::collections::BTreeSet;

use leptos::prelude::*;
use planscope_protocol::{Attempt, Grade, Lesson, Side, Step, ViewState, Workspace};

use super::player::Player;
use crate::state::{Origin, Page, Pane, lessons};
pub(crate) use band::LessonBand;
pub(crate) use menu::LessonMenu;
pub(crate) use quiz::Quiz;

/// How far the user is in the document's lesson.
#[derive(Clone, Copy)]
pub(super) struct Course {
    page: Page,
    player: Player,
    index: RwSignal<usize>,
    step: Memo<Option<Step>>,
    answer: RwSignal<Option<String>>,
    /// The engine's grade for this step and answer. It may be of an earlier text.
    grade: Memo<Option<Grade>>,
    solved: RwSignal<BTreeSet<usize>>,
    /// Whether the learner asked to see the graph before answering.
    is_peeking: RwSignal<bool>,
    is_editing: RwSignal<bool>,
    /// The files as the lesson gave them.
    original: StoredValue<Workspace>,
}

fn course() -> Course {
    expect_context()
}

pub(crate) fn is_authoring() -> bool {
    course().is_editing.get()
}

impl Course {
    pub(super) fn start(page: Page, player: Player) {
        let document = page.document;
        let (index, answer) = (document.progress.step, RwSignal::new(None));
        let step = Memo::new(move |_| document.lesson.read().as_ref()?.steps.get(index.get()).cloned());
        let attempt = Memo::new(move |_| match step.get()? {
            Step { predict: Some(question), .. } => Some(Attempt::Predict(question, answer.get())),
            Step { goals, .. } => (!goals.is_empty()).then_some(Attempt::Fix(goals)),
        });
        let grade = Memo::new(move |_| {
            let shown = page.planner.shown.get()?;
            let is_ours =
                shown.generation == document.generation.get() && shown.state.attempt == *attempt.read();
            shown.view.teaching.grade.clone().filter(|_| is_ours)
        });
        let course = Self {
            page,
            player,
            index,
            step,
            answer,
            grade,
            solved: document.progress.solved,
            is_peeking: RwSignal::new(false),
            is_editing: RwSignal::new(false),
            original: document.progress.original,
        };
        provide_context(course);
        Effect::watch(move || document.generation.track(), move |_, _, _| course.opened(), true);
        Effect::new(move || {
            if document.view.with(|view| view.attempt != *attempt.read()) {
                document.view.write().attempt = attempt.get();
            }
        });
        Effect::new(move || course.note_progress());
        Effect::new(move || course.keep_view());
    }

    fn opened(self) {
        if !self.page.document.progress.is_resumed.get_value() {
            return self.begin();
        }
        self.is_editing.set(false);
        self.answer.set(None);
        self.is_peeking.set(false);
        if let Some(path) = self.step.get_untracked().and_then(|step| step.file) {
            self.page.document.open_file(Side::After, &path);
        }
    }

    /// Starts at the first step, with the files as they are.
    fn begin(self) {
        self.solved.write().clear();
        self.is_editing.set(false);
        if self.page.document.lesson.read_untracked().is_some() {
            self.original.set_value(self.page.document.workspace.get_untracked());
            self.go(0);
        }
    }

    fn go(self, index: usize) {
        let document = self.page.document;
        self.index.set(index);
        self.answer.set(None);
        self.is_peeking.set(false);
        let Some(step) = self.step.get_untracked() else { return };
        // Edits show their effect on a failure at once only at the end of the apply.
        let has_failure = step.view.play.as_ref().is_some_and(|play| !play.failing.is_empty());
        self.player.pause_at(if has_failure && step.is_graded() { u32::MAX } else { 0 });
        document.view.set(step.view);
        match &step.file {
            Some(path) => document.open_file(Side::After, path),
            None if !step.goals.is_empty() => document.side.set(Side::After),
            None => {}
        }
        self.page.panes.show(Pane::Plan);
    }

    fn restore_files(self) {
        let (document, original) = (self.page.document, self.original.get_value());
        let previous = document.workspace.get_untracked();
        if previous != original {
            document.edit(|workspace| *workspace = original);
            self.page.notices.tell("The files are back as the lesson gave them.", Some(previous));
        }
    }

    fn close(self) {
        self.is_editing.set(false);
        self.page.document.lesson.set(None);
        self.page.document.view.set(ViewState::default());
        crate::browser::clear_fragment();
    }

    fn read<T: Default>(self, read: impl FnOnce(&Lesson) -> T) -> T {
        self.page.document.lesson.read().as_ref().map(read).unwrap_or_default()
    }

    /// An edited lesson is the teacher's own, and is kept as a draft.
    fn edit(self, change: impl FnOnce(&mut Lesson)) {
        let document = self.page.document;
        document.origin.set(Origin::Edited);
        let mut lesson = document.lesson.write();
        let lesson = lesson.get_or_insert_default();
        lesson.folder = None;
        change(lesson);
    }

    fn edit_step(self, change: impl FnOnce(&mut Step)) {
        let index = self.index.get_untracked();
        self.edit(|lesson| lesson.steps.get_mut(index).map(change).unwrap_or_default());
    }

    fn is_solved(self) -> bool {
        self.solved.read().contains(&self.index.get())
    }

    /// The first step that is graded and not yet solved.
    fn first_open(self) -> Option<usize> {
        let solved = self.solved.read();
        self.read(|lesson| {
            (0..).zip(&lesson.steps).position(|(index, step)| step.is_graded() && !solved.contains(&index))
        })
    }

    fn is_last(self) -> bool {
        self.index.get() + 1 >= self.read(|lesson| lesson.steps.len())
    }

    fn is_complete(self) -> bool {
        self.is_last() && self.first_open().is_none()
    }

    fn note_progress(self) {
        let planner = self.page.planner;
        let is_fresh = planner.current().is_some() && !planner.is_stale() && !self.is_editing.get();
        if is_fresh && !self.is_solved() && self.grade.read().as_ref().is_some_and(|grade| grade.passed) {
            self.solved.write().insert(self.index.get());
        }
        if let Some(folder) = self.read(|lesson| lesson.folder.clone()).filter(|_| self.is_complete()) {
            lessons::set_completed(&folder);
        }
    }

    /// While a lesson is edited, each step keeps the view in which it is left.
    fn keep_view(self) {
        if self.is_editing.get() {
            let view = ViewState { selection: None, attempt: None, ..self.page.document.view.get() };
            if self.step.get_untracked().is_some_and(|step| step.view != view) {
                self.edit_step(|step| step.view = view);
            }
        }
    }
}
