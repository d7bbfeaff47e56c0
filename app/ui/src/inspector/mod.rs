//! The right pane: the selected node or the plan at a glance, and the assumptions.

mod assumptions;
mod attach;
mod console;
mod details;
mod order;
mod overview;
mod parameters;

use leptos::prelude::*;

use crate::parts::choice;
use crate::state::{InspectorTab, page};
use assumptions::Assumptions;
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
    let count = move || Some(page.planner.view().assumptions.len()).filter(|count| *count > 0);
    let assumptions =
        view! { "Assumptions"{move || count().map(|count| view! { <span class="count">{count}</span> })} };
    let details = Memo::new(move |_| page.planner.details());
    let content = move || match current.get() {
        InspectorTab::Parameters if page.document.is_stack.get() => view! { <Parameters /> }.into_any(),
        InspectorTab::Console if !page.document.is_stack.get() => view! { <Console /> }.into_any(),
        InspectorTab::Details | InspectorTab::Parameters | InspectorTab::Console => {
            details.get().map_or_else(|| overview(page), |details| node_details(page, &details))
        }

        InspectorTab::Assumptions => view! { <Assumptions /> }.into_any(),
    };
    view! {
        <aside class="pane inspector" aria-label="Inspector">
            <header class="bar">
                <nav class="tabs" aria-label="Inspector">
                    {tab(InspectorTab::Details, "Details".into_any())}
                    {move || page.document.is_stack.get().then(|| tab(InspectorTab::Parameters, "Parameters".into_any()))}
                    {tab(InspectorTab::Assumptions, assumptions.into_any())}
                    {move || (!page.document.is_stack.get()).then(|| tab(InspectorTab::Console, "Console".into_any()))}
                </nav>
            </header>
            <div class="inspector-body">{content}</div>
        </aside>
    }
    .into_any()
}
