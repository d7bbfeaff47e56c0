//! The controls of "How it is built".

use leptos::prelude::*;
use planscope_look::counted;
use planscope_protocol::{Effect as PassEffect, Pass, Passes, ViewState};

use super::{arrow, marks};
use crate::parts::{aria, icon, place_link, prose, quiet, reason, segmented, set_member, toggle, words};
use crate::state::page;

pub(super) fn dock() -> AnyView {
    let page = page();
    let state = page.document.view;
    let passes = Memo::new(move |_| page.planner.view().teaching.passes.clone().unwrap_or_default());
    let names =
        Memo::new(move |_| passes.read().all.iter().map(|pass| pass.name.clone()).collect::<Vec<_>>());
    // The index of the chosen pass, or the number of passes for the finished graph. It follows the view state
    // and not the engine's answer, so that quick clicks all count.
    let place = Memo::new(move |_| {
        let (names, state) = (names.read(), state.read());
        names.iter().position(|name| state.passes.at.as_ref() == Some(name)).unwrap_or(names.len())
    });
    let go = move |place: usize| {
        let mut state = state.write();
        (state.passes.at, state.selection) = (names.read_untracked().get(place).cloned(), None);
    };
    let (is_plan_graph, set_graph) =
        (move || passes.read().is_plan_graph, move |it| state.write().passes.plan = it);
    let graphs = move || [(false, words().page.apply_graph), (true, words().page.plan_graph)];
    let stop = move |index: usize| {
        let pass = move || passes.read().all.get(index).cloned();
        let name = move || pass().map_or_else(|| "Finished".to_owned(), |pass| title(&pass.name));
        view! {
            <button
                aria-pressed=move || aria(place.get() == index)
                class:idle=move || pass().is_some_and(|pass| pass.is_idle)
                class:off=move || pass().is_some_and(|pass| pass.is_off)
                on:click=move |_| go(index)
            >
                {name}
            </button>
        }
    };
    let current = Memo::new(move |_| {
        let passes = passes.read();
        Some(Pass { is_off: false, ..passes.all.get(passes.at? as usize)?.clone() })
    });
    let lacks_graph = move || is_plan_graph() && !state.read().passes.plan;
    view! {
        <section class="dock" aria-label="Passes">
            <div class="dock-bar stepper">
                {arrow("Previous pass", false, move || place.get() > 0, move || go(place.get_untracked().saturating_sub(1)))}
                {arrow("Next pass", true, move || place.get() < names.read().len(), move || go(place.get_untracked() + 1))}
                <div class="stops">{move || (0..=names.read().len()).map(stop).collect_view()}</div>
            </div>
            <div class="dock-body" tabindex="0">
                <div>
                    {move || current.get().map_or_else(finished, |pass| rule(state, pass))}
                    {move || segmented("Graph to build", &graphs(), is_plan_graph, set_graph)}
                    <p class="quiet" hidden=move || !lacks_graph()>{move || words().page.no_apply_graph}</p>
                </div>
                <div aria-live="polite">{move || passes.with(|passes| (races(passes), passes.at.map_or_else(|| summaries(passes, go), |_| effects(passes))))}</div>
            </div>
        </section>
    }
    .into_any()
}

/// `check-gate` gives `Check gate`.
fn title(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '-' { ' ' } else { letter });
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

fn finished() -> AnyView {
    view! {
        <h3>"The finished graph"</h3>
        <p>"It is built by a list of rules, one pass for each. Pick a pass to see what it adds, or switch it off to see what it prevents."</p>
        <p class="quiet">"The finished picture leaves out helpers, and arrows that a longer way implies."</p>
    }
    .into_any()
}

fn rule(state: RwSignal<ViewState>, pass: Pass) -> AnyView {
    let name = StoredValue::new(pass.name.clone());
    let is_on = Signal::derive(move || !state.read().passes.off.contains(&*name.read_value()));
    let set = move |is_on: bool| set_member(&mut state.write().passes.off, name.get_value(), !is_on);
    view! {
        <div class="pair">
            <h3>{title(&pass.name)}</h3>
            {pass.is_switchable.then(|| toggle("Use this rule", is_on, set))}
        </div>
        <p>{prose(&pass.rule)}</p>
    }
    .into_any()
}

fn races(passes: &Passes) -> AnyView {
    let off: Vec<String> =
        passes.all.iter().filter(|pass| pass.is_off).map(|pass| title(&pass.name)).collect();
    if off.is_empty() {
        return ().into_any();
    }
    let state = page().document.view;
    let more = passes.has_more_races.then(|| view! { <li class="quiet">"There may be more."</li> });
    let none = passes.races.is_empty().then(|| view! { <li>"No order is lost up to here."</li> });
    view! {
        <div class="races" data-tone=if passes.races.is_empty() { "none" } else { "delete" }>
            <div class="pair">
                <h4>{icon("warning")}"Without "{off.join(", ")}</h4>
                <button class="link" on:click=move |_| state.write().passes.off.clear()>"Switch on"</button>
            </div>
            <ul>{passes.races.iter().map(|race| reason(&race.reason)).collect_view()}{none}{more}</ul>
        </div>
    }
    .into_any()
}

/// A line about each pass, with a link to it.
fn summaries(passes: &Passes, go: impl Fn(usize) + Copy + 'static) -> AnyView {
    let item = |(index, pass): (usize, &Pass)| {
        let summary = match pass.summary.as_str() {
            _ if pass.is_off => "Switched off.",
            _ if pass.is_idle => "Has nothing to do here.",
            summary => summary,
        };
        view! {
            <li class:quiet=pass.is_idle || pass.is_off>
                <button class="link" aria-label=format!("Show the pass {}", title(&pass.name)) on:click=move |_| go(index)>{title(&pass.name)}</button>
                <span>{prose(summary)}</span>
            </li>
        }
    };
    view! { <ol class="summaries">{passes.all.iter().enumerate().map(item).collect_view()}</ol> }.into_any()
}

fn effects(passes: &Passes) -> AnyView {
    let Some(pass) = passes.at.and_then(|at| passes.all.get(at as usize)).filter(|pass| !pass.is_off) else {
        return ().into_any();
    };
    if pass.is_idle {
        return quiet(words().page.idle_pass);
    }
    if passes.effects.is_empty() {
        return quiet("It changes no order between the cards on show. The View menu can draw more.");
    }
    let item = |effect: &PassEffect| {
        let (mark, word) = marks::of_touch(effect.kind);
        let count = (effect.count > 1)
            .then(|| view! { <span class="quiet">{format!("({} arrows) ", effect.count)}</span> });
        view! {
            <li>
                <span class="mark" data-mark=mark>{word}</span>
                <span>{prose(&effect.reason.text)}" "{count}{place_link(effect.reason.place.as_ref())}</span>
            </li>
        }
    };
    view! {
        <ul class="effects">{passes.effects.iter().map(item).collect_view()}</ul>
        {(passes.unlisted > 0).then(|| quiet(format!("And {}.", counted(passes.unlisted as usize, "more change"))))}
    }
    .into_any()
}
