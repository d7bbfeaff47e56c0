use leptos::prelude::*;
use planscope_look::Look;
use planscope_page_model::modules::short_path;
use planscope_protocol::{NodeRef, Reason, Severity, Side, SourceRange, Tally};

use super::{dialect, icon};
use crate::state::{Page, page};

/// The text with an alias in place of each instance key that is a secret.
pub(crate) fn aliased(text: &str) -> String {
    let Some(Page { planner, .. }) = use_context() else { return text.to_owned() };
    // Both views' aliases apply, as the last good plan stays on screen while the newest text has an error.
    untrack(|| planner.latest().key_aliases.apply(&planner.view().key_aliases.apply(text)))
}

/// Text in which what stands between backticks is code. It is never read as markup.
pub(crate) fn prose(text: &str) -> AnyView {
    let part = |(index, part): (usize, &str)| {
        let part = part.to_owned();
        if index % 2 == 0 { part.into_any() } else { view! { <code>{part}</code> }.into_any() }
    };
    aliased(text).split('`').enumerate().map(part).collect_view().into_any()
}

/// An address that wraps after its dots.
pub(crate) fn address(text: &str) -> AnyView {
    let part = |part: &str| view! { {part.to_owned()}<wbr /> };
    aliased(text).split_inclusive('.').map(part).collect_view().into_any()
}

pub(crate) fn glyph(look: Look) -> impl IntoView {
    view! { <span class="glyph" data-tone=look.tone role="img" aria-label=look.word title=look.word>{icon(look.icon)}</span> }
}

pub(crate) fn badge(look: Look) -> impl IntoView {
    view! { <span class="chip" data-tone=look.tone>{icon(look.icon)}{look.word}</span> }
}

pub(crate) fn tally_chips(tallies: &[Tally]) -> AnyView {
    let chip = |tally: &Tally| {
        let look = Look::of_category(dialect(), tally.category);
        view! {
            <span class="chip" data-tone=look.tone title=look.word>
                {icon(look.icon)}{tally.count}<span class="word">" "{look.word}</span>
            </span>
        }
    };
    view! { <span class="tallies">{tallies.iter().map(chip).collect_view()}</span> }.into_any()
}

/// A link such as `main.tf:12`, which leads to that line.
pub(crate) fn place_link(place: Option<&SourceRange>) -> AnyView {
    let Some(place) = place.cloned() else { return ().into_any() };
    let page = page();
    let path = short_path(&untrack(|| page.planner.latest()).modules, &place.path);
    let text = format!("{}{path}:{}", if place.side == Side::Before { "Before " } else { "" }, place.line);
    view! { <button class="link place" on:click=move |_| page.go_to(place.clone())>{text}</button> }
        .into_any()
}

pub(crate) fn reason(reason: &Reason) -> AnyView {
    view! { <li>{prose(&reason.text)}" "{place_link(reason.place.as_ref())}</li> }.into_any()
}

pub(crate) fn node_link(node: &NodeRef) -> AnyView {
    let (page, name) = (page(), node.node.clone());
    view! {
        <button class="node-link" on:click=move |_| page.select(&name)>
            {glyph(Look::of_node(dialect(), node.kind, node.action, node.half))}
            <span class="address">{address(&node.label)}</span>
        </button>
    }
    .into_any()
}

/// A heading and its items, or nothing if there are none.
pub(crate) fn section(heading: &str, items: Vec<AnyView>) -> AnyView {
    (!items.is_empty())
        .then(|| view! { <section class="section"><h3>{heading.to_owned()}</h3>{items}</section> })
        .into_any()
}

pub(crate) fn caution(text: String) -> AnyView {
    view! { <p class="caution">{icon("warning")}<span>{prose(&text)}</span></p> }.into_any()
}

/// "And 3 more.", for a list that is cut short. Nothing if `count` is zero.
pub(crate) fn and_more(count: usize) -> Option<AnyView> {
    (count > 0).then(|| quiet(format!("And {count} more.")))
}

/// The first `most` items, followed by a count of the rest.
pub(crate) fn capped<T>(items: &[T], most: usize, draw: impl Fn(&T) -> AnyView) -> Vec<AnyView> {
    items.iter().take(most).map(draw).chain(and_more(items.len().saturating_sub(most))).collect()
}

/// A paragraph of plain text in the secondary colour.
pub(crate) fn quiet(text: impl Into<String>) -> AnyView {
    view! { <p class="quiet">{text.into()}</p> }.into_any()
}

/// The heading of a card: an address that selects `node`.
pub(crate) fn heading_link(text: &str, node: &str) -> AnyView {
    let (page, node) = (page(), node.to_owned());
    view! { <h4><button class="address" on:click=move |_| page.select(&node)>{address(text)}</button></h4> }
        .into_any()
}

/// The `data-tone` and the icon of an error or a warning.
pub(crate) fn severity_look(severity: Severity) -> (&'static str, &'static str) {
    match severity {
        Severity::Error => ("delete", "error"),
        Severity::Warning => ("update", "warning"),
    }
}
