//! Keeps *foreign* arguments: those that are written for another major version of the provider than the schema's.

use std::collections::BTreeMap;

use ecow::{EcoString, eco_format};
use planscope_providers::AS_WRITTEN;
use planscope_value::Value;

use super::Decoder;

/// The foreign arguments so far. A nested block has a fixed type, so its foreign arguments go in the
/// top-level object, under names such as `block.argument`.
#[derive(Default)]
pub(super) struct ForeignArguments {
    /// The names of the blocks around the one that is being decoded, outermost first.
    pub(super) within: Vec<EcoString>,
    values: BTreeMap<EcoString, Vec<Value>>,
}

impl ForeignArguments {
    pub(super) fn add_to(self, object: Value) -> Value {
        let Some(mut attributes) = object.as_attributes().filter(|_| !self.values.is_empty()).cloned() else {
            return object;
        };
        for (name, values) in self.values {
            let name = if attributes.contains_key(&name) { eco_format!("{name}{AS_WRITTEN}") } else { name };
            attributes
                .insert(name, <[Value; 1]>::try_from(values).map_or_else(Value::tuple, |[value]| value));
        }
        Value::object(attributes)
    }
}

impl Decoder<'_> {
    pub(super) fn keep_foreign(&mut self, name: &str, value: impl FnOnce(&mut Self) -> Value) {
        if !self.rules.keeps_foreign {
            return;
        }
        let value = value(self);
        if !value.is_null() {
            let path: Vec<&str> = self.foreign.within.iter().map(EcoString::as_str).chain([name]).collect();
            self.foreign.values.entry(path.join(".").into()).or_default().push(value);
        }
    }
}
