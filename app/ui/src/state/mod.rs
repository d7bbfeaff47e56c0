//! The page's state. Components reach it through [`page`].

mod arrival;
mod document;
pub(crate) mod drafts;
pub(crate) mod examples;
pub(crate) mod files;
mod history;
mod lesson_run;
pub(crate) mod lessons;
mod modules;
mod notice;
mod offline;
mod opening;
mod origin;
mod panes;
mod placing;
mod planner;
mod progress;
mod roots;
mod worker;

use leptos::prelude::*;
use planscope_page_model::modules::ModuleFile;
use planscope_protocol::link::Link;
use planscope_protocol::{Side, SourceRange, Workspace};

pub(crate) use document::PageDocument;
use notice::Undo;
pub(crate) use notice::{Notice, Notices};
pub(crate) use origin::DocumentOrigin;
pub(crate) use panes::{InspectorTab, Pane, Panes};
pub(crate) use planner::Planner;

#[derive(Clone, Copy)]
pub(crate) struct Page {
    pub(crate) document: PageDocument,
    pub(crate) planner: Planner,
    pub(crate) modules: modules::Modules,
    pub(crate) notices: Notices,
    /// The node that the selection is compared with. A new selection clears it.
    pub(crate) compared_node: RwSignal<Option<String>>,
    /// What was typed into the console, oldest first: pairs of a module instance and an expression.
    pub(crate) console_history: RwSignal<Vec<(String, String)>>,
    pub(crate) panes: Panes,
    pub(crate) drafts: drafts::Drafts,
    pub(crate) file_choice: RwSignal<Option<files::FileChoice>, LocalStorage>,
    /// Whether a reload would bring a new version of the page.
    pub(crate) is_outdated: RwSignal<bool>,
    /// The open link with the fingerprint of its sender's plan, kept until this page's plan is compared with
    /// it.
    sender_saw: StoredValue<Option<Link>>,
    /// The text of the Find field, in lower case.
    pub(crate) find: RwSignal<String>,
    /// What Find matches, inside folds too.
    pub(crate) matches: RwSignal<Option<planscope_protocol::Matches>>,
    /// Whether to reveal the selection's source when its details arrive.
    follow_selection: StoredValue<bool>,
}

pub(crate) fn page() -> Page {
    expect_context()
}

impl Page {
    /// Starts the worker and opens a link, a draft or the first example.
    pub(crate) fn start() -> Self {
        let notices = Notices::default();
        let document = PageDocument::new(notices);
        let planner = Planner::start(document);
        let page = Self {
            document,
            planner,
            modules: modules::Modules::start(document, planner, notices),
            notices,
            compared_node: RwSignal::default(),
            console_history: RwSignal::default(),
            panes: Panes::default(),
            drafts: drafts::Drafts::default(),
            file_choice: RwSignal::new_local(None),
            is_outdated: RwSignal::new(false),
            sender_saw: StoredValue::new(None),
            find: RwSignal::default(),
            matches: RwSignal::default(),
            follow_selection: StoredValue::new(false),
        };
        provide_context(page);
        on_change(document.selection, move || page.compared_node.set(None));
        on_change(document.generation, move || page.console_history.set(Vec::new()));
        opening::start(page);
        history::follow(page);
        // A link or a draft is opened before the planner's effects first run, so they see no edit.
        if document.generation.get_untracked() > 0 {
            page.planner.resume();
        }
        if document.is_read_only {
            page.panes.source_folded.set(true);
        } else {
            drafts::save_edits(page);
            offline::start(page);
        }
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
    pub(crate) fn go_to(self, place: SourceRange) {
        self.panes.show(Pane::Source);
        self.reveal(place, true);
    }

    /// Scrolls the editor to a place. With `enter`, the cursor goes there too.
    pub(crate) fn reveal(self, place: SourceRange, enter: bool) {
        let is_own =
            self.document.workspace.read_untracked().files(place.side).iter().any(|it| it.path == place.path);
        if is_own {
            self.document.open_file(place.side, &place.path);
        } else if !self.open_module_file(place.side, &place.path) {
            return;
        }
        self.document.to_reveal.set(Some((place, enter)));
    }

    /// Shows a file of a fetched module, or the first one of a folder.
    pub(crate) fn read_module(self, side: Side, path: &str) {
        self.panes.show(Pane::Source);
        self.open_module_file(side, path);
    }

    /// Returns whether a fetched module has that file.
    fn open_module_file(self, side: Side, path: &str) -> bool {
        let (library, views) =
            untrack(|| (self.document.library.get(), [self.planner.latest(), self.planner.view()]));
        let Some(file) = views.iter().find_map(|view| ModuleFile::find(&library, &view.modules, side, path))
        else {
            return false;
        };
        self.document.open_file(side, &file.path());
        crate::reactive::set_if_changed(self.document.module_file, Some(file));
        true
    }

    /// Makes an edit that throws something away, and reports it with an Undo.
    pub(crate) fn edit_with_undo(self, report: impl Into<String>, change: impl FnOnce(&mut Workspace)) {
        let previous = self.document.workspace.get_untracked();
        self.document.edit(change);
        self.notices.tell(report, Some(previous));
    }

    /// Takes back what the notice on show reports, if it offers that.
    pub(crate) fn undo(self) {
        let Some(undo) = self.notices.current.get_untracked().and_then(|notice| notice.undo) else { return };
        self.notices.dismiss();
        match undo {
            Undo::Workspace { previous, draft, lesson } => {
                match (draft.is_some_and(|key| drafts::return_to(self, &key, &previous)), lesson) {
                    (true, None) => {}
                    (true, Some(lesson)) => lesson.catch_up(self),
                    (false, None) => self.document.edit(|workspace| *workspace = *previous),
                    (false, Some(lesson)) => {
                        // A lesson that has been written since stays among the drafts.
                        if self.document.lesson.read_untracked().is_none() {
                            drafts::discard_started(self);
                        }
                        lesson.reopen(self);
                    }
                }
            }
            Undo::Action { restore, earlier } => {
                // The earlier notice is shown first, so that any notice from `restore` replaces it.
                earlier.into_iter().for_each(|earlier| self.notices.show(Notice::clone(&earlier)));
                restore();
            }
        }
    }

    fn reveal_selection(self) {
        let Some(details) = self.planner.selection_details() else { return };
        if self.follow_selection.try_update_value(std::mem::take) == Some(true)
            && let Some(place) = &details.place
        {
            self.reveal(place.clone(), false);
        }
    }
}

/// Calls `act` after each change of `source`, but not for its first value.
pub(crate) fn on_change(source: impl Track + 'static, act: impl Fn() + 'static) {
    Effect::watch(move || source.track(), move |_, _, _| act(), false);
}
