use leptos::prelude::*;
use leptos::{ev, html};

use crate::state::Pane;

const MIN_WIDTH: f64 = 240.0;
const KEY_STEP: f64 = 24.0;

/// The draggable border of a side pane. A `width` of `None` leaves it to the stylesheet.
#[component]
pub(super) fn Splitter(pane: Pane, width: RwSignal<Option<f64>>) -> impl IntoView {
    let is_left = pane == Pane::Source;
    let handle = NodeRef::<html::Div>::new();
    let window_width = || window().inner_width().ok().and_then(|width| width.as_f64()).unwrap_or_default();
    let move_to = move |x: f64| {
        let wanted = if is_left { x } else { window_width() - x };
        width.set(Some(wanted.min(window_width() * 0.55).max(MIN_WIDTH).round()));
    };
    let grab = move |event: ev::PointerEvent| {
        event.prevent_default();
        let _ = handle.get_untracked().map(|handle| handle.set_pointer_capture(event.pointer_id()));
    };
    let drag = move |event: ev::PointerEvent| {
        if handle.get_untracked().is_some_and(|handle| handle.has_pointer_capture(event.pointer_id())) {
            move_to(f64::from(event.client_x()));
        }
    };
    let nudge = move |event: ev::KeyboardEvent| {
        let x = handle.get_untracked().map_or(0.0, |handle| handle.get_bounding_client_rect().left());
        match event.key().as_str() {
            "ArrowLeft" => move_to(x - KEY_STEP),
            "ArrowRight" => move_to(x + KEY_STEP),
            _ => {}
        }
    };
    view! {
        <div
            class="splitter" node_ref=handle role="separator" tabindex="0" aria-orientation="vertical"
            aria-label=if is_left { "Width of the editor" } else { "Width of the inspector" }
            aria-valuenow=move || width.get().map_or(28.0, |width| (100.0 * width / window_width()).round())
            on:pointerdown=grab
            on:pointermove=drag
            on:keydown=nudge
            on:dblclick=move |_| width.set(None)
        ></div>
    }
}
