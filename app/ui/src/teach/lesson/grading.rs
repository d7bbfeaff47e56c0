//! Has the engine grade the step on show: a question on the files that it speaks of, a Fix on the learner's.

use std::collections::BTreeSet;

use leptos::prelude::*;
use leptos::task::spawn_local;
use planscope_page_model::client::Subject;
use planscope_page_model::lesson::{Basis, Start, Steps, Trial};
use planscope_protocol::{Attempt, Grade, Query, Reply, Workspace};

use super::Course;
use crate::state::{Document, Page, Planner};

pub(super) fn start(course: Course) {
    let Page { document, planner, .. } = course.page;
    let task = Memo::new(move |_| {
        let attempt = course.step.read().as_ref()?.attempt(course.answer.get())?;
        Some((document.generation.get(), course.index.get(), course.is_writing.get(), attempt))
    });
    let files = Memo::new(move |_| match *task.read() {
        None => None,
        Some((.., true, _)) => Some(course.start.get()?.files),
        Some((.., Attempt::Fix(_))) => Some(document.workspace.get()),
        Some(_) => course.start.get().filter(|it| !matches!(it.basis, Basis::Unsolved(_))).map(|it| it.files),
    });
    let is_planned = is_planned(planner);
    Effect::watch(move || task.track(), move |_, _, _| course.grade.set(None), false);
    Effect::new(move || {
        // Starting again forgets what is solved, and may leave the task and the files as they were.
        course.solved.track();
        let (Some(asked), Some(about), true) = (task.get(), files.get(), is_planned.get()) else { return };
        spawn_local(async move {
            let Some(grade) = grade(course.page, about.clone(), asked.3.clone()).await else { return };
            if task.get_untracked() == Some(asked) && files.get_untracked() == Some(about) {
                untrack(|| record(course, grade));
            }
        });
    });
}

/// Waiting for the plan keeps typing from piling up requests.
pub(super) fn is_planned(planner: Planner) -> Memo<bool> {
    Memo::new(move |_| planner.current().is_some() && !planner.status.read().is_stopped())
}

/// A question stays answered. A Fix is solved only for as long as its files reach the goals.
fn record(course: Course, grade: Grade) {
    let (index, is_fix) = (course.index.get(), course.step.get().is_some_and(|step| step.is_fix()));
    if !course.is_writing.get() {
        match (grade.passed, course.is_solved()) {
            (true, false) => drop(course.solved.write().insert(index)),
            (false, true) if is_fix => drop(course.solved.write().remove(&index)),
            _ => {}
        }
        if grade.passed && is_fix {
            course.page.document.keep_step_files();
        }
    }
    course.grade.set(Some(grade));
}

pub(super) async fn grade(page: Page, files: Workspace, attempt: Attempt) -> Option<Grade> {
    let reply = page.planner.request(Subject::Files(Box::new(files)), Query::Grade(attempt)).await?;
    if let Reply::Grade(grade) = reply { Some(grade) } else { None }
}

/// The files of a step for a learner who has solved nothing.
pub(super) fn untried_start(document: Document, index: usize) -> Option<Start> {
    let lesson = document.lesson.read();
    let steps = Steps { all: &lesson.as_ref()?.steps, solved: &BTreeSet::new() };
    Trial::of(document.given_files()?).start(steps, index)
}

/// Prose: what an author should know of a step that has this grade on its [`untried_start`].
pub(super) fn warning(grade: Grade, basis: Basis) -> Option<String> {
    let is_reached = || "These files reach the goals already, so there is nothing to fix.".to_owned();
    let warning = grade.problem.or_else(|| grade.passed.then(is_reached))?;
    Some(match basis {
        Basis::Unsolved(fix) => {
            format!("{warning} The solution of step {} may change that: check with Try it.", fix + 1)
        }
        _ => warning,
    })
}
