//! The middle pane: the graph or the list of changes, with their controls.

mod camera;
mod canvas;
mod drawing;
mod edge;
mod fading;
mod fetch_band;
mod find;
mod gestures;
mod minimap;
mod neighbourhood;
mod node;
mod sketch;
mod status;
mod toolbar;
mod waves;

use leptos::prelude::*;
use planscope_protocol::{Outcome, Tab};

use crate::changes::ChangeList;
use crate::imported::ImportBand;
use crate::state::{Page, page};
use crate::teach::{Dock, Quiz};
use canvas::Canvas;
pub(crate) use canvas::selected_chain;
use fetch_band::FetchBand;
use neighbourhood::NeighbourhoodBar;
pub(crate) use neighbourhood::neighbourhood_of;
use status::{EmptyState, StatusBanner};
use toolbar::{SummaryBar, TabBar};

#[component]
pub(crate) fn PlanPane() -> impl IntoView {
    let Page { planner, modules, .. } = page();
    // The tab's content changes when the engine answers, not at the click, so that it never shows another
    // tab's data.
    let shows_list = Memo::new(move |_| planner.shown.get().is_some_and(|it| it.state.tab == Tab::Changes));
    let state = move || match planner.view().outcome {
        _ if planner.status.read().is_busy() => "busy",
        _ if modules.notice.read().is_busy() && !planner.status.read().is_stopped() => "busy",
        Outcome::Empty => "empty",
        _ if planner.is_stale() => "stale",
        Outcome::Planned | Outcome::Partial | Outcome::Broken => "ready",
    };
    view! {
        <section class="pane plan" aria-label="Plan">
            <TabBar />
            <SummaryBar />
            <ImportBand />
            <FetchBand />
            <NeighbourhoodBar />
            <div class="stage" data-graph=state class:stale=move || planner.is_stale()>
                <Canvas hidden=shows_list />
                {move || shows_list.get().then(ChangeList)}
                <EmptyState />
                <StatusBanner />
                <Quiz />
            </div>
            <Dock />
        </section>
    }
    .into_any()
}
