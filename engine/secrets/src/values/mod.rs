//! Hides secrets in planned values.

mod copies;
mod encodings;

use std::collections::BTreeSet;

pub use copies::{conceal_copies, conceal_copies_from};
use planscope_value::{Marks, PathStep, Value, View};

use crate::rules::NameContext;
use crate::text::{find, masked_text};

/// Marks each part that is named like a secret as concealed. That mark affects only what is shown, never the plan.
pub fn concealed_by_name(value: &Value, context: NameContext) -> Value {
    hide(value, context, false).unwrap_or_else(|| value.clone())
}

/// Like [`concealed_by_name`], and it also replaces the secrets inside strings. The result is only fit for display.
pub fn masked_value(value: &Value, context: NameContext) -> Value {
    hide(value, context, true).unwrap_or_else(|| value.clone())
}

/// Whether the secrets inside the strings of two values differ. If they do, the edit behind the difference may be a
/// secret too.
pub fn differ_in_secret_text(old: &Value, new: &Value) -> bool {
    let secrets = |value: &Value| {
        let mut found = BTreeSet::new();
        value.walk(&mut |_, part| {
            let text = part.as_str().unwrap_or_default();
            found.extend(find(text).into_iter().map(|it| text[it.range].to_owned()));
            true
        });
        found
    };
    secrets(old) != secrets(new)
}

/// Returns `None` if there is nothing to hide, so that most values are never rebuilt.
fn hide(value: &Value, context: NameContext, searches_text: bool) -> Option<Value> {
    // A made-up value is not a secret, and the user must see it in order to replace it.
    if value.marks().is_secret() || value.marks().provisional {
        return None;
    }
    let is_secret_number = || value.as_number().is_some_and(|number| context.hides(&number.to_string()));
    if context.is_secret() && (value.as_str().is_some_and(|text| context.hides(text)) || is_secret_number()) {
        return Some(value.clone().with_marks(&Marks::CONCEALED));
    }
    if let Some(text) = value.as_str() {
        let masked = searches_text.then(|| masked_text(text)).filter(|masked| masked != text)?;
        return Some(Value::string(&*masked).with_marks(value.marks()));
    }
    with_parts(value, |step, part| hide(part, context_of_part(value, context, step), searches_text))
}

/// The context of the part of `value` at `step`, given the `context` of `value` itself.
pub(crate) fn context_of_part(value: &Value, context: NameContext, step: &PathStep) -> NameContext {
    match step {
        PathStep::Index(index) => {
            context.item(value.as_elements().and_then(|all| all.get(index.checked_sub(1)?)?.as_str()))
        }
        PathStep::Attribute(key) | PathStep::Key(key) => context.entry(key, |key| text_of(value.get(key)?)),
    }
}

/// Replaces each direct part for which `change` returns a value. `None` if it returns none.
fn with_parts(value: &Value, mut change: impl FnMut(&PathStep, &Value) -> Option<Value>) -> Option<Value> {
    let changed: Vec<(PathStep, Value)> =
        value.children().filter_map(|(step, part)| change(&step, part).map(|part| (step, part))).collect();
    let mut changed = changed.into_iter().peekable();
    changed.peek()?;
    Some(value.map_children(&mut |step, part| {
        changed.next_if(|(place, _)| *place == step).map_or_else(|| part.clone(), |(_, part)| part)
    }))
}

/// Whether the value is a set of collections. A set takes the mark of any one element, so its mark does not say
/// which parts are secret.
pub(crate) fn is_set_of_collections(value: &Value) -> bool {
    matches!(value.view(), View::Set([first, ..]) if first.size().is_some())
}

fn text_of(value: &Value) -> Option<&str> {
    value.as_str().or(value.as_bool().map(|flag| if flag { "true" } else { "false" }))
}

/// Conceals a string that an expression reads under a name such as `password`. The mark then spreads to everything
/// computed from it.
pub fn concealed_under(name: &str, value: Value) -> Value {
    let is_secret = value.as_str().is_some_and(|text| NameContext::of_name(name).hides(text));
    if is_secret && !value.marks().provisional { value.with_marks(&Marks::CONCEALED) } else { value }
}
