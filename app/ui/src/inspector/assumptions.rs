use leptos::prelude::*;
use planscope_look::counted;
use planscope_protocol::{Assumption, AssumptionKind};

use crate::parts::{address, either, node_link, place_link, prose};
use crate::state::{Page, page};

const MOST_DEPENDENTS: usize = 30;

/// All that the plan assumed, what rests on each, and a field for the real value.
#[component]
pub(super) fn Assumptions() -> impl IntoView {
    let page = page();
    let keys = Memo::new(move |_| {
        let mut keys: Vec<String> =
            page.planner.view().assumptions.iter().map(|item| item.key.clone()).collect();
        // A value that the plan no longer uses stays listed, so that it can be removed.
        let workspace = page.document.workspace.read();
        let unused: Vec<String> =
            workspace.settings.assumptions.keys().filter(|key| !keys.contains(key)).cloned().collect();
        keys.extend(unused);
        keys
    });
    let intro = move || match keys.read().is_empty() {
        true => "This plan assumes nothing: all of it follows from your files.",
        false => either(
            "The real tool would look these up or ask for them. Each has a stand-in until you give it a value, written as in HCL.",
            "AWS would look these up or ask for them. Each has a stand-in until you give it a value, as plain text or JSON.",
        ),
    };
    view! {
        <p class="quiet">{intro}</p>
        <For each=move || keys.get() key=String::clone children=move |key| entry(page, key) />
    }
}

fn entry(page: Page, key: String) -> impl IntoView {
    let (document, key) = (page.document, StoredValue::new(key));
    let assumption = Memo::new(move |_| {
        let found =
            page.planner.view().assumptions.iter().find(|item| item.key == *key.read_value()).cloned();
        found.unwrap_or_else(|| Assumption {
            why: "This plan does not use it.".into(),
            ..Assumption::default()
        })
    });
    let own_value =
        Memo::new(move |_| document.workspace.read().settings.assumptions.get(&*key.read_value()).cloned());
    let set = move |text: String| {
        document.edit_settings(|settings| match text.trim() {
            "" => drop(settings.assumptions.remove(&*key.read_value())),
            text => drop(settings.assumptions.insert(key.get_value(), text.to_owned())),
        });
    };
    let value =
        Memo::new(move |_| own_value.get().or_else(|| assumption.read().value.clone()).unwrap_or_default());
    let on_key = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Enter" && !event.shift_key() {
            event.prevent_default();
            set(event_target_value(&event));
        }
    };
    let on_change = move |event| set(event_target_value(&event));
    let label = move || format!("Value of {}", key.get_value());
    let traits = Memo::new(move |_| assumption.with(|item| (item.settable, item.sensitive)));
    let field = move || {
        match traits.get() {
        (false, _) => ().into_any(),
        (true, true) => view! {
            <input type="password" readonly=document.is_read_only autocomplete="off" placeholder="sensitive value" aria-label=label prop:value=value on:change=on_change />
        }
        .into_any(),
        (true, false) => view! {
            <textarea rows="1" readonly=document.is_read_only spellcheck="false" placeholder=either("An HCL expression", "Text or JSON") aria-label=label prop:value=value on:keydown=on_key on:change=on_change />
        }
        .into_any(),
    }
    };
    view! {
        <article class="assumption" class:set=move || own_value.read().is_some() data-assumption=key.get_value()>
            <p class="pair">
                <span class="kind">{move || kind_name(assumption.read().kind)}</span>
                {move || place_link(assumption.read().place.as_ref())}
            </p>
            <h3 class="address">{address(&key.read_value())}</h3>
            <p class="quiet">{move || prose(&assumption.read().why)}</p>
            {field}
            <p class="pair" hidden=move || own_value.read().is_none()>
                <span class="quiet">"Your value"</span>
                <button class="link edits" on:click=move |_| set(String::new())>"Reset"</button>
            </p>
            {move || dependents(&assumption.read())}
        </article>
    }
}

fn dependents(assumption: &Assumption) -> AnyView {
    let count = assumption.dependents.len();
    let list = view! {
        <details open={count <= 3}>
            <summary>{counted(count, "dependent")}</summary>
            {assumption.dependents.iter().take(MOST_DEPENDENTS).map(node_link).collect_view()}
            {(count > MOST_DEPENDENTS).then(|| view! { <p class="quiet">"And "{count - MOST_DEPENDENTS}" more."</p> })}
        </details>
    };
    (count > 0).then_some(list).into_any()
}

fn kind_name(kind: AssumptionKind) -> &'static str {
    match kind {
        AssumptionKind::Variable => either("Variable", "Parameter"),
        AssumptionKind::DataSource => "Data source",
        AssumptionKind::ModuleOutput => "Module output",
        AssumptionKind::Missing => "Not pasted",
        AssumptionKind::Existing => either("Existing object", "Deployed stack"),
        AssumptionKind::Provider => "Provider",
        AssumptionKind::Other => "Assumed",
    }
}
