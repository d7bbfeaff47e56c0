use leptos::prelude::*;
use planscope_page_model::files::{keep_a_file_on_each_side, prepare};
use planscope_page_model::modules::ModuleFile;
use planscope_page_model::private::{drop_stale_marks, set_by_hand};
use planscope_protocol::link::{Link, Position};
use planscope_protocol::{File, Lesson, Settings, Side, SourceRange, ViewState, Workspace};
use planscope_workspace::remote::ModuleLibrary;

use super::progress::Progress;
use super::{DocumentOrigin, Notices};

/// The user's files and settings, and how they are looking at them.
#[derive(Clone, Copy)]
pub(crate) struct PageDocument {
    /// Has at least one file on each side. Change it through [`PageDocument::edit`].
    pub(crate) workspace: RwSignal<Workspace>,
    /// The fetched packages. They outlast the workspace, and no draft or link holds them.
    pub(super) library: RwSignal<ModuleLibrary>,
    pub(crate) view: RwSignal<ViewState>,
    pub(crate) selection: Memo<Option<String>>,
    pub(crate) lesson: RwSignal<Option<Lesson>>,
    pub(crate) progress: Progress,
    /// True under `?embed`, where the stylesheet hides every control that has the class `edits`.
    pub(crate) is_read_only: bool,
    pub(crate) origin: RwSignal<DocumentOrigin>,
    /// Counts the workspaces opened. Zero until the first one is.
    pub(crate) generation: RwSignal<u32>,
    pub(crate) side: RwSignal<Side>,
    /// The open tab's path: that of a file on `side`, or that of `module_file`.
    pub(crate) path: Memo<String>,
    /// The file of a fetched module that has a tab.
    pub(crate) module_file: RwSignal<Option<ModuleFile>>,
    pub(crate) shows_module_file: Memo<bool>,
    wanted_path: RwSignal<String>,
    /// A source range for the editor to scroll to, and whether to put the cursor there.
    pub(crate) to_reveal: RwSignal<Option<(SourceRange, bool)>>,
    notices: Notices,
}

impl PageDocument {
    pub(super) fn new(notices: Notices) -> Self {
        let workspace = RwSignal::new(Workspace::default());
        let view = RwSignal::new(ViewState::default());
        let side = RwSignal::new(Side::After);
        let wanted_path = RwSignal::new(String::new());
        let module_file = RwSignal::new(None::<ModuleFile>);
        let shows_module_file = Memo::new(move |_| {
            module_file
                .read()
                .as_ref()
                .is_some_and(|file| file.side == side.get() && file.path() == *wanted_path.read())
        });
        let path = Memo::new(move |_| {
            if shows_module_file.get() {
                return wanted_path.get();
            }
            let (workspace, wanted) = (workspace.read(), wanted_path.read());
            let files = workspace.files(side.get());
            let open = files.iter().find(|file| file.path == *wanted).or(files.first());
            open.map(|file| file.path.clone()).unwrap_or_default()
        });
        Self {
            workspace,
            library: RwSignal::default(),
            view,
            selection: Memo::new(move |_| view.read().selection.clone()),
            lesson: RwSignal::new(None),
            progress: Progress::default(),
            is_read_only: crate::browser::is_embedded(),
            origin: RwSignal::new(DocumentOrigin::Opened),
            generation: RwSignal::new(0),
            side,
            path,
            module_file,
            shows_module_file,
            wanted_path,
            to_reveal: RwSignal::new(None),
            notices,
        }
    }

    pub(crate) fn open(self, mut workspace: Workspace, origin: DocumentOrigin) {
        prepare(&mut workspace);
        self.origin.set(origin);
        self.progress.set(None);
        self.progress.lesson_run.set(Default::default());
        self.workspace.set(workspace);
        self.view.set(ViewState::default());
        self.lesson.set(None);
        self.module_file.set(None);
        self.open_file(Side::After, planscope_page_model::files::FIRST_FILE);
        *self.generation.write() += 1;
    }

    /// The document as a link, which is also what a draft stores.
    pub(crate) fn link(self) -> Link {
        Link {
            workspace: self.workspace.get(),
            view: self.view.get(),
            lesson: self.lesson.get(),
            position: Some(Position { edited: self.differs_from_lesson(), ..self.progress.get() }),
            ..Link::default()
        }
    }

    /// Subscribes to all that [`PageDocument::link`] reads, without copying it.
    pub(super) fn track(self) {
        self.workspace.track();
        self.view.track();
        self.lesson.track();
        self.progress.get();
        self.progress.lesson_run.track();
    }

    pub(crate) fn edit<T>(self, change: impl FnOnce(&mut Workspace) -> T) -> T {
        if self.is_read_only {
            return change(&mut self.workspace.get_untracked());
        }
        self.notices.withdraw_workspace_undo();
        self.origin.set(DocumentOrigin::Edited);
        if self.progress.lesson_run.read_untracked().is_writing {
            self.own_lesson();
        }
        let mut workspace = self.workspace.write();
        let result = change(&mut workspace);
        drop_stale_marks(&mut workspace);
        keep_a_file_on_each_side(&mut workspace);
        result
    }

    pub(crate) fn edit_settings(self, change: impl FnOnce(&mut Settings)) {
        self.edit(|workspace| set_by_hand(&mut workspace.settings, change));
    }

    /// Changes the files of the side on show.
    pub(crate) fn edit_files<T>(self, change: impl FnOnce(&mut Vec<File>) -> T) -> T {
        let side = self.side.get_untracked();
        self.edit(|workspace| change(workspace.files_mut(side)))
    }

    pub(crate) fn open_file(self, side: Side, path: &str) {
        self.side.set(side);
        self.wanted_path.set(path.to_owned());
    }

    pub(crate) fn select(self, node: Option<String>) {
        self.view.write().selection = node;
    }

    pub(crate) fn set_folded(self, key: &str, folded: bool) {
        self.view.write().folds.insert(key.to_owned(), folded);
    }
}
