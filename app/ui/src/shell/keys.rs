//! The keys that work anywhere on the page, and the list of all keys.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use planscope_protocol::SourceRange;

use super::Dialog;
use crate::browser::{self, is_typing};
use crate::state::{Page, Pane};

const KEYS: [(&str, &str); 13] = [
    ("E G D", "Go to the editor, the graph or the details"),
    ("Esc Tab", "Leave the editor"),
    ("/", "Find"),
    ("↑ ↓ ← →", "Walk along edges, and across a wave"),
    ("Shift ↑", "Pan, with any arrow"),
    ("+ − 0", "Zoom in, zoom out, fit"),
    ("F", "Fold or unfold the selection"),
    ("N", "Show only the selection's neighbourhood, or all again"),
    ("Esc", "Clear the selection, then the filters"),
    ("F2", "Rename the focused file tab"),
    ("Ctrl/⌘ Z", "Undo what a notice reports"),
    ("Ctrl/⌘ S", "Share"),
    ("?", "This list"),
];

pub(super) fn on_key(page: Page, dialog: RwSignal<Option<Dialog>>, event: &KeyboardEvent) {
    let has_modifier = event.ctrl_key() || event.meta_key();
    match event.key().to_ascii_lowercase().as_str() {
        "s" if has_modifier && !page.document.is_read_only => dialog.set(Some(Dialog::Share)),
        "escape" if browser::is_within(event, ".editor") => return page.document.select(None),
        _ if is_typing(event) => return,
        "z" if has_modifier && !event.shift_key() => page.undo(),
        _ if has_modifier => return,
        "/" => enter(page, Pane::Plan, "#find"),
        "?" => dialog.set(Some(Dialog::Keys)),
        // With Alt, these letters open the browser's menus.
        _ if event.alt_key() => return,
        "e" => enter_editor(page),
        "g" => enter(
            page,
            Pane::Plan,
            ".quiz .answers :is(button, input), .stage:not(:has(.quiz)) > [tabindex]:not([hidden])",
        ),
        "d" => enter(page, Pane::Inspector, ".inspector-body"),
        "escape" if page.document.selection.read_untracked().is_some() => page.document.select(None),
        "escape" => page.document.view.write().only.clear(),
        _ => return,
    }
    event.prevent_default();
}

/// Shows a pane and focuses an element in it. The focus is set twice: at once, to be in time for the next
/// key, and in the next frame, by when a hidden pane is drawn.
pub(super) fn enter(page: Page, pane: Pane, selector: &'static str) {
    page.panes.show(pane);
    browser::focus(selector);
    request_animation_frame(move || browser::focus(selector));
}

fn enter_editor(page: Page) {
    if let Some(place) = untrack(|| page.planner.details()).and_then(|details| details.place.clone()) {
        page.go_to(SourceRange { end: place.start, ..place });
    }
    enter(page, Pane::Source, ".cm-content");
}

pub(super) fn list() -> AnyView {
    let row = |(keys, meaning): (&'static str, &'static str)| {
        view! { <dt>{keys.split(' ').map(|key| view! { <kbd>{key}</kbd> }).collect_view()}</dt><dd>{meaning}</dd> }
    };
    view! { <dl class="keys">{KEYS.map(row)}</dl> }.into_any()
}
