use leptos::prelude::*;

/// Which parts of the page are on show.
#[derive(Clone, Copy, Default)]
pub(crate) struct Panes {
    /// The one pane that a narrow screen shows.
    pub(crate) front: RwSignal<Pane>,
    pub(crate) source_folded: RwSignal<bool>,
    pub(crate) inspector_folded: RwSignal<bool>,
    pub(crate) inspector_tab: RwSignal<InspectorTab>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Pane {
    Source,
    #[default]
    Plan,
    Inspector,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum InspectorTab {
    #[default]
    Details,
    Assumptions,
    Console,
    Parameters,
}

impl Panes {
    pub(crate) fn show(self, pane: Pane) {
        self.front.set(pane);
        match pane {
            Pane::Source => self.source_folded.set(false),
            Pane::Inspector => self.inspector_folded.set(false),
            Pane::Plan => {}
        }
    }

    pub(crate) fn show_assumptions(self) {
        self.show(Pane::Inspector);
        self.inspector_tab.set(InspectorTab::Assumptions);
    }
}
