//! The right pane: the selected node or the plan at a glance, and the assumptions.

mod assumed_value;
mod assumptions;
mod attach;
mod console;
mod details;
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
    let tab = move |tab, label: AnyView| {
        choice(label, Signal::derive(move || current.get() == tab), move || current.set(tab))
    };
    let is_imported = page.import.is_active;
    let count = move || {
        let view = page.planner.view();
        Some(view.imported.as_ref().map_or(view.assumptions.len(), |it| it.caveats.len()))
            .filter(|count| *count > 0)
    };
    let has_console = move || !page.document.is_stack.get() && !is_imported.get();
    let assumptions = view! { {move || if is_imported.get() { "Limits" } else { "Assumptions" }}{move || count().map(|count| view! { <span class="count">{count}</span> })} };
    let details = Memo::new(move |_| page.planner.details());
    let content = move || match current.get() {
        InspectorTab::Parameters if page.document.is_stack.get() => view! { <Parameters /> }.into_any(),
        InspectorTab::Console if has_console() => view! { <Console /> }.into_any(),
        InspectorTab::Details | InspectorTab::Parameters | InspectorTab::Console => {
            details.get().map_or_else(|| overview(page), |details| node_details(page, &details))
        }

        InspectorTab::Assumptions if is_imported.get() => view! { <Limits /> }.into_any(),
        InspectorTab::Assumptions => view! { <Assumptions /> }.into_any(),
    };
    view! {
        <aside class="pane inspector" aria-label="Inspector">
            <header class="bar">
                <nav class="tabs" aria-label="Inspector">
                    {tab(InspectorTab::Details, "Details".into_any())}
                    {move || page.document.is_stack.get().then(|| tab(InspectorTab::Parameters, "Parameters".into_any()))}
                    {tab(InspectorTab::Assumptions, assumptions.into_any())}
                    {move || has_console().then(|| tab(InspectorTab::Console, "Console".into_any()))}
                </nav>
            </header>
            <div class="inspector-body" tabindex="0">{content}</div>
        </aside>
    }
    .into_any()
}
