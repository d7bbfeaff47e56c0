use leptos::prelude::*;
use planscope_look::{counted, forcing_text, is_whole, row_look, telling_rows};
use planscope_protocol::{Change, DiffLine, DisplayKind, DisplayValue, ExplainQuery, UnknownRef};

use super::{aliased, aria, explanations, icon, prose, words};
use crate::state::{Page, page};

/// An attribute diff. Rows that say little are hidden behind a button. So are the rows after the first `most`
/// of an object that is created or deleted as a whole.
pub(crate) fn diff_table(lines: &[DiffLine], most: usize) -> AnyView {
    if lines.is_empty() {
        return ().into_any();
    }
    let (page, all) = (page(), lines.to_vec());
    let mut brief: Vec<DiffLine> = telling_rows(lines).cloned().collect();
    if is_whole(lines) {
        brief.truncate(most);
    }
    let hidden = all.len() - brief.len();
    let shows_all = RwSignal::new(false);
    let rows = move || {
        let lines = if shows_all.get() { &all } else { &brief };
        lines.iter().map(|line| diff_row(page, line)).collect_view()
    };
    let label = move || {
        if shows_all.get() { "Show less".to_owned() } else { format!("Show {}", counted(hidden, "more row")) }
    };
    let flip = move |_| shows_all.update(|all| *all = !*all);
    let more = (hidden > 0).then(|| view! { <button class="diff-more" on:click=flip>{label}</button> });
    let has_colons = words().assignment == ": ";
    view! { <div class="diff" class:colons=has_colons><ul>{rows}</ul>{more}</div> }.into_any()
}

fn diff_row(page: Page, line: &DiffLine) -> AnyView {
    let (look, _) = row_look(line);
    let text = match aliased(&line.name) {
        text if text.is_empty() && line.before.is_none() && line.after.is_none() => "{…}".to_owned(),
        text => text,
    };
    let name = match line.place.clone().filter(|_| !line.name.is_empty()) {
        Some(place) => {
            view! { <button class="name" on:click=move |_| page.go_to(place.clone())>{text}</button> }
                .into_any()
        }
        None => (!text.is_empty()).then(|| view! { <span class="name">{text}</span> }).into_any(),
    };
    let (after, origin) = match line.after.as_ref().zip(line.unknown.clone()) {
        Some((value, unknown)) => askable(page, value, unknown),
        None => (line.after.as_ref().map(shown_value).into_any(), ().into_any()),
    };
    view! {
        <li data-tone=look.tone style:padding-left=format!("{}px", 14 * u32::from(line.depth))>
            <span class="sign" role="img" aria-label=look.word>{icon(look.icon)}</span>
            <span class="row">
                {name}
                {line.before.as_ref().map(|before| view! { <span class="before">{shown_value(before)}</span> })}
                {(line.before.is_some() && line.after.is_some()).then(|| view! { <span class="arrow">"→"</span> })}
                {after}
                {forcing_text(line).map(|text| view! { <span class="forcing">{text}</span> })}
            </span>
        </li>
        {origin}
    }
    .into_any()
}

/// An unknown value as a button, and the row that the button opens to explain where the value comes from.
fn askable(page: Page, value: &DisplayValue, unknown: UnknownRef) -> (AnyView, AnyView) {
    let is_open = RwSignal::new(false);
    let (class, text) = match value.kind {
        DisplayKind::KnownAfterApply => ("value withheld", words().unknown_label.to_owned()),
        _ => ("value", aliased(&value.text)),
    };
    let flip = move |_| is_open.update(|open| *open = !*open);
    let button = view! { <button class=class title="Why?" aria-expanded=move || aria(is_open.get()) on:click=flip>{text}</button> };
    let row = move || {
        let unknown = is_open.get().then(|| unknown.clone())?;
        let reply = page.planner.explain(move || Some(ExplainQuery::Unknown(unknown.clone())));
        let answer = move || reply.get().map(|reply| explanations(&reply));
        Some(view! { <li class="origin" aria-live="polite">{answer}</li> })
    };
    (button.into_any(), row.into_any())
}

pub(crate) fn shown_value(value: &DisplayValue) -> AnyView {
    let (class, text, title) = match value.kind {
        DisplayKind::Known => ("value", aliased(&value.text), None),
        DisplayKind::Assumed => {
            ("value assumed", aliased(&value.text), Some("Assumed: the real value is not known here"))
        }
        DisplayKind::KnownAfterApply => ("value withheld", words().unknown_label.into(), None),
        DisplayKind::Sensitive => ("value withheld", words().sensitive_label.into(), None),
    };
    view! { <span class=class title=title>{text}</span> }.into_any()
}

/// The facts above a diff: a change set's labels, or where a moved or imported instance comes from.
pub(crate) fn change_facts(change: &Change) -> AnyView {
    let fact = |name, text: String| view! { <p class="fact" data-tone="state">{icon(name)}<span>{prose(&text)}</span></p> };
    let labels = change.labels.iter().map(|label| view! { <li>{label.clone()}</li> }).collect_view();
    view! {
        {(!change.labels.is_empty()).then(|| view! { <ul class="labels">{labels}</ul> })}
        {change.moved_from.as_ref().map(|from| fact("move", format!("Moved from `{from}`")))}
        {change.import_id.as_ref().filter(|id| !id.is_empty()).map(|id| fact("import", format!("Imported with id `{id}`")))}
        {change.generated_config.clone().map(|text| view! {
            <figure class="generated"><figcaption>"Generated configuration"</figcaption><pre>{text}</pre></figure>
        })}
    }
    .into_any()
}
