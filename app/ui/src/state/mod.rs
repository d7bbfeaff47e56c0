//! What the page knows. Components reach it through [`page`].

mod document;
pub(crate) mod drafts;
pub(crate) mod examples;
mod inquiries;
pub(crate) mod lessons;
mod notice;
mod opening;
mod panes;
mod planner;
mod worker;

use leptos::prelude::*;
use planscope_protocol::Place;

pub(crate) use document::{Document, Origin};
pub(crate) use notice::{Notice, Notices};
pub(crate) use panes::{InspectorTab, Pane, Panes};
pub(crate) use planner::{Planner, Work};

#[derive(Clone, Copy)]
pub(crate) struct Page {
    pub(crate) document: Document,
    pub(crate) planner: Planner,
    pub(crate) notices: Notices,
    pub(crate) inquiries: inquiries::Inquiries,
    pub(crate) panes: Panes,
    /// The text of the Find field, in lower case.
    pub(crate) find: RwSignal<String>,
    /// Whether to reveal the selection's source when its details arrive.
    follow_selection: StoredValue<bool>,
}

pub(crate) fn page() -> Page {
    expect_context()
}

impl Page {
    /// Starts the worker and opens a link, a draft or the first example.
    pub(crate) fn start() -> Self {
        let document = Document::new();
        let page = Self {
            document,
            planner: Planner::start(document),
            notices: Notices::default(),
            inquiries: inquiries::Inquiries::new(document),
            panes: Panes::default(),
            find: RwSignal::default(),
            follow_selection: StoredValue::new(false),
        };
        provide_context(page);
        opening::start(page);
        drafts::save_edits(page);
        Effect::new(move || page.reveal_selection());
        page
    }

    /// Selects a node and reveals its source.
    pub(crate) fn select(self, node: &str) {
        self.follow_selection.set_value(true);
        self.document.select(Some(node.to_owned()));
        self.panes.inspector_tab.set(InspectorTab::Details);
        untrack(|| self.reveal_selection());
    }

    /// Puts the cursor at a place, opening the editor if need be.
    pub(crate) fn go_to(self, place: Place) {
        self.panes.show(Pane::Source);
        self.document.reveal(place, true);
    }

    /// Whether `text` holds what is being looked for. Everything matches an empty Find field.
    pub(crate) fn matches_find(self, text: &str) -> bool {
        self.find.with(|find| find.is_empty() || text.to_lowercase().contains(find))
    }

    fn reveal_selection(self) {
        let Some(details) = self.planner.selection_details() else { return };
        if self.follow_selection.try_update_value(std::mem::take) == Some(true)
            && let Some(place) = &details.place
        {
            self.document.reveal(place.clone(), false);
        }
    }
}
