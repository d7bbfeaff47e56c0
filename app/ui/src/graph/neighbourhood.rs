//! The controls for showing only what lies near one node.

use leptos::prelude::*;
use planscope_look::counted;
use planscope_protocol::{Details, Neighbourhood, NodeKind, Outcome};

use crate::parts::icon_button;
use crate::state::page;

/// What lies within one step of the node.
pub(crate) fn neighbourhood_of(details: &Details) -> Neighbourhood {
    let is_named_by_id = matches!(details.kind, NodeKind::Bundle | NodeKind::Junction);
    Neighbourhood { of: if is_named_by_id { &details.node } else { &details.address }.clone(), steps: 1 }
}

#[component]
pub(super) fn NeighbourhoodBar() -> impl IntoView {
    let (state, planner) = (page().document.view, page().planner);
    // Leave the neighbourhood when its centre is gone from the plan. A broken text does not tell whether it
    // is.
    Effect::new(move || {
        let Some(shown) = planner.shown.get().filter(|it| it.view.outcome != Outcome::Broken) else { return };
        let asked = &shown.state.neighbourhood;
        if asked.is_some() && !shown.view.is_narrowed && state.read_untracked().neighbourhood == *asked {
            state.write().neighbourhood = None;
        }
    });
    let around = Memo::new(move |_| state.read().neighbourhood.clone());
    let is_on = Memo::new(move |_| around.read().is_some());
    let steps = move || around.get().map_or(1, |around| around.steps);
    let widen = move |by: i32| {
        if let Some(around) = &mut state.write().neighbourhood {
            around.steps = around.steps.saturating_add_signed(by).max(1);
        }
    };
    move || {
        is_on.get().then(|| view! {
            <div class="bar neighbourhood" role="group" aria-label="Neighbourhood">
                <span aria-live="polite">
                    "Only what is within "{move || counted(steps() as usize, "step")}" of "
                    <code>{move || around.get().map(|around| around.of)}</code>
                </span>
                {icon_button("delete", "One step fewer", move || widen(-1))}
                {icon_button("create", "One step more", move || widen(1))}
                <button class="link" on:click=move |_| state.write().neighbourhood = None>"Show all"</button>
            </div>
        })
    }
}
