use std::collections::BTreeSet;

use leptos::prelude::*;

/// An ARIA state is the word `true` or `false`, whereas HTML's own boolean attributes are present or absent.
pub(crate) fn aria(state: bool) -> &'static str {
    if state { "true" } else { "false" }
}

pub(crate) fn icon(name: &'static str) -> impl IntoView {
    view! { <i class="icon" data-icon=name aria-hidden="true"></i> }
}

pub(crate) fn icon_button(name: &'static str, label: impl Into<String>, act: impl Fn() + 'static) -> AnyView {
    let (label, act): (String, Box<dyn Fn()>) = (label.into(), Box::new(act));
    view! {
        <button class="icon-button" title=label.clone() aria-label=label on:click=move |_| act()>{icon(name)}</button>
    }
    .into_any()
}

/// One button in a row of which exactly one is pressed.
pub(crate) fn choice(
    label: impl IntoView + 'static,
    is_chosen: impl Fn() -> bool + Send + Sync + 'static,
    choose: impl Fn() + 'static,
) -> AnyView {
    let (is_chosen, choose): (_, Box<dyn Fn()>) = (Signal::derive(is_chosen), Box::new(choose));
    view! {
        <button aria-pressed=move || aria(is_chosen.get()) on:click=move |_| choose()>{label.into_any()}</button>
    }
    .into_any()
}

/// A labelled row of [`choice`]s, one for each of the values that a setting can take.
pub(crate) fn segmented<T: Copy + PartialEq + Send + Sync + 'static>(
    label: &'static str,
    options: &[(T, &'static str)],
    get: impl Fn() -> T + Copy + Send + Sync + 'static,
    set: impl Fn(T) + Copy + 'static,
) -> AnyView {
    let buttons =
        options.iter().map(|&(value, name)| choice(name, move || get() == value, move || set(value)));
    view! { <div class="segmented" role="group" aria-label=label>{buttons.collect_view()}</div> }.into_any()
}

pub(crate) fn toggle(label: &'static str, is_on: Signal<bool>, set: impl Fn(bool) + 'static) -> AnyView {
    let set: Box<dyn Fn(bool)> = Box::new(set);
    view! {
        <label class="toggle">
            <input type="checkbox" prop:checked=is_on on:change=move |event| set(event_target_checked(&event)) />
            {label}
        </label>
    }
    .into_any()
}

/// Adds `item` to the set or removes it, as a [`toggle`] asks.
pub(crate) fn set_member<T: Ord>(set: &mut BTreeSet<T>, item: T, is_member: bool) {
    match is_member {
        true => set.insert(item),
        false => set.remove(&item),
    };
}
