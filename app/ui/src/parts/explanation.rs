use leptos::prelude::*;
use planscope_page_model::files::add_moved_blocks;
use planscope_protocol::{ExplainReply, Explanation};

use super::{aliased, icon, prose, reason, severity_look};
use crate::state::page;

/// A question with its answer, what can be done about it, and a button that does it.
pub(crate) fn explanation(answer: &Explanation) -> AnyView {
    let (tone, name) = answer.severity.map_or(("none", "question"), severity_look);
    let advice = (!answer.advice.is_empty())
        .then(|| view! { <ul class="advice" aria-label="What you can do">{answer.advice.iter().map(reason).collect_view()}</ul> });
    let blocks = &answer.moved_blocks;
    let fix = (!blocks.is_empty())
        .then(|| view! { <pre tabindex="0">{aliased(&blocks.join("\n"))}</pre>{fix_button(blocks)} });
    view! {
        <article class="explanation" data-tone=tone>
            <h4>{icon(name)}<span>{prose(&answer.question)}</span></h4>
            <ol class="why">{answer.steps.iter().map(reason).collect_view()}</ol>
            {advice}
            {fix}
        </article>
    }
    .into_any()
}

pub(crate) fn explanations(reply: &ExplainReply) -> AnyView {
    reply.explanations.iter().map(explanation).collect_view().into_any()
}

pub(crate) fn fix_button(blocks: &[String]) -> AnyView {
    let (page, text) = (page(), blocks.join("\n"));
    let label = match blocks.len() {
        1 => "Add the moved block".to_owned(),
        count => format!("Add {count} moved blocks"),
    };
    let add = move |_| {
        let previous = page.document.workspace.get_untracked();
        let path = page.document.edit(|workspace| add_moved_blocks(&mut workspace.after, &text));
        page.document.select(None);
        page.notices.tell(format!("Added to `{path}`."), Some(previous));
    };
    // The blocks were worked out for the planned text, and may be wrong for an edited one.
    let is_outdated = move || page.planner.in_step().is_none();
    view! { <button class="button edits" hidden=move || !page.planner.capabilities.get().is_planned_here disabled=is_outdated on:click=add>{icon("move")}{label}</button> }
        .into_any()
}
