//! Lists of the parts of a JSON document that are kept.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::NOT_SHARED;
use crate::json::raw::{self, Members};

pub(crate) enum Shape {
    /// Any value, as it is written.
    Whole,
    /// A string, a number or a boolean.
    Scalar,
    /// Only that there is a value.
    Present,
    /// An object with these members, in this order.
    Fields(&'static [(&'static str, &'static Shape)]),
    /// Each element of an array, or each member of an object.
    Each(&'static Shape),
    /// What depends on the value itself.
    With(for<'a> fn(&'a RawValue) -> Option<Kept<'a>>),
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Kept<'a> {
    /// As it is written, so that a number keeps every digit.
    Raw(&'a RawValue),
    Text(&'a str),
    #[serde(serialize_with = "in_order")]
    Object(Vec<(String, Kept<'a>)>),
    Array(Vec<Kept<'a>>),
}

fn in_order<S: Serializer>(members: &[(String, Kept<'_>)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(members.iter().map(|(name, value)| (name, value)))
}

impl Shape {
    /// `None` if `raw` has another shape.
    pub(crate) fn keep<'a>(&self, raw: &'a RawValue) -> Option<Kept<'a>> {
        Some(match self {
            _ if raw.get() == "null" => Kept::Raw(raw),
            Self::Whole => Kept::Raw(raw),
            Self::Scalar if raw.get().starts_with(['{', '[']) => return None,
            Self::Scalar => Kept::Raw(raw),
            Self::Present => Kept::Text(NOT_SHARED),
            Self::Fields(fields) => {
                let members: BTreeMap<String, &RawValue> = raw::parse(raw)?;
                let field =
                    |&(name, shape): &(&str, &Self)| Some((name.to_owned(), shape.keep(members.get(name)?)?));
                Kept::Object(fields.iter().filter_map(field).collect())
            }
            Self::Each(shape) => return Kept::each(raw, |_, part| shape.keep(part)),
            Self::With(keep) => return keep(raw),
        })
    }
}

impl<'a> Kept<'a> {
    pub(crate) const EMPTY: Self = Self::Object(Vec::new());

    /// An array or an object with what `keep` makes of its parts. An element has no name.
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

    /// The JSON of a member that is kept as it is written, unless that is null.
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
