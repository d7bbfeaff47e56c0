use leptos::prelude::*;
use planscope_protocol::{Diagnostic, Severity};

use crate::parts::{aria, counted, icon, place_link, prose, reason};
use crate::state::page;

const MOST_LISTED: usize = 100;

/// The list of errors and warnings, and the bar under the editor that holds `children` too.
#[component]
pub(super) fn Problems(children: Children) -> impl IntoView {
    let planner = page().planner;
    let diagnostics = Memo::new(move |_| planner.latest().diagnostics.clone());
    let count = move |severity| diagnostics.read().iter().filter(|item| item.severity == severity).count();
    let has_errors = Memo::new(move |_| count(Severity::Error) > 0);
    // Errors open the list and warnings do not, until the user says otherwise.
    let is_open = RwSignal::new(false);
    Effect::new(move || is_open.set(has_errors.get()));
    let status = move || {
        let (tone, name, text) = match (count(Severity::Error), count(Severity::Warning)) {
            (0, 0) => ("none", "check", "No problems".into()),
            (0, warnings) => ("update", "warning", counted(warnings, "warning")),
            (errors, 0) => ("delete", "error", counted(errors, "error")),
            (errors, warnings) => {
                ("delete", "error", format!("{}, {}", counted(errors, "error"), counted(warnings, "warning")))
            }
        };
        view! { <span class="status" data-tone=tone>{icon(name)}{text}</span> }
    };
    let list = move || {
        let diagnostics = diagnostics.read();
        let of = |severity| diagnostics.iter().filter(move |item| item.severity == severity);
        let items = of(Severity::Error)
            .chain(of(Severity::Warning))
            .take(MOST_LISTED)
            .map(problem)
            .collect::<Vec<_>>();
        let more = diagnostics.len() - items.len();
        let rest =
            (more > 0).then(|| view! { <li class="quiet">"And "{more}" more, marked in the text."</li> });
        (!items.is_empty()).then(|| view! { <ul class="problems" aria-label="Problems">{items}{rest}</ul> })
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

fn problem(diagnostic: &Diagnostic) -> AnyView {
    let (tone, name) =
        if diagnostic.severity == Severity::Error { ("delete", "error") } else { ("update", "warning") };
    let paragraph =
        |text: &Option<String>| text.as_deref().map(|text| view! { <p class="quiet">{prose(text)}</p> });
    view! {
        <li data-tone=tone data-severity=name>
            {icon(name)}
            <div>
                <p><strong>{prose(&diagnostic.summary)}</strong>" "{place_link(diagnostic.place.as_ref())}</p>
                {paragraph(&diagnostic.detail)}
                <ul class="reasons">{diagnostic.related.iter().map(reason).collect_view()}</ul>
                {paragraph(&diagnostic.hint)}
            </div>
        </li>
    }
    .into_any()
}
