//! Edited workspaces, kept in the browser's storage.
//!
//! Each draft has its own key, and a browser tab writes only to the one it started. So opening an
//! example or a link, or working in two tabs, never overwrites anything.

use leptos::prelude::*;
use planscope_protocol::Workspace;
use planscope_protocol::link::Link;
use serde::{Deserialize, Serialize};
use web_sys::Storage;

use super::{Origin, Page};
use crate::browser;

const KEY_PREFIX: &str = "planscope.draft.";
/// In session storage: the key of this tab's own draft.
const OWN_KEY: &str = "planscope.own-draft";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Draft {
    #[serde(skip)]
    key: String,
    /// Milliseconds since the epoch.
    pub(crate) saved: f64,
    pub(crate) title: String,
    /// The versioned JSON of a link.
    link: String,
}

impl Draft {
    pub(crate) fn open(&self, page: Page) {
        match Link::from_json(&self.link) {
            Ok(link) => {
                page.open(link.workspace, link.view, Origin::Opened);
                page.document.lesson.set(link.lesson);
            }
            Err(_) => page
                .notices
                .warn("This draft is damaged or from a newer planscope. It has been left as it is."),
        }
    }

    pub(crate) fn delete(&self) {
        if let Some(storage) = local() {
            let _ = storage.remove_item(&self.key);
        }
    }
}

/// Newest first.
pub(crate) fn list() -> Vec<Draft> {
    let Some(storage) = local() else { return Vec::new() };
    let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    let mut drafts: Vec<Draft> = keys.filter(|key| key.starts_with(KEY_PREFIX)).filter_map(read).collect();
    drafts.sort_by(|a, b| b.saved.total_cmp(&a.saved));
    drafts
}

/// Opens what this tab was working on, or else the newest draft, if there is one.
pub(super) fn resume(page: Page) {
    let own = own_key().and_then(read);
    if let Some(draft) = own.clone().or_else(|| list().into_iter().next()) {
        draft.open(page);
    }
    if let (Some(own), Some(session)) = (own, session()) {
        let _ = session.set_item(OWN_KEY, &own.key);
        page.document.origin.set(Origin::Edited);
    }
}

/// Makes the next edit start a new draft.
pub(super) fn leave() {
    if let Some(session) = session() {
        let _ = session.remove_item(OWN_KEY);
    }
}

pub(super) fn save_edits(page: Page) {
    let document = page.document;
    Effect::new(move |was_saved: Option<bool>| {
        if document.generation.get() == 0 || document.origin.get() != Origin::Edited {
            return true;
        }
        let saved = save(&Link {
            workspace: document.workspace.get(),
            view: document.view.get(),
            fingerprint: None,
            lesson: document.lesson.get(),
        });
        if saved.is_some() {
            // A reload must now find the draft and not the link that it began as.
            browser::clear_fragment();
        } else if was_saved != Some(false) {
            page.notices.warn(
                "Your edits cannot be saved: this browser's storage is full or blocked. \
                 Delete old drafts under Examples, or keep a link with Share.",
            );
        }
        saved.is_some()
    });
}

fn save(link: &Link) -> Option<()> {
    let now = js_sys::Date::now();
    let key = own_key().unwrap_or_else(|| format!("{KEY_PREFIX}{now}"));
    session()?.set_item(OWN_KEY, &key).ok()?;
    let draft = Draft {
        key,
        saved: now,
        title: link
            .lesson
            .as_ref()
            .map_or_else(|| title(&link.workspace), |lesson| format!("Lesson: {}", lesson.title)),
        link: link.to_json(),
    };
    local()?.set_item(&draft.key, &serde_json::to_string(&draft).ok()?).ok()
}

/// The address of the first resource or module, by which a user is likely to know the draft.
fn title(workspace: &Workspace) -> String {
    let mut lines = workspace.after.iter().chain(&workspace.before).flat_map(|file| file.text.lines());
    let block = lines.find(|line| line.starts_with("resource \"") || line.starts_with("module \""));
    let labels: Vec<&str> = block.unwrap_or_default().split('"').skip(1).step_by(2).take(2).collect();
    if labels.is_empty() { "Untitled".into() } else { labels.join(".") }
}

fn read(key: String) -> Option<Draft> {
    let draft = serde_json::from_str(&local()?.get_item(&key).ok()??).ok()?;
    Some(Draft { key, ..draft })
}

fn own_key() -> Option<String> {
    session()?.get_item(OWN_KEY).ok()?
}

fn local() -> Option<Storage> {
    window().local_storage().ok()?
}

fn session() -> Option<Storage> {
    window().session_storage().ok()?
}
