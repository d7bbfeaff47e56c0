use leptos::prelude::*;

use crate::browser;
use crate::parts::icon;

/// Replaces the top bar under `?embed`.
#[component]
pub(crate) fn EmbedBar() -> impl IntoView {
    let page = crate::state::page();
    let address = move || {
        page.document.generation.track();
        browser::site_url() + &browser::fragment()
    };
    view! {
        <header class="top embedded">
            <h1>{icon("logo")}<span>"planscope"</span></h1>
            <a class="plain" href=address target="_blank" rel="noopener">"Open to edit"</a>
        </header>
    }
}
