//! The lessons in `public/lessons`. Each is an example with a `steps.json`, and has the link `#lesson=FOLDER`.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use planscope_page_model::example::Example;
use planscope_page_model::files::is_same_in_zip;
use planscope_page_model::lesson::LessonRun;
use planscope_protocol::link::{Link, Position};
use planscope_protocol::{Lesson, Workspace};

use super::examples;
use super::notice::{ClosedLesson, Notice, Undo};
use super::{DocumentOrigin, Page};
use crate::browser::{self, fetch_text, local_storage};

const ROOT: &str = "lessons";
const LINK_PREFIX: &str = "#lesson=";
const COMPLETED_PREFIX: &str = "planscope.completed.";

pub(crate) async fn list() -> Vec<Example> {
    examples::list_in(ROOT).await
}

pub(crate) fn link(folder: &str) -> String {
    format!("{LINK_PREFIX}{folder}")
}

/// Starts to open the lesson that the address names. Returns whether it names one.
pub(super) fn open_link(page: Page) -> bool {
    let folder = browser::fragment().strip_prefix(LINK_PREFIX).map(String::from);
    folder.map(|folder| open(page, folder, noted_position())).is_some()
}

/// Stores the learner's position in the tab's history. An unedited lesson has no draft that could hold it.
pub(super) fn note_position(page: Page) {
    let document = page.document;
    if document.lesson.read().is_some()
        && document.origin.get() != DocumentOrigin::Edited
        && !browser::fragment().is_empty()
    {
        let (view, position) = (document.view.get(), Some(document.progress.get()));
        browser::set_history_state(&Link { view, position, ..Link::default() }.to_json());
    }
}

/// What [`note_position`] stored: a link with only a view and a position.
pub(super) fn noted_position() -> Option<Link> {
    Link::from_json(&browser::history_state()?).ok()
}

/// Opens a link's lesson, if it has one, on the files that have just been opened.
pub(super) fn arrive(page: Page, lesson: Option<Lesson>, position: Option<Position>) {
    let document = page.document;
    if lesson.is_some() && !position.as_ref().is_some_and(|position| position.edited) {
        document.progress.lesson_run.set(LessonRun::of(document.workspace.get_untracked()));
    }
    document.lesson.set(lesson);
    set_position(page, position);
}

/// Goes to what [`noted_position`] gave, after a reload or Back.
pub(super) fn return_to(page: Page, noted: Option<Link>) {
    let Some(Link { view, position, .. }) = noted else { return };
    page.document.keep_step_files();
    page.document.view.set(view);
    set_position(page, position);
    page.document.show_step_files();
}

fn set_position(page: Page, position: Option<Position>) {
    let count = page.document.lesson.read_untracked().as_ref().map_or(0, |lesson| lesson.steps.len());
    let position = position.map(|it| Position { step: it.step.min(count.saturating_sub(1)), ..it });
    page.document.progress.set(position);
}

/// Fetches a shipped lesson's own files. A link holds only those of one step, as its sender left them, and
/// the other steps need the originals.
pub(super) fn fetch_original(page: Page, folder: String) {
    let (document, lesson_run) = (page.document, page.document.progress.lesson_run);
    let (generation, step) = (document.generation.get_untracked(), document.progress.step.get_untracked());
    // The link's own files are used only if the fetch fails, as links of earlier releases do not say whether
    // theirs are edited.
    let (sent, presumed) = (document.workspace.get_untracked(), lesson_run.write().given.take());
    spawn_local(async move {
        let mut given = fetch(&folder).await.ok().map(|(workspace, _)| workspace).or(presumed);
        if document.generation.get_untracked() != generation || lesson_run.read_untracked().is_writing {
            return;
        }
        given.iter_mut().for_each(planscope_page_model::files::prepare);
        let (is_edited, is_untouched) =
            (given.as_ref() != Some(&sent), *document.workspace.read_untracked() == sent);
        lesson_run.write().given = given;
        if is_edited {
            document.keep_files(step, sent);
        }
        if is_untouched && !(is_edited && document.progress.step.get_untracked() == step) {
            document.show_step_files();
        }
    });
}

/// Continues the lesson run that came in a zip. The open files are the zip's, which may have been edited
/// since it was saved.
pub(super) fn resume_lesson_run(page: Page, lesson_run: LessonRun) {
    let document = page.document;
    document.progress.lesson_run.set(lesson_run);
    let kept = document.step_files();
    if let Some(kept) = kept.filter(|kept| is_same_in_zip(kept, &document.workspace.read_untracked())) {
        document.swap_files(kept);
    }
}

impl ClosedLesson {
    /// Copies the open lesson, if there is one.
    pub(super) fn of(page: Page) -> Option<Self> {
        let document = page.document;
        untrack(|| {
            document.lesson.with(Option::is_some).then(|| Self {
                link: document.link(),
                lesson_run: document.progress.lesson_run.get(),
                origin: document.origin.get(),
                fragment: browser::fragment(),
            })
        })
    }

    pub(super) fn reopen(self, page: Page) {
        page.open_link(self.link.clone());
        page.document.origin.set(self.origin);
        browser::set_fragment(&self.fragment);
        self.catch_up(page);
    }

    /// Restores the position and the edits of a lesson that has been opened again. Its draft may lack the
    /// latest.
    pub(super) fn catch_up(self, page: Page) {
        let document = page.document;
        document.lesson.set(self.link.lesson);
        document.view.set(self.link.view);
        document.progress.set(self.link.position);
        document.progress.lesson_run.set(self.lesson_run);
    }
}

/// Warns that the open lesson is being replaced unsaved, with an Undo that reopens it whole.
pub(super) fn warn_of_loss(page: Page, text: &str) {
    let Some(left) = ClosedLesson::of(page) else { return };
    let restore = Arc::new(move || left.clone().reopen(page));
    let undo = Some(Undo::Action { restore, earlier: None });
    page.notices.show(Notice { text: text.to_owned(), is_warning: true, undo });
}

/// Fetches a shipped lesson and opens it, at the position `noted` if there is one.
pub(crate) fn open(page: Page, folder: String, noted: Option<Link>) {
    spawn_local(async move {
        match fetch(&folder).await {
            Ok((workspace, lesson)) => {
                // A learner's edits are kept too, but need no notice at every new lesson.
                let is_shipped = |lesson: &Lesson| lesson.folder.is_some();
                let was_learning = page.document.lesson.read_untracked().as_ref().is_some_and(is_shipped);
                page.open_link(Link { workspace, lesson: Some(lesson), ..Link::default() });
                return_to(page, noted);
                browser::set_fragment(&link(&folder));
                if was_learning && !page.notices.has_warning() {
                    page.notices.dismiss();
                }
            }
            Err(problem) => {
                if page.document.generation.get_untracked() == 0 {
                    page.open(Workspace::default(), DocumentOrigin::Opened);
                }
                page.notices.warn(problem);
            }
        }
    });
}

async fn fetch(folder: &str) -> Result<(Workspace, Lesson), String> {
    const OFFLINE: &str = "The lesson could not be loaded. Check your connection and try again.";
    let all = Some(list().await).filter(|all| !all.is_empty()).ok_or(OFFLINE)?;
    let entry = all.into_iter().find(|entry| entry.folder == folder);
    let entry = entry.ok_or("There is no lesson at this link. Pick one under Lessons.")?;
    let path = format!("{ROOT}/{folder}/steps.json");
    let steps = serde_json::from_str(&fetch_text(&path).await.ok_or(OFFLINE)?);
    let steps = steps.map_err(|error| format!("`{path}` cannot be read: {error}."))?;
    let workspace = examples::fetch_in(ROOT, &entry).await.ok_or(OFFLINE)?;
    Ok((workspace, Lesson { title: entry.title, steps, folder: Some(entry.folder) }))
}

pub(crate) fn is_completed(folder: &str) -> bool {
    local_storage().and_then(|it| it.get_item(&format!("{COMPLETED_PREFIX}{folder}")).ok()?).is_some()
}

pub(crate) fn set_completed(folder: &str) {
    // Without storage, only the tick in the menu is lost.
    let _ = local_storage().map(|storage| storage.set_item(&format!("{COMPLETED_PREFIX}{folder}"), ""));
}
