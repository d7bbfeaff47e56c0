//! The strip across the page that holds the lesson, whichever pane is on show.

use leptos::prelude::*;

use super::{Course, author, course, reading};
use crate::parts::{aria, icon, icon_button};

#[component]
pub(crate) fn LessonBand() -> impl IntoView {
    let course = course();
    let document = course.page.document;
    // Each lesson that is opened gets a new band.
    let opened = Memo::new(move |_| document.lesson.read().as_ref().map(|_| document.generation.get()));
    move || opened.get().map(|_| untrack(|| band(course)))
}

fn band(course: Course) -> AnyView {
    let count = Memo::new(move |_| course.read(|lesson| lesson.steps.len()));
    let dot = move |index: usize| {
        view! {
            <button
                aria-label=format!("Step {}", index + 1)
                aria-pressed=move || aria(course.index.get() == index)
                class:solved=move || course.solved.read().contains(&index)
                on:click=move |_| course.go(index)
            >
                {index + 1}
            </button>
        }
    };
    let title = move || course.read(|lesson| lesson.title.clone());
    // A new step, or the verdict on this one, is there to be read.
    let (is_folded, progress) =
        (course.player.has_room, Memo::new(move |_| (course.index.get(), course.is_solved())));
    Effect::new(move || {
        progress.track();
        is_folded.set(false);
        crate::browser::scroll_to(".steps [aria-pressed=true]");
    });
    view! {
        <section class="lesson" class:folded=is_folded class:writing=course.is_writing aria-label="Lesson">
            <header>
                {move || if course.is_writing.get() { untrack(|| author::title(course)) } else { view! { <h2>{title}</h2> }.into_any() }}
                <nav class="steps" aria-label="Steps">{move || (0..count.get()).map(dot).collect_view()}</nav>
            </header>
            {move || if course.is_writing.get() { untrack(|| author::form(course)) } else { untrack(|| reading::body(course)) }}
            <button
                class="icon-button fold-lesson" aria-label="The lesson's text"
                aria-expanded=move || aria(!is_folded.get())
                on:click=move |_| is_folded.update(|is_folded| *is_folded = !*is_folded)
            >
                {icon("chevron")}
            </button>
            {icon_button("close", "Close the lesson", move || course.close())}
        </section>
    }
    .into_any()
}
