//! Checks that the solutions of a teacher's own lesson still reach its goals, and sets
//! [`LessonStep::solution_fails`].

use std::collections::BTreeSet;

use leptos::prelude::*;
use leptos::task::spawn_local;
use planscope_page_model::lesson::{FilesSource, LessonRun, LessonSteps};
use planscope_protocol::{LessonStep, Workspace};

use super::grading::{grade, is_planned};
use crate::state::Page;

pub(super) fn check(page: Page) {
    let (document, is_planned) = (page.document, is_planned(page.planner));
    // The memo holds only what affects a solution, so that typing a note asks nothing of the engine.
    let task = Memo::new(move |_| {
        let lesson = document.lesson.read();
        let steps = &lesson.as_ref().filter(|it| it.folder.is_none())?.steps;
        steps.iter().find(|step| !step.solution.is_empty())?;
        let bare = |step: &LessonStep| {
            let LessonStep { fresh, predict, goals, solution, .. } = step.clone();
            LessonStep { fresh, predict, goals, solution, ..LessonStep::default() }
        };
        Some((document.generation.get(), document.given_files()?, steps.iter().map(bare).collect::<Vec<_>>()))
    });
    Effect::new(move || {
        let asked = task.get().filter(|_| is_planned.get());
        let Some((_, given, steps)) = asked.clone() else { return };
        spawn_local(async move {
            let Some(failures) = failures(page, given, steps).await else { return };
            if task.get_untracked() != asked {
                return;
            }
            document.lesson.maybe_update(|lesson| {
                let steps = lesson.iter_mut().flat_map(|lesson| &mut lesson.steps).zip(failures);
                steps.fold(false, |is_changed, (step, fails)| {
                    is_changed | (std::mem::replace(&mut step.solution_fails, fails) != fails)
                })
            });
        });
    });
}

/// For each step, whether it has a solution that misses its goals. `None` if the engine does not answer.
async fn failures(page: Page, given: Workspace, mut all: Vec<LessonStep>) -> Option<Vec<bool>> {
    let (lesson_run, solved) = (LessonRun::of(given), BTreeSet::new());
    for index in 0..all.len() {
        let steps = LessonSteps { all: &all, solved: &solved };
        let Some(attempt) = all[index].attempt(None).filter(|_| all[index].has_solution()) else { continue };
        // This solution may build on the learner's solution of an earlier step, so it cannot be checked here.
        if matches!(lesson_run.start(steps, index)?.source, FilesSource::Unsolved(_)) {
            continue;
        }
        all[index].solution_fails = match lesson_run.solution(steps, index) {
            Some(files) => !grade(page, files, attempt).await?.passed,
            None => true,
        };
    }
    Some(all.iter().map(|step| step.solution_fails).collect())
}
