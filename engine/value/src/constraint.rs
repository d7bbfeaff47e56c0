use std::collections::BTreeMap;

use ecow::EcoString;

use crate::{Attributes, PathStep, Type, Value, ValueError, convert};

/// A variable's `type`: the type that its value is converted to, and the defaults of its `optional()` attributes.
#[derive(Debug, Clone, PartialEq)]
pub struct Constraint {
    pub ty: Type,
    pub defaults: Defaults,
}

impl Constraint {
    /// Fills in the defaults, then converts the value.
    pub fn apply(&self, value: &Value) -> Result<Value, ValueError> {
        convert(&self.defaults.apply(value), &self.ty)
    }
}

impl From<Type> for Constraint {
    fn from(ty: Type) -> Self {
        Self { ty, defaults: Defaults::default() }
    }
}

/// The defaults at one level of a type and below it. Levels that have no defaults are left out.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Defaults {
    /// The values for an object's attributes that are absent or null.
    pub values: BTreeMap<EcoString, Value>,
    /// The defaults inside every element of a list, set or map.
    pub element: Option<Box<Defaults>>,
    /// The defaults inside one attribute of an object or one element of a tuple.
    pub parts: BTreeMap<PathStep, Defaults>,
}

impl Defaults {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && self.element.is_none() && self.parts.is_empty()
    }

    /// Fills in the defaults. Collections come back as tuples and objects, since their elements may differ in type
    /// until they are converted.
    fn apply(&self, value: &Value) -> Value {
        if self.is_empty() || value.size().is_none_or(|size| size == 0 && self.values.is_empty()) {
            return value.clone();
        }
        let fill =
            |step: PathStep, part: &Value| match self.element.as_deref().or_else(|| self.parts.get(&step)) {
                Some(defaults) => defaults.apply(part),
                None => part.clone(),
            };
        let Some(entries) = value.as_attributes() else {
            return Value::tuple(value.children().map(|(step, part)| fill(step, part)))
                .with_marks(value.marks());
        };
        let mut entries: Attributes = entries.clone();
        for (name, default) in &self.values {
            if value.attribute(name).is_none_or(|given| given.is_null()) {
                entries.insert(name.clone(), default.clone());
            }
        }
        let filled =
            entries.iter().map(|(name, part)| (name.clone(), fill(PathStep::Attribute(name.clone()), part)));
        match value.rest() {
            Some(rest) => Value::open_object(filled, rest.clone()),
            None => Value::object(filled),
        }
        .with_marks(value.marks())
    }
}
