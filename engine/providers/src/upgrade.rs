//! Reads an object that another version of the provider stored, as this version would have it after its state
//! upgrade and a refresh.

use ecow::EcoString;
use itertools::Itertools;
use planscope_value::{Value, View};

use crate::model::TypeModel;
use crate::pack::{Fallback, Tidy};
use crate::schema::{Field, Schema};
use crate::values::{get, is_zero, with, with_marks_of};
use crate::{InstanceRequest, Nesting};

/// How a stored object differs from what the schema would store.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Mismatch {
    /// The attributes of the schema that the object does not have, not even as null.
    pub unrecorded: Vec<EcoString>,
    /// How many attributes of the object the schema does not have.
    pub foreign_count: usize,
}

pub(crate) fn mismatch(schema: &Schema, stored: &Value) -> Mismatch {
    let unrecorded = schema.fields.iter().filter(|field| stored_field(schema, stored, field).is_none());
    let names = stored.as_attributes().into_iter().flat_map(|attributes| attributes.keys());
    Mismatch {
        unrecorded: unrecorded.map(|field| field.name.clone()).collect(),
        foreign_count: names.filter(|name| schema.field(name).is_none()).count(),
    }
}

/// Converts a stored object to the schema. Whatever does not fit is left out.
pub(crate) fn convert(schema: &Schema, object: &Value) -> Value {
    let converted = schema.object(|field| {
        let Some(stored) = stored_field(schema, object, field) else { return field.absent() };
        let whole = || match stored.stored_as(&field.ty) {
            Ok(value) if !value.is_null() => with_marks_of(&value, stored),
            _ => field.absent(),
        };
        let Some(nested) = &field.nested else { return whole() };
        let (object, element) = (|stored| convert(&nested.schema, stored), nested.schema.ty.clone());
        // A new major version may turn a block that is written once into a single object.
        let converted = match (stored.as_elements(), nested.nesting) {
            (Some(objects), Nesting::List) => Value::list(element, objects.iter().map(object)),
            (Some(objects), Nesting::Set) => Value::set(element, objects.iter().map(object)),
            (Some([only]), _) if nested.is_single() => object(only),
            _ if nested.is_single() && matches!(stored.view(), View::Object(_)) => object(stored),
            _ => return whole(),
        };
        converted.with_marks(stored.marks())
    });
    converted.with_marks(object.marks())
}

/// Takes out of a simulated object the stand-ins for what an earlier version computed and this one does not. They would
/// seem to be removed, although the real object most likely has the default. `written` is the object's configuration,
/// if that has stand-ins of its own.
pub(crate) fn without_made_up(schema: &Schema, object: &Value, written: &Value) -> Value {
    if !object.is_provisional() || object.as_attributes().is_none() {
        return object.clone();
    }
    let cleaned = |field: &Field| {
        let (value, written) = (get(object, &field.name), get(written, &field.name));
        if value.marks().provisional && field.is_unset(written) {
            (!field.is_computed()).then(|| field.default.clone().unwrap_or_else(|| field.absent()))
        } else {
            let nested = field.nested.as_ref()?;
            match nested.nesting {
                _ if nested.is_single() => Some(without_made_up(&nested.schema, value, written)),
                // An element of a set cannot be matched with what was written.
                Nesting::Set if written.is_provisional() => None,
                _ => Some(value.map_children(&mut |step, element| {
                    without_made_up(
                        &nested.schema,
                        element,
                        written.at(&[step]).unwrap_or(const { &Value::NULL }),
                    )
                })),
            }
        }
    };
    with(object, schema.fields.iter().filter_map(|field| Some((field.name.clone(), cleaned(field)?))))
}

/// The field's stored value. A switch may be stored under its earlier name: `enable_x` for `x_enabled`.
fn stored_field<'a>(schema: &Schema, object: &'a Value, field: &Field) -> Option<&'a Value> {
    let words = |name: &'_ str| {
        name.split('_').filter(|word| !matches!(*word, "enable" | "enabled")).sorted().join("_")
    };
    object.get(&field.name).or_else(|| {
        let own = field.name.ends_with("_enabled").then(|| words(&field.name))?;
        let mut entries = object.as_attributes()?.iter();
        entries.find(|(name, _)| schema.field(name).is_none() && words(name) == own).map(|(_, value)| value)
    })
}

/// Gives `stored` what a refresh would add. `defaults` is what a plan proposes for it.
pub(crate) fn refreshed(
    model: &TypeModel,
    request: &InstanceRequest<'_>,
    stored: &Value,
    (unrecorded, defaults): (&[EcoString], &Value),
) -> Value {
    let read = |field: &Field| {
        let (old, written) = (get(stored, &field.name), get(request.config, &field.name));
        if !unrecorded.contains(&field.name) {
            // An earlier version kept only a digest, as aws did of `user_data` until version 6.
            let is_digest =
                |(old, written): (&str, &str)| old.len() == 40 && Tidy::Sha1.apply(written) == old;
            let keeps_text = !field.behaviour.tidies.contains(&Tidy::Sha1);
            return (keeps_text && old.as_str().zip(written.as_str()).is_some_and(is_digest))
                .then(|| written.clone());
        }
        match &field.behaviour.fallback {
            Fallback::Provider(argument) if !is_zero(get(request.provider_config, argument)) => {
                Some(get(request.provider_config, argument).clone()).filter(Value::is_known)
            }
            _ => defaults
                .get(&field.name)
                .filter(|it| written.is_null() && it.is_wholly_known() && it.size().is_none())
                .cloned(),
        }
    };
    with(stored, model.schema.fields.iter().filter_map(|field| Some((field.name.clone(), read(field)?))))
}
