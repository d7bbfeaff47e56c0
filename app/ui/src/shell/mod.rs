//! The frame around the three panes.

mod dialogs;
mod double_click;
mod export;
mod file_choice;
mod keys;
mod library;
mod open;
mod options;
mod splitter;

use leptos::ev;
use leptos::prelude::*;
use planscope_page_model::paste::PasteTarget;
use planscope_protocol::Workspace;

use crate::browser::{self, is_typing};
use crate::graph::PlanPane;
use crate::inspector::InspectorPane;
use crate::parts::{Menu, choice, icon, icon_button, prose, words};
use crate::share::EmbedBar;
use crate::source::SourcePane;
use crate::state::{DocumentOrigin, Notice, Page, Pane, drafts};
use crate::teach::{LessonBand, LessonMenu};
use dialogs::Dialogs;
use export::ExportMenu;
use library::Library;
use open::{DropZones, OpenMenu};
use options::{ActiveOptions, OptionsMenu};
use splitter::Splitter;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Dialog {
    Share,
    Keys,
    Files,
}

#[component]
pub(crate) fn App() -> impl IntoView {
    let page = Page::start();
    crate::teach::start(page);
    let (panes, is_editable) = (page.panes, !page.document.is_read_only);
    let dialog = RwSignal::new(None);
    window_event_listener(ev::keydown, move |event| keys::on_key(page, dialog, &event));
    browser::keep_focus();
    double_click::guard(page.notices);
    window_event_listener(ev::paste, move |event| {
        let text =
            event.clipboard_data().and_then(|data| data.get_data("text/plain").ok()).unwrap_or_default();
        if is_editable && !event.default_prevented() && !is_typing(&event) && !text.trim().is_empty() {
            page.paste(&text, PasteTarget::Page);
        }
    });
    let (source_width, inspector_width) = (RwSignal::new(None), RwSignal::new(None));
    let width = |width: RwSignal<Option<f64>>| move || width.get().map(|pixels| format!("{pixels}px"));
    let front = move || match panes.front.get() {
        Pane::Source => "source",
        Pane::Plan => "plan",
        Pane::Inspector => "inspector",
    };
    let pane_tab = move |pane, name, label: AnyView| {
        choice((icon(name), label), move || panes.front.get() == pane, move || panes.show(pane))
    };
    view! {
        {if is_editable { view! { <TopBar page dialog /><DropZones /> }.into_any() } else { EmbedBar().into_any() }}
        <LastingNotice page />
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
            {pane_tab(Pane::Plan, "graph", (|| words().page.plan_title).into_any())}
            {pane_tab(Pane::Source, "local", "Source".into_any())}
            {pane_tab(Pane::Inspector, "list", "Details".into_any())}
        </nav>
        <div class="notices" role="status">{move || page.notices.current.get().map(|notice| toast(page, notice))}</div>
        <Dialogs open=dialog />
    }
}

#[component]
fn TopBar(page: Page, dialog: RwSignal<Option<Dialog>>) -> impl IntoView {
    view! {
        <header class="top">
            <h1>{icon("logo")}<span>"planscope"</span></h1>
            <Menu label="Examples" class="library"><Library /></Menu>
            <LessonMenu />
            <OpenMenu />
            <span class="wide-only"><button class="plain" on:click=move |_| start_afresh(page)>"New"</button></span>
            <p class="promise">{icon("lock")}"Runs in your browser. Nothing is uploaded."</p>
            <OptionsMenu />
            <span class="wide-only">{icon_button("keyboard", "Keyboard shortcuts", move || dialog.set(Some(Dialog::Keys)))}</span>
            <ExportMenu />
            <button class="button primary" on:click=move |_| dialog.set(Some(Dialog::Share))>"Share"</button>
        </header>
    }
}

fn start_afresh(page: Page) {
    page.open(Workspace::default(), DocumentOrigin::Opened);
    keys::enter(page, Pane::Source, ".cm-content");
}

/// A message that stays until the user acts on it: drafts cannot be saved, or a new version is ready.
#[component]
fn LastingNotice(page: Page) -> impl IntoView {
    let reload = |_| drop(window().location().reload());
    let message = move || {
        let (is_failing, is_outdated) = (page.drafts.is_failing.get(), page.is_outdated.get());
        let content = match is_failing {
            true => view! { {icon("warning")}"Your edits are not being saved."<button class="link" on:click=move |_| drafts::explain_failure(page)>"Why?"</button> }.into_any(),
            false => view! { "A new version of planscope is ready. Your draft is kept."<button class="link" on:click=reload>"Reload"</button> }.into_any(),
        };
        (is_failing || is_outdated).then(|| view! { <p class="standing">{content}</p> })
    };
    view! { <div role="status">{message}</div> }
}

fn toast(page: Page, notice: Notice) -> impl IntoView {
    let undo =
        notice.undo.map(|_| view! { <button class="link" on:click=move |_| page.undo()>"Undo"</button> });
    view! {
        <div class="notice" on:pointerenter=move |_| page.notices.hold() on:focusin=move |_| page.notices.hold()>
            {notice.is_warning.then(|| icon("warning"))}
            <p>{prose(&notice.text)}</p>
            {undo}
            {icon_button("close", "Dismiss", move || page.notices.dismiss())}
        </div>
    }
}
