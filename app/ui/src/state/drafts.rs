//! Keeps edited workspaces in the browser's storage, by the rules of [`planscope_page_model::drafts`].

use std::time::Duration;

use js_sys::{JsString, Reflect};
use leptos::ev;
use leptos::prelude::*;
use planscope_page_model::drafts::{self, DraftStore, DraftVersion, EncodedVersion, OwnVersion};
use planscope_protocol::Workspace;
use wasm_bindgen::JsCast;

use super::{DocumentOrigin, Page};
use crate::browser::{self, local_storage};
use crate::reactive::{Timeout, set_if_changed};

/// In session storage: the key of this tab's own version.
const OWN_KEY: &str = "planscope.own-draft";
/// Saving a workspace of this size at every keystroke would slow typing, so it is saved after a pause.
const LARGE_BYTES: usize = 100_000;
const PAUSE: Duration = Duration::from_millis(1500);
const NEXT_FRAME: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, Default)]
pub(crate) struct Drafts {
    own: StoredValue<Option<OwnVersion<JsString>>, LocalStorage>,
    /// The next step of saving a large workspace.
    pending: Timeout,
    /// Whether the last edit could not be saved.
    pub(crate) is_failing: RwSignal<bool>,
    /// Notified when there may be room again.
    retry: Trigger,
    /// Notified when a draft is deleted or brought back.
    pub(crate) listed: Trigger,
}

impl Drafts {
    /// All drafts, each as a list of its versions. Both lists have the newest first.
    pub(crate) fn list(self) -> Vec<Vec<DraftVersion>> {
        drafts::list(&BrowserStore)
    }

    /// Whether the tab has this version open.
    pub(super) fn is_open(self, key: &str) -> bool {
        self.own.read_value().as_ref().is_some_and(|own| own.key() == key)
    }

    pub(super) fn own_key(self) -> Option<String> {
        self.own.read_value().as_ref().map(|own| own.key().to_owned())
    }

    /// Makes the next edit start a new draft.
    pub(super) fn leave(self) {
        self.adopt(None);
        self.is_failing.set(false);
    }

    fn adopt(self, own: Option<OwnVersion<JsString>>) {
        // Without session storage, a reload opens the newest draft.
        let _ = window().session_storage().ok().flatten().map(|session| match &own {
            Some(own) => session.set_item(OWN_KEY, own.key()),
            None => session.remove_item(OWN_KEY),
        });
        // Back and Forward find the draft again by this.
        browser::set_history_state(own.as_ref().map_or("", OwnVersion::key));
        self.own.set_value(own);
    }
}

pub(crate) fn open(page: Page, version: &DraftVersion) {
    let Ok(link) = version.link() else {
        return page
            .notices
            .warn("This draft is damaged or from a newer planscope. It has been left as it is.");
    };
    page.open_link(link.clone());
    if link.lesson.is_some() {
        page.document.progress.lesson_run.set(version.lesson_run(&link));
    }
    page.drafts.adopt(Some(OwnVersion::opened(version, link)));
}

/// Deletes the draft whose newest version this is, with an Undo.
pub(crate) fn delete(page: Page, newest: &DraftVersion) {
    let Page { document, drafts, notices, .. } = page;
    flush(page);
    let deleted = drafts::delete(&BrowserStore, &newest.key);
    drafts.listed.notify();
    if drafts.is_failing.get_untracked() {
        drafts.retry.notify();
    } else if drafts.is_open(&newest.key) {
        // Otherwise the next click in the graph would save it again.
        document.origin.set(DocumentOrigin::Opened);
    }
    let newest = newest.clone();
    notices.tell_with_undo(format!("Deleted the draft `{}`.", newest.title), move || {
        if !deleted.restore(&BrowserStore) {
            // The storage has filled up since. Open the draft unsaved, so that it can still be shared or
            // downloaded.
            open(page, &newest);
            document.origin.set(DocumentOrigin::Edited);
        }
        drafts.listed.notify();
    });
}

/// Keeps the work so far as a draft of its own. Call it before other work replaces a whole side.
pub(crate) fn start_another(page: Page) {
    flush(page);
    page.drafts.leave();
}

/// Undoes [`start_another`]: deletes the new draft, and opens the one at `key`. It does nothing and returns
/// `false` if the draft at `key` does not hold `workspace` any more, or if a lesson has been written since.
pub(super) fn return_to(page: Page, key: &str, workspace: &Workspace) -> bool {
    let document = page.document;
    let lesson = document.lesson.get_untracked();
    let loses_nothing = |version: &DraftVersion| {
        version.link().is_ok_and(|it| it.workspace == *workspace && (lesson.is_none() || it.lesson == lesson))
    };
    let Some(version) = DraftVersion::read(&BrowserStore, key).filter(loses_nothing) else { return false };
    discard_started(page);
    open(page, &version);
    document.origin.set(DocumentOrigin::Edited);
    true
}

/// Deletes the draft that an undone change started. Something else must be opened next.
pub(super) fn discard_started(page: Page) {
    let Page { document, drafts, .. } = page;
    flush(page);
    if let Some(started) = drafts.own_key() {
        drafts::delete(&BrowserStore, &started);
        drafts.listed.notify();
    }
    // Otherwise opening would say that the deleted draft is kept, or could not be.
    drafts.leave();
    document.origin.set(DocumentOrigin::Opened);
}

/// Opens what this tab was working on, or else the newest draft, if there is one.
pub(super) fn resume(page: Page) {
    let own_key =
        window().session_storage().ok().flatten().and_then(|session| session.get_item(OWN_KEY).ok()?);
    if let Some(own) = own_key.and_then(|key| DraftVersion::read(&BrowserStore, &key)) {
        open(page, &own);
        page.document.origin.set(DocumentOrigin::Edited);
    } else if let Some(newest) = page.drafts.list().iter().flatten().next() {
        open(page, newest);
    }
}

pub(super) fn save_edits(page: Page) {
    let Page { document, drafts, .. } = page;
    Effect::new(move || {
        drafts.retry.track();
        document.track();
        if document.generation.get() == 0 || document.origin.get() != DocumentOrigin::Edited {
            return;
        }
        drafts.pending.cancel();
        let size =
            document.workspace.with(|it| it.after.iter().chain(&it.before).map(|file| file.text.len()).sum());
        match size {
            ..LARGE_BYTES => save(page, encode(page)),
            _ => drafts.pending.start(PAUSE, move || {
                let encoded = encode(page);
                drafts.pending.start(NEXT_FRAME, move || save(page, encoded));
            }),
        }
    });
    window_event_listener(ev::visibilitychange, move |_| flush(page));
    window_event_listener(ev::beforeunload, move |event| {
        flush(page);
        if drafts.is_failing.get_untracked() {
            event.prevent_default();
        }
    });
}

/// Saves at once if a save is waiting for a pause in typing.
pub(super) fn flush(page: Page) {
    if page.drafts.pending.cancel() {
        save(page, encode(page));
    }
}

fn encode(Page { document, .. }: Page) -> EncodedVersion<JsString> {
    let link = untrack(|| document.link());
    let lesson_run = link.lesson.as_ref().map(|_| document.progress.lesson_run.get_untracked());
    EncodedVersion::new(link, lesson_run.as_ref(), js_sys::Date::now())
}

fn save(page: Page, encoded: EncodedVersion<JsString>) {
    let drafts = page.drafts;
    let saved = drafts::save(&BrowserStore, drafts.own.read_value().as_ref(), encoded);
    let was_failing = drafts.is_failing.get_untracked();
    set_if_changed(drafts.is_failing, saved.is_none());
    if saved.is_some() {
        // A reload must now find the draft and not the link that it began as.
        browser::clear_fragment();
        drafts.adopt(saved);
    } else if !was_failing {
        explain_failure(page);
    }
}

pub(crate) fn explain_failure(page: Page) {
    page.notices.warn(match local_storage() {
        Some(_) => {
            "Your edits cannot be saved: this browser's storage is full, or too small for these files. \
             Delete old drafts under Examples, or keep a workspace file with Share."
        }
        None => {
            "Your edits cannot be saved: this browser's storage is blocked. Keep a link or a file with Share."
        }
    });
}

/// The browser's local storage. Its items are read and set as properties, because the methods of `web_sys`
/// would convert each one to a Rust string.
struct BrowserStore;

impl DraftStore for BrowserStore {
    type Text = JsString;

    fn keys(&self) -> Vec<String> {
        let Some(storage) = local_storage() else { return Vec::new() };
        (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?).collect()
    }

    fn get(&self, key: &str) -> Option<JsString> {
        Reflect::get(local_storage()?.as_ref(), &key.into()).ok()?.dyn_into().ok()
    }

    fn set(&self, key: &str, value: &JsString) -> bool {
        local_storage().is_some_and(|storage| Reflect::set(&storage, &key.into(), value) == Ok(true))
    }

    fn remove(&self, key: &str) {
        let _ = local_storage().map(|storage| storage.remove_item(key));
    }
}
