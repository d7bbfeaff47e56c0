use std::sync::Arc;
use std::time::Duration;

use leptos::prelude::*;
use planscope_page_model::lesson::LessonRun;
use planscope_protocol::Workspace;
use planscope_protocol::link::Link;

use super::DocumentOrigin;
use crate::reactive::Timeout;

const LINGER: Duration = Duration::from_secs(9);
/// A long notice stays for as long as it takes to read.
const PER_CHARACTER: Duration = Duration::from_millis(70);

/// The notice that reports what has just happened. There is at most one.
#[derive(Clone, Copy, Default)]
pub(crate) struct Notices {
    pub(crate) current: RwSignal<Option<Notice>>,
    timer: Timeout,
    /// Counts the notices that have offered an Undo.
    pub(crate) undos_offered: StoredValue<u32>,
}

#[derive(Clone)]
pub(crate) struct Notice {
    /// Prose.
    pub(crate) text: String,
    /// A warning stays until it is dismissed.
    pub(crate) is_warning: bool,
    pub(crate) undo: Option<Undo>,
}

#[derive(Clone)]
pub(crate) enum Undo {
    /// Brings back a whole workspace. The next edit withdraws it, since it would throw that edit away.
    Workspace {
        previous: Box<Workspace>,
        /// The key of the draft that holds it, if the edit started another.
        draft: Option<String>,
        /// The lesson that the edit closed.
        lesson: Option<Box<ClosedLesson>>,
    },
    /// Puts back only what was removed, so it stays on offer after later edits.
    Action {
        restore: Arc<dyn Fn() + Send + Sync>,
        /// The notice of the removal before this one, which returns once this one is undone.
        earlier: Option<Arc<Notice>>,
    },
}

/// A copy of a lesson that other work replaced, for the Undo. An unedited lesson has no draft to return to.
#[derive(Clone)]
pub(crate) struct ClosedLesson {
    pub(super) link: Link,
    pub(super) lesson_run: LessonRun,
    pub(super) origin: DocumentOrigin,
    pub(super) fragment: String,
}

impl Undo {
    fn workspace(previous: Workspace) -> Self {
        Self::Workspace { previous: Box::new(previous), draft: None, lesson: None }
    }
}

impl Notices {
    pub(crate) fn tell(self, text: impl Into<String>, undo: Option<Workspace>) {
        self.show(Notice { text: text.into(), is_warning: false, undo: undo.map(Undo::workspace) });
    }

    /// Offers to undo the removal of something other than files and settings. `restore` may run after later
    /// edits, which it must keep, and after the calling component is gone.
    pub(crate) fn tell_with_undo(self, text: impl Into<String>, restore: impl Fn() + Send + Sync + 'static) {
        let is_removal = |notice: &Notice| matches!(notice.undo, Some(Undo::Action { .. }));
        let earlier = self.current.get_untracked().filter(is_removal).map(Arc::new);
        let undo = Some(Undo::Action { restore: Arc::new(restore), earlier });
        self.show(Notice { text: text.into(), is_warning: false, undo });
    }

    pub(crate) fn warn(self, text: impl Into<String>) {
        self.show(Notice { text: text.into(), is_warning: true, undo: None });
    }

    pub(crate) fn warn_with_undo(self, text: impl Into<String>, undo: Workspace) {
        self.show(Notice { text: text.into(), is_warning: true, undo: Some(Undo::workspace(undo)) });
    }

    pub(super) fn show(self, notice: Notice) {
        self.hold();
        if notice.undo.is_some() {
            *self.undos_offered.write_value() += 1;
        }
        if !notice.is_warning {
            let linger = LINGER.max(PER_CHARACTER * notice.text.len() as u32);
            self.timer.start(linger, move || self.dismiss());
        }
        self.current.set(Some(notice));
    }

    /// Stops the timer that would dismiss the notice, as when the pointer is on it.
    pub(crate) fn hold(self) {
        self.timer.cancel();
    }

    pub(crate) fn dismiss(self) {
        self.hold();
        self.current.set(None);
    }

    /// Called when another workspace opens, to which the Undo does not belong.
    pub(crate) fn withdraw_undo(self) {
        self.dismiss_if(|_| true);
    }

    pub(super) fn has_warning(self) -> bool {
        self.current.read_untracked().as_ref().is_some_and(|notice| notice.is_warning)
    }

    /// Whether the notice on show offers to take back the latest edit of the files.
    pub(crate) fn can_undo_last_edit(self) -> bool {
        matches!(*self.current.read_untracked(), Some(Notice { undo: Some(Undo::Workspace { .. }), .. }))
    }

    pub(crate) fn withdraw_workspace_undo(self) {
        self.dismiss_if(|undo| matches!(undo, Undo::Workspace { .. }));
    }

    fn dismiss_if(self, test: fn(&Undo) -> bool) {
        if self.current.with_untracked(|it| it.as_ref().and_then(|it| it.undo.as_ref()).is_some_and(test)) {
            self.dismiss();
        }
    }
}
