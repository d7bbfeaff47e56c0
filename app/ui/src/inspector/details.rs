use leptos::prelude::*;
use planscope_look::Look;
use planscope_protocol::{Action, Change, Details, Fold, NodeKind, Reason, Settings};

use super::attach::attach_buttons;
use super::modules::remote_module;
use super::neighbours::neighbours;
use super::order::order_section;
use crate::parts::{
    address, badge, blind_spot_body, capped, change_facts, choice, dialect, diff_table, explanation,
    node_link, place_link, prose, reason, section, shown_value, tally_chips, words,
};
use crate::state::Page;

const MAX_LISTED: usize = 40;
const MAX_ROWS: usize = 8;

pub(super) fn node_details(page: Page, details: &Details) -> AnyView {
    let change = details.change.as_ref();
    let unseen = (details.blind_spots.iter().map(|spot| spot.action))
        .reduce(|one, other| if one == other { one } else { Action::NotSeen });
    let action =
        change.map(|change| change.action).filter(|&it| it != Action::NoOp || unseen.is_none()).or(unseen);
    let blind_spot = |spot| view! { <div class="change blind-spot">{blind_spot_body(spot)}</div> }.into_any();
    let look = Look::of_node(dialect(), details.kind, action, None);
    let diff =
        change.filter(|change| !change.diff.is_empty()).map(|change| diff_table(&change.diff, MAX_ROWS));
    let attach = details.attached_folder.clone().map(|folder| attach_buttons(page, folder));
    let value = |value| view! { <div class="diff lone">{shown_value(value)}</div> }.into_any();
    let assumption = |key: &String| {
        let open = move |_| page.panes.show_assumptions();
        view! { <p><button class="link address" on:click=open>{address(key)}</button></p> }.into_any()
    };
    // While the apply is played, users select a card to press "It fails", so the switches come first.
    let switches = section("What if", what_if(page, details));
    let is_playing = page.document.view.read_untracked().play.is_some();
    let (first, last) = if is_playing { (Some(switches), None) } else { (None, Some(switches)) };
    view! {
        <header class="subject">
            <h2 class="address">{address(&details.address)}</h2>
            <p class="verdict">
                {if details.tallies.is_empty() { badge(look).into_any() } else { tally_chips(&details.tallies) }}
                <span class="quiet">{action.and_then(order)}</span>
                {place_link(details.place.as_ref())}
            </p>
            {change.map(change_facts)}
        </header>
        {first}
        {remote_module(page, &details.address)}
        {section("Not seen", details.blind_spots.iter().map(blind_spot).collect())}
        {section("Why", why(details, look).into_iter().chain(details.explanations.iter().map(explanation)).collect())}
        {section("Look inside", attach.into_iter().collect())}
        {section(words().page.attributes, diff.into_iter().collect())}
        {section("Value", details.value.iter().map(value).collect())}
        {section("Holds", capped(&details.members, MAX_LISTED, node_link))}
        {section("Waits for", neighbours(&details.waits_for))}
        {section("Holds up", neighbours(&details.holds_up))}
        {order_section(page, &details.node)}
        {section("Rests on assumptions", capped(&details.assumptions, MAX_LISTED, assumption))}
        {last}
        {neighbourhood_button(page, details)}
        {details.fold.clone().map(|fold| fold_button(page, fold))}
        {details.provider.clone().map(|provider| view! { <p class="provenance">"Verdict from "<code>{provider}</code></p> })}
    }
    .into_any()
}

fn order(action: Action) -> Option<&'static str> {
    let orders = [
        (Action::CreateThenDelete, "new one first"),
        (Action::DeleteThenCreate, "old one goes first"),
        (Action::CreateThenForget, "old one is kept"),
    ];
    orders.into_iter().find(|order| order.0 == action).map(|order| order.1)
}

fn why(details: &Details, look: Look) -> Option<AnyView> {
    let mut steps: Vec<Reason> = details.why.clone();
    let lone_reason = details.change.as_ref().and_then(|change| change.reason.clone());
    steps.extend(lone_reason.filter(|_| details.why.is_empty()).map(|text| Reason { text, place: None }));
    for message in details.check.iter().flat_map(|check| &check.messages) {
        if !steps.contains(message) {
            steps.push(message.clone());
        }
    }
    let list = view! { <ol class="why" data-tone=look.tone>{steps.iter().map(reason).collect_view()}</ol> };
    (!steps.is_empty()).then(|| list.into_any())
}

/// Switches that make the node fail, or add it to an address list under Options.
fn what_if(page: Page, details: &Details) -> Vec<AnyView> {
    let is_addressable = matches!(
        details.kind,
        NodeKind::Resource | NodeKind::Data | NodeKind::Instances | NodeKind::FoldedModule
    );
    let failure = crate::teach::failure_switch(details);
    if !is_addressable || !page.planner.capabilities.get().has_plan_options {
        return Vec::from_iter(failure.map(|it| view! { <div class="switches">{it}</div> }.into_any()));
    }
    let (document, address) = (page.document, StoredValue::new(details.address.clone()));
    let switch = move |label, list: fn(&mut Settings) -> &mut Vec<String>| {
        let is_on =
            move || list(&mut document.workspace.read().settings.clone()).contains(&address.read_value());
        choice(label, is_on, move || {
            let (was_on, address) = (untrack(is_on), address.get_value());
            document.edit_settings(|settings| match was_on {
                true => list(settings).retain(|listed| *listed != address),
                false => list(settings).push(address),
            });
        })
    };
    let stays = |change: &Change| !matches!(change.action, Action::Create | Action::Delete);
    let exists = details.kind == NodeKind::Resource && details.change.as_ref().is_some_and(stays);
    let buttons = view! {
        <div class="switches">
            {failure}
            <span class="edits">
            {exists.then(|| switch("Taint it", |settings| &mut settings.taint))}
            {exists.then(|| switch("Replace it", |settings| &mut settings.replace))}
            {switch("Target it", |settings| &mut settings.target)}
            {switch("Exclude it", |settings| &mut settings.exclude)}
            </span>
        </div>
    };
    vec![buttons.into_any()]
}

fn neighbourhood_button(page: Page, details: &Details) -> Option<impl IntoView + use<>> {
    let has_neighbours = details.waits_for.count + details.holds_up.count > 0;
    let around = crate::graph::neighbourhood_of(details);
    let narrow = move |_| {
        page.document.view.write().neighbourhood = Some(around.clone());
        page.panes.show(crate::state::Pane::Plan);
    };
    has_neighbours
        .then(|| view! { <button class="button fold" on:click=narrow>"Show only its neighbourhood"</button> })
}

fn fold_button(page: Page, fold: Fold) -> impl IntoView {
    let label = format!("{} `{}`", if fold.folded { "Unfold" } else { "Fold" }, fold.key);
    view! { <button class="button fold" on:click=move |_| page.document.set_folded(&fold.key, !fold.folded)><span>{prose(&label)}</span></button> }
}
