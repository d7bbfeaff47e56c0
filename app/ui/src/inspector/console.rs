//! Evaluates expressions in the plan's scope. Earlier ones stay, and follow each edit.

use leptos::prelude::*;
use planscope_protocol::{ExplainQuery, ExplainReply};

use crate::parts::{aliased, icon_button, prose};
use crate::state::{Page, page};

const MAX_KEPT: usize = 30;

#[component]
pub(super) fn Console() -> impl IntoView {
    let page = page();
    let expressions = page.console_history;
    let text = RwSignal::new(String::new());
    let module = RwSignal::new(String::new());
    let on_key = move |event: leptos::ev::KeyboardEvent| {
        let typed = text.get_untracked().trim().to_owned();
        match event.key().as_str() {
            "Enter" if !event.shift_key() && !event.is_composing() => {
                let mut all = expressions.write();
                let entry = (module.get_untracked(), typed);
                all.retain(|earlier| *earlier != entry);
                all.extend((!entry.1.is_empty()).then_some(entry));
                if all.len() > MAX_KEPT {
                    all.remove(0);
                }
                text.set(String::new());
            }
            "ArrowUp" if typed.is_empty() => {
                text.set(expressions.read_untracked().last().cloned().unwrap_or_default().1)
            }
            _ => return,
        }
        event.prevent_default();
    };
    let help = "Type any expression, such as `var.region` or `cidrsubnet(\"10.0.0.0/16\", 8, 2)`, and press Enter. \
                It sees the values of this plan, and its result follows your edits.";
    let newest_first = move || expressions.get().into_iter().rev();
    view! {
        <div class="console">
            <textarea
                rows="1" spellcheck="false" autocapitalize="off" placeholder="An expression" aria-label="Expression"
                prop:value=text
                on:input=move |event| text.set(event_target_value(&event))
                on:keydown=on_key
            />
            {module_choice(page, module)}
            <p class="quiet" hidden=move || !expressions.read().is_empty()>{prose(help)}</p>
            <ul aria-label="Results" aria-live="polite">
                <For each=newest_first key=Clone::clone children=move |asked| entry(page, asked) />
            </ul>
        </div>
    }
    .into_any()
}

fn module_choice(page: Page, chosen: RwSignal<String>) -> AnyView {
    let reply = page.planner.explain(|| Some(ExplainQuery::Modules));
    let modules = Memo::new(move |_| reply.get().map(|it| it.modules.clone()).unwrap_or_default());
    Effect::new(move || {
        if !modules.read().contains(&chosen.read_untracked()) {
            chosen.set(String::new());
        }
    });
    let option = move |module: String| {
        let (label, is_chosen) = (format!("In {module}"), module == chosen.get_untracked());
        view! { <option value=module prop:selected=is_chosen>{label}</option> }
    };
    view! {
        <select aria-label="Module" hidden=move || modules.read().is_empty() on:change=move |event| chosen.set(event_target_value(&event))>
            <option value="">"In the root module"</option>
            {move || modules.get().into_iter().map(option).collect_view()}
        </select>
    }
    .into_any()
}

fn entry(page: Page, asked: (String, String)) -> AnyView {
    let (module, expression) = asked.clone();
    let query = ExplainQuery::Evaluate { module: module.clone(), expression: expression.clone() };
    let reply = page.planner.explain(move || Some(query.clone()));
    let remove = move || remove(page, asked.clone());
    let place = (!module.is_empty()).then(|| view! { <p class="quiet">"In "<code>{module}</code></p> });
    view! {
        <li>
            <header><code>{expression}</code>{icon_button("close", "Remove", remove)}</header>
            {place}
            {move || reply.get().map(|reply| result(&reply))}
        </li>
    }
    .into_any()
}

fn remove(page: Page, asked: (String, String)) {
    let expressions = page.console_history;
    let Some(index) = expressions.read_untracked().iter().position(|other| *other == asked) else { return };
    expressions.write().remove(index);
    page.notices.tell_with_undo("Removed the expression.", move || {
        let mut all = expressions.write();
        if !all.contains(&asked) {
            let index = index.min(all.len());
            all.insert(index, asked.clone());
        }
    });
}

fn result(reply: &ExplainReply) -> AnyView {
    let Some(value) = reply.values.first() else {
        return view! { <p class="refusal">{reply.remark.as_deref().map(prose)}</p> }.into_any();
    };
    let notes = value.notes.iter().map(|note| view! { <p class="quiet">{prose(note)}</p> });
    view! { <pre>{aliased(&value.text)}</pre>{notes.collect_view()} }.into_any()
}
