//! The actions that throw a learner's or an author's work away. Each offers an Undo.

use leptos::prelude::*;
use planscope_page_model::lesson::LessonRun;
use planscope_protocol::link::Position;
use planscope_protocol::{LessonStep, ViewState, Workspace};

use super::LessonSession;
use crate::browser;
use crate::state::{DocumentOrigin, drafts, lessons};

/// The user's position in a lesson, with all that they typed.
#[derive(Clone, PartialEq)]
struct LessonSnapshot {
    position: Position,
    lesson_run: LessonRun,
    files: Workspace,
}

impl LessonSession {
    pub(super) fn start_again(self) {
        let given = untrack(|| self.page.document.given_files());
        match untrack(|| self.read(|lesson| lesson.folder.clone())) {
            Some(folder) if given.is_none() => lessons::open(self.page, folder, None),
            _ => self.with_undo("The lesson is back at its start.", &|| self.begin(given.clone())),
        }
    }

    /// Leaves the form, to take the lesson as a learner.
    pub(super) fn try_out(self) {
        self.begin(Some(self.page.document.workspace.get_untracked()));
    }

    /// Opens the form, on the lesson's own files.
    pub(super) fn write(self) {
        let (document, is_writing) = (self.page.document, self.is_writing.get_untracked());
        let write = || {
            match untrack(|| document.given_files()) {
                Some(given) => document.swap_files(given),
                None => document.own_lesson(),
            }
            document.progress.lesson_run.set(LessonRun { is_writing: true, ..LessonRun::default() });
            self.solved.write().clear();
            self.enter(self.index.get_untracked());
        };
        let has_work = || {
            self.is_edited()
                || !document.progress.lesson_run.read().edits.is_empty()
                || !self.solved.read().is_empty()
        };
        match untrack(has_work) {
            _ if is_writing => {}
            true => self.with_undo("The lesson is back to its own files, with nothing solved.", &write),
            false => write(),
        }
    }

    /// Discards the learner's edits to the open step.
    pub(super) fn reset_step(self) {
        let (document, index) = (self.page.document, self.index.get_untracked());
        self.with_undo("The files are back as this step gave them.", &|| {
            document.progress.lesson_run.write().edits.remove(&index);
            if self.step.read_untracked().as_ref().is_some_and(LessonStep::is_fix) {
                self.solved.write().remove(&index);
            }
            document.show_step_files();
        });
    }

    /// Closes the lesson, and leaves its files open. An edited lesson also stays among the drafts.
    pub(super) fn close(self) {
        let (page, document) = (self.page, self.page.document);
        let (snapshot, fragment) = (self.snapshot(), browser::fragment());
        let (lesson, view) = (document.lesson.get_untracked(), document.view.get_untracked());
        let is_kept = document.origin.get_untracked() == DocumentOrigin::Edited
            && !page.drafts.is_failing.get_untracked();
        drafts::start_another(page);
        document.lesson.set(None);
        document.progress.set(None);
        document.progress.lesson_run.set(LessonRun::default());
        document.view.set(ViewState::default());
        browser::clear_fragment();
        let text = match is_kept {
            true => "Closed the lesson. It is kept under Examples, among your drafts.",
            false => "Closed the lesson.",
        };
        page.notices.tell_with_undo(text, move || {
            document.lesson.set(lesson.clone());
            let files = document.workspace.get_untracked();
            self.restore_snapshot(LessonSnapshot { files, ..snapshot.clone() });
            document.view.set(view.clone());
            browser::set_fragment(&fragment);
        });
    }

    pub(super) fn add_step(self) {
        let count = untrack(|| self.read(|lesson| lesson.steps.len()));
        let index = count.min(self.index.get_untracked() + 1);
        self.insertions.write_value().push(index);
        self.edit(|lesson| lesson.steps.insert(index, LessonStep::default()));
        self.enter(index);
    }

    pub(super) fn remove_step(self) {
        let (index, Some(step)) = (self.index.get_untracked(), self.step.get_untracked()) else { return };
        self.edit(|lesson| drop(lesson.steps.remove(index)));
        self.enter(index.saturating_sub(1));
        self.offer_in_form(format!("Removed step {}.", index + 1), index, move |steps, index| {
            steps.insert(index.min(steps.len()), step.clone());
        });
    }

    /// Makes a change that drops part of the step on show. `restore` gets the step as it is by then and as it was.
    pub(super) fn drop_from_step(
        self,
        report: &str,
        change: impl FnOnce(&mut LessonStep),
        restore: impl Fn(&mut LessonStep, &LessonStep) + Send + Sync + 'static,
    ) {
        let Some(old) = self.step.get_untracked() else { return };
        self.edit_step(change);
        self.offer_in_form(report.to_owned(), self.index.get_untracked(), move |steps, index| {
            steps.get_mut(index).into_iter().for_each(|step| restore(step, &old));
        });
    }

    /// Shows a notice whose Undo calls `restore`, and then opens the step that was at `index` in the author's
    /// form.
    fn offer_in_form(
        self,
        report: String,
        index: usize,
        restore: impl Fn(&mut Vec<LessonStep>, usize) + Send + Sync + 'static,
    ) {
        let known = self.insertions.read_value().len();
        self.page.notices.tell_with_undo(report, move || {
            let moved = |index, &at: &usize| index + usize::from(at <= index);
            let index = self.insertions.read_value()[known..].iter().fold(index, moved);
            self.write();
            self.edit(|lesson| restore(&mut lesson.steps, index));
            self.enter(index.min(self.last_index()));
        });
    }

    fn begin(self, given: Option<Workspace>) {
        let progress = self.page.document.progress;
        progress.lesson_run.set(LessonRun { given, ..LessonRun::default() });
        progress.set(None);
        self.enter(0);
    }

    /// Makes a change with an Undo that restores the snapshot from before it. If the user has typed since,
    /// that Undo can be undone in turn.
    fn with_undo(self, report: &str, change: &dyn Fn()) {
        let before = self.snapshot();
        change();
        let after = self.snapshot();
        self.page.notices.tell_with_undo(report, move || {
            let (now, go_back) = (self.snapshot(), || self.restore_snapshot(before.clone()));
            if now.files == after.files && now.lesson_run == after.lesson_run {
                return go_back();
            }
            self.with_undo("Your earlier work is back, in place of what you did since.", &go_back);
        });
    }

    fn snapshot(self) -> LessonSnapshot {
        let (document, progress) = (self.page.document, self.page.document.progress);
        untrack(|| LessonSnapshot {
            position: progress.get(),
            lesson_run: progress.lesson_run.get(),
            files: document.workspace.get(),
        })
    }

    fn restore_snapshot(self, LessonSnapshot { position, lesson_run, files }: LessonSnapshot) {
        let (document, index) = (self.page.document, position.step.min(self.last_index()));
        document.progress.lesson_run.set(lesson_run);
        document.progress.set(Some(position));
        self.enter(index);
        document.swap_files(files);
    }

    fn last_index(self) -> usize {
        untrack(|| self.read(|lesson| lesson.steps.len())).saturating_sub(1)
    }
}
