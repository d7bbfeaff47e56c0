//! Back and Forward. Saving a draft removes the link from the address, so each entry of the tab's history
//! stores the key of its draft.

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{DocumentOrigin, Page, drafts, examples};
use crate::browser;

/// Handles the entries that have no link in their address. Those that have one fire `hashchange`.
pub(super) fn follow(page: Page) {
    window_event_listener(ev::popstate, move |_| {
        if !browser::fragment().is_empty() || page.document.is_read_only {
            return;
        }
        let key = browser::history_state().unwrap_or_default();
        let draft = page.drafts.list().into_iter().find(|draft| draft.iter().any(|it| it.key == key));
        match draft.as_ref().and_then(|versions| versions.first()) {
            Some(newest) if page.drafts.is_open(&newest.key) => {}
            Some(newest) => drafts::open(page, newest),
            None if page.document.lesson.read_untracked().is_some() => spawn_local(async move {
                let first = examples::first().await.map(|(workspace, _)| workspace);
                page.open(first.unwrap_or_default(), DocumentOrigin::Example);
            }),
            None => {}
        }
    });
}
