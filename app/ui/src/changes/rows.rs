//! The rows of the list of changes.

use leptos::prelude::*;
use planscope_look::Look;
use planscope_protocol::{Change, Check, OutputChange, Row, Rows};

use crate::parts::{
    aliased, badge, change_facts, dialect, diff_table, heading_link, place_link, prose, reason, words,
};
use crate::state::page;

pub(super) const MAX_ROWS: usize = 30;

/// `start` is the position of the first row in the whole list, from 0.
pub(super) fn draw(Rows { counts, rows }: &Rows, start: u32) -> AnyView {
    let [resources, checks, outputs] = *counts;
    let draw_row = |(position, row): (u32, &Row)| {
        let (heading, first, name, card) = match row {
            Row::Resource(change) => {
                let name = format!("{}: {}", change.address, Look::of_action(dialect(), change.action).word);
                ("Resources", 0, name, change_card(change))
            }
            Row::Check(check) => ("Checks", resources, check.address.clone(), check_card(check)),
            Row::Output(output) => {
                (words().outputs, resources + checks, output.name.clone(), output_diff(output))
            }
        };
        view! {
            <article class="section" tabindex="-1" aria-label=aliased(&name) aria-posinset=position + 1 aria-setsize=resources + checks + outputs>
                {(position == first).then(|| view! { <h3>{heading}</h3> })}
                {card}
            </article>
        }
    };
    (start..).zip(rows).map(draw_row).collect_view().into_any()
}

fn change_card(change: &Change) -> AnyView {
    let (page, name) = (page(), change.address.clone());
    let is_selected = move || page.planner.details().is_some_and(|details| details.address == name);
    view! {
        <div class="change" class:selected=is_selected data-change=change.address.clone()>
            <header>
                {badge(Look::of_action(dialect(), change.action))}
                {heading_link(&change.address, &change.address)}
                {place_link(change.place.as_ref())}
            </header>
            {change.reason.as_deref().map(|text| view! { <p class="quiet">{prose(text)}</p> })}
            {change_facts(change)}
            {diff_table(&change.diff, MAX_ROWS)}
        </div>
    }
    .into_any()
}

pub(crate) fn check_card(check: &Check) -> AnyView {
    view! {
        <div class="change" data-check=check.address.clone()>
            <header>
                {badge(Look::of_check(check.status))}
                {heading_link(&check.address, &check.node)}
            </header>
            <ul class="reasons">{check.messages.iter().map(reason).collect_view()}</ul>
        </div>
    }
    .into_any()
}

fn output_diff(output: &OutputChange) -> AnyView {
    view! { <div class="output" data-output=output.name.clone()>{diff_table(&output.diff, MAX_ROWS)}</div> }
        .into_any()
}
