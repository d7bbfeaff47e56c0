//! The one way in which pasted, opened and attached files enter the workspace: with a report of all that they
//! displace, and an Undo.

use leptos::prelude::*;
use planscope_page_model::losses::with_losses;
use planscope_page_model::paste::Placed;
use planscope_protocol::{ViewState, Workspace};

use super::notice::{ClosedLesson, Notice, Undo};
use super::{DocumentOrigin, Page, drafts};

/// How files that come in relate to the work that is open.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Placement {
    /// They join it.
    Here,
    /// They replace a whole side of it, so the work so far stays a draft of its own.
    NewDraft,
    /// They keep little or nothing of it, and have their own view too.
    Alone,
    /// It is an example or a lesson, and nothing of it stays.
    Empty,
}

impl Page {
    /// `problems` is prose about files that could not be taken, if there were any.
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
            Placement::Alone | Placement::Empty => {
                self.open(Workspace::default(), ViewState::default(), DocumentOrigin::Opened)
            }
        }
        // A replay's place in time means nothing in another plan.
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

    /// Makes an edit that may overwrite or remove files. `change` gives the report, to which this adds those.
    pub(crate) fn replace_files(self, change: impl FnOnce(&mut Workspace) -> String) {
        let previous = self.document.workspace.get_untracked();
        let report = self.document.edit(change);
        let report = with_losses(&report, &previous, &self.document.workspace.read_untracked());
        self.notices.tell(report, Some(previous));
    }
}
