use leptos::prelude::*;
use planscope_look::{counted, other_assumptions};
use planscope_page_model::assumed::AssumptionLists;
use planscope_protocol::{Assumption, AssumptionKind};

use super::assumed_value::value_fields;
use crate::parts::{address, capped, node_link, place_link, prose, words};
use crate::state::{Page, page};

const MAX_DEPENDENTS: usize = 30;

/// What the plan assumed, what rests on each, and fields for the real values.
#[component]
pub(super) fn Assumptions() -> impl IntoView {
    let page = page();
    // An entry that has been listed stays where it is, so that none vanishes under the cursor as it is edited.
    let lists = Memo::new(move |earlier: Option<&AssumptionLists>| {
        let (view, details) = (page.planner.view(), page.planner.details().unwrap_or_default());
        let settings = &page.document.workspace.read().settings;
        AssumptionLists::new(&view.assumptions, settings, &details.assumptions, earlier)
    });
    let shows_others = RwSignal::new(false);
    let keys = Memo::new(move |earlier: Option<&Vec<String>>| {
        lists.read().in_order(shows_others.get(), earlier.map_or(&[], Vec::as_slice))
    });
    let others = move || {
        let sentence =
            lists.with(|it| other_assumptions(it.leading.len(), it.leading.len() + it.others.len()));
        sentence.filter(|_| !shows_others.get()).map(|sentence| {
            view! {
                <p class="assumption quiet">
                    <span>{sentence}</span>
                    <span><button class="link" on:click=move |_| shows_others.set(true)>"Show all"</button></span>
                </p>
            }
        })
    };
    let intro = move || match *lists.read() == AssumptionLists::default() {
        true => "This plan assumes nothing: all of it follows from your files.",
        false => words().page.assumptions_intro,
    };
    view! {
        <p class="quiet">{intro}</p>
        <For each=move || keys.get() key=String::clone children=move |key| entry(page, key) />
        {others}
    }
}

fn entry(page: Page, key: String) -> impl IntoView {
    let key = StoredValue::new(key);
    let assumption = Memo::new(move |_| {
        page.planner.view().assumptions.iter().find(|item| item.key == *key.read_value()).cloned()
    });
    let kind = move || kind_name(assumption.read().as_ref().map(|it| it.kind).unwrap_or_default());
    let why = move || prose(assumption.read().as_ref().map_or("This plan does not use it.", |it| &it.why));
    view! {
        <article class="assumption" data-assumption=key.get_value()>
            <p class="pair">
                <span class="kind">{kind}</span>
                {move || place_link(assumption.read().as_ref().and_then(|it| it.place.as_ref()))}
            </p>
            <h3 class="address">{address(&key.read_value())}</h3>
            <p class="quiet">{why}</p>
            {value_fields(page, key, assumption)}
            {move || assumption.read().as_ref().map(dependents)}
        </article>
    }
}

fn dependents(assumption: &Assumption) -> AnyView {
    let count = assumption.dependents.len();
    let list = view! {
        <details open={count <= 3}>
            <summary>{counted(count, "dependent")}</summary>
            {capped(&assumption.dependents, MAX_DEPENDENTS, node_link)}
        </details>
    };
    (count > 0).then_some(list).into_any()
}

fn kind_name(kind: AssumptionKind) -> &'static str {
    match kind {
        AssumptionKind::Variable => words().page.assumed_variable,
        AssumptionKind::DataSource => "Data source",
        AssumptionKind::ModuleOutput => "Module output",
        AssumptionKind::Missing => "Not pasted",
        AssumptionKind::Existing => words().page.assumed_object,
        AssumptionKind::Provider => "Provider",
        AssumptionKind::Other => "Assumed",
    }
}
