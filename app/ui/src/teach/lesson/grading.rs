//! Has the engine grade the open step. A question is graded on the files with which the step starts, and a
//! Fix on the learner's files.

use std::collections::BTreeSet;

use leptos::prelude::*;
use leptos::task::spawn_local;
use planscope_page_model::client::Subject;
use planscope_page_model::lesson::{FilesSource, LessonRun, LessonSteps, StepStart};
use planscope_protocol::{Attempt, Grade, Query, Reply, Workspace};

use super::LessonSession;
use crate::state::{Page, PageDocument, Planner, on_change};

pub(super) fn start(session: LessonSession) {
    let Page { document, planner, .. } = session.page;
    let task = Memo::new(move |_| {
        let attempt = session.step.read().as_ref()?.attempt(session.answer.get())?;
        Some((document.generation.get(), session.index.get(), session.is_writing.get(), attempt))
    });
    let files = Memo::new(move |_| match *task.read() {
        None => None,
        Some((.., true, _)) => Some(session.start.get()?.files),
        Some((.., Attempt::Fix(_))) => Some(document.workspace.get()),
        Some(_) if matches!(session.source()?, FilesSource::Unsolved(_)) => None,
        Some(_) => Some(session.start.get()?.files),
    });
    let is_planned = is_planned(planner);
    on_change(task, move || session.grade.set(None));
    Effect::new(move || {
        // Starting again forgets what is solved, and may leave the task and the files as they were.
        session.solved.track();
        let (Some(asked), Some(about), true) = (task.get(), files.get(), is_planned.get()) else { return };
        spawn_local(async move {
            let Some(grade) = grade(session.page, about.clone(), asked.3.clone()).await else { return };
            if task.get_untracked() == Some(asked) && files.get_untracked() == Some(about) {
                untrack(|| record(session, grade));
            }
        });
    });
}

/// Whether the open text is planned. Grading waits for this, so that typing does not pile up requests.
pub(super) fn is_planned(planner: Planner) -> Memo<bool> {
    Memo::new(move |_| planner.current().is_some() && !planner.status.read().is_stopped())
}

/// Stores a grade. An answered question stays solved, but a Fix is solved only while its files reach the
/// goals.
fn record(session: LessonSession, grade: Grade) {
    let (index, is_fix) = (session.index.get(), session.step.get().is_some_and(|step| step.is_fix()));
    if !session.is_writing.get() {
        match (grade.passed, session.is_solved()) {
            (true, false) => drop(session.solved.write().insert(index)),
            (false, true) if is_fix => drop(session.solved.write().remove(&index)),
            _ => {}
        }
        if grade.passed && is_fix {
            session.page.document.keep_step_files();
        }
    }
    session.grade.set(Some(grade));
}

pub(super) async fn grade(page: Page, files: Workspace, attempt: Attempt) -> Option<Grade> {
    let reply = page.planner.request(Subject::Files(Box::new(files)), Query::Grade(attempt)).await?;
    if let Reply::Grade(grade) = reply { Some(grade) } else { None }
}

/// The files of a step for a learner who has solved nothing.
pub(super) fn untried_start(document: PageDocument, index: usize) -> Option<StepStart> {
    let lesson = document.lesson.read();
    let steps = LessonSteps { all: &lesson.as_ref()?.steps, solved: &BTreeSet::new() };
    LessonRun::of(document.given_files()?).start(steps, index)
}

/// A warning for the author, as prose, if a step's grade on its [`untried_start`] shows a mistake in the
/// step.
pub(super) fn warning(grade: Grade, source: FilesSource) -> Option<String> {
    let is_reached = || "These files reach the goals already, so there is nothing to fix.".to_owned();
    let warning = grade.problem.or_else(|| grade.passed.then(is_reached))?;
    let FilesSource::Unsolved(fix) = source else { return Some(warning) };
    Some(format!("{warning} The solution of step {} may change that: check with Try it.", fix + 1))
}
