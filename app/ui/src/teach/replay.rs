//! Replays the log of a real apply. The player's cursor then counts milliseconds.

use std::time::Duration;

use leptos::prelude::*;
use planscope_page_model::timeline::{self, SPEEDS, duration};
use planscope_protocol::{Failure, Job, JobStatus, Play};

use super::arrow;
use super::job_progress::{JobProgress, status_counts};
use super::player::Player;
use crate::parts::{aliased, icon, prose, reason};
use crate::reactive::repeat_while;
use crate::state::page;

const FRAME: u32 = 100;
const MAX_ROWS: usize = 200;

pub(super) fn dock() -> AnyView {
    let (page, player) = (page(), expect_context::<Player>());
    let (state, time, total) = (page.document.view, player.time, player.rounds);
    let play = Memo::new(move |_| page.planner.view().teaching.play.clone().unwrap_or_default());
    let (is_running, chosen_speed) = (RwSignal::new(false), RwSignal::new(None));
    let speed = move || chosen_speed.get().unwrap_or_else(|| timeline::fitting_speed(total.get()));
    let pause_at = move |time| {
        is_running.set(false);
        player.pause_at(time);
    };
    // A replay opens at the end of the apply.
    Effect::new(move || {
        if page.planner.current().is_some_and(|view| view.teaching.is_replay)
            && state.read_untracked().play.is_none()
        {
            state.write().play = Some(Default::default());
            pause_at(u32::MAX);
        }
    });
    let tick = move || match time.get_untracked() + FRAME * untrack(speed) {
        next if next >= total.get_untracked() => pause_at(next),
        next => player.pause_at(next),
    };
    repeat_while(move || is_running.get(), Duration::from_millis(FRAME.into()), tick);
    let play_or_pause = move |_| {
        if time.get_untracked() == total.get_untracked() {
            player.pause_at(0);
        }
        is_running.set(!is_running.get_untracked());
    };
    let step = move |forwards| {
        pause_at(timeline::next_event(&play.read_untracked(), time.get_untracked(), forwards))
    };
    let option = move |times: u32| view! { <option value=times prop:selected=move || times == speed()>{format!("{times}× speed")}</option> };
    view! {
        <section class="dock replay" aria-label="Apply replay">
            <div class="dock-bar">
                <button class="button primary play" on:click=play_or_pause>
                    {move || if is_running.get() { (icon("pause"), "Pause") } else { (icon("play"), "Replay") }}
                </button>
                {arrow("Previous event", false, move || time.get() > 0, move || step(false))}
                {arrow("Next event", true, move || time.get() < total.get(), move || step(true))}
                <input
                    type="range" aria-label="Time" min="0"
                    aria-valuetext=move || duration(time.get())
                    max=move || total.get().max(1)
                    prop:value=move || total.with(|_| time.get())
                    on:input=move |event| pause_at(event_target_value(&event).parse().unwrap_or(0))
                />
                <span class="round quiet" role="timer">{move || format!("{} of {}", duration(time.get()), duration(total.get()))}</span>
                <select aria-label="Speed" on:change=move |event| chosen_speed.set(event_target_value(&event).parse().ok())>
                    {SPEEDS.map(option)}
                </select>
            </div>
            <div class="dock-body" tabindex="0">
                <div>{move || outcome(&play.read(), time.get())}</div>
                <div>{move || bars(&play.read(), time)}</div>
            </div>
        </section>
    }
    .into_any()
}

fn outcome(play: &Play, time: u32) -> AnyView {
    // The failures are in the order of their jobs.
    let failed = play.jobs.iter().filter(|job| !matches!(job.status, JobStatus::Done | JobStatus::Skipped));
    let failures = play.failures.iter().zip(failed).filter(|(_, job)| job.end <= time);
    view! {
        {status_counts(play.jobs.iter(), time)}
        {failures.map(|(failure, _)| failure_card(failure)).collect_view()}
        <ul class="aftermath">{play.aftermath.iter().map(reason).collect_view()}</ul>
        <p class="quiet">"This is what really happened, with the times of the log."</p>
    }
    .into_any()
}

fn failure_card(failure: &Failure) -> AnyView {
    view! {
        <div class="races" data-tone="delete">
            <h4>{icon("error")}<span>{prose(&format!("`{}` failed", failure.name))}</span></h4>
            <ul>{failure.consequences.iter().map(reason).collect_view()}</ul>
        </div>
    }
    .into_any()
}

fn bars(play: &Play, time: Memo<u32>) -> AnyView {
    let (document, total) = (page().document, play.rounds.max(1));
    let percent = move |time: u32| format!("{:.2}%", f64::from(time.min(total)) * 100.0 / f64::from(total));
    let bar = |job: &Job| {
        let length = match job.status {
            JobStatus::Skipped => "not started".to_owned(),
            _ if job.end > total => "unfinished".to_owned(),
            _ => duration(job.end - job.start),
        };
        let width = percent(job.end.min(total) - job.start.min(total));
        let place = format!("left: {}; width: {width}", percent(job.start));
        let (own, card) = (job.clone(), job.card.clone());
        view! {
            <li>
                <button data-mark=move || JobProgress::of(&own, time.get()).mark().0 title=aliased(&job.label).replace('`', "") on:click=move |_| document.select(card.clone())>
                    <span class="what">{prose(&job.label)}</span>
                    <span class="track"><i style=place hidden={job.status == JobStatus::Skipped}></i></span>
                    <span class="length">{length}</span>
                </button>
            </li>
        }
    };
    let note = (play.jobs.len() > MAX_ROWS)
        .then(|| view! { <p class="quiet">{format!("These are the {MAX_ROWS} of {} that failed or took longest.", play.jobs.len())}</p> });
    view! {
        <ol class="timeline" aria-label="Timeline" style=move || format!("--now: {}", percent(time.get()))>
            {timeline::rows(play, MAX_ROWS).into_iter().map(bar).collect_view()}
        </ol>
        {note}
    }
    .into_any()
}
