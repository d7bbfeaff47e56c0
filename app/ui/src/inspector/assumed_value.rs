//! The fields for an assumption's real value: one for both sides, or one for each.

use leptos::prelude::*;
use planscope_page_model::assumed::{Field, join_sides, split_sides};
use planscope_protocol::{Assumption, Settings};

use crate::parts::either;
use crate::state::Document;

#[derive(Clone, Copy)]
struct Form {
    document: Document,
    key: StoredValue<String>,
    /// `None` if the plan does not use the key.
    assumption: Memo<Option<Assumption>>,
}

pub(super) fn value_fields(
    document: Document,
    key: StoredValue<String>,
    assumption: Memo<Option<Assumption>>,
) -> impl IntoView {
    let form = Form { document, key, assumption };
    let [has_before, has_main] = [Field::Before, Field::Main].map(|field| {
        Memo::new(move |_| form.read(|key, assumption, settings| field.is_offered(key, assumption, settings)))
    });
    let serves_both = Memo::new(move |_| {
        !has_before.get() && form.read(|_, assumption, _| Field::Before.used(assumption).is_some())
    });
    let can_join = Memo::new(move |_| {
        has_before.get()
            && has_main.get()
            && form.read(|key, _, settings| settings.before_assumptions.contains_key(key))
    });
    let main_side = Signal::derive(move || match (has_before.get(), serves_both.get()) {
        (true, _) => Some("After"),
        (_, true) => Some("Both sides"),
        _ => None,
    });
    let link = move |label, change: fn(&str, &mut Settings)| {
        view! { <p class="edits"><button class="link" on:click=move |_| form.edit(change)>{label}</button></p> }
    };
    view! {
        {move || has_before.get().then(|| form.field(Field::Before, Signal::stored(Some("Before"))))}
        {move || has_main.get().then(|| form.field(Field::Main, main_side))}
        {move || serves_both.get().then(|| link("Set Before separately", split_sides))}
        {move || can_join.get().then(|| link("Remove Before's own setting", join_sides))}
    }
}

impl Form {
    fn read<T>(self, look: impl FnOnce(&str, Option<&Assumption>, &Settings) -> T) -> T {
        let assumption = self.assumption.read();
        look(&self.key.read_value(), assumption.as_ref(), &self.document.workspace.read().settings)
    }

    fn edit(self, change: impl FnOnce(&str, &mut Settings)) {
        self.document.edit_settings(|settings| change(&self.key.read_value(), settings));
    }

    /// `side` names what the field sets, where there are two sides to tell apart.
    fn field(self, field: Field, side: Signal<Option<&'static str>>) -> AnyView {
        let given = Memo::new(move |_| self.read(|key, _, settings| field.given(key, settings).cloned()));
        let used =
            Memo::new(move |_| field.used(self.assumption.read().as_ref()).cloned().unwrap_or_default());
        let is_set = move || given.read().is_some() || used.read().set_by_user;
        let value = Memo::new(move |_| given.get().or_else(|| used.get().value).unwrap_or_default());
        let is_sensitive = Memo::new(move |_| self.assumption.read().as_ref().is_some_and(|it| it.sensitive));
        let set = move |text: String| self.edit(|key, settings| field.set(key, &text, settings));
        let on_key = move |event: web_sys::KeyboardEvent| {
            if event.key() == "Enter" && !event.shift_key() {
                event.prevent_default();
                set(event_target_value(&event));
            }
        };
        let on_change = move |event| set(event_target_value(&event));
        let label = move || match field {
            Field::Main => format!("Value of {}", self.key.get_value()),
            Field::Before => format!("Before's value for {}", self.key.get_value()),
        };
        let is_read_only = self.document.is_read_only;
        let input = move || {
            match is_sensitive.get() {
            true => view! {
                <input type="password" readonly=is_read_only autocomplete="off" placeholder="sensitive value" aria-label=label prop:value=value on:change=on_change />
            }
            .into_any(),
            false => view! {
                <textarea rows="1" readonly=is_read_only spellcheck="false" placeholder=either("An HCL expression", "Text or JSON") aria-label=label prop:value=value on:keydown=on_key on:change=on_change />
            }
            .into_any(),
        }
        };
        view! {
            <div class="assumed-value" class:set=is_set>
                <p>
                    {move || side.get().map(|side| view! { <strong>{side}</strong> })}
                    <span class="quiet">{move || if is_set() { "Your value" } else { "Stand-in" }}</span>
                    <button class="link edits" hidden=move || given.read().is_none() on:click=move |_| set(String::new())>"Reset"</button>
                </p>
                {input}
            </div>
        }
        .into_any()
    }
}
