//! What the stage says when the picture is missing, old or on its way.

use leptos::prelude::*;
use planscope_protocol::{Category, Outcome, Prior, Severity, Tab};

use crate::parts::{either, icon, place_link, prose};
use crate::state::{Page, Work, page};

#[component]
pub(super) fn StatusBanner() -> impl IntoView {
    let Page { planner, import, .. } = page();
    let work = Memo::new(move |_| planner.work.get());
    let is_busy = Memo::new(move |_| matches!(*work.read(), Work::Busy(_)));
    let first_error = Memo::new(move |_| {
        planner.latest().diagnostics.iter().find(|item| item.severity == Severity::Error).cloned()
    });
    let trouble = move || {
        let content = if let Work::Stopped(reason) = work.get() {
            view! { <span>{reason}</span><button class="link" on:click=move |_| planner.resume()>"Try again"</button> }.into_any()
        } else {
            let error = first_error.get()?;
            let is_old = planner.is_stale() && planner.view().outcome != Outcome::Broken;
            let lead = if is_old {
                either("Showing the last good plan. ", "Showing the last good change set. ")
            } else if import.is_active.get() {
                if planner.latest().outcome == Outcome::Broken {
                    "This file cannot be read. "
                } else {
                    "The run failed. "
                }
            } else {
                either("This plan would fail. ", "AWS would refuse this. ")
            };
            view! { <span><strong>{lead}</strong>{prose(&error.summary)}" "{place_link(error.place.as_ref())}</span> }.into_any()
        };
        Some(view! { <div class="banner" data-tone="delete">{icon("error")}{content}</div> })
    };
    let task = move || if let Work::Busy(task) = work.get() { format!("{task}…") } else { String::new() };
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
    move || {
        message.get().map(
            |(heading, advice)| view! { <div class="empty"><h2>{heading}</h2><p>{prose(advice)}</p></div> },
        )
    }
}

fn empty_message(page: Page) -> Option<(&'static str, &'static str)> {
    let shown = page.planner.shown.get()?;
    let changes = &shown.view.changes;
    let besides = shown.view.imported.as_ref().map_or(0, |it| it.drift.len() + it.deferred.len());
    let listed = besides + changes.resources.len() + changes.outputs.len() + changes.checks.len();
    let drawn = if shown.state.tab == Tab::Changes { listed } else { shown.scene.graph.nodes.len() };
    let has_changes = shown.view.summary.iter().any(|tally| tally.category != Category::Unchanged);
    Some(match shown.view.outcome {
        _ if drawn > 0 => return None,
        Outcome::Empty => (
            "Paste a configuration",
            "Paste Terraform, OpenTofu or CloudFormation anywhere on this page. To paste several files at once, start each with a comment such as `# main.tf`.",
        ),
        Outcome::Broken | Outcome::Partial if shown.view.imported.is_some() => {
            ("Nothing to draw", "The errors under the editor say why, and what to do.")
        }
        Outcome::Broken | Outcome::Partial => {
            ("Nothing to draw yet", "Fix the errors listed under the editor, and the plan appears here.")
        }
        Outcome::Planned if !shown.state.only.is_empty() => {
            ("Nothing matches the filter", "Click the highlighted chips above to see the whole plan.")
        }
        Outcome::Planned if page.document.is_stack.get() => (
            "No changes to resources",
            "The template and its parameters add, modify and remove none. Edit the After side, or set a parameter.",
        ),
        Outcome::Planned if page.import.is_static.get() => ("No objects", "This file lists none."),
        Outcome::Planned if !has_changes && besides > 0 => (
            "No changes to resources",
            "The Changes tab lists what has drifted or is put off to a later plan.",
        ),
        Outcome::Planned if !has_changes && shown.view.imported.is_some() => {
            ("No changes to resources", "The plan lists none.")
        }
        Outcome::Planned
            if shown.view.summary.is_empty() && page.document.workspace.read().prior() == Prior::Nothing =>
        {
            (
                "No resources",
                "Add a `resource` block, or draw variables, locals and outputs from the View menu.",
            )
        }
        Outcome::Planned if has_changes => {
            ("Nothing runs", "This plan changes only the state or its outputs. The Changes tab lists them.")
        }
        Outcome::Planned => (
            "No changes to resources",
            "What exists already matches the configuration. Edit the After side to see what would happen.",
        ),
    })
}
