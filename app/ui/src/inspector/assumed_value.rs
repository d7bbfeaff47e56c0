//! The fields for an assumption's real value: one for both sides, or one for each.

use leptos::prelude::*;
use planscope_page_model::assumed::{AssumptionField, join_sides, split_sides};
use planscope_protocol::{Assumption, Settings};

use crate::parts::{prose, words};
use crate::state::Page;

#[derive(Clone, Copy)]
struct ValueForm {
    page: Page,
    key: StoredValue<String>,
    /// `None` if the plan does not use the key.
    assumption: Memo<Option<Assumption>>,
}

pub(super) fn value_fields(
    page: Page,
    key: StoredValue<String>,
    assumption: Memo<Option<Assumption>>,
) -> impl IntoView {
    let form = ValueForm { page, key, assumption };
    let [has_before, has_main] = [AssumptionField::Before, AssumptionField::Main].map(|field| {
        Memo::new(move |_| form.read(|key, assumption, settings| field.is_offered(key, assumption, settings)))
    });
    let serves_both = Memo::new(move |_| {
        !has_before.get() && form.read(|_, assumption, _| AssumptionField::Before.used(assumption).is_some())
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
    // This reads the latest view, because a refused value may leave an older plan on screen.
    let refusal = Memo::new(move |_| {
        page.planner.latest().assumptions.iter().find(|it| it.key == *key.read_value())?.refusal.clone()
    });
    let split = move |_| page.document.edit_settings(|settings| split_sides(&key.read_value(), settings));
    let join = move |_| form.discard("Removed Before's own setting for", join_sides);
    view! {
        {move || has_before.get().then(|| form.field(AssumptionField::Before, Signal::stored(Some("Before"))))}
        {move || has_main.get().then(|| form.field(AssumptionField::Main, main_side))}
        {move || refusal.get().map(|text| view! { <p class="refusal" role="alert">{prose(&text)}</p> })}
        {move || serves_both.get().then(|| view! { <p class="edits"><button class="link" on:click=split>"Set Before separately"</button></p> })}
        {move || can_join.get().then(|| view! { <p class="edits"><button class="link" on:click=join>"Remove Before's own setting"</button></p> })}
    }
}

impl ValueForm {
    fn read<T>(self, look: impl FnOnce(&str, Option<&Assumption>, &Settings) -> T) -> T {
        let assumption = self.assumption.read();
        look(&self.key.read_value(), assumption.as_ref(), &self.page.document.workspace.read().settings)
    }

    /// Removes a value, with an Undo. The notice says `report`, followed by the key.
    fn discard(self, report: &str, change: impl FnOnce(&str, &mut Settings)) {
        let key = self.key.get_value();
        self.page.edit_with_undo(format!("{report} `{key}`."), |it| change(&key, &mut it.settings));
    }

    fn set(self, field: AssumptionField, text: &str) {
        let given = untrack(|| self.read(|key, _, settings| field.given(key, settings).cloned()));
        match text.trim() {
            text if text == given.unwrap_or_default() => {}
            "" => self.discard("Reset", |key, settings| field.set(key, "", settings)),
            text => self.page.document.edit_settings(|it| field.set(&self.key.read_value(), text, it)),
        }
    }

    /// `side` is the field's label, where there are two sides to tell apart.
    fn field(self, field: AssumptionField, side: Signal<Option<&'static str>>) -> AnyView {
        let given = Memo::new(move |_| self.read(|key, _, settings| field.given(key, settings).cloned()));
        let used =
            Memo::new(move |_| field.used(self.assumption.read().as_ref()).cloned().unwrap_or_default());
        let is_set = move || given.read().is_some() || used.read().set_by_user;
        let value = Memo::new(move |_| given.get().or_else(|| used.get().value).unwrap_or_default());
        let is_sensitive = Memo::new(move |_| self.assumption.read().as_ref().is_some_and(|it| it.sensitive));
        // The browser fires `change` on leaving the field even after Enter has stored the value. The field
        // may show the stand-in by then, which must not be stored as the user's value.
        let is_typed_in = StoredValue::new(false);
        let on_input = move |_| is_typed_in.set_value(true);
        let set = move |text: String| {
            is_typed_in.set_value(false);
            self.set(field, &text);
        };
        let on_key = move |event: web_sys::KeyboardEvent| {
            if event.key() == "Enter" && !event.shift_key() {
                event.prevent_default();
                set(event_target_value(&event));
            }
        };
        let on_change = move |event| {
            if is_typed_in.get_value() {
                set(event_target_value(&event));
            }
        };
        let label = move || match field {
            AssumptionField::Main => format!("Value of {}", self.key.get_value()),
            AssumptionField::Before => format!("Before's value for {}", self.key.get_value()),
        };
        let is_read_only = self.page.document.is_read_only;
        let input = move || {
            match is_sensitive.get() {
            true => view! {
                <input type="password" readonly=is_read_only autocomplete="off" placeholder="sensitive value" aria-label=label prop:value=value on:input=on_input on:change=on_change />
            }
            .into_any(),
            false => view! {
                <textarea rows="1" readonly=is_read_only spellcheck="false" placeholder=words().page.value_syntax aria-label=label prop:value=value on:keydown=on_key on:input=on_input on:change=on_change />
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
