//! Describes which parts of a JSON document to keep, and copies those parts.

use std::collections::BTreeMap;
use std::slice;

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::NOT_SHARED;
use crate::raw::{self, Members};

#[derive(Clone, Copy)]
pub(crate) enum Allowlist {
    /// Keeps any value unchanged.
    Whole,
    /// Keeps a string, a number or a boolean.
    Scalar,
    /// Keeps only the fact that there is a value.
    Present,
    /// Keeps these members of an object, in this order.
    Fields(&'static [Field]),
    /// Applies a rule to each element of an array, or each member of an object.
    Each(&'static Allowlist),
    /// Lets a function decide from the value itself.
    With(for<'a> fn(&'a RawValue) -> Option<TrimmedJson<'a>>),
}

/// Names the members of an object that are kept, and says how.
pub(crate) enum Field {
    /// Each of these, if it is a string, a number or a boolean.
    Scalars(&'static [&'static str]),
    /// Each of these, whatever it holds.
    Whole(&'static [&'static str]),
    /// One member that is an object, with these members of its own.
    Object(&'static str, &'static [Field]),
    /// One member, as far as its own list allows.
    Member(&'static str, &'static Allowlist),
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum TrimmedJson<'a> {
    /// The original text, so that a number keeps every digit.
    Raw(&'a RawValue),
    Text(&'a str),
    #[serde(serialize_with = "in_order")]
    Object(Vec<(String, TrimmedJson<'a>)>),
    Array(Vec<TrimmedJson<'a>>),
}

fn in_order<S: Serializer>(members: &[(String, TrimmedJson<'_>)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(members.iter().map(|(name, value)| (name, value)))
}

impl Allowlist {
    /// Copies the allowed parts. `None` if `raw` does not have the expected shape.
    pub(crate) fn keep<'a>(&self, raw: &'a RawValue) -> Option<TrimmedJson<'a>> {
        Some(match self {
            _ if raw.get() == "null" => TrimmedJson::Raw(raw),
            Self::Scalar if raw.get().starts_with(['{', '[']) => return None,
            Self::Whole | Self::Scalar => TrimmedJson::Raw(raw),
            Self::Present => TrimmedJson::Text(NOT_SHARED),
            Self::Fields(fields) => {
                let members: &BTreeMap<String, &RawValue> = &raw::parse(raw)?;
                let kept = fields.iter().flat_map(|field| {
                    let (names, shape) = match field {
                        Field::Scalars(names) => (*names, Self::Scalar),
                        Field::Whole(names) => (*names, Self::Whole),
                        Field::Object(name, fields) => (slice::from_ref(name), Self::Fields(fields)),
                        Field::Member(name, shape) => (slice::from_ref(name), **shape),
                    };
                    names
                        .iter()
                        .filter_map(move |&name| Some((name.to_owned(), shape.keep(members.get(name)?)?)))
                });
                TrimmedJson::Object(kept.collect())
            }
            Self::Each(shape) => return TrimmedJson::each(raw, |_, part| shape.keep(part)),
            Self::With(keep) => return keep(raw),
        })
    }
}

impl<'a> TrimmedJson<'a> {
    pub(crate) const EMPTY: Self = Self::Object(Vec::new());

    /// Maps the members of an object or the elements of an array through `keep`. An element's name is empty.
    pub(crate) fn each(raw: &'a RawValue, keep: impl Fn(&str, &'a RawValue) -> Option<Self>) -> Option<Self> {
        if raw.get().starts_with('[') {
            let elements = raw::parse::<Vec<&RawValue>>(raw)?.into_iter();
            return Some(Self::Array(elements.filter_map(|element| keep("", element)).collect()));
        }
        let members = raw::parse::<Members>(raw)?.into_iter();
        Some(Self::Object(
            members.filter_map(|(name, it)| Some((name.to_string(), keep(&name, it)?))).collect(),
        ))
    }

    pub(crate) fn get_mut(&mut self, name: &str) -> Option<&mut Self> {
        let Self::Object(members) = self else { return None };
        members.iter_mut().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    /// The original text of a member. `None` if the member is absent, null or rewritten.
    pub(crate) fn written(&self, name: &str) -> Option<&'a str> {
        let Self::Object(members) = self else { return None };
        match members.iter().find(|(key, _)| key == name)? {
            (_, Self::Raw(raw)) => Some(raw.get()).filter(|text| *text != "null"),
            _ => None,
        }
    }

    pub(crate) fn remove(&mut self, name: &str) {
        if let Self::Object(members) = self {
            members.retain(|(key, _)| key != name);
        }
    }

    pub(crate) fn set(&mut self, name: &str, value: Self) {
        if let Some(member) = self.get_mut(name) {
            *member = value;
        } else if let Self::Object(members) = self {
            members.push((name.to_owned(), value));
        }
    }

    pub(crate) fn pretty(&self) -> Option<String> {
        serde_json::to_string_pretty(self).ok().map(|text| text + "\n")
    }
}
