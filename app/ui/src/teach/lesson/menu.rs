use leptos::prelude::*;
use leptos::task::spawn_local;
use planscope_page_model::example::Example;

use super::{author, session};
use crate::parts::{Menu, icon, section};
use crate::state::lessons;

#[component]
pub(crate) fn LessonMenu() -> impl IntoView {
    view! { <Menu label="Lessons" class="lessons">{contents()}</Menu> }
}

fn contents() -> AnyView {
    let session = session();
    let all = RwSignal::new(None::<Vec<Example>>);
    spawn_local(async move {
        all.try_set(Some(lessons::list().await));
    });
    let items = move || match all.get() {
        None => view! { <p class="quiet">"Loading…"</p> }.into_any(),
        Some(all) if all.is_empty() => {
            view! { <p class="quiet">"The lessons could not be loaded. Check your connection."</p> }
                .into_any()
        }
        Some(all) => section("Lessons, a few minutes each", all.into_iter().map(item).collect()),
    };
    let own = view! {
        <button class="menu-item" on:click=move |_| author::open(session)>
            <strong>{if session.page.document.lesson.read_untracked().is_some() { "Edit this lesson" } else { "Make a lesson" }}</strong>
            <span>"Add notes and graded questions to this workspace, and share it"</span>
        </button>
    };
    view! { {items}{section("For teachers", vec![own.into_any()])} }.into_any()
}

fn item(lesson: Example) -> AnyView {
    let tick = lessons::is_completed(&lesson.folder)
        .then(|| view! { <b role="img" aria-label="Completed">{icon("check")}</b> });
    view! { <a class="menu-item" href=lessons::link(&lesson.folder)><strong>{lesson.title}</strong><span>{lesson.about}</span>{tick}</a> }.into_any()
}
