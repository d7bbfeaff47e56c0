use leptos::prelude::*;
use planscope_look::counted;
use planscope_page_model::problems::{cases, grouped};
use planscope_protocol::{AssumptionKind, Diagnostic, Severity, SourceRange};

use crate::parts::{aria, icon, place_link, prose, reason, severity_look};
use crate::state::{Page, page};

const MAX_LISTED: usize = 40;
const MAX_MEMBERS: usize = 300;
const MAX_PLACES: usize = 10;

/// The list of errors and warnings, and the bar under the editor that holds `children` too.
#[component]
pub(super) fn Problems(children: Children) -> impl IntoView {
    let page = page();
    let planner = page.planner;
    let diagnostics = Memo::new(move |_| planner.latest().diagnostics.clone());
    let count = move |severity| diagnostics.read().iter().filter(|item| item.severity == severity).count();
    let has_errors = Memo::new(move |_| count(Severity::Error) > 0);
    // Errors open the list and warnings do not, until the user says otherwise.
    let is_open = RwSignal::new(false);
    Effect::new(move || is_open.set(has_errors.get()));
    let status = move || {
        let kinds = [(Severity::Error, "error"), (Severity::Warning, "warning")];
        let found: Vec<_> = kinds.into_iter().filter(|&(severity, _)| count(severity) > 0).collect();
        let (tone, name) = found.first().map_or(("none", "check"), |&(worst, _)| severity_look(worst));
        let counts: Vec<_> = found.iter().map(|&(severity, noun)| counted(count(severity), noun)).collect();
        let text = if counts.is_empty() { "No problems".to_owned() } else { counts.join(", ") };
        view! { <span class="status" data-tone=tone>{icon(name)}{text}</span> }
    };
    let list = move || {
        let diagnostics = diagnostics.read();
        let groups = grouped(&diagnostics);
        let items: Vec<AnyView> = groups.iter().take(MAX_LISTED).map(|group| problem(group)).collect();
        let more: usize = groups.iter().skip(MAX_LISTED).map(Vec::len).sum();
        let rest =
            (more > 0).then(|| view! { <li class="quiet">"And "{more}" more, marked in the text."</li> });
        (!items.is_empty()).then(|| view! { <ul class="problems" aria-label="Problems">{move || fragment_hint(page)}{items}{rest}</ul> })
    };
    view! {
        {move || is_open.get().then(list)}
        <footer class="bar source-foot">
            <button
                class="plain"
                aria-live="polite"
                aria-expanded=move || aria(is_open.get())
                disabled=move || diagnostics.read().is_empty()
                on:click=move |_| is_open.update(|open| *open = !*open)
            >
                {status}
            </button>
            {children()}
        </footer>
    }
}

/// Points out that names which are not declared can be given values, so that a fragment can be planned.
fn fragment_hint(page: Page) -> Option<AnyView> {
    let view = page.planner.latest();
    let without_value =
        view.assumptions.iter().filter(|it| it.kind == AssumptionKind::Missing && it.has_stand_in());
    let (names, values) = match without_value.count() {
        0 => return None,
        1 => ("1 name is".to_owned(), "it a value"),
        count => (format!("{count} names are"), "them values"),
    };
    let lead =
        format!("{names} not declared. If this is only part of a configuration, give {values} in the ");
    let open = move |_| page.panes.show_assumptions();
    let hint = view! {
        <li class="edits">{icon("question")}<p>{lead}<button class="link" on:click=open>"Assumptions tab"</button>"."</p></li>
    };
    Some(hint.into_any())
}

fn problem(group: &[&Diagnostic]) -> AnyView {
    let (diagnostic, cases) = (group[0], cases(group));
    let (tone, name) = severity_look(diagnostic.severity);
    let paragraph =
        |text: &Option<String>| text.as_deref().map(|text| view! { <p class="quiet">{prose(text)}</p> });
    view! {
        <li data-tone=tone data-severity=name>
            {icon(name)}
            <div>
                <p>
                    <strong>{prose(&diagnostic.summary)}</strong>
                    {(group.len() > 1).then(|| size(group, cases.len()))}
                    " "{place_link(diagnostic.place.as_ref())}
                </p>
                {paragraph(&diagnostic.detail)}
                <ul class="reasons">{diagnostic.related.iter().map(reason).collect_view()}</ul>
                {paragraph(&diagnostic.hint)}
                {(group.len() > 1).then(|| members(&cases))}
            </div>
        </li>
    }
    .into_any()
}

/// Says how large a group is, with the same number as the button that lists it.
fn size(group: &[&Diagnostic], cases: usize) -> String {
    match group.len() {
        places if places == cases => format!(", {places} times. The first:"),
        places => format!(", {cases} cases in {places} places. The first:"),
    }
}

/// Each case with its places. The list is drawn when it is opened.
fn members(cases: &[Vec<&Diagnostic>]) -> AnyView {
    let line = |like: &Vec<&Diagnostic>| {
        let places: Vec<_> = like.iter().take(MAX_PLACES).map(|item| item.place.clone()).collect();
        (like[0].detail.as_ref().unwrap_or(&like[0].summary).clone(), like.len() - places.len(), places)
    };
    let lines: Vec<_> = cases.iter().take(MAX_MEMBERS).map(line).collect();
    let item = |(text, more, places): &(String, usize, Vec<Option<SourceRange>>)| {
        let links = places.iter().map(|place| view! { " "{place_link(place.as_ref())} }).collect_view();
        view! { <li>{prose(text)}{links}{(*more > 0).then(|| format!(" and {more} more"))}</li> }
    };
    let (all, more) = (cases.len(), cases.len() - lines.len());
    let is_open = RwSignal::new(false);
    let list = move || {
        is_open.get().then(|| {
            view! {
                <ul class="reasons">
                    {lines.iter().map(item).collect_view()}
                    {(more > 0).then(|| view! { <li>"And "{more}" more, marked in the text."</li> })}
                </ul>
            }
        })
    };
    let flip = move |_| is_open.update(|open| *open = !*open);
    view! { <p><button class="link" aria-expanded=move || aria(is_open.get()) on:click=flip>"List all "{all}</button></p>{list} }
        .into_any()
}
