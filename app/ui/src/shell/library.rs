use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;

use crate::parts::{icon_button, section};
use crate::state::drafts::{self, Draft};
use crate::state::examples::{self, Example};
use crate::state::page;

/// The examples, and the user's drafts.
#[component]
pub(super) fn Library() -> impl IntoView {
    let page = page();
    let examples = RwSignal::new(None::<Vec<Example>>);
    spawn_local(async move {
        examples.try_set(Some(examples::list().await));
    });
    let example_item = move |example: Example| {
        let (title, about) = (example.title.clone(), example.about.clone());
        item(title, about, move || {
            let example = example.clone();
            spawn_local(async move { example.open(page).await });
        })
    };
    let example_items = move || match examples.get() {
        None => view! { <p class="quiet">"Loading…"</p> }.into_any(),
        Some(list) if list.is_empty() => {
            view! { <p class="quiet">"The examples could not be loaded. Check your connection."</p> }
                .into_any()
        }
        Some(list) => section("Examples", list.into_iter().map(example_item).collect()),
    };

    let saved = RwSignal::new(drafts::list());
    let draft_item = move |draft: Draft| {
        let time = js_sys::Date::new(&draft.saved.into()).to_locale_string("default", &JsValue::UNDEFINED);
        let (title, to_open) = (draft.title.clone(), draft.clone());
        let label = format!("Delete the draft {title}");
        let delete = move || {
            draft.delete();
            saved.set(drafts::list());
        };
        view! { <div class="draft">{item(title, time.into(), move || to_open.open(page))}{icon_button("close", label, delete)}</div> }.into_any()
    };
    view! {
        {example_items}
        {move || section("Your drafts, kept in this browser", saved.get().into_iter().map(draft_item).collect())}
    }
}

fn item(title: String, detail: String, open: impl Fn() + 'static) -> AnyView {
    view! { <button class="menu-item" on:click=move |_| open()><strong>{title}</strong><span>{detail}</span></button> }.into_any()
}
