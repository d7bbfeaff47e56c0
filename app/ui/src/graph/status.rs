//! What the middle pane says when the picture is missing, outdated or on its way.

use leptos::prelude::*;
use planscope_page_model::client::EngineStatus;
use planscope_protocol::{Category, NoChanges, Outcome, Prior, Severity, Tab, View};

use crate::parts::{icon, place_link, prose, words};
use crate::state::{Page, page};

#[component]
pub(super) fn StatusBanner() -> impl IntoView {
    let planner = page().planner;
    let is_busy = Memo::new(move |_| planner.status.read().is_busy());
    let first_error = Memo::new(move |_| {
        planner.latest().diagnostics.iter().find(|item| item.severity == Severity::Error).cloned()
    });
    let trouble = move || {
        let content = if let EngineStatus::Stopped(reason) = planner.status.get() {
            view! { <span>{reason.to_string()}</span><button class="link" on:click=move |_| planner.resume()>"Try again"</button> }.into_any()
        } else {
            let error = first_error.get()?;
            let is_old = planner.is_stale() && planner.view().outcome != Outcome::Broken;
            let lead = if is_old {
                format!("Showing the last good {}. ", words().plan)
            } else if planner.capabilities.get().is_planned_here {
                format!("{} ", words().page.would_fail)
            } else if planner.latest().outcome == Outcome::Broken {
                "This file cannot be read. ".to_owned()
            } else {
                "The run failed. ".to_owned()
            };
            view! { <span><strong>{lead}</strong>{prose(&error.summary)}" "{place_link(error.place.as_ref())}</span> }.into_any()
        };
        Some(view! { <div class="banner" data-tone="delete">{icon("error")}{content}</div> })
    };
    let task = move || {
        if let EngineStatus::Busy(task) = planner.status.get() { format!("{task}…") } else { String::new() }
    };
    // The stylesheet delays this, so that quick work shows nothing.
    let progress = move || {
        view! {
            <div class="banner progress">
                <span class="spinner"></span>
                <span>{task}</span>
                <button class="link" on:click=move |_| planner.cancel()>"Cancel"</button>
            </div>
        }
    };
    view! { <div class="banners" role="status">{trouble}{move || is_busy.get().then(progress)}</div> }
}

#[component]
pub(super) fn EmptyState() -> impl IntoView {
    let page = page();
    let message = Memo::new(move |_| empty_message(page));
    let draw = |(heading, advice): (String, String)| view! { <div class="empty"><h2>{heading}</h2><p>{prose(&advice)}</p></div> };
    move || message.get().map(draw)
}

fn empty_message(page: Page) -> Option<(String, String)> {
    let shown = page.planner.shown.get()?;
    let changes = &shown.view.changes;
    let besides = shown.view.imported.as_ref().map_or(0, |it| it.drift.len() + it.deferred.len());
    let unseen = shown.view.blind_spots.len();
    let listed = unseen + besides + changes.resources.len() + changes.outputs.len() + changes.checks.len();
    let drawn = if shown.state.tab == Tab::Changes { listed } else { shown.scene.graph.nodes.len() };
    let has_changes = shown.view.summary.iter().any(|tally| tally.category != Category::Unchanged);
    let (heading, advice) = match shown.view.outcome {
        _ if drawn > 0 => return None,
        Outcome::Empty => (
            "Paste a configuration",
            "Paste Terraform, OpenTofu or CloudFormation anywhere on this page. To paste several files at once, start each with a comment such as `# main.tf`.",
        ),
        Outcome::Broken | Outcome::Partial if !shown.view.capabilities.is_planned_here => {
            ("Nothing to draw", "The errors under the editor say why, and what to do.")
        }
        Outcome::Broken | Outcome::Partial => {
            ("Nothing to draw yet", "Fix the errors listed under the editor, and the plan appears here.")
        }
        Outcome::Planned if unseen > 0 && shown.state.only.iter().all(|&only| only == Category::NotSeen) => (
            "Not seen",
            "This edit may change more than planscope can draw. The Changes tab says what, and why.",
        ),
        Outcome::Planned if !shown.state.only.is_empty() => {
            ("Nothing matches the filter", "Click the highlighted chips above to see the whole plan.")
        }
        Outcome::Planned if !page.planner.capabilities.get().lists_changes => {
            ("No objects", "This file lists none.")
        }
        Outcome::Planned if !has_changes && besides > 0 => (
            "No changes to resources",
            "The Changes tab lists what has drifted or is put off to a later plan.",
        ),
        Outcome::Planned => match &shown.view.no_changes {
            Some(why) => return Some(no_changes_message(page, &shown.view, why)),
            None => ("Nothing runs", words().page.nothing_runs),
        },
    };
    Some((heading.to_owned(), advice.to_owned()))
}

/// The engine's own words for a plan with no changes, and what to try next in the page.
fn no_changes_message(page: Page, view: &View, why: &NoChanges) -> (String, String) {
    let is_from_nothing = page.document.workspace.read().prior() == Prior::Nothing;
    let page_words = &words().page;
    let next = match page_words.how_to_add_resources {
        _ if why.is_due_to_options => "The options in force are listed under the top bar.",
        _ if !view.capabilities.is_planned_here => return (why.heading.clone(), why.sentence.clone()),
        Some(advice) if view.summary.is_empty() && is_from_nothing => {
            return ("No resources".to_owned(), advice.to_owned());
        }
        _ => page_words.how_to_change,
    };
    (why.heading.clone(), format!("{} {next}", why.sentence))
}
