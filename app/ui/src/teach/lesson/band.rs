//! The strip across the page that holds the lesson, whichever pane is on show.

use leptos::prelude::*;

use super::{LessonSession, author, learner, session};
use crate::parts::{aria, icon, icon_button};

#[component]
pub(crate) fn LessonBand() -> impl IntoView {
    let session = session();
    let document = session.page.document;
    // Each lesson that is opened gets a new band.
    let opened = Memo::new(move |_| document.lesson.read().as_ref().map(|_| document.generation.get()));
    move || opened.get().map(|_| untrack(|| band(session)))
}

fn band(session: LessonSession) -> AnyView {
    let count = Memo::new(move |_| session.read(|lesson| lesson.steps.len()));
    let dot = move |index: usize| {
        view! {
            <button
                aria-label=format!("Step {}", index + 1)
                aria-pressed=move || aria(session.index.get() == index)
                class:solved=move || session.solved.read().contains(&index)
                on:click=move |_| session.go(index)
            >
                {index + 1}
            </button>
        }
    };
    let title = move || session.read(|lesson| lesson.title.clone());
    // A new step, or a new verdict, unfolds the lesson's text so that it is read.
    let (is_folded, progress) =
        (session.player.is_expanded, Memo::new(move |_| (session.index.get(), session.is_solved())));
    Effect::new(move || {
        progress.track();
        is_folded.set(false);
        crate::browser::scroll_to(".steps [aria-pressed=true]");
    });
    view! {
        <section class="lesson" class:folded=is_folded class:writing=session.is_writing aria-label="Lesson">
            <header>
                {move || if session.is_writing.get() { untrack(|| author::title(session)) } else { view! { <h2>{title}</h2> }.into_any() }}
                <nav class="steps" aria-label="Steps">{move || (0..count.get()).map(dot).collect_view()}</nav>
            </header>
            {move || if session.is_writing.get() { untrack(|| author::form(session)) } else { untrack(|| learner::body(session)) }}
            <button
                class="icon-button fold-lesson" aria-label="The lesson's text"
                aria-expanded=move || aria(!is_folded.get())
                on:click=move |_| is_folded.update(|is_folded| *is_folded = !*is_folded)
            >
                {icon("chevron")}
            </button>
            {icon_button("close", "Close the lesson", move || session.close())}
        </section>
    }
    .into_any()
}
