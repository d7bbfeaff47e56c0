//! The form for a CloudFormation template's parameters.

use leptos::prelude::*;
use planscope_protocol::{Parameter, Side};

use crate::parts::place_link;
use crate::state::{Page, PageDocument, page};

#[component]
pub(super) fn Parameters() -> impl IntoView {
    let page = page();
    let parameters = Memo::new(move |_| page.planner.view().parameters.clone());
    // A row is drawn again only if its declaration changes, so that a field keeps the focus while it is typed in.
    let rows = move || parameters.get().into_iter().map(|parameter| Parameter { place: None, ..parameter });
    let intro = move || match parameters.read().is_empty() {
        true => "This template has no parameters.",
        false => {
            "An empty field takes its value from a parameter file, or else the default. With neither, it is an assumption."
        }
    };
    view! {
        <p class="quiet">{intro}</p>
        <For each=rows key=Parameter::clone children=move |parameter| row(page, parameter) />
    }
    .into_any()
}

fn row(page: Page, parameter: Parameter) -> AnyView {
    let name = parameter.name.clone();
    let place = move || {
        let view = page.planner.view();
        place_link(view.parameters.iter().find(|it| it.name == name).and_then(|it| it.place.as_ref()))
    };
    let sides = [(Side::Before, &parameter.before), (Side::After, &parameter.after)];
    let fields =
        sides.map(|(side, fallback)| Some(field(page.document, &parameter, side, fallback.as_ref()?)));
    view! {
        <article class="parameter">
            <p class="pair"><code>{parameter.name.clone()}</code>{place}</p>
            <p class="quiet">
                {parameter.type_name.clone()}
                {parameter.no_echo.then_some(", NoEcho")}
                {parameter.description.as_ref().map(|text| format!(". {text}"))}
            </p>
            {fields}
        </article>
    }
    .into_any()
}

fn field(document: PageDocument, parameter: &Parameter, side: Side, fallback: &str) -> AnyView {
    let name = StoredValue::new(parameter.name.clone());
    let value = move || {
        let workspace = document.workspace.read();
        workspace.settings.stack.values(side).get(&*name.read_value()).cloned().unwrap_or_default()
    };
    let set = move |event: web_sys::Event| {
        let (name, text) = (name.get_value(), event_target_value(&event));
        document.edit_settings(|settings| match text.is_empty() {
            true => drop(settings.stack.values_mut(side).remove(&name)),
            false => drop(settings.stack.values_mut(side).insert(name, text)),
        });
    };
    let label = format!("{} {side:?}", parameter.name);
    let control = if parameter.allowed_values.is_empty() {
        let kind = if parameter.no_echo { "password" } else { "text" };
        view! {
            <input type=kind readonly=document.is_read_only autocomplete="off" spellcheck="false" aria-label=label placeholder=fallback.to_owned() prop:value=value on:input=set />
        }
        .into_any()
    } else {
        let option = |allowed: &String| {
            let own = allowed.clone();
            view! { <option value=allowed.clone() prop:selected=move || value() == own>{allowed.clone()}</option> }
        };
        let unset = if fallback.is_empty() { "Not set".to_owned() } else { format!("Not set ({fallback})") };
        let options = parameter.allowed_values.iter().map(option).collect_view();
        view! { <select disabled=document.is_read_only aria-label=label on:change=set><option value="">{unset}</option>{options}</select> }
            .into_any()
    };
    view! { <label class="field"><span>{format!("{side:?}")}</span>{control}</label> }.into_any()
}
