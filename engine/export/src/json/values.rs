//! A value as plan JSON splits it: what is known, and masks of the same shape for the rest.

use planscope_value::{Path, PathStep, Value, View};
use serde::{Serialize, Serializer};

/// The known parts of a value. An unknown attribute is left out, and an unknown element is null.
/// So is anything ephemeral, which no plan may keep.
pub(super) struct Known<'a>(pub(super) &'a Value);

impl Serialize for Known<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.view() {
            _ if self.0.is_ephemeral() => serializer.serialize_none(),
            View::Null | View::Unknown(_) => serializer.serialize_none(),
            View::Bool(value) => serializer.serialize_bool(value),
            View::Number(number) => number.serialize(serializer),
            View::String(text) => serializer.serialize_str(text),
            View::List(elements) | View::Set(elements) | View::Tuple(elements) => {
                serializer.collect_seq(elements.iter().map(Known))
            }
            View::Map(entries) | View::Object(entries) => {
                let known = entries.iter().filter(|(_, entry)| entry.is_known());
                serializer.collect_map(known.map(|(name, entry)| (name.as_str(), Known(entry))))
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MaskKind {
    Unknown,
    Sensitive,
    Assumed,
}

/// A value of the same shape with `true` at each part that is unknown, sensitive or assumed. Objects leave out
/// their `false` entries.
#[derive(Clone, Copy)]
pub(super) struct Mask<'a>(pub(super) MaskKind, pub(super) &'a Value);

impl Mask<'_> {
    /// `None` for a collection, whose mask is a collection too.
    fn as_bool(self) -> Option<bool> {
        let Mask(wanted, value) = self;
        let is_marked = match wanted {
            MaskKind::Unknown => !value.is_known(),
            MaskKind::Sensitive => value.is_sensitive(),
            MaskKind::Assumed => !value.marks().assumptions().is_empty(),
        };
        let is_collection = match value.as_unknown() {
            Some(unknown) => {
                wanted == MaskKind::Sensitive && (unknown.ty.is_sequence() || unknown.ty.is_mapping())
            }
            None => value.size().is_some(),
        };
        (is_marked || !is_collection).then_some(is_marked)
    }
}

impl Serialize for Mask<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Mask(wanted, value) = *self;
        if let Some(flag) = self.as_bool() {
            return serializer.serialize_bool(flag);
        }
        if value.as_elements().is_some() || value.as_unknown().is_some_and(|unknown| unknown.ty.is_sequence())
        {
            let elements = value.as_elements().unwrap_or_default();
            return serializer.collect_seq(elements.iter().map(|element| Mask(wanted, element)));
        }
        let entries = value.as_attributes().into_iter().flatten();
        let masks = entries.map(|(name, entry)| (name.as_str(), Mask(wanted, entry)));
        serializer.collect_map(masks.filter(|(_, mask)| mask.as_bool() != Some(false)))
    }
}

/// A path as an array of names and indexes.
pub(super) struct PathJson<'a>(pub(super) &'a Path);

impl Serialize for PathJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|step| match step {
            PathStep::Attribute(name) | PathStep::Key(name) => crate::names::Key::Name(name),
            PathStep::Index(index) => crate::names::Key::Index(*index as u64),
        }))
    }
}
