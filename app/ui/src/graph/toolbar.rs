use leptos::prelude::*;
use planscope_look::Look;
use planscope_protocol::{Category, Direction, Helper, Tab, Tally, ViewState};

use super::find::Find;
use crate::parts::{Menu, aria, choice, dialect, icon, icon_button, segmented, set_member, toggle, words};
use crate::state::{Page, PageDocument, page};

const TABS: [Tab; 4] = [Tab::ApplyOrder, Tab::Dependencies, Tab::Changes, Tab::Passes];
const DIRECTIONS: [(Direction, &str); 2] = [(Direction::Down, "Down"), (Direction::Right, "Right")];

#[component]
pub(super) fn TabBar() -> impl IntoView {
    let page = page();
    let state = page.document.view;
    let lists_changes = move || page.planner.capabilities.get().lists_changes;
    let tab = move |tab| {
        let label = move || match tab {
            Tab::ApplyOrder => words().apply_order,
            Tab::Dependencies => "Dependencies",
            Tab::Changes if lists_changes() => "Changes",
            Tab::Changes => "Objects",
            Tab::Passes => "How it is built",
        };
        // A state or a graph has no apply, so the tab of the apply order draws its dependencies.
        let shown = move || match state.read().tab {
            Tab::ApplyOrder if !lists_changes() => Tab::Dependencies,
            tab => tab,
        };
        move || {
            let is_offered = tab != Tab::ApplyOrder || lists_changes();
            is_offered.then(|| choice(label, move || shown() == tab, move || state.write().tab = tab))
        }
    };
    let folder = |name, label, folded: RwSignal<bool>| {
        view! { <span class="wide-only">{icon_button(name, label, move || folded.update(|folded| *folded = !*folded))}</span> }
    };
    view! {
        <header class="bar plan-head">
            {folder("pane-left", "Fold or unfold the editor", page.panes.source_folded)}
            <nav class="tabs" aria-label="Views of the plan">{TABS.map(tab)}</nav>
            <Find />
            {folder("pane-right", "Fold or unfold the inspector", page.panes.inspector_folded)}
        </header>
    }
}

#[component]
pub(super) fn SummaryBar() -> impl IntoView {
    let page = page();
    let document = page.document;
    let summary = Memo::new(move |_| {
        let mut summary = page.planner.view().summary.clone();
        // Keep the chip of a filter whose category has left the plan, so that the user can still switch it
        // off.
        for &category in &document.view.read().only {
            if summary.iter().all(|tally| tally.category != category) {
                summary.push(Tally { category, count: 0 });
            }
        }
        summary
    });
    view! {
        <div class="bar summary">
            <div class="chips" class:filtered=move || !document.view.read().only.is_empty() role="group" aria-label="Summary and filters">
                {move || summary.get().into_iter().map(|tally| filter_chip(document, tally)).collect_view()}
            </div>
            <Menu label="View" class="end">{view_options(page)}</Menu>
        </div>
    }
}

fn filter_chip(document: PageDocument, Tally { category, count }: Tally) -> impl IntoView {
    let (state, look) = (document.view, Look::of_category(dialect(), category));
    let is_unchanged = category == Category::Unchanged;
    let is_on = move || {
        if is_unchanged { state.read().show_unchanged } else { state.read().only.contains(&category) }
    };
    let flip = move |_| {
        let mut state = state.write();
        let was_filter = state.only.remove(&category);
        if is_unchanged {
            state.show_unchanged = !state.show_unchanged;
        } else if !was_filter {
            state.only.insert(category);
        }
    };
    let capabilities = page().planner.capabilities;
    let is_always_drawn = move || state.read().tab == Tab::Dependencies || !capabilities.get().lists_changes;
    let is_hidden = move || is_unchanged && !is_on() && !is_always_drawn();
    let title = if is_unchanged { "Show or hide what does not change" } else { "Show only these" };
    view! {
        <button class="chip" data-tone=look.tone title=title disabled=move || is_unchanged && is_always_drawn() aria-pressed=move || aria(is_on()) on:click=flip>
            {icon(look.icon)}
            {move || format!("{count} {}{}", look.word, if is_hidden() { ", hidden" } else { "" })}
        </button>
    }
}

fn view_options(page: Page) -> impl IntoView {
    let state = page.document.view;
    let helper = move |helper, label| {
        let set = move |is_on| set_member(&mut state.write().helpers, helper, is_on);
        toggle(label, Signal::derive(move || state.read().helpers.contains(&helper)), set)
    };
    view! {
        <div class="form">
            <h3>"Time flows"</h3>
            {segmented("Time flows", &DIRECTIONS, move || state.read().direction, move |it| state.write().direction = it)}
            <h3>"Also draw"</h3>
            {move || helper(Helper::Variables, words().page.variables)}
            {move || helper(Helper::Locals, words().page.locals)}
            {helper(Helper::Outputs, "Outputs")}
            {move || words().page.providers.map(|label| helper(Helper::Providers, label))}
            <h3>"Folds"</h3>
            {toggle("Unfold everything", Signal::derive(move || state.read().unfolded), move |is_on| reset_folds(page, is_on))}
            <button class="button" disabled=move || state.read().folds.is_empty() on:click=move |_| reset_folds(page, state.get_untracked().unfolded)>
                "Reset folding"
            </button>
        </div>
    }
}

/// Drops the folds that the user has opened or closed one by one, with an Undo if there are any.
fn reset_folds(page: Page, unfolded: bool) {
    let state = page.document.view;
    let ViewState { unfolded: was_unfolded, folds, .. } = state.get_untracked();
    state.update(|state| (state.unfolded, state.folds) = (unfolded, Default::default()));
    if !folds.is_empty() {
        page.notices.tell_with_undo("Reset the folding.", move || {
            state.update(|state| (state.unfolded, state.folds) = (was_unfolded, folds.clone()));
        });
    }
}
