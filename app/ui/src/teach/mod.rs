//! The teaching tools: the pass stepper, the apply player and lessons.

mod job_progress;
mod lesson;
mod marks;
mod passes;
mod player;
mod replay;

use leptos::prelude::*;
use planscope_protocol::Tab;

use crate::state::{Page, page};
pub(crate) use lesson::{LessonBand, LessonMenu, LessonShare, Quiz};
pub(crate) use marks::marks;
pub(crate) use player::failure_switch;

/// Provides the contexts that this module's components need. Call it once, before any of them is drawn.
pub(crate) fn start(page: Page) {
    let player = player::Player::start(page);
    lesson::LessonSession::start(page, player);
    marks::start(page, player);
}

/// The controls under the graph.
#[component]
pub(crate) fn Dock() -> impl IntoView {
    let planner = page().planner;
    let can_play = Memo::new(move |_| planner.capabilities.get().can_play);
    let tab = Memo::new(move |_| planner.shown.read().as_ref().map(|shown| shown.state.tab));
    let is_replay = Memo::new(move |_| planner.view().teaching.is_replay);
    move || match tab.get() {
        Some(Tab::ApplyOrder) if is_replay.get() => untrack(replay::dock),
        Some(Tab::ApplyOrder) if can_play.get() => untrack(player::dock),
        Some(Tab::Passes) => untrack(passes::dock),
        _ => ().into_any(),
    }
}

/// A Next or Previous button, which is disabled while `can` is false.
fn arrow(
    label: &'static str,
    leads_on: bool,
    can: impl Fn() -> bool + Send + Sync + 'static,
    act: impl Fn() + 'static,
) -> AnyView {
    let (can, act): (_, Box<dyn Fn()>) = (Signal::derive(can), Box::new(act));
    view! {
        <button
            class="icon-button" title=label aria-label=label
            class:leads-on=leads_on class:leads-back=!leads_on
            disabled=move || !can.get()
            on:click=move |_| act()
        >
            {crate::parts::icon("chevron")}
        </button>
    }
    .into_any()
}
