//! The one way in which pasted, opened and attached files enter the workspace: with a report of all that they
//! displace, and an Undo.

use leptos::prelude::*;
use planscope_page_model::losses::with_losses;
use planscope_page_model::paste::Placed;
use planscope_protocol::Workspace;

use super::notice::{ClosedLesson, Notice, Undo};
use super::{DocumentOrigin, Page, drafts};

/// How files that come in relate to the work that is open.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Placement {
    /// The files join the open workspace.
    Here,
    /// The files replace a whole side, so the work so far is kept as a separate draft.
    NewDraft,
    /// The files have little to do with the open workspace, so they get their own draft and view state.
    Alone,
    /// The open workspace is an example or a lesson, and the files replace all of it.
    Empty,
}

impl Page {
    /// Lets `place` add files to the workspace, and reports it. `problems` is prose about files that could
    /// not be read, or empty.
    pub(super) fn take_in(
        self,
        placement: Placement,
        problems: &str,
        place: impl FnOnce(&mut Workspace) -> Placed,
    ) {
        let document = self.document;
        let placement = if document.generation.get_untracked() == 0 { Placement::Empty } else { placement };
        let previous = document.workspace.get_untracked();
        let mut next = if placement == Placement::Empty { Workspace::default() } else { previous.clone() };
        let placed = place(&mut next);
        drafts::flush(self);
        let left_draft = self.drafts.own_key().filter(|_| placement != Placement::Here);
        let lesson = matches!(placement, Placement::Alone | Placement::Empty)
            .then(|| ClosedLesson::of(self))
            .flatten();
        let report = match placement {
            Placement::Empty => placed.message,
            Placement::Alone if !self.drafts.is_failing.get_untracked() => {
                format!("{} It has a workspace of its own. Your drafts are under Examples.", placed.message)
            }
            _ => with_losses(&placed.message, &previous, &next),
        };
        match placement {
            Placement::Here => {}
            Placement::NewDraft => {
                drafts::start_another(self);
                // Otherwise a folder with an error would show the last good plan of the one before it.
                *document.generation.write() += 1;
            }
            Placement::Alone | Placement::Empty => self.open(Workspace::default(), DocumentOrigin::Opened),
        }
        // A position in the replay of one log means nothing in another plan.
        if self.planner.current().is_some_and(|view| view.teaching.is_replay) {
            document.view.write().play = None;
        }
        document.edit(|workspace| *workspace = next);
        document.open_file(placed.side, &placed.path);
        self.notices.show(Notice {
            text: format!("{report} {problems}").trim_end().to_owned(),
            is_warning: !problems.is_empty(),
            undo: Some(Undo::Workspace {
                previous: Box::new(previous),
                draft: left_draft,
                lesson: lesson.map(Box::new),
            }),
        });
    }

    /// Makes an edit that may overwrite or remove files. `change` returns the notice's text, and this adds
    /// which files were lost.
    pub(crate) fn replace_files(self, change: impl FnOnce(&mut Workspace) -> String) {
        let previous = self.document.workspace.get_untracked();
        let report = self.document.edit(change);
        let report = with_losses(&report, &previous, &self.document.workspace.read_untracked());
        self.notices.tell(report, Some(previous));
    }
}
