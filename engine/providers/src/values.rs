//! Small operations on values that several parts share.

use ecow::EcoString;
use planscope_value::{Type, Value, View};

static NULL: Value = Value::NULL;

/// An attribute as it is stored; null if there is none.
pub(crate) fn get<'a>(object: &'a Value, name: &str) -> &'a Value {
    object.get(name).unwrap_or(&NULL)
}

/// An attribute that is a known string other than the empty one.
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

/// The object with these attributes in place of its own.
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

/// Null, or a value that the older SDK cannot tell from null.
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

/// The value with the marks of `model` at each place that both have.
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

/// The object with the provider's argument for each of these attributes that is unknown.
pub(crate) fn inherit(object: &Value, provider_config: &Value, names: &[&str]) -> Value {
    let open =
        names.iter().filter(|name| !get(object, name).is_known() && text(provider_config, name).is_some());
    with(object, open.map(|name| (*name, get(provider_config, name).clone())))
}
