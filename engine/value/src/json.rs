//! Converts values and types to and from the JSON of state files and plans.

use std::sync::Arc;

use ecow::{EcoString, eco_format};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Value as Json, json};

use crate::number::{FULL_PRECISION, Repr};
use crate::{Number, ObjectType, PathStep, Type, Value, ValueError, View, convert};

impl Type {
    /// The type as a state file writes it: `"string"`, `["list", "string"]`, `["object", {"a": "bool"}]` and so on.
    pub fn to_json(&self) -> Json {
        match self {
            Self::Dynamic => json!("dynamic"),
            Self::Bool | Self::Number | Self::String => json!(self.keyword()),
            Self::List(element) | Self::Set(element) | Self::Map(element) => {
                json!([self.keyword(), element.to_json()])
            }
            Self::Tuple(elements) => json!(["tuple", elements.iter().map(Self::to_json).collect::<Json>()]),
            Self::Object(object) => {
                let attributes: Json =
                    object.attributes.iter().map(|(name, ty)| (name.as_str(), ty.to_json())).collect();
                match object.optional.is_empty() {
                    true => json!(["object", attributes]),
                    false => json!(["object", attributes, object.optional]),
                }
            }
        }
    }

    pub fn from_json(json: &Json) -> Option<Self> {
        Self::from_stored(&Value::from_json(json))
    }

    fn from_stored(stored: &Value) -> Option<Self> {
        let part = |index: usize| stored.as_elements()?.get(index);
        let argument = || Self::from_stored(part(1)?);
        Some(match stored.as_str().or_else(|| part(0)?.as_str())? {
            "dynamic" => Self::Dynamic,
            "bool" => Self::Bool,
            "number" => Self::Number,
            "string" => Self::String,
            "list" => Self::list(argument()?),
            "set" => Self::set(argument()?),
            "map" => Self::map(argument()?),
            "tuple" => Self::tuple(
                part(1)?.as_elements()?.iter().map(Self::from_stored).collect::<Option<Vec<_>>>()?,
            ),
            "object" => {
                let entries = part(1)?.as_attributes()?.iter();
                let attributes = entries
                    .map(|(name, ty)| Some((name.clone(), Self::from_stored(ty)?)))
                    .collect::<Option<_>>()?;
                let optional = part(2).and_then(Value::as_elements).into_iter().flatten();
                let optional = optional.filter_map(Value::as_string).cloned().collect();
                Self::Object(Arc::new(ObjectType { attributes, optional }))
            }
            _ => return None,
        })
    }
}

impl Value {
    /// Plain JSON, with null for unknowns and **nothing masked**. Numbers are rounded to 64 bits; to keep
    /// every digit, serialize the [`Number`] itself.
    pub fn to_json(&self) -> Json {
        self.json_with(&|_, part| part.to_json())
    }

    /// Like [`Value::to_json`], but where `ty` has `any`, the part becomes `{"value": …, "type": …}`.
    pub fn to_json_as(&self, ty: &Type) -> Json {
        if *ty == Type::Dynamic && self.ty() != Type::Dynamic {
            return json!({ "value": self.to_json(), "type": self.ty().to_json() });
        }
        self.json_with(&|step, part| part.to_json_as(part_type(ty, step).unwrap_or(&part.ty())))
    }

    fn json_with(&self, part_json: &dyn Fn(&PathStep, &Value) -> Json) -> Json {
        let parts = self.children().map(|(step, part)| part_json(&step, part));
        match self.view() {
            View::Null | View::Unknown(_) => Json::Null,
            View::Bool(value) => value.into(),
            View::Number(number) => number.to_json(),
            View::String(text) => text.into(),
            View::List(_) | View::Set(_) | View::Tuple(_) => parts.collect(),
            View::Map(entries) | View::Object(entries) => {
                entries.keys().map(EcoString::as_str).zip(parts).collect()
            }
        }
    }

    /// Reads JSON without a type to guide it: arrays become tuples, and objects become objects.
    pub fn from_json(json: &Json) -> Self {
        Self::deserialize(json).unwrap_or(Self::NULL)
    }

    pub(crate) fn from_json_number(number: &serde_json::Number) -> Self {
        match number.as_i64() {
            Some(small) => Number(Repr::Small(small, FULL_PRECISION as u16)).into(),
            None => Number::parse(&number.to_string()).map_or(Self::NULL, Self::from),
        }
    }

    /// The inverse of [`Value::to_json_as`].
    pub fn from_json_as(json: &Json, ty: &Type) -> Result<Self, ValueError> {
        Self::from_json(json).stored_as(ty)
    }

    /// Converts a value from [`Value::from_json`] to the type `ty` that it was stored as. Absent attributes become
    /// null and extra ones are dropped, since a state file may come from another version of a provider.
    pub fn stored_as(&self, ty: &Type) -> Result<Self, ValueError> {
        let part = |step: PathStep, stored: &Value| {
            let ty = part_type(ty, &step)
                .ok_or_else(|| ValueError::new(eco_format!("{} is required", ty.describe())))?;
            stored.stored_as(ty).map_err(|error| error.within(step))
        };
        let untyped = match (self.view(), ty) {
            (View::Null, _) => return Ok(Self::null(ty.without_optional())),
            (_, Type::Dynamic) => {
                let Some((value, ty)) = self.get("value").zip(self.get("type")) else {
                    return Ok(self.clone());
                };
                if has_stored_type(value, ty) {
                    return Ok(value.clone());
                }
                let ty = Type::from_stored(ty).filter(|ty| *ty != Type::Dynamic);
                return ty.map_or_else(|| Ok(self.clone()), |ty| value.stored_as(&ty));
            }
            (View::Tuple(_), _) if ty.is_sequence() => Self::tuple(
                self.children().map(|(step, element)| part(step, element)).collect::<Result<Vec<_>, _>>()?,
            ),
            (View::Object(entries), Type::Map(_)) => {
                let parts = entries.iter().map(|(key, entry)| part(PathStep::Key(key.clone()), entry));
                Self::object(entries.keys().cloned().zip(parts.collect::<Result<Vec<_>, _>>()?))
            }
            (View::Object(_), Type::Object(object)) => {
                let entry = |name: &EcoString| {
                    let stored = self.get(name).unwrap_or(const { &Value::NULL });
                    Ok((name.clone(), part(PathStep::Attribute(name.clone()), stored)?))
                };
                return Ok(Self::object(object.attributes.keys().map(entry).collect::<Result<Vec<_>, _>>()?));
            }
            _ => self.clone(),
        };
        convert(&untyped, ty)
    }
}

/// Whether `value`, read from JSON, already has the type `ty` that is stored beside it, so that it need not be
/// rebuilt.
fn has_stored_type(value: &Value, ty: &Value) -> bool {
    let (keyword, argument) = match ty.as_elements() {
        Some([keyword, argument]) => (keyword.as_str(), argument.view()),
        _ => (ty.as_str(), View::Null),
    };
    match (value.view(), keyword, argument) {
        (View::Bool(_), Some("bool"), _) | (View::Number(_), Some("number"), _) => true,
        (View::String(_), Some("string"), _) => true,
        (View::Tuple(elements), Some("tuple"), View::Tuple(types)) => {
            elements.len() == types.len()
                && elements.iter().zip(types).all(|(part, ty)| has_stored_type(part, ty))
        }
        (View::Object(entries), Some("object"), View::Object(types)) => {
            entries.keys().eq(types.keys())
                && entries.values().zip(types.values()).all(|(part, ty)| has_stored_type(part, ty))
        }
        _ => false,
    }
}

fn part_type<'a>(ty: &'a Type, step: &PathStep) -> Option<&'a Type> {
    match (ty, step) {
        (Type::Tuple(elements), PathStep::Index(index)) => elements.get(*index),
        (Type::Object(object), _) => object.attributes.get(step.name()?),
        _ => ty.element(),
    }
}

impl Number {
    /// The number rounded to 64 bits. An infinity becomes null.
    pub fn to_json(&self) -> Json {
        match self.to_i64() {
            Some(small) => small.into(),
            None => self.to_string().parse::<u64>().map_or_else(|_| self.to_f64().into(), Json::from),
        }
    }
}

/// Keeps every digit when `serde_json` writes it as text. An infinity becomes null.
impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.to_i64() {
            Some(small) => serializer.serialize_i64(small),
            None => RawValue::from_string(self.to_string()).ok().serialize(serializer),
        }
    }
}
