//! The rows of "Waits for" and "Holds up".

use leptos::prelude::*;
use planscope_protocol::{Neighbour, Neighbours};

use crate::parts::{node_link, reason};

/// Further rows wait behind a button.
const MAX_SHOWN: usize = 40;

pub(super) fn neighbours(Neighbours { listed, count, direct }: &Neighbours) -> Vec<AnyView> {
    let (shown, rest) = listed.split_at(listed.len().min(MAX_SHOWN).min(*direct as usize));
    let label = match *count as usize - shown.len() {
        more if shown.len() == *direct as usize => format!("And {more} indirectly"),
        more => format!("And {more} more"),
    };
    let more = (!rest.is_empty()).then(|| on_request(label, rest.to_vec(), *count as usize - listed.len()));
    shown.iter().map(row).chain(more).collect()
}

fn on_request(label: String, rest: Vec<Neighbour>, unlisted: usize) -> AnyView {
    let is_open = RwSignal::new(false);
    let rows = move || {
        let end = (unlisted > 0).then(|| {
            view! { <p class="quiet">"And "{unlisted}" more. Show only its neighbourhood to see them all."</p> }
        });
        is_open.get().then(|| (rest.iter().map(row).collect_view(), end))
    };
    view! {
        <p hidden=is_open><button class="link" on:click=move |_| is_open.set(true)>{label}</button></p>
        {rows}
    }
    .into_any()
}

fn row(neighbour: &Neighbour) -> AnyView {
    view! {
        <div class="neighbour">
            {node_link(&neighbour.node)}
            <ul class="reasons">{neighbour.reasons.iter().take(2).map(reason).collect_view()}</ul>
        </div>
    }
    .into_any()
}
