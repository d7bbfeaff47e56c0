//! Taking a lesson, and making one.

mod author;
mod band;
mod grading;
mod learner;
mod menu;
mod question_form;
mod quiz;
mod share;
mod solutions;
mod undo;

use std::collections::BTreeSet;

use leptos::prelude::*;
use planscope_page_model::lesson::{FilesSource, StepStart};
use planscope_protocol::{Grade, Lesson, LessonStep, Side};

use super::player::Player;
use crate::state::{DocumentOrigin, Page, Pane, lessons};
pub(crate) use band::LessonBand;
pub(crate) use menu::LessonMenu;
pub(crate) use quiz::Quiz;
pub(crate) use share::LessonShare;

/// The open lesson, and how far the user is in it.
#[derive(Clone, Copy)]
pub(super) struct LessonSession {
    page: Page,
    player: Player,
    index: RwSignal<usize>,
    step: Memo<Option<LessonStep>>,
    /// The files with which the step starts. `None` if the page lacks the lesson's own files.
    start: Memo<Option<StepStart>>,
    answer: RwSignal<Option<String>>,
    /// The engine's grade for this step and answer. It may lag behind the text.
    grade: RwSignal<Option<Grade>>,
    solved: RwSignal<BTreeSet<usize>>,
    /// Whether the learner asked to see the graph before answering.
    is_peeking: RwSignal<bool>,
    is_writing: Memo<bool>,
    /// The index of each step that was added, so that an Undo can find a step that has moved since.
    insertions: StoredValue<Vec<usize>>,
}

fn session() -> LessonSession {
    expect_context()
}

impl LessonSession {
    pub(super) fn start(page: Page, player: Player) {
        let (document, progress) = (page.document, page.document.progress);
        let index = progress.step;
        let is_writing = Memo::new(move |_| progress.lesson_run.read().is_writing);
        let session = Self {
            page,
            player,
            index,
            step: Memo::new(move |_| document.lesson.read().as_ref()?.steps.get(index.get()).cloned()),
            start: Memo::new(move |_| match is_writing.get() {
                true => grading::untried_start(document, index.get()),
                false => document.read_lesson_run(|lesson_run, steps| lesson_run.start(steps, index.get())),
            }),
            answer: RwSignal::new(None),
            grade: RwSignal::new(None),
            solved: progress.solved,
            is_peeking: RwSignal::new(false),
            is_writing,
            insertions: StoredValue::default(),
        };
        provide_context(session);
        Effect::watch(move || document.generation.track(), move |_, _, _| session.opened(), true);
        grading::start(session);
        solutions::check(page);
        Effect::new(move || session.note_completion());
        Effect::new(move || session.keep_view());
    }

    fn opened(self) {
        if !self.page.document.progress.is_resumed.get_value() {
            return self.enter(0);
        }
        self.answer.set(None);
        self.is_peeking.set(false);
        if let Some(path) = self.step.get_untracked().and_then(|step| step.file) {
            self.page.document.open_file(Side::After, &path);
        }
    }

    /// Stores the open step's files, and opens another step.
    fn go(self, index: usize) {
        let (document, left) = (self.page.document, self.index.get_untracked());
        let files = document.workspace.get_untracked();
        let is_new = document.step_files().is_some_and(|kept| kept != files);
        // Files are stored as soon as they pass, so files that differ from the stored ones have not passed.
        if is_new && self.step.read_untracked().as_ref().is_some_and(LessonStep::is_fix) {
            self.solved.write().remove(&left);
        }
        document.keep_step_files();
        self.enter(index);
        if is_new && *document.workspace.read_untracked() != files {
            let text = format!("Your edits stay with step {}. This step has its own files.", left + 1);
            self.page.notices.tell(text, None);
        }
    }

    /// Shows a step with its files and its view.
    fn enter(self, index: usize) {
        let document = self.page.document;
        self.index.set(index);
        document.progress.furthest.update(|furthest| *furthest = index.max(*furthest));
        self.answer.set(None);
        self.is_peeking.set(false);
        let Some(step) = self.step.get_untracked() else { return };
        // That Undo would put the files of one step into another.
        self.page.notices.withdraw_workspace_undo();
        document.show_step_files();
        // A graded step about a failure opens at the end of the apply, where the effect of each edit can be
        // seen.
        let has_failure = step.view.play.as_ref().is_some_and(|play| !play.failing.is_empty());
        self.player.pause_at(if has_failure && step.is_graded() { u32::MAX } else { 0 });
        match &step.file {
            Some(path) => document.open_file(Side::After, path),
            None if step.is_fix() => document.side.set(Side::After),
            None => {}
        }
        document.view.set(step.view);
        self.page.panes.show(Pane::Plan);
    }

    fn read<T: Default>(self, read: impl FnOnce(&Lesson) -> T) -> T {
        self.page.document.lesson.read().as_ref().map(read).unwrap_or_default()
    }

    /// Edits the lesson. It thereby becomes the teacher's own, and is kept as a draft.
    fn edit(self, change: impl FnOnce(&mut Lesson)) {
        let document = self.page.document;
        document.origin.set(DocumentOrigin::Edited);
        let mut lesson = document.lesson.write();
        let lesson = lesson.get_or_insert_default();
        lesson.folder = None;
        change(lesson);
    }

    fn edit_step(self, change: impl FnOnce(&mut LessonStep)) {
        let index = self.index.get_untracked();
        self.edit(|lesson| lesson.steps.get_mut(index).map(change).unwrap_or_default());
    }

    fn source(self) -> Option<FilesSource> {
        self.start.read().as_ref().map(|start| start.source)
    }

    /// Whether the open files differ from those with which the step starts.
    fn is_edited(self) -> bool {
        self.start.read().as_ref().is_some_and(|start| start.files != *self.page.document.workspace.read())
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

    /// A lesson is complete when all is solved and the learner has reached the last step or gone back.
    /// Otherwise notes after the last graded step would count as read too early.
    fn is_complete(self) -> bool {
        let has_come_back = self.page.document.progress.furthest.get() > self.index.get();
        (self.is_last() || has_come_back) && self.first_open().is_none()
    }

    fn note_completion(self) {
        if let Some(folder) = self.read(|lesson| lesson.folder.clone()).filter(|_| self.is_complete()) {
            lessons::set_completed(&folder);
        }
    }

    /// While a lesson is written, each step stores the view state in which its author leaves it.
    fn keep_view(self) {
        if self.is_writing.get() {
            let mut view = self.page.document.view.get();
            view.selection = None;
            if self.step.get_untracked().is_some_and(|step| step.view != view) {
                self.edit_step(|step| step.view = view);
            }
        }
    }
}
