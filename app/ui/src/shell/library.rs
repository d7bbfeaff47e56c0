use leptos::prelude::*;
use leptos::task::spawn_local;
use planscope_look::counted;
use planscope_page_model::drafts::DraftVersion;
use planscope_page_model::example::Example;
use wasm_bindgen::JsValue;

use crate::parts::{fetched_section, icon_button, menu_item, section};
use crate::state::{drafts, examples, page};

/// The examples, and the user's drafts.
#[component]
pub(super) fn Library() -> impl IntoView {
    let page = page();
    let example_item = move |example: Example| {
        let Example { title, about, .. } = example.clone();
        menu_item(&title, &about, move || spawn_local(examples::open(page, example.clone())))
    };
    let saved = move || {
        page.drafts.listed.track();
        page.drafts.list()
    };
    let version_item = move |version: DraftVersion| {
        let time = js_sys::Date::new(&version.saved.into()).to_locale_string("default", &JsValue::UNDEFINED);
        menu_item(&version.title.clone(), &String::from(time), move || drafts::open(page, &version))
    };
    let draft_item = move |versions: Vec<DraftVersion>| {
        let mut versions = versions.into_iter();
        let Some(newest) = versions.next() else { return ().into_any() };
        let (label, doomed) = (format!("Delete the draft {}", newest.title), newest.clone());
        let delete = move || drafts::delete(page, &doomed);
        let summary = counted(versions.len(), "earlier version");
        let history = (versions.len() > 0).then(|| {
            view! { <details class="history"><summary>{summary}</summary>{versions.map(version_item).collect_view()}</details> }
        });
        view! { <div class="draft">{version_item(newest)}{icon_button("close", label, delete)}</div>{history} }.into_any()
    };
    view! {
        {fetched_section("Examples", "examples", examples::list(), example_item)}
        {move || section("Your drafts, kept in this browser", saved().into_iter().map(draft_item).collect())}
    }
}
