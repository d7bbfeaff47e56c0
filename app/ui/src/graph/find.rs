use leptos::ev;
use leptos::prelude::*;
use planscope_protocol::{Found, Lookup, Tab};

use crate::browser;
use crate::parts::{icon, node_link};
use crate::state::page;

/// Fades what does not match in the graph, and lists matches, those inside folds included.
#[component]
pub(super) fn Find() -> impl IntoView {
    let page = page();
    let typed = RwSignal::new(String::new());
    let set = move |text: String| {
        page.find.set(text.trim().to_lowercase());
        typed.set(text);
    };
    let finish = move || {
        set(String::new());
        browser::focus(".canvas");
    };
    Effect::watch(move || page.document.generation.track(), move |_, _, _| set(String::new()), false);
    let is_listing = move || !page.find.read().is_empty() && page.document.view.read().tab != Tab::Changes;
    // Enter may come before the matches of what was typed.
    let (is_answered, is_entered) = (StoredValue::new(false), StoredValue::new(false));
    let choose_first = move || {
        let first = page.matches.get_untracked().and_then(|matches| matches.best.into_iter().next());
        if let Some(first) = first {
            page.select(&first.node);
            finish();
        }
    };
    let lookup = move || {
        is_answered.set_value(false);
        if page.find.read().is_empty() {
            is_entered.set_value(false);
            page.matches.set(None);
        }
        Some(page.find.get()).filter(|text| !text.is_empty()).map(Lookup::Matches)
    };
    page.planner.look_up(lookup, move |found| {
        let Found::Matches(matches) = found else { return };
        page.matches.set(Some(matches));
        is_answered.set_value(true);
        if std::mem::take(&mut *is_entered.write_value()) {
            choose_first();
        }
    });
    let on_key = move |event: ev::KeyboardEvent| match event.key().as_str() {
        "Escape" => finish(),
        "Enter" if untrack(is_listing) => {
            event.prevent_default();
            if is_answered.get_value() { choose_first() } else { is_entered.set_value(true) }
        }
        _ => {}
    };
    let results = move || {
        let matches = page.matches.get()?;
        let (found, more) = (&matches.best, matches.count as usize - matches.best.len());
        Some(view! {
            // Some browsers give a clicked button no focus, and losing it would close the list first.
            <div class="menu-panel" on:mousedown=|event| event.prevent_default() on:click=move |_| finish()>
                {found.is_empty().then(|| view! { <p class="quiet">"Nothing in this plan matches."</p> })}
                {found.iter().map(node_link).collect_view()}
                {(more > 0).then(|| view! { <p class="quiet">"And "{more}" more."</p> })}
            </div>
        })
    };
    view! {
        <div class="find" role="search">
            {icon("search")}
            <input
                id="find" type="text" placeholder="Find" aria-label="Find" autocomplete="off" spellcheck="false"
                prop:value=typed
                on:input=move |event| set(event_target_value(&event))
                on:keydown=on_key
            />
            <kbd>"/"</kbd>
            {move || is_listing().then(results)}
        </div>
    }
}
