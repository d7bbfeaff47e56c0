//! The lessons in `public/lessons`. Each is an example with a `steps.json`, and has the link `#lesson=FOLDER`.

use leptos::prelude::*;
use leptos::task::spawn_local;
use planscope_page_model::example::Example;
use planscope_protocol::link::Link;
use planscope_protocol::{Lesson, ViewState, Workspace};

use super::examples;
use super::{Origin, Page};
use crate::browser::{self, fetch_text};

const ROOT: &str = "lessons";
const LINK_PREFIX: &str = "#lesson=";
const COMPLETED_PREFIX: &str = "planscope.completed.";

pub(crate) async fn list() -> Vec<Example> {
    examples::list_in(ROOT).await
}

pub(crate) fn link(folder: &str) -> String {
    format!("{LINK_PREFIX}{folder}")
}

/// Starts to open the lesson that the address names, and tells whether it names one.
pub(super) fn open_link(page: Page) -> bool {
    let open = |folder: &str| open_at(page, folder.to_owned(), noted_position().unwrap_or_default());
    browser::fragment().strip_prefix(LINK_PREFIX).map(open).is_some()
}

/// A lesson whose files are as they came is no draft, so the tab's history keeps how far it is.
pub(super) fn note_position(page: Page) {
    let document = page.document;
    if document.lesson.read().is_some() && document.origin.get() != Origin::Edited {
        let (view, position) = (document.view.get(), Some(document.progress.get()));
        browser::set_history_state(&Link { view, position, ..Link::default() }.to_json());
    }
}

/// The view and the position, in a link that has nothing else.
pub(super) fn noted_position() -> Option<Link> {
    Link::from_json(&browser::history_state()?).ok()
}

/// A link holds the learner's files, and a solution starts from the lesson's.
pub(super) fn fetch_original(page: Page, folder: String) {
    let generation = page.document.generation.get_untracked();
    spawn_local(async move {
        if let Ok((mut workspace, _)) = fetch(&folder).await
            && page.document.generation.get_untracked() == generation
        {
            planscope_page_model::files::prepare(&mut workspace);
            page.document.progress.original.set_value(workspace);
        }
    });
}

pub(crate) fn open(page: Page, folder: String) {
    open_at(page, folder, Link::default());
}

fn open_at(page: Page, folder: String, place: Link) {
    spawn_local(async move {
        match fetch(&folder).await {
            Ok((workspace, lesson)) => {
                // A learner's edits are kept too, but need no notice at every new lesson.
                let was_learning = page.document.lesson.read_untracked().is_some();
                page.open_link(Link { workspace, lesson: Some(lesson), ..place });
                browser::set_fragment(&link(&folder));
                if was_learning {
                    page.notices.dismiss();
                }
            }
            Err(problem) => {
                if page.document.generation.get_untracked() == 0 {
                    page.open(Workspace::default(), ViewState::default(), Origin::Opened);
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
    let storage = window().local_storage().ok().flatten();
    storage.is_some_and(|storage| {
        matches!(storage.get_item(&format!("{COMPLETED_PREFIX}{folder}")), Ok(Some(_)))
    })
}

pub(crate) fn set_completed(folder: &str) {
    if let Ok(Some(storage)) = window().local_storage() {
        // Without storage, only the tick in the menu is lost.
        let _ = storage.set_item(&format!("{COMPLETED_PREFIX}{folder}"), "");
    }
}
