use leptos::ev;
use leptos::prelude::*;
use planscope_protocol::{NodeKind, NodeRef, Tab};

use crate::browser;
use crate::parts::{icon, node_link};
use crate::state::{Page, page};

const MOST_RESULTS: usize = 8;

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
    let on_key = move |event: ev::KeyboardEvent| match event.key().as_str() {
        "Escape" => finish(),
        "Enter" if untrack(is_listing) => {
            if let Some(first) = untrack(|| matches(page)).first() {
                event.prevent_default();
                page.select(&first.node);
                finish();
            }
        }
        _ => {}
    };
    let results = move || {
        let found = matches(page);
        view! {
            // Some browsers give a clicked button no focus, and losing it would close the list first.
            <div class="menu-panel" on:mousedown=|event| event.prevent_default() on:click=move |_| finish()>
                {found.is_empty().then(|| view! { <p class="quiet">"Nothing in this view matches."</p> })}
                {found.iter().map(node_link).collect_view()}
            </div>
        }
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

fn matches(page: Page) -> Vec<NodeRef> {
    let (scene, view) = (page.planner.scene(), page.planner.view());
    let drawn = scene.graph.nodes.iter().map(|node| (&node.id, node.kind, node.action, node.half));
    let is_folded = |name: &str| scene.node(name).is_some_and(|node| node.fold_key.is_some());
    let folded = view.changes.resources.iter().filter(|change| is_folded(&change.node));
    drawn
        .chain(folded.map(|change| (&change.address, NodeKind::Resource, Some(change.action), None)))
        .filter(|(name, ..)| page.matches_find(name))
        .take(MOST_RESULTS)
        .map(|(name, kind, action, half)| {
            let label = name.trim_start_matches("[root] ").trim_end_matches(" (expand)").to_owned();
            NodeRef { node: name.clone(), label, kind, action, half }
        })
        .collect()
}
