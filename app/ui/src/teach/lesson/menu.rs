use leptos::prelude::*;
use planscope_page_model::example::Example;

use super::{author, session};
use crate::parts::{Menu, fetched_section, icon, menu_item, section};
use crate::state::lessons;

#[component]
pub(crate) fn LessonMenu() -> impl IntoView {
    view! { <Menu label="Lessons" class="lessons">{contents()}</Menu> }
}

fn contents() -> AnyView {
    let session = session();
    let items = fetched_section("Lessons, a few minutes each", "lessons", lessons::list(), item);
    let has_lesson = session.page.document.lesson.read_untracked().is_some();
    let title = if has_lesson { "Edit this lesson" } else { "Make a lesson" };
    let about = "Add notes and graded questions to this workspace, and share it";
    (items, section("For teachers", vec![menu_item(title, about, move || author::open(session))])).into_any()
}

fn item(lesson: Example) -> AnyView {
    let tick = lessons::is_completed(&lesson.folder)
        .then(|| view! { <b role="img" aria-label="Completed">{icon("check")}</b> });
    view! { <a class="menu-item" href=lessons::link(&lesson.folder)><strong>{lesson.title}</strong><span>{lesson.about}</span>{tick}</a> }.into_any()
}
