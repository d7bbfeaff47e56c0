//! The ways a workspace comes in: a link, a draft, an example or a paste.

use std::collections::BTreeSet;

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use planscope_look::counted;
use planscope_page_model::lesson::LessonRun;
use planscope_page_model::paste::{Paste, PasteTarget};
use planscope_page_model::stored_run::lesson_run_in;
use planscope_protocol::link::{Link, LinkError, is_workspace_file};
use planscope_protocol::{Fingerprint, Workspace};
use planscope_workspace::TextKind;

use super::placing::Placement;
use super::{DocumentOrigin, InspectorTab, Page, drafts, examples, lessons};
use crate::browser;

pub(super) fn start(page: Page) {
    window_event_listener(ev::hashchange, move |event| {
        // A draft that was saved since the address changed has cleared it.
        let url = event.new_url();
        browser::set_fragment(url.find('#').map_or("", |start| &url[start..]));
        if !lessons::open_link(page) {
            follow_address(page);
        }
    });
    Effect::new(move || compare_with_sender(page));
    Effect::new(move || lessons::note_position(page));

    if lessons::open_link(page) {
        return;
    }
    let nothing_is_open = move || page.document.generation.get_untracked() == 0;
    let problem = follow_address(page);
    if nothing_is_open() && !page.document.is_read_only {
        drafts::resume(page);
    }
    if nothing_is_open() {
        spawn_local(async move {
            // After a link that failed, an example would be mistaken for the link's content.
            let first = if problem.is_none() { examples::first().await } else { None };
            // The user may have pasted while it loaded.
            if !nothing_is_open() {
                return;
            }
            let (workspace, view) = first.unzip();
            page.document.open(workspace.clone().unwrap_or_default(), DocumentOrigin::Example);
            if let Some((workspace, view)) = workspace.zip(view.flatten()) {
                page.planner.adopt(workspace, view);
            }
        });
    }
}

/// Opens the link in the address bar, or says what is wrong with it and returns that.
fn follow_address(page: Page) -> Option<LinkError> {
    let (fragment, noted) = (browser::fragment(), lessons::noted_position());
    match Link::from_fragment(&fragment) {
        Ok(link) => {
            page.receive(link, None, SENDER);
            lessons::return_to(page, noted);
            browser::set_fragment(&fragment);
            None
        }
        Err(LinkError::NotALink) => None,
        Err(error) => {
            page.notices.warn(error.to_string());
            Some(error)
        }
    }
}

fn compare_with_sender(page: Page) {
    let Some(view) = page.planner.current() else { return };
    // The sender had the modules that the link names, so the plans differ until the reader has them too.
    if page.modules.notice.read().is_anything_closed()
        && !page.document.workspace.read().settings.modules.is_empty()
    {
        return;
    }
    let Some(link) = page.sender_saw.try_update_value(Option::take).flatten() else { return };
    let Link { fingerprint: Some(seen), workspace, left_out, .. } = link else { return };
    if workspace != *page.document.workspace.read_untracked() || seen.digest == view.fingerprint.digest {
        return;
    }
    let versions = |fingerprint: &Fingerprint| {
        let packs = fingerprint.packs.iter().map(|(name, version)| format!(", {name} {version}"));
        format!("planscope {}{}", fingerprint.engine, packs.collect::<String>())
    };
    let (theirs, ours) = (versions(&seen), versions(&view.fingerprint));
    let mut text = "This plan differs from the one the sender saw.".to_owned();
    if theirs != ours {
        text += &format!(" Theirs came from {theirs}; this one from {ours}.");
    }
    text.extend(about_omissions(&workspace, left_out, SENDER).map(|omissions| format!(" {omissions}")));
    page.notices.warn(text);
}

const SENDER: &str = "The sender";

/// What a link or a workspace file lacks, if anything. `subject` is who left it out.
fn about_omissions(workspace: &Workspace, secrets: usize, subject: &str) -> Option<String> {
    const MAX_NAMED: usize = 3;
    let withheld = &workspace.settings.withheld;
    let files: BTreeSet<&String> = withheld.files.keys().chain(withheld.before_files.keys()).collect();
    let names: Vec<&String> = withheld.variables.iter().chain(files).collect();
    let mut parts: Vec<String> = names.iter().take(MAX_NAMED).map(|name| format!("`{name}`")).collect();
    parts.extend((names.len() > MAX_NAMED).then(|| counted(names.len() - MAX_NAMED, "other input")));
    let stand_ins = || {
        format!("{}, with a stand-in such as `RedactedSecret01` for each", counted(secrets, "likely secret"))
    };
    parts.extend((secrets > 0).then(stand_ins));
    let (last, others) = parts.split_last()?;
    let others = if others.is_empty() { String::new() } else { format!("{} and ", others.join(", ")) };
    Some(format!("{subject} left out {others}{last}."))
}

impl Page {
    /// Opens another workspace. The one it replaces stays among the drafts if it was edited.
    pub(crate) fn open(self, workspace: Workspace, origin: DocumentOrigin) {
        drafts::flush(self);
        if self.drafts.is_failing.get_untracked() {
            let text = "What you were working on could not be kept as a draft.";
            match self.document.lesson.read_untracked().is_some() {
                true => lessons::warn_of_loss(self, text),
                false => self.notices.warn_with_undo(text, self.document.workspace.get_untracked()),
            }
        } else if self.document.origin.get_untracked() == DocumentOrigin::Edited {
            self.notices.tell("What you were working on is kept under Examples, among your drafts.", None);
        } else {
            self.notices.withdraw_undo();
        }
        if !self.document.is_read_only {
            self.drafts.leave();
        }
        browser::clear_fragment();
        self.sender_saw.set_value(None);
        self.panes.inspector_tab.set(InspectorTab::Details);
        self.document.open(workspace, origin);
    }

    pub(super) fn open_link(self, link: Link) {
        self.open(link.workspace, DocumentOrigin::Opened);
        self.document.view.set(link.view);
        lessons::arrive(self, link.lesson, link.position);
    }

    /// Opens what someone shared. Only a zip has the `lesson_run` of its lesson. `subject` is as in
    /// [`about_omissions`].
    fn receive(self, mut link: Link, lesson_run: Option<LessonRun>, subject: &str) {
        let (fingerprint, left_out) = (link.fingerprint.take(), link.left_out);
        let folder = link.lesson.as_ref().and_then(|lesson| lesson.folder.clone());
        self.notices.dismiss();
        self.open_link(link);
        self.modules.receive();
        let workspace = self.document.workspace.get_untracked();
        let omissions = about_omissions(&workspace, left_out, subject);
        self.sender_saw.set_value(Some(Link { workspace, fingerprint, left_out, ..Link::default() }));
        if let Some(omissions) = omissions.filter(|_| !self.notices.has_warning()) {
            self.notices.tell(omissions, None);
        }
        if let Some(lesson_run) = lesson_run {
            lessons::resume_lesson_run(self, lesson_run);
        } else if let Some(folder) = folder {
            lessons::fetch_original(self, folder);
        }
    }

    /// Opens a pasted link or a workspace file. A reload could not bring it back, so it becomes a draft at once.
    fn receive_to_keep(self, link: Link, lesson_run: Option<LessonRun>, subject: &str) {
        self.receive(link, lesson_run, subject);
        self.document.origin.set(DocumentOrigin::Edited);
    }

    pub(super) fn open_workspace_file(self, text: &str) {
        match Link::from_json(text) {
            Ok(link) => {
                let lesson_run = link.lesson.as_ref().and_then(|_| lesson_run_in(text));
                self.receive_to_keep(link, lesson_run, "This workspace file");
            }
            Err(LinkError::Newer(version)) => self.notices.warn(format!(
                "This workspace file was made by a newer planscope (format {version}). Open it in a newer version."
            )),
            Err(_) => self.notices.warn("This workspace file is damaged or cut short. Ask the sender for it again."),
        }
    }

    /// Opens a pasted workspace file or link, and tells whether the text was one.
    fn open_shared(self, text: &str) -> bool {
        let is_address = text.trim_start().starts_with("http") && text.contains("#v");
        match text.split_once('#').filter(|_| is_address).map(|(_, fragment)| Link::from_fragment(fragment)) {
            _ if is_workspace_file(text) => self.open_workspace_file(text),
            None | Some(Err(LinkError::NotALink)) => return false,
            Some(Ok(link)) => self.receive_to_keep(link, None, SENDER),
            Some(Err(error)) => self.notices.warn(error.to_string()),
        }
        true
    }

    /// Places a paste, and says what it was taken for. Returns `false` for text to insert as it is.
    pub(crate) fn paste(self, text: &str, target: PasteTarget<'_>) -> bool {
        if target != PasteTarget::Cursor && self.open_shared(text) {
            return true;
        }
        let paste = Paste::read(text).relative_to(&self.document.path.get_untracked());
        if !paste.needs_placing(target) {
            return false;
        }
        let document = self.document;
        // Otherwise the user's first plan would be compared with the example's Before side.
        let replaces_example = document.origin.get_untracked() == DocumentOrigin::Example
            && !matches!(
                paste,
                Paste::Text(TextKind::Variables | TextKind::Parameters | TextKind::Schemas, _)
            );
        let (placement, target) = if replaces_example {
            (Placement::Empty, PasteTarget::Page)
        } else if paste.stands_alone(&document.workspace.read_untracked(), target) {
            (Placement::Alone, target)
        } else {
            (Placement::Here, target)
        };
        let side = document.side.get_untracked();
        self.take_in(placement, "", |workspace| paste.place(workspace, side, target));
        true
    }
}
