//! Plays the apply. The engine gives the whole walk at once, and this moves a cursor through it.

use std::time::Duration;

use leptos::prelude::*;
use planscope_look::counted;
use planscope_protocol::{
    Action, Details, DisplayKind, DisplayValue, Failure, FailurePoint, JobStatus, NodeKind, Outcome, Play,
    PlayState, ResolvedUnknown, Tab,
};

use super::arrow;
use super::job_progress::{JobProgress, status_counts};
use crate::changes::check_card;
use crate::parts::{choice, icon, icon_button, prose, reason, segmented, shown_value, words};
use crate::reactive::repeat_while;
use crate::state::{Page, Pane, on_change, page};

const ROUND: Duration = Duration::from_millis(1100);
const PARALLELISMS: [u32; 7] = [1, 2, 3, 5, 10, 30, 100];
const FAILURE_POINTS: [(Option<FailurePoint>, &str); 2] =
    [(Some(FailurePoint::Provisioner), "Its provisioners"), (Some(FailurePoint::Operation), "The provider")];
const MAX_LISTED: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Player {
    page: Page,
    /// The round that the user has gone to. A value past the end stays at the end, however long an edit makes
    /// the apply.
    cursor: RwSignal<u32>,
    is_running: RwSignal<bool>,
    /// The length of the apply, and the cursor limited to it. Both are zero while nothing is played.
    pub(super) rounds: Memo<u32>,
    pub(super) time: Memo<u32>,
    /// Whether the player's details are on show. A phone has room for either those or a lesson's text.
    pub(super) is_expanded: RwSignal<bool>,
}

impl Player {
    pub(super) fn start(page: Page) -> Self {
        let (cursor, is_running) = (page.document.progress.round, RwSignal::new(false));
        let rounds =
            Memo::new(move |_| page.planner.view().teaching.play.as_ref().map_or(0, |play| play.rounds));
        let time = Memo::new(move |_| rounds.get().min(cursor.get()));
        let player = Self { page, cursor, is_running, rounds, time, is_expanded: RwSignal::new(false) };
        let tick = move || match time.get_untracked() + 1 {
            next if next >= rounds.get_untracked() => player.pause_at(next),
            next => cursor.set(next),
        };
        repeat_while(move || is_running.get() && rounds.get() > 0, ROUND, tick);
        on_change(page.document.generation, move || is_running.set(false));
        // An edit can leave nothing to play.
        let is_halted = Memo::new(move |_| {
            let view = page.planner.latest();
            view.outcome != Outcome::Planned
                || view.teaching.play.as_ref().is_some_and(|play| play.rounds == 0)
        });
        Effect::new(move || {
            if is_halted.get() {
                is_running.set(false);
            }
        });
        provide_context(player);
        player
    }

    pub(super) fn pause_at(self, time: u32) {
        self.is_running.set(false);
        self.cursor.set(time);
    }

    /// Changes how the apply is played, and opens the player if it is closed.
    fn change(self, change: impl FnOnce(&mut PlayState)) {
        let mut view = self.page.document.view.write();
        view.tab = Tab::ApplyOrder;
        change(view.play.get_or_insert_default());
    }

    fn play_or_pause(self) {
        if self.is_running.get_untracked() {
            return self.is_running.set(false);
        }
        if self.time.get_untracked() == self.rounds.get_untracked() {
            self.cursor.set(0);
        }
        self.change(|_| {});
        self.page.document.select(None);
        self.is_expanded.set(true);
        self.is_running.set(true);
    }

    fn close(self) {
        self.is_expanded.set(false);
        self.pause_at(0);
        self.page.document.view.write().play = None;
    }
}

/// The switch "It fails", for a node that does something during the apply.
pub(crate) fn failure_switch(details: &Details) -> Option<AnyView> {
    let is_idle = |action| matches!(action, Action::NoOp | Action::Move | Action::Import);
    let has_work =
        details.change.as_ref().map_or(!details.tallies.is_empty(), |change| !is_idle(change.action));
    // The replay of a real apply cannot be changed.
    let is_replay = untrack(|| page().planner.view().teaching.is_replay);
    let is_unplayable = is_replay || !page().planner.capabilities.get_untracked().can_play;
    if is_unplayable || !(has_work || matches!(details.kind, NodeKind::Check(_) | NodeKind::RemoteModule)) {
        return None;
    }
    let (player, name) = (expect_context::<Player>(), StoredValue::new(details.name.clone()));
    let state = player.page.document.view;
    let is_on =
        move || state.read().play.as_ref().is_some_and(|play| play.failing.contains_key(&*name.read_value()));
    let flip = move || {
        player.change(|play| {
            if play.failing.remove(&*name.read_value()).is_none() {
                play.failing.insert(name.get_value(), FailurePoint::default());
            }
        });
        player.pause_at(u32::MAX);
        player.page.panes.show(Pane::Plan);
    };
    Some(choice("It fails", is_on, flip))
}

pub(super) fn dock() -> AnyView {
    let (page, player) = (page(), expect_context::<Player>());
    let (state, time, rounds) = (page.document.view, player.time, player.rounds);
    let is_open = Memo::new(move |_| state.read().play.is_some());
    let can_play = Memo::new(move |_| {
        page.planner.view().outcome == Outcome::Planned && !page.planner.scene().graph.nodes.is_empty()
    });
    let step = move || {
        player.pause_at(time.get_untracked() + u32::from(is_open.get_untracked()));
        player.change(|_| {});
        player.is_expanded.set(true);
    };
    let parallelism =
        Memo::new(move |_| state.read().play.as_ref().unwrap_or(&PlayState::default()).parallelism);
    let options = move || {
        let mut all = PARALLELISMS.to_vec();
        all.extend(Some(parallelism.get()).filter(|own| !PARALLELISMS.contains(own)));
        let option = |number: u32| view! { <option value=number prop:selected={number == parallelism.get()}>{format!("{number} at a time")}</option> };
        all.into_iter().map(option).collect_view()
    };
    let progress = move || match (time.get(), rounds.get()) {
        (_, 0) => String::new(),
        (time, rounds) if time == rounds => format!("Over in {}", counted(rounds as usize, "round")),
        (time, rounds) => format!("Round {} of {rounds}", time + 1),
    };
    let body = move || match &page.planner.view().teaching.play {
        Some(play) => apply_progress(player, play, time.get()),
        None if can_play.get() => ().into_any(),
        None => view! { <p class="quiet">{words().page.nothing_to_play}</p> }.into_any(),
    };
    view! {
        <section class="dock player" aria-label=move || words().page.player>
            <div class="dock-bar">
                <button class="button primary play" disabled=move || !can_play.get() on:click=move |_| player.play_or_pause()>
                    {move || if player.is_running.get() { (icon("pause"), "Pause") } else { (icon("play"), "Play") }}
                </button>
                {arrow("Previous round", false, move || time.get() > 0, move || player.pause_at(time.get_untracked().saturating_sub(1)))}
                {arrow("Next round", true, move || can_play.get() && (!is_open.get() || time.get() < rounds.get()), step)}
                <input
                    type="range" aria-label="Rounds done" min="0"
                    disabled=move || rounds.get() == 0
                    max=move || rounds.get().max(1)
                    prop:value=move || rounds.with(|_| time.get())
                    on:input=move |event| player.pause_at(event_target_value(&event).parse().unwrap_or(0))
                />
                <span class="round quiet" role="status">{progress}</span>
                <select
                    aria-label="Parallelism" hidden=move || !page.planner.capabilities.get().has_parallelism disabled=move || !can_play.get()
                    on:change=move |event| player.change(|play| play.parallelism = event_target_value(&event).parse().unwrap_or(1))
                >
                    {options}
                </select>
                {move || is_open.get().then(|| icon_button("close", "Close the player", move || player.close()))}
            </div>
            <div class="dock-body" tabindex="0" hidden=move || !is_open.get()>{body}</div>
        </section>
    }
    .into_any()
}

fn apply_progress(player: Player, play: &Play, time: u32) -> AnyView {
    let is_over = time == play.rounds;
    let jobs = || play.jobs.iter().filter(|job| job.end > job.start || job.status != JobStatus::Done);
    let running = jobs().filter(|job| JobProgress::of(job, time) == JobProgress::Running);
    let chain = format!(
        "The thick line is the longest chain. It takes {}, however much runs at once.",
        counted(play.chain_rounds as usize, "round")
    );
    // The list starts with the four values that became known last, goes on to those still unknown, and ends
    // with the earlier ones.
    let known = play.unknowns.partition_point(|learned| learned.time.is_some_and(|known| known <= time));
    let (earlier, later) = play.unknowns.split_at(known.saturating_sub(4));
    let unknowns = later.iter().chain(earlier);
    view! {
        <div>
            {status_counts(jobs(), time)}
            <ul class="running">{running.take(MAX_LISTED).map(|job| view! { <li>{prose(&job.label)}</li> }).collect_view()}</ul>
            {play.failures.iter().map(|failure| failure_card(player, failure)).collect_view()}
            <ul class="aftermath" hidden=!is_over>{play.aftermath.iter().map(reason).collect_view()}</ul>
            <p class="quiet">{chain}</p>
            <p class="quiet" hidden=!play.failures.is_empty()>"To see what a failure does, select a card and press \u{201c}It fails\u{201d}."</p>
        </div>
        <div>
            {is_over.then(|| play.checks.iter().take(MAX_LISTED).map(check_card).collect_view())}
            <h4 class="kind" hidden=play.unknowns.is_empty()>"Unknown values"</h4>
            <ul class="unknowns">{unknowns.map(|learned| unknown(learned, time)).collect_view()}</ul>
        </div>
    }
    .into_any()
}

fn unknown(learned: &ResolvedUnknown, time: u32) -> AnyView {
    let is_known = learned.time.is_some_and(|known| known <= time);
    let value = match &learned.value {
        _ if !is_known => {
            shown_value(&DisplayValue { kind: DisplayKind::KnownAfterApply, text: String::new() })
        }
        Some(value) => shown_value(value),
        None => view! { <span class="value">"now known"</span> }.into_any(),
    };
    view! { <li data-unknown=learned.name.clone() class:fresh={learned.time == Some(time)}><span title=learned.name.clone()>{learned.name.clone()}</span>{value}</li> }.into_any()
}

fn failure_card(player: Player, failure: &Failure) -> AnyView {
    let (state, name) = (player.page.document.view, StoredValue::new(failure.name.clone()));
    let point = move || state.read().play.as_ref()?.failing.get(&*name.read_value()).copied();
    let set_point = move |point: Option<_>| {
        player.change(|play| play.failing.extend(point.map(|it| (name.get_value(), it))))
    };
    let faults = failure.has_provisioners.then(|| segmented("What fails", &FAILURE_POINTS, point, set_point));
    let heading = prose(&format!("`{}` fails", failure.name));
    let undo = move |_| player.change(|play| play.failing.retain(|other, _| *other != *name.read_value()));
    view! {
        <div class="races" data-tone="delete">
            <div class="pair"><h4>{icon("error")}<span>{heading}</span></h4><button class="link" on:click=undo>"Undo"</button></div>
            <ul>{failure.consequences.iter().map(reason).collect_view()}</ul>
            {faults}
        </div>
    }
    .into_any()
}
