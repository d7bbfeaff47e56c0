//! Keeps a double click, or Enter held down, from doing harm that a single press would not.
//!
//! A repeat is dropped if the first press removed something, which shows in its offer of an Undo, or if
//! another button has come under the pointer. Any other button still counts quick clicks.

use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Event, KeyboardEvent, MouseEvent};

use crate::browser::closest;
use crate::state::Notices;

/// A repeated press is let through only if this is the same as at the first press.
#[derive(Default, PartialEq)]
struct Press {
    button: Option<String>,
    undos_offered: u32,
}

pub(super) fn guard(notices: Notices) {
    let first = StoredValue::new(Press::default());
    let check = move |event: &Event, is_repeat: bool| {
        let press = Press { button: button_name(event), undos_offered: notices.undos_offered.get_value() };
        if !is_repeat {
            first.set_value(press);
        } else if press.button.is_some() && press != *first.read_value() {
            event.prevent_default();
            event.stop_propagation();
        }
    };
    // A click that a key causes has a count of zero.
    capture("click", move |event| match event.dyn_ref::<MouseEvent>().map(|click| click.detail()) {
        None | Some(0) => {}
        Some(count) => check(&event, count > 1),
    });
    capture("keydown", move |event| {
        if let Some(key) = event.dyn_ref::<KeyboardEvent>().filter(|key| key.key() == "Enter") {
            check(&event, key.repeat());
        }
    });
}

/// Names are compared and not elements, because drawing anew may reuse an element for another button.
fn button_name(event: &Event) -> Option<String> {
    let button = closest(event, "button, a")?;
    button.get_attribute("aria-label").or_else(|| button.text_content())
}

/// Listens in the capture phase, before any control sees the event.
fn capture(name: &str, listener: impl Fn(Event) + 'static) {
    let listener = Closure::<dyn Fn(Event)>::new(listener).into_js_value();
    let _ = window().add_event_listener_with_callback_and_bool(name, listener.unchecked_ref(), true);
}
