use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos::{ev, html};
use planscope_page_model::example::Example;
use wasm_bindgen::JsCast;

use super::{aria, icon, quiet, section};
use crate::browser::is_within;

/// A button that drops a panel. A click outside, Esc, or a click on a `.menu-item` closes it.
#[component]
pub(crate) fn Menu(
    label: &'static str,
    /// The button's text, if that is not `label`.
    #[prop(optional, into)]
    text: Option<Signal<String>>,
    /// Classes for the whole: `end` aligns the panel with the button's right edge.
    #[prop(optional)]
    class: &'static str,
    /// Built afresh each time the menu opens.
    children: ChildrenFn,
) -> impl IntoView {
    let is_open = RwSignal::new(false);
    let (root, button) = (NodeRef::<html::Div>::new(), NodeRef::<html::Button>::new());
    let close_if_outside = move |event: &web_sys::Event| {
        let target = event.target().and_then(|target| target.dyn_into::<web_sys::Node>().ok());
        let is_outside = root.get_untracked().is_some_and(|root| !root.contains(target.as_ref()));
        if is_open.get_untracked() && is_outside {
            is_open.set(false);
        }
    };
    let listeners = [
        window_event_listener(ev::pointerdown, move |event| close_if_outside(&event)),
        window_event_listener(ev::focusin, move |event| close_if_outside(&event)),
        // The focus falls to the page when the button that has it is removed, as a deleted draft's is.
        window_event_listener(ev::keydown, move |event| {
            if event.key() == "Escape" {
                close_if_outside(&event);
            }
        }),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
    let on_key = move |event: ev::KeyboardEvent| {
        if event.key() == "Escape" && is_open.get_untracked() {
            event.stop_propagation();
            is_open.set(false);
            let _ = button.get_untracked().map(|button| button.focus());
        }
    };
    let close_on_item = move |event: ev::MouseEvent| {
        if is_within(&event, ".menu-item") {
            is_open.set(false);
        }
    };
    let panel =
        move || view! { <div class="menu-panel" on:click=close_on_item>{untrack(|| children())}</div> };
    view! {
        <div class=format!("menu {class}") node_ref=root on:keydown=on_key>
            <button
                node_ref=button
                aria-label=move || text.map(|text| format!("{label}: {}", text.get()))
                aria-expanded=move || aria(is_open.get())
                on:click=move |_| is_open.update(|open| *open = !*open)
            >
                <span>{move || text.map_or_else(|| label.to_owned(), |text| text.get())}</span>
                {icon("chevron")}
            </button>
            {move || is_open.get().then(&panel)}
        </div>
    }
    .into_any()
}

pub(crate) fn menu_item(title: &str, detail: &str, act: impl Fn() + 'static) -> AnyView {
    let (title, detail, act): (_, _, Box<dyn Fn()>) = (title.to_owned(), detail.to_owned(), Box::new(act));
    view! { <button class="menu-item" on:click=move |_| act()><strong>{title}</strong><span>{detail}</span></button> }.into_any()
}

/// A section of a menu whose items are being fetched. `nouns` names them in the message if that fails.
pub(crate) fn fetched_section(
    heading: &'static str,
    nouns: &'static str,
    fetch: impl Future<Output = Vec<Example>> + 'static,
    item: impl Fn(Example) -> AnyView + Send + 'static,
) -> AnyView {
    let fetched = RwSignal::new(None);
    spawn_local(async move { drop(fetched.try_set(Some(fetch.await))) });
    let content = move || match fetched.get() {
        None => quiet("Loading…"),
        Some(all) if all.is_empty() => {
            quiet(format!("The {nouns} could not be loaded. Check your connection."))
        }
        Some(all) => section(heading, all.into_iter().map(&item).collect()),
    };
    content.into_any()
}
