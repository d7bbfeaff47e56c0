//! Small helpers for reading and changing values.

use ecow::EcoString;
use planscope_value::{Type, Value, View};

static NULL: Value = Value::NULL;

/// An attribute as it is stored, or null if the object lacks it.
pub(crate) fn get<'a>(object: &'a Value, name: &str) -> &'a Value {
    object.get(name).unwrap_or(&NULL)
}

/// An attribute, if it is a known string that is not empty.
pub(crate) fn text<'a>(object: &'a Value, name: &str) -> Option<&'a str> {
    get(object, name).as_str().filter(|text| !text.is_empty())
}

/// Follows dotted names, through the first element of each list or set on the way.
pub(crate) fn follow<'a>(value: &'a Value, dotted: &str) -> &'a Value {
    dotted.split('.').fold(value, |value, name| {
        let object = value.as_elements().map_or(value, |elements| elements.first().unwrap_or(&NULL));
        if object.is_known() { get(object, name) } else { object }
    })
}

/// A copy of the object with these attributes set.
pub(crate) fn with<K: Into<EcoString>>(
    object: &Value,
    changes: impl IntoIterator<Item = (K, Value)>,
) -> Value {
    let mut changes = changes.into_iter().peekable();
    if changes.peek().is_none() && matches!(object.view(), View::Object(_)) && object.rest().is_none() {
        return object.clone();
    }
    let mut attributes = object.as_attributes().cloned().unwrap_or_default();
    for (name, value) in changes {
        attributes.insert(name.into(), value);
    }
    Value::object(attributes).with_marks(object.marks())
}

/// Whether the value is null, or one that the older SDK cannot tell from null, such as `""` or `0`.
pub(crate) fn is_zero(value: &Value) -> bool {
    match value.view() {
        View::Null => true,
        View::Unknown(_) => false,
        View::Bool(value) => !value,
        View::Number(number) => number.is_zero(),
        View::String(text) => text.is_empty(),
        View::Object(attributes) => attributes.values().all(is_zero),
        _ => value.size() == Some(0),
    }
}

/// Copies the marks of `model` to each part of `value` that has the same path.
pub(crate) fn with_marks_of(value: &Value, model: &Value) -> Value {
    if model.deep_marks().is_empty() {
        return value.clone();
    }
    if matches!(model.view(), View::Set(_)) && model.size() != value.size() || value.size().is_none() {
        return value.clone().with_marks(&model.deep_marks());
    }
    let mut marked =
        |step, part: &Value| model.at(&[step]).map_or(part.clone(), |model| with_marks_of(part, model));
    value.map_children(&mut marked).with_marks(model.marks())
}

pub(crate) fn parse(json: &str, ty: &Type) -> Option<Value> {
    Value::from_json_as(&serde_json::from_str(json).ok()?, ty).ok()
}

/// Fills each of these attributes that is unknown from the `provider` block's argument of the same name.
pub(crate) fn inherit(object: &Value, provider_config: &Value, names: &[&str]) -> Value {
    let open =
        names.iter().filter(|name| !get(object, name).is_known() && text(provider_config, name).is_some());
    with(object, open.map(|name| (*name, get(provider_config, name).clone())))
}
