//! The dialog that asks which root module or file to open.

use leptos::ev;
use leptos::prelude::*;

use crate::browser;
use crate::parts::menu_item;
use crate::state::files::FileChoice;

/// A list of up to this many fits without scrolling.
const MAX_WITHOUT_SEARCH: usize = 6;

/// Returns the dialog's title and content.
pub(super) fn dialog(choice: FileChoice) -> (&'static str, AnyView) {
    let (title, about, count) = (choice.title, choice.about, choice.options.len());
    let choice = StoredValue::new_local(choice);
    let typed = RwSignal::new(String::new());
    let found = Memo::new(move |_| {
        let (typed, choice) = (typed.read().to_lowercase(), choice.read_value());
        let has_words = |path: String| typed.split_whitespace().all(|word| path.contains(word));
        (0..count).filter(|&index| has_words(choice.options[index].0.to_lowercase())).collect::<Vec<_>>()
    });
    let choose = move |index| choice.get_value().choose(index);
    let option = move |index: usize| {
        let (path, detail) = choice.read_value().options[index].clone();
        menu_item(&path, &detail, move || choose(index))
    };
    let open_first = move |event: ev::KeyboardEvent| {
        if let ("Enter", Some(&first)) = (event.key().as_str(), found.get_untracked().first()) {
            event.prevent_default();
            choose(first);
        }
    };
    let search = (count > MAX_WITHOUT_SEARCH).then(|| {
        let tally = move || match found.read().len() {
            0 => "No path has these words.".to_owned(),
            shown if shown == count => format!("{count} to choose from"),
            shown => format!("{shown} of {count}"),
        };
        view! {
            <input
                type="text" role="searchbox" placeholder="Search" aria-label="Search by path" autocomplete="off" spellcheck="false"
                on:input=move |event| typed.set(event_target_value(&event))
                on:keydown=open_first
            />
            <p class="quiet" role="status">{tally}</p>
        }
    });
    // A second question reuses the open dialog, which then moves no focus by itself.
    request_animation_frame(|| browser::focus(".file-choice:not(:focus-within) :is(input, button)"));
    let is_searchable = search.is_some();
    let content = view! {
        <p class="quiet">{about}</p>
        <div class="file-choice" on:keydown=walk>
            {search}
            <div class="roots" class:searchable=is_searchable><For each=move || found.get() key=|index| *index children=option /></div>
        </div>
    };
    (title, content.into_any())
}

/// The arrow keys move between the search field and the options.
fn walk(event: ev::KeyboardEvent) {
    let next = match event.key().as_str() {
        "ArrowDown" => ".file-choice :is(input:focus ~ .roots > :first-child, .menu-item:focus + *)",
        "ArrowUp" => ".file-choice :is(input:has(~ .roots > :first-child:focus), .menu-item:has(+ :focus))",
        _ => return,
    };
    event.prevent_default();
    browser::focus(next);
}
