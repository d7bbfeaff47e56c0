use leptos::prelude::*;
use leptos::{ev, html};
use planscope_protocol::{Lookup, LookupResult, Tab};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use crate::browser;
use crate::parts::{and_more, icon, node_link};
use crate::state::{on_change, page};

/// How many matches are listed at first, and added whenever the list nears its end.
const BATCH: u32 = 100;

/// What a key in the field does with the first match.
#[derive(Clone, Copy)]
enum FirstMatchAction {
    Focus,
    Select,
}

/// Fades what does not match in the graph, and lists matches, those inside folds included.
#[component]
pub(super) fn Find() -> impl IntoView {
    let page = page();
    let (typed, most) = (RwSignal::new(String::new()), RwSignal::new(BATCH));
    let list = NodeRef::<html::Div>::new();
    let set = move |text: String| {
        page.find.set(text.trim().to_lowercase());
        typed.set(text);
        most.set(BATCH);
        list.get_untracked().into_iter().for_each(|list| list.set_scroll_top(0));
    };
    let finish = move || {
        set(String::new());
        browser::focus(".canvas");
    };
    on_change(page.document.generation, move || set(String::new()));
    let is_listing = move || !page.find.read().is_empty() && page.document.view.read().tab != Tab::Changes;
    // Enter or the down arrow may be pressed before the matches arrive. Its action then waits for them.
    let (is_answered, waiting) = (StoredValue::new(false), StoredValue::new(None));
    let use_first = move |wish| {
        let first = page.matches.get_untracked().and_then(|matches| matches.best.into_iter().next());
        match (wish, first) {
            _ if !is_answered.get_value() => waiting.set_value(Some(wish)),
            (_, None) => {}
            (FirstMatchAction::Focus, _) => browser::focus(".find .node-link"),
            (FirstMatchAction::Select, Some(first)) => {
                page.select(&first.node);
                finish();
            }
        }
    };
    let lookup = move || {
        is_answered.set_value(false);
        if page.find.read().is_empty() {
            waiting.set_value(None);
            page.matches.set(None);
            return None;
        }
        Some(Lookup::Matches { find: page.find.get(), limit: most.get() })
    };
    page.planner.look_up(lookup, move |found| {
        let LookupResult::Matches(matches) = found else { return };
        page.matches.set(Some(matches));
        is_answered.set_value(true);
        match waiting.try_update_value(Option::take).flatten() {
            // The list is not drawn yet.
            Some(wish @ FirstMatchAction::Focus) => request_animation_frame(move || use_first(wish)),
            Some(wish) => use_first(wish),
            None => {}
        }
    });
    let on_field_key = move |event: ev::KeyboardEvent| {
        match event.key().as_str() {
            _ if event.is_composing() => return,
            "Escape" => return finish(),
            _ if !untrack(is_listing) => return,
            "Enter" => use_first(FirstMatchAction::Select),
            "ArrowDown" => use_first(FirstMatchAction::Focus),
            // It would move the cursor to the start of the text.
            "ArrowUp" => waiting.set_value(None),
            _ => return,
        }
        event.prevent_default();
    };

    let listed = move || page.matches.read().as_ref().map(|it| it.best.clone()).unwrap_or_default();
    let unlisted = move || page.matches.read().as_ref().map_or(0, |it| it.count - it.best.len() as u32);
    let list_more = move |event| {
        let list = event_target::<Element>(&event);
        let is_near_end = list.scroll_top() + 2 * list.client_height() >= list.scroll_height();
        if is_near_end && is_answered.get_value() && untrack(unlisted) > 0 {
            *most.write() += BATCH;
        }
    };
    let has_list = Memo::new(move |_| is_listing() && page.matches.read().is_some());
    let results = move || {
        view! {
            <div
                class="menu-panel" role="group" aria-label="Matches" node_ref=list
                // Some browsers give a clicked button no focus, and losing it would close the list first.
                on:mousedown=|event| event.prevent_default()
                on:click=move |_| finish()
                on:keydown=move |event| on_match_key(&event, finish)
                on:scroll=list_more
            >
                {move || listed().is_empty().then(|| view! { <p class="quiet">"Nothing in this plan matches."</p> })}
                <For each=listed key=|found| (found.node.clone(), found.action) children=|found| node_link(&found) />
                {move || and_more(unlisted() as usize)}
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
                on:keydown=on_field_key
            />
            <kbd>"/"</kbd>
            {move || has_list.get().then(results)}
        </div>
    }
}

/// The arrows move the focus through the matches, and typing goes on in the field.
fn on_match_key(event: &ev::KeyboardEvent, finish: impl Fn()) {
    let focus = |other: Option<Element>| other.and_then(|it| it.unchecked_into::<HtmlElement>().focus().ok());
    let current = event_target::<Element>(event);
    match event.key().as_str() {
        _ if event.ctrl_key() || event.meta_key() => return,
        "ArrowDown" => {
            event.prevent_default();
            focus(current.next_element_sibling());
        }
        "ArrowUp" => {
            event.prevent_default();
            focus(current.previous_element_sibling()).unwrap_or_else(|| browser::focus("#find"));
        }
        "Escape" => finish(),
        key if key == "Backspace" || (key != " " && key.chars().count() == 1) => browser::focus("#find"),
        _ => return,
    }
    // These keys are shortcuts elsewhere on the page.
    event.stop_propagation();
}
