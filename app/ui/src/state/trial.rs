//! Swaps the document's files as a lesson's steps change, by the rules of [`planscope_page_model::lesson`].

use leptos::prelude::*;
use planscope_page_model::lesson::{Steps, Trial};
use planscope_protocol::Workspace;

use super::{Document, Origin};

impl Document {
    /// Asks the trial about the lesson's steps. `None` without a lesson, and while one is being written.
    pub(crate) fn ask_trial<T>(self, ask: impl FnOnce(&Trial, Steps<'_>) -> Option<T>) -> Option<T> {
        let (lesson, solved, trial) =
            (self.lesson.read(), self.progress.solved.read(), self.progress.trial.read());
        let steps = Steps { all: &lesson.as_ref().filter(|_| !trial.is_writing)?.steps, solved: &solved };
        ask(&trial, steps)
    }

    /// The lesson's own files, if they are at hand.
    pub(crate) fn given_files(self) -> Option<Workspace> {
        let trial = self.progress.trial.read();
        if trial.is_writing { Some(self.workspace.get()) } else { trial.given.clone() }
    }

    /// Makes a shipped lesson the teacher's own, so that its links no longer fetch the shipped files.
    pub(crate) fn own_lesson(self) {
        self.lesson.maybe_update(|lesson| lesson.as_mut().is_some_and(|it| it.folder.take().is_some()));
    }

    /// Whether a lesson is open with other files than its own.
    pub(super) fn differs_from_lesson(self) -> bool {
        let is_given = |trial: &Trial| trial.given.as_ref() == Some(&*self.workspace.read());
        self.ask_trial(|trial, _| Some(!is_given(trial))).unwrap_or(false)
    }

    /// Notes the files on show as those of the step on show.
    pub(crate) fn keep_step_files(self) {
        self.keep_files(self.progress.step.get_untracked(), self.workspace.get_untracked());
    }

    pub(super) fn keep_files(self, step: usize, files: Workspace) {
        let kept = |trial: &Trial, steps: Steps<'_>| {
            let mut kept = trial.clone();
            kept.keep(steps, step, files);
            (kept != *trial).then_some(kept)
        };
        if let Some(kept) = untrack(|| self.ask_trial(kept)) {
            self.progress.trial.set(kept);
        }
    }

    /// Shows the files of the step on show.
    pub(crate) fn show_step_files(self) {
        let step = self.progress.step.get_untracked();
        let Some(files) = untrack(|| self.ask_trial(|trial, steps| trial.files(steps, step))) else { return };
        self.swap_files(files);
        // Only a draft keeps the edits of the other steps.
        if !self.progress.trial.read_untracked().edits.is_empty() && !self.is_read_only {
            self.origin.set(Origin::Edited);
        }
    }

    /// This is no edit of the user's: it makes no draft, and an embedded lesson allows it.
    pub(crate) fn swap_files(self, files: Workspace) {
        if *self.workspace.read_untracked() != files {
            self.workspace.set(files);
        }
    }
}
