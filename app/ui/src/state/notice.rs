use std::time::Duration;

use leptos::prelude::*;
use planscope_protocol::Workspace;

const LINGER: Duration = Duration::from_secs(9);

/// The one message on show about something that just happened.
#[derive(Clone, Copy, Default)]
pub(crate) struct Notices {
    pub(crate) current: RwSignal<Option<Notice>>,
    timer: StoredValue<Option<TimeoutHandle>>,
}

#[derive(Clone)]
pub(crate) struct Notice {
    /// Prose.
    pub(crate) text: String,
    /// A warning stays until it is dismissed.
    pub(crate) is_warning: bool,
    /// The workspace that Undo brings back.
    pub(crate) undo: Option<Workspace>,
}

impl Notices {
    pub(crate) fn tell(self, text: impl Into<String>, undo: Option<Workspace>) {
        self.dismiss();
        self.current.set(Some(Notice { text: text.into(), is_warning: false, undo }));
        self.timer.set_value(set_timeout_with_handle(move || self.dismiss(), LINGER).ok());
    }

    pub(crate) fn warn(self, text: impl Into<String>) {
        self.dismiss();
        self.current.set(Some(Notice { text: text.into(), is_warning: true, undo: None }));
    }

    pub(crate) fn warn_with_undo(self, text: impl Into<String>, undo: Workspace) {
        self.dismiss();
        self.current.set(Some(Notice { text: text.into(), is_warning: true, undo: Some(undo) }));
    }

    /// Keeps the notice for someone who is reading it.
    pub(crate) fn hold(self) {
        if let Some(timer) = self.timer.get_value() {
            timer.clear();
        }
    }

    pub(crate) fn dismiss(self) {
        self.hold();
        self.current.set(None);
    }

    /// Called on typing, which an Undo of the whole workspace would throw away.
    pub(crate) fn withdraw_undo(self) {
        if self.current.read_untracked().as_ref().is_some_and(|notice| notice.undo.is_some()) {
            self.dismiss();
        }
    }
}
