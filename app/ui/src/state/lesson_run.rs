//! Swaps the document's files as a lesson's steps change, by the rules of [`planscope_page_model::lesson`].

use leptos::prelude::*;
use planscope_page_model::lesson::{LessonRun, LessonSteps};
use planscope_protocol::Workspace;

use super::{DocumentOrigin, PageDocument};
use crate::reactive::set_if_changed;

impl PageDocument {
    /// Calls `ask` with the lesson run and the lesson's steps. `None` without a lesson, and while one is
    /// being written.
    pub(crate) fn read_lesson_run<T>(
        self,
        ask: impl FnOnce(&LessonRun, LessonSteps<'_>) -> Option<T>,
    ) -> Option<T> {
        let (lesson, solved, lesson_run) =
            (self.lesson.read(), self.progress.solved.read(), self.progress.lesson_run.read());
        let steps =
            LessonSteps { all: &lesson.as_ref().filter(|_| !lesson_run.is_writing)?.steps, solved: &solved };
        ask(&lesson_run, steps)
    }

    /// The files as the lesson's author gave them, if the page has them.
    pub(crate) fn given_files(self) -> Option<Workspace> {
        let lesson_run = self.progress.lesson_run.read();
        if lesson_run.is_writing { Some(self.workspace.get()) } else { lesson_run.given.clone() }
    }

    /// Makes a shipped lesson the teacher's own, so that its links no longer fetch the shipped files.
    pub(crate) fn own_lesson(self) {
        self.lesson.maybe_update(|lesson| lesson.as_mut().is_some_and(|it| it.folder.take().is_some()));
    }

    /// Whether a lesson is open with other files than its own.
    pub(super) fn differs_from_lesson(self) -> bool {
        let is_given = |lesson_run: &LessonRun| lesson_run.given.as_ref() == Some(&*self.workspace.read());
        self.read_lesson_run(|lesson_run, _| Some(!is_given(lesson_run))).unwrap_or(false)
    }

    /// Stores the open files as the learner's files for the open step.
    pub(crate) fn keep_step_files(self) {
        self.keep_files(self.progress.step.get_untracked(), self.workspace.get_untracked());
    }

    pub(super) fn keep_files(self, step: usize, files: Workspace) {
        let kept = |lesson_run: &LessonRun, steps: LessonSteps<'_>| {
            let mut kept = lesson_run.clone();
            kept.keep(steps, step, files);
            (kept != *lesson_run).then_some(kept)
        };
        if let Some(kept) = untrack(|| self.read_lesson_run(kept)) {
            self.progress.lesson_run.set(kept);
        }
    }

    /// The open step's files as they were last stored, which may lag behind the editor.
    pub(crate) fn step_files(self) -> Option<Workspace> {
        untrack(|| self.read_lesson_run(|run, steps| run.files(steps, self.progress.step.get())))
    }

    /// Puts the open step's files into the editor.
    pub(crate) fn show_step_files(self) {
        let Some(files) = self.step_files() else { return };
        self.swap_files(files);
        // Only a draft keeps the edits of the other steps.
        if !self.progress.lesson_run.read_untracked().edits.is_empty() && !self.is_read_only {
            self.origin.set(DocumentOrigin::Edited);
        }
    }

    /// Replaces the files without counting as the user's edit: it makes no draft, and works in a read-only
    /// page.
    pub(crate) fn swap_files(self, files: Workspace) {
        set_if_changed(self.workspace, files);
    }
}
