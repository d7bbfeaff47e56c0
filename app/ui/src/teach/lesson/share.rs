//! What the Share dialog needs to know of a lesson.

use std::collections::BTreeSet;

use leptos::prelude::*;
use leptos::task::spawn_local;
use planscope_look::counted;
use planscope_protocol::link::Link;
use planscope_protocol::{OmissionReason, Shared};

use super::grading::{grade, untried_start, warning};
use crate::parts::{caution, toggle};
use crate::state::Page;

/// The choice between sharing a lesson at its start and sharing it with the user's progress.
#[derive(Clone, Copy)]
pub(crate) struct LessonShare {
    page: Page,
    restarts: RwSignal<bool>,
    /// The files of After that the link lacks because the plan does not read them.
    unread: RwSignal<Vec<String>>,
}

impl LessonShare {
    /// A lesson of someone's own is shared to be taken, so it opens at its start unless they say otherwise.
    pub(crate) fn new(page: Page) -> Self {
        let is_own = page.document.lesson.read_untracked().as_ref().is_some_and(|it| it.folder.is_none());
        Self { page, restarts: RwSignal::new(is_own), unread: RwSignal::default() }
    }

    /// The link to share, with its secrets still in it. It tracks only the choice, and not the document.
    pub(crate) fn link(self) -> Link {
        let (document, restarts) = (self.page.document, self.restarts.get());
        let (link, given) = untrack(|| (document.link(), document.given_files()));
        match given.filter(|_| restarts) {
            Some(workspace) => Link { workspace, position: None, ..link },
            None => link,
        }
    }

    /// Stores which of the lesson's files the link leaves out. With no `shared`, it leaves none out.
    pub(crate) fn note_omissions(self, link: &Link, shared: Option<&Shared>) {
        let is_own = link.lesson.as_ref().is_some_and(|lesson| lesson.folder.is_none());
        let after: BTreeSet<&String> = link.workspace.after.iter().map(|file| &file.path).collect();
        let omissions = shared.filter(|_| is_own).into_iter().flat_map(|shared| &shared.omissions);
        let unread = omissions.filter(|it| it.reason == OmissionReason::Unread && after.contains(&it.name));
        self.unread.set(unread.map(|it| it.name.clone()).collect());
    }

    /// The switch, and warnings about steps that look mistaken. Empty if no lesson is open.
    pub(crate) fn controls(self) -> AnyView {
        let Self { page, restarts, unread } = self;
        let lesson = untrack(|| page.document.given_files().and(page.document.lesson.get()));
        let Some(lesson) = lesson else { return ().into_any() };
        let warnings = RwSignal::new(Vec::new());
        let to_check = if lesson.folder.is_none() { lesson.steps } else { Vec::new() };
        spawn_local(async move {
            for (index, step) in to_check.iter().enumerate() {
                let start = untrack(|| untried_start(page.document, index));
                if let Some((attempt, start)) = step.attempt(None).zip(start)
                    && let Some(grade) = grade(page, start.files, attempt).await
                    && let Some(warning) = warning(grade, start.source)
                {
                    warnings.try_update(|all| all.push(format!("Step {}: {warning}", index + 1)));
                }
            }
        });
        let effect = move || match restarts.get() {
            true => "The link holds the lesson's own files, with nothing solved.",
            false => "The link holds this step's files as they are now, and what you have solved.",
        };
        view! {
            <section class="lesson-share" aria-label="The lesson">
                {toggle("Open the lesson at its start", restarts.into(), move |is_on| restarts.set(is_on))}
                <p class="quiet">{effect}</p>
                <div role="status">
                    {move || about_unread(&unread.read()).map(caution)}
                    {move || warnings.get().into_iter().map(caution).collect_view()}
                </div>
            </section>
        }
        .into_any()
    }
}

fn about_unread(paths: &[String]) -> Option<String> {
    let (first, others) = paths.split_first()?;
    let others = (!others.is_empty()).then(|| format!(" and {}", counted(others.len(), "other file")));
    let others = others.unwrap_or_default();
    Some(format!(
        "Learners will not get `{first}`{others}, which the plan does not read. To keep a file, put its path or its \
         folder between backticks in a step's note or hint."
    ))
}
