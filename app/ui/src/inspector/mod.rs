//! The right pane: the selected node or the plan at a glance, and the assumptions.

mod assumed_value;
mod assumptions;
mod attach;
mod console;
mod details;
mod modules;
mod neighbours;
mod order;
mod overview;
mod parameters;

use leptos::prelude::*;

use crate::imported::Limits;
use crate::parts::choice;
use crate::state::{InspectorTab, page};
use assumptions::Assumptions;
pub(crate) use attach::{open_for_pasting, pick_module};
use console::Console;
use details::node_details;
use overview::overview;
use parameters::Parameters;

#[component]
pub(crate) fn InspectorPane() -> impl IntoView {
    let page = page();
    let current = page.panes.inspector_tab;
    let tab =
        move |tab, label: AnyView| choice(label, move || current.get() == tab, move || current.set(tab));
    let capabilities = page.planner.capabilities;
    let is_planned_here = move || capabilities.get().is_planned_here;
    let count = move || {
        let view = page.planner.view();
        Some(view.imported.as_ref().map_or(view.assumptions.len(), |it| it.caveats.len()))
            .filter(|count| *count > 0)
    };
    let assumptions = view! { {move || if is_planned_here() { "Assumptions" } else { "Limits" }}{move || count().map(|count| view! { <span class="count">{count}</span> })} };
    let details = Memo::new(move |_| page.planner.details());
    let content = move || match current.get() {
        InspectorTab::Parameters if capabilities.get().has_parameters => view! { <Parameters /> }.into_any(),
        InspectorTab::Console if capabilities.get().can_evaluate => view! { <Console /> }.into_any(),
        InspectorTab::Details | InspectorTab::Parameters | InspectorTab::Console => {
            details.get().map_or_else(|| overview(page), |details| node_details(page, &details))
        }
        InspectorTab::Assumptions if !is_planned_here() => view! { <Limits /> }.into_any(),
        InspectorTab::Assumptions => view! { <Assumptions /> }.into_any(),
    };
    view! {
        <aside class="pane inspector" aria-label="Inspector">
            <header class="bar">
                <nav class="tabs" aria-label="Inspector">
                    {tab(InspectorTab::Details, "Details".into_any())}
                    {move || capabilities.get().has_parameters.then(|| tab(InspectorTab::Parameters, "Parameters".into_any()))}
                    {tab(InspectorTab::Assumptions, assumptions.into_any())}
                    {move || capabilities.get().can_evaluate.then(|| tab(InspectorTab::Console, "Console".into_any()))}
                </nav>
            </header>
            <div class="inspector-body" tabindex="0">{content}</div>
        </aside>
    }
    .into_any()
}
