use leptos::prelude::*;
use planscope_look::Look;
use planscope_protocol::{BlindSpot, Category, View};

use super::{
    and_more, badge, capped, dialect, diff_table, heading_link, node_link, place_link, prose, section,
};

const MAX_ROWS: usize = 8;
const MAX_DEPENDENTS: usize = 6;

/// The first `most` blind spots under a heading, or nothing if there are none.
pub(crate) fn blind_spots(view: &View, most: usize) -> AnyView {
    let mut cards: Vec<AnyView> = view.blind_spots.iter().take(most).map(blind_spot_card).collect();
    let all = view.summary.iter().find(|tally| tally.category == Category::NotSeen).map_or(0, |it| it.count);
    cards.extend(and_more((all as usize).saturating_sub(cards.len())));
    section("Not seen", cards)
}

fn blind_spot_card(spot: &BlindSpot) -> AnyView {
    view! {
        <div class="change blind-spot" data-blind-spot=spot.address.clone()>
            <header>
                {badge(Look::of_action(dialect(), spot.action))}
                {heading_link(&spot.address, &spot.node)}
                {place_link(spot.place.as_ref())}
            </header>
            {blind_spot_body(spot)}
        </div>
    }
    .into_any()
}

/// A blind spot without its heading.
pub(crate) fn blind_spot_body(spot: &BlindSpot) -> AnyView {
    let links = capped(&spot.dependents, MAX_DEPENDENTS, node_link);
    let dependents = (!links.is_empty())
        .then(|| view! { <div class="dependents"><p class="quiet">"May change with it:"</p>{links}</div> });
    view! {
        <p>{prose(&spot.sentence)}</p>
        {diff_table(&spot.diff, MAX_ROWS)}
        {dependents}
        {spot.advice.as_deref().map(|advice| view! { <p class="quiet">{prose(advice)}</p> })}
    }
    .into_any()
}
