//! The frame around the three panes.

mod dialogs;
mod library;
mod options;
mod splitter;
mod stack_options;

use leptos::ev;
use leptos::prelude::*;
use planscope_page_model::paste::Target;
use planscope_protocol::{ViewState, Workspace};

use crate::browser::{self, is_typing};
use crate::graph::PlanPane;
use crate::inspector::InspectorPane;
use crate::parts::{Menu, choice, icon, icon_button, prose};
use crate::source::SourcePane;
use crate::state::{Notice, Origin, Page, Pane};
use crate::teach::{LessonBand, LessonMenu};
use dialogs::{Dialog, Dialogs};
use library::Library;
use options::{ActiveOptions, OptionsMenu};
use splitter::Splitter;

#[component]
pub(crate) fn App() -> impl IntoView {
    let page = Page::start();
    crate::teach::start(page);
    let panes = page.panes;
    let dialog = RwSignal::new(None);
    window_event_listener(ev::keydown, move |event| on_key(page, dialog, &event));
    window_event_listener(ev::paste, move |event| {
        let text =
            event.clipboard_data().and_then(|data| data.get_data("text/plain").ok()).unwrap_or_default();
        if !event.default_prevented() && !is_typing(&event) && !text.trim().is_empty() {
            page.paste(&text, Target::Page);
        }
    });
    let (source_width, inspector_width) = (RwSignal::new(None), RwSignal::new(None));
    let width = |width: RwSignal<Option<f64>>| move || width.get().map(|pixels| format!("{pixels}px"));
    let front = move || match panes.front.get() {
        Pane::Source => "source",
        Pane::Plan => "plan",
        Pane::Inspector => "inspector",
    };
    let pane_tab = move |pane, name, label: &'static str| {
        choice((icon(name), label), Signal::derive(move || panes.front.get() == pane), move || {
            panes.show(pane)
        })
    };
    view! {
        <TopBar page dialog />
        <LessonBand />
        <ActiveOptions />
        <main
            class="panes" data-front=front
            class:source-folded=panes.source_folded
            class:inspector-folded=panes.inspector_folded
            style=("--source-width", width(source_width))
            style=("--inspector-width", width(inspector_width))
        >
            <SourcePane />
            <Splitter pane=Pane::Source width=source_width />
            <PlanPane />
            <Splitter pane=Pane::Inspector width=inspector_width />
            <InspectorPane />
        </main>
        <nav class="pane-tabs" class:has-details=move || page.planner.details().is_some() aria-label="Panes">
            {pane_tab(Pane::Plan, "graph", "Plan")}
            {pane_tab(Pane::Source, "local", "Source")}
            {pane_tab(Pane::Inspector, "list", "Details")}
        </nav>
        <div class="notices" role="status">{move || page.notices.current.get().map(|notice| toast(page, notice))}</div>
        <Dialogs open=dialog />
    }
}

#[component]
fn TopBar(page: Page, dialog: RwSignal<Option<Dialog>>) -> impl IntoView {
    let start_afresh = move |_| {
        page.open(Workspace::default(), ViewState::default(), Origin::Opened);
        page.panes.show(Pane::Source);
        request_animation_frame(|| browser::focus(".cm-content"));
    };
    view! {
        <header class="top">
            <h1>{icon("logo")}<span>"planscope"</span></h1>
            <Menu label="Examples" class="library"><Library /></Menu>
            <LessonMenu />
            <button class="plain" on:click=start_afresh>"New"</button>
            <p class="promise">{icon("lock")}"Runs in your browser. Nothing is uploaded."</p>
            <OptionsMenu />
            <span class="wide-only">{icon_button("keyboard", "Keyboard shortcuts", move || dialog.set(Some(Dialog::Keys)))}</span>
            <button class="button primary" on:click=move |_| dialog.set(Some(Dialog::Share))>"Share"</button>
        </header>
    }
}

fn toast(page: Page, notice: Notice) -> impl IntoView {
    let undo = notice.undo.map(|previous| {
        let restore = move |_| {
            page.document.edit(|workspace| workspace.clone_from(&previous));
            page.notices.dismiss();
        };
        view! { <button class="link" on:click=restore>"Undo"</button> }
    });
    view! {
        <div class="notice">
            {notice.is_warning.then(|| icon("warning"))}
            <p>{prose(&notice.text)}</p>
            {undo}
            {icon_button("close", "Dismiss", move || page.notices.dismiss())}
        </div>
    }
}

fn on_key(page: Page, dialog: RwSignal<Option<Dialog>>, event: &ev::KeyboardEvent) {
    let has_modifier = event.ctrl_key() || event.meta_key();
    match event.key().as_str() {
        "s" | "S" if has_modifier => dialog.set(Some(Dialog::Share)),
        "Escape" if browser::is_within(event, ".editor") => return page.document.select(None),
        _ if has_modifier || is_typing(event) => return,
        "/" => browser::focus("#find"),
        "?" => dialog.set(Some(Dialog::Keys)),
        "Escape" if page.document.selection.read_untracked().is_some() => page.document.select(None),
        "Escape" => page.document.view.write().only.clear(),
        _ => return,
    }
    event.prevent_default();
}
