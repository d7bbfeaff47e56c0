//! The controls for opening files: a menu, and a place to drop them.

use leptos::ev;
use leptos::prelude::*;
use planscope_protocol::Side;

use crate::browser;
use crate::parts::{Menu, menu_item, section};
use crate::reactive::set_if_changed;
use crate::state::{files, page};

/// After comes first and covers most of the page, since most drops are meant for it.
const SIDES: [(Side, &str, &str); 2] = [
    (Side::After, "After", "What to plan: a configuration, a template or a saved plan"),
    (Side::Before, "Before", "What exists now: the applied configuration or its state"),
];

#[component]
pub(super) fn OpenMenu() -> impl IntoView {
    let page = page();
    let ways = move |heading, side, about: &str| {
        let files = menu_item("Files or a zip…", about, move || files::pick(page, side, false));
        let folder = menu_item("A folder…", "", move || files::pick(page, side, true));
        section(heading, vec![files, folder])
    };
    view! {
        <Menu label="Open" class="open-menu">
            {ways("Into After", Side::After, "A configuration, a saved plan or a workspace file")}
            {ways("Into Before", Side::Before, "The applied configuration, or its state")}
            {section("This workspace", vec![
                menu_item("Download as a zip", "Both sides as they are, secrets too", move || files::download(page)),
                menu_item("Start a new one", "", move || super::start_afresh(page)),
            ])}
        </Menu>
    }
}

/// Covers the page while files are dragged over it.
#[component]
pub(super) fn DropZones() -> impl IntoView {
    let page = page();
    let target = RwSignal::new(None);
    let files_of = |event: &ev::DragEvent| {
        let data = event.data_transfer().filter(|data| data.types().includes(&"Files".into(), 0))?;
        event.prevent_default();
        Some(data)
    };
    let side_at = move |event: &ev::DragEvent| match browser::is_within(event, ".drop-zone") {
        true if browser::is_within(event, ".drop-zone:last-child") => Side::Before,
        true => Side::After,
        false => page.document.side.get_untracked(),
    };
    let aim = move |event: ev::DragEvent| {
        if files_of(&event).is_some() {
            set_if_changed(target, Some(side_at(&event)));
        }
    };
    window_event_listener(ev::dragenter, aim);
    window_event_listener(ev::dragover, aim);
    window_event_listener(ev::drop, move |event| {
        if let Some(data) = files_of(&event) {
            files::dropped(page, side_at(&event), &data);
        }
        target.set(None);
    });
    let zone = move |(side, name, about)| {
        view! { <div class="drop-zone" class:aimed=move || target.get() == Some(side)><h2>{name}</h2><p>{about}</p></div> }
    };
    let leave = move |event: ev::DragEvent| {
        if event.related_target().is_none() {
            target.set(None);
        }
    };
    view! {
        <div class="drop-zones" hidden=move || target.read().is_none() on:dragleave=leave on:pointermove=move |_| target.set(None)>
            {SIDES.map(zone)}
        </div>
    }
}
