//! Handles *foreign* arguments: those written for another major version of a provider than its pack describes.
//!
//! They are stored in the root object beside the schema's fields, under dotted names if they belong to nested
//! blocks. All that is known about them is whether they change.

use planscope_value::{Attributes, Path, Value};

use crate::schema::Schema;
use crate::schemaless::matches_stored;
use crate::values::{follow, is_zero, with, with_marks_of};
use crate::{Doubt, Planned};

/// The suffix for the name of a foreign argument that the schema also has, but in another form.
pub const AS_WRITTEN: &str = " as written";

pub(crate) fn arguments(schema: &Schema, object: &Value) -> Attributes {
    let Some(entries) = object.as_attributes().filter(|entries| entries.len() > schema.fields.len()) else {
        return Attributes::new();
    };
    let foreign = entries.iter().filter(|(name, _)| schema.field(name).is_none());
    foreign.map(|(name, value)| (name.clone(), value.clone())).collect()
}

/// Adds the configuration's foreign arguments to the planned object. A change to any of them may force a
/// replacement.
pub(crate) fn plan(schema: &Schema, config: &Value, prior: Option<&Value>, planned: &mut Planned) {
    let new = arguments(schema, config);
    let old = prior.map(|prior| arguments(schema, prior)).unwrap_or_default();
    if new.is_empty() && old.is_empty() {
        return;
    }
    if prior.is_some() && planned.replace_paths.is_empty() {
        let changed =
            new.iter().filter(|(name, value)| !value.is_wholly_known() || old.get(*name) != Some(value));
        let changed = changed.chain(old.iter().filter(|(name, _)| !new.contains_key(*name)));
        planned
            .may_replace
            .extend(changed.map(|(name, _)| (Path::attribute(name.clone()), Doubt::NotMeasured)));
    }
    let own = schema.object(|field| crate::values::get(&planned.value, &field.name).clone());
    planned.value = with(&own, new).with_marks(planned.value.marks());
}

/// Adds to `prior` the values that the state file `recorded` for the configuration's foreign arguments. The state
/// does not say which of its attributes were arguments, so `config` decides.
pub(crate) fn recall(schema: &Schema, prior: &Value, recorded: &Value, config: &Value) -> Value {
    let stored = arguments(schema, config).into_iter().filter_map(|(name, written)| {
        let stored = follow(recorded, name.trim_end_matches(AS_WRITTEN));
        let is_same = written.is_wholly_known() && matches_stored(&written, stored, false);
        let value = match is_same {
            true => written,
            false if is_zero(stored) => return None,
            false => with_marks_of(stored, &written),
        };
        Some((name, value))
    });
    with(prior, stored)
}
