//! The Changes tab: the whole plan as a list, which is also the screen reader's view.

use leptos::prelude::*;
use planscope_protocol::{Change, Check, OutputChange};

use crate::parts::{Look, address, badge, change_facts, diff_table, place_link, prose, reason, section};
use crate::state::page;

const PAGE_LENGTH: usize = 150;
const MOST_ROWS: usize = 30;

#[component]
pub(crate) fn ChangeList() -> impl IntoView {
    let page = page();
    let limit = RwSignal::new(PAGE_LENGTH);
    let changes = Memo::new(move |_| page.planner.view().changes.clone());
    let list = move || {
        let changes = changes.read();
        let resources: Vec<&Change> =
            changes.resources.iter().filter(|item| page.matches_find(&item.address)).collect();
        let mut cards: Vec<AnyView> = resources.iter().copied().take(limit.get()).map(change_card).collect();
        if resources.len() > cards.len() {
            let label = format!("Show more ({} left)", resources.len() - cards.len());
            cards.push(view! { <button class="button" on:click=move |_| *limit.write() += PAGE_LENGTH>{label}</button> }.into_any());
        }
        let checks: Vec<_> =
            changes.checks.iter().filter(|item| page.matches_find(&item.address)).map(check_card).collect();
        let outputs: Vec<_> =
            changes.outputs.iter().filter(|item| page.matches_find(&item.name)).map(output_diff).collect();
        let finds_nothing = !page.find.read().is_empty() && cards.len() + checks.len() + outputs.len() == 0;
        view! {
            {finds_nothing.then(|| view! { <p class="quiet">"Nothing matches. Clear Find to see the whole plan."</p> })}
            {section("Resources", cards)}
            {section("Checks", checks)}
            {section(crate::parts::either("Outputs", "Outputs and other sections"), outputs)}
        }
    };
    view! { <div class="changes" role="region" aria-label="Changes" tabindex="0">{list}</div> }
}

fn change_card(change: &Change) -> AnyView {
    let (page, name) = (page(), change.address.clone());
    let is_selected = {
        let name = name.clone();
        move || page.planner.details().is_some_and(|details| details.address == name)
    };
    view! {
        <article class="change" class:selected=is_selected data-change=change.address.clone()>
            <header>
                {badge(Look::of_action(change.action))}
                <h4><button class="address" on:click=move |_| page.select(&name)>{address(&change.address)}</button></h4>
                {place_link(change.place.as_ref())}
            </header>
            {change.reason.as_deref().map(|text| view! { <p class="quiet">{prose(text)}</p> })}
            {change_facts(change)}
            {diff_table(&change.diff, MOST_ROWS)}
        </article>
    }
    .into_any()
}

pub(crate) fn check_card(check: &Check) -> AnyView {
    let (page, name) = (page(), check.node.clone());
    view! {
        <article class="change" data-check=check.address.clone()>
            <header>
                {badge(Look::of_check(check.status))}
                <h4><button class="address" on:click=move |_| page.select(&name)>{address(&check.address)}</button></h4>
            </header>
            <ul class="reasons">{check.messages.iter().map(reason).collect_view()}</ul>
        </article>
    }
    .into_any()
}

fn output_diff(output: &OutputChange) -> AnyView {
    view! { <div class="output" data-output=output.name.clone()>{diff_table(&output.diff, MOST_ROWS)}</div> }
        .into_any()
}
