//! Prepares a lesson for a link: which files it needs beyond those that its plan reads, and hiding its secrets.

use std::collections::BTreeSet;

use planscope_protocol::{Aliases, Edit, Lesson, LessonNeeds, LessonStep};
use planscope_workspace::{File, FileKind, Workspace};

pub fn lesson_needs(lesson: &Lesson, workspace: &Workspace) -> LessonNeeds {
    let edits = lesson.steps.iter().flat_map(|step| &step.solution);
    let excerpts = edits.flat_map(|edit| [&edit.find, &edit.replace]).cloned().collect();
    LessonNeeds { files: files_named(lesson, &workspace.after), excerpts }
}

/// Replaces the secrets in every text of the lesson.
pub fn apply_aliases(aliases: &Aliases, lesson: &mut Lesson) {
    aliases.apply_to_each([&mut lesson.title].into_iter());
    for step in &mut lesson.steps {
        aliases.apply_to_view(&mut step.view);
        aliases.apply_to_each([&mut step.text, &mut step.hint, &mut step.explanation].into_iter());
        aliases.apply_to_each(step.predict.iter_mut().flat_map(|question| &mut question.about));
        aliases.apply_to_each(
            step.goals.iter_mut().flat_map(|goal| goal.about.iter_mut().chain([&mut goal.is])),
        );
        aliases.apply_to_each(step.solution.iter_mut().flat_map(|edit| [&mut edit.find, &mut edit.replace]));
    }
}

/// The paths of the files that a step opens or mentions, or that a solution starts to use by naming them or their
/// folder. If one file of a module is named, the whole module is included.
fn files_named(lesson: &Lesson, files: &[File]) -> Vec<String> {
    let paths: BTreeSet<&str> = files.iter().map(|file| file.path.as_str()).collect();
    // `main.tf` means the root's file if there is one, and not that of every module.
    let (whole, partial): (BTreeSet<&str>, BTreeSet<&str>) =
        lesson.steps.iter().flat_map(mentions).partition(|name| paths.contains(name));
    let is_named = |file: &&File| {
        let is_mentioned = whole.contains(&*file.path) || parts(&file.path).any(|it| partial.contains(&*it));
        // A state file reveals too much to be shared just because a note mentions it.
        (is_mentioned && !file.is_state()) || lesson.steps.iter().any(|step| uses(step, &file.path))
    };
    let named: BTreeSet<&str> = files.iter().filter(is_named).map(|file| file.path.as_str()).collect();
    let modules: BTreeSet<&str> = named.iter().copied().filter_map(module_of).collect();
    let is_kept =
        |path: &&str| named.contains(path) || module_of(path).is_some_and(|it| modules.contains(it));
    paths.iter().copied().filter(is_kept).map(String::from).collect()
}

fn uses(step: &LessonStep, path: &str) -> bool {
    let folder = path.rsplit_once('/').map(|(folder, _)| format!("/{folder}\""));
    let names = |edit: &Edit| {
        edit.file == path
            || edit.replace.contains(path)
            || folder.as_ref().is_some_and(|it| edit.replace.contains(it))
    };
    step.file.as_deref() == Some(path) || step.solution.iter().any(names)
}

/// The words in a step's note, hint and goals that may name a file or a folder. A plain word counts only between
/// backticks, or any note about "secrets" would share a folder of that name.
fn mentions(step: &LessonStep) -> impl Iterator<Item = &str> {
    let subjects = step.goals.iter().flat_map(|goal| &goal.about);
    let texts = [&step.text, &step.hint].into_iter().chain(subjects);
    let names = texts.flat_map(|text| {
        let words = text.split(|it: char| !it.is_alphanumeric() && !"._-/".contains(it));
        let words = words.map(|word| word.trim_end_matches('.')).filter(|word| word.contains(['.', '/']));
        let modules = words.clone().flat_map(|word| {
            let pairs = word.split('.').zip(word.split('.').skip(1));
            pairs.filter_map(|(kind, name)| (kind == "module").then_some(name))
        });
        words.chain(modules).chain(text.split('`').skip(1).step_by(2))
    });
    names
        .map(|name| name.trim_start_matches("./").trim_matches('/'))
        .filter(|name| !matches!(*name, "" | ".."))
}

/// Each run of a path's components: `a`, `a/b` and `b` for `a/b`.
fn parts(path: &str) -> impl Iterator<Item = String> {
    /// Longer runs are not looked for, so that the cost stays in step with the path's length.
    const LONGEST: usize = 8;
    let components: Vec<&str> = path.split('/').collect();
    let runs: Vec<String> =
        (1..=LONGEST).flat_map(|length| components.windows(length)).map(|run| run.join("/")).collect();
    runs.into_iter()
}

/// The folder of a configuration file outside the root module.
fn module_of(path: &str) -> Option<&str> {
    let (folder, name) = path.rsplit_once('/')?;
    (FileKind::of(name) == FileKind::Configuration).then_some(folder)
}
