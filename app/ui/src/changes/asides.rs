//! What a real tool's plan lists besides its changes: drift, and deferred changes.

use leptos::prelude::*;
use planscope_protocol::Change;

use super::rows::MAX_ROWS;
use crate::parts::{address, diff_table, place_link, prose, quiet, section};
use crate::state::page;

const MAX_CARDS: usize = 100;

/// These lists come after the feed of changes, so that they do not shift the rows that it measures.
#[component]
pub(super) fn Asides() -> impl IntoView {
    let page = page();
    let lists = Memo::new(move |_| {
        let view = page.planner.view();
        view.imported.as_ref().map(|it| [it.drift.clone(), it.deferred.clone()]).unwrap_or_default()
    });
    let cards = move |list: &Vec<Change>| {
        let mut found =
            list.iter().filter(|item| planscope_look::name_matches(&item.address, &page.find.read()));
        let mut cards: Vec<AnyView> = found.by_ref().take(MAX_CARDS).map(card).collect();
        let more = found.count();
        cards.extend((more > 0).then(|| quiet(format!("And {more} more. Use Find to see them."))));
        cards
    };
    move || {
        let [drift, deferred] = lists.read().each_ref().map(cards);
        (section("Changed outside the tool", drift), section("Put off to a later plan", deferred))
    }
}

/// The plan does not act on this change, so its card has no action and selects nothing.
fn card(change: &Change) -> AnyView {
    view! {
        <div class="change" data-aside=change.address.clone()>
            <header><h4 class="address">{address(&change.address)}</h4>{place_link(change.place.as_ref())}</header>
            {change.reason.as_deref().map(|text| view! { <p class="quiet">{prose(text)}</p> })}
            {diff_table(&change.diff, MAX_ROWS)}
        </div>
    }
    .into_any()
}
