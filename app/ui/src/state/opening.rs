//! The ways a workspace comes in: a link, a draft, an example or a paste.

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use planscope_page_model::paste::{Paste, Target};
use planscope_protocol::link::{Link, LinkError};
use planscope_protocol::{Fingerprint, ViewState, Workspace};

use super::{InspectorTab, Origin, Page, drafts, examples, lessons};
use crate::browser;

pub(super) fn start(page: Page) {
    let sender_saw = StoredValue::new(None);
    window_event_listener(ev::hashchange, move |_| {
        if !lessons::open_link(page) {
            open_link(page, sender_saw)
        }
    });
    Effect::new(move || compare_with_sender(page, sender_saw));

    if lessons::open_link(page) {
        return;
    }
    let nothing_is_open = move || page.document.generation.get_untracked() == 0;
    open_link(page, sender_saw);
    if nothing_is_open() {
        drafts::resume(page);
    }
    if nothing_is_open() {
        spawn_local(async move {
            let example = async { examples::list().await.first()?.fetch().await }.await;
            // The user may have pasted while it loaded.
            if nothing_is_open() {
                page.document.open(example.unwrap_or_default(), ViewState::default(), Origin::Example);
            }
        });
    }
}

fn open_link(page: Page, sender_saw: StoredValue<Option<Fingerprint>>) {
    match Link::from_fragment(&browser::fragment()) {
        Ok(link) => {
            drafts::leave();
            page.notices.dismiss();
            page.document.open(link.workspace, link.view, Origin::Opened);
            page.document.lesson.set(link.lesson);
            sender_saw.set_value(link.fingerprint);
        }
        Err(LinkError::NotALink) => {}
        Err(error) => page.notices.warn(error.to_string()),
    }
}

fn compare_with_sender(page: Page, sender_saw: StoredValue<Option<Fingerprint>>) {
    let Some(view) = page.planner.current() else { return };
    let Some(seen) = sender_saw.try_update_value(Option::take).flatten() else { return };
    if page.document.origin.get_untracked() == Origin::Opened && seen.digest != view.fingerprint.digest {
        let versions = |fingerprint: &Fingerprint| {
            let packs = fingerprint.packs.iter().map(|(name, version)| format!(", {name} {version}"));
            format!("planscope {}{}", fingerprint.engine, packs.collect::<String>())
        };
        page.notices.warn(format!(
            "This plan differs from the one the sender saw. Theirs came from {}; this one from {}.",
            versions(&seen),
            versions(&view.fingerprint),
        ));
    }
}

impl Page {
    /// Opens another workspace. The one it replaces stays among the drafts if it was edited.
    pub(crate) fn open(self, workspace: Workspace, view: ViewState, origin: Origin) {
        if self.document.origin.get_untracked() == Origin::Edited {
            self.notices.tell("What you were working on is kept under Examples, among your drafts.", None);
        } else {
            self.notices.withdraw_undo();
        }
        drafts::leave();
        browser::clear_fragment();
        self.panes.inspector_tab.set(InspectorTab::Details);
        self.document.open(workspace, view, origin);
    }

    /// Places a paste, and says what it was taken for. Returns `false` for text to insert as it is.
    pub(crate) fn paste(self, text: &str, target: Target<'_>) -> bool {
        let paste = Paste::read(text).relative_to(&self.document.path.get_untracked());
        if !paste.needs_placing(target) {
            return false;
        }
        let document = self.document;
        let (side, previous) = (document.side.get_untracked(), document.workspace.get_untracked());
        // Otherwise the user's first plan would be compared with the example's Before side.
        let replaces_example = document.origin.get_untracked() == Origin::Example
            && !matches!(paste, Paste::Variables(_) | Paste::Parameters(_) | Paste::State(_));
        if replaces_example || document.generation.get_untracked() == 0 {
            self.open(Workspace::default(), ViewState::default(), Origin::Opened);
        }
        let is_foreign = matches!(paste, Paste::Foreign(..));
        let target = if replaces_example { Target::Page } else { target };
        let placed = document.edit(|workspace| paste.place(workspace, side, target));
        document.open_file(placed.side, &placed.path);
        if is_foreign {
            self.notices.warn(placed.message);
        } else {
            self.notices.tell(placed.message, Some(previous));
        }
        true
    }
}
