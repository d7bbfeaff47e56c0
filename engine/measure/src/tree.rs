//! Values as they travel to and from a provider.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::Value as Json;

/// A value without its type: a list also stands for a set, and a map for an object.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) enum Tree {
    #[default]
    Null,
    Unknown,
    Bool(bool),
    Number(f64),
    String(String),
    List(Vec<Tree>),
    Map(BTreeMap<String, Tree>),
}

impl Tree {
    pub(crate) fn empty_map() -> Self {
        Self::Map(BTreeMap::new())
    }

    pub(crate) fn get(&self, name: &str) -> &Self {
        match self {
            Self::Map(entries) => entries.get(name).unwrap_or(&Self::Null),
            _ => &Self::Null,
        }
    }

    pub(crate) fn index(&self, index: usize) -> &Self {
        match self {
            Self::List(items) => items.get(index).unwrap_or(&Self::Null),
            _ => &Self::Null,
        }
    }

    /// The value at a path of names. Each list on the way is entered at its first element.
    pub(crate) fn at(&self, path: &[&str]) -> &Self {
        path.iter().fold(self, |tree, name| tree.first().get(name))
    }

    /// The first element of a list, or else the value itself.
    pub(crate) fn first(&self) -> &Self {
        if matches!(self, Self::List(_)) { self.index(0) } else { self }
    }

    /// Sets the place that [`Self::at`] reads, if the blocks on the way exist.
    pub(crate) fn set(&mut self, path: &[&str], value: Self) {
        match (self, path) {
            (this, []) => *this = value,
            (Self::List(items), _) => {
                if let Some(first) = items.first_mut() {
                    first.set(path, value);
                }
            }
            (Self::Map(entries), [name, rest @ ..]) => {
                entries.entry((*name).into()).or_default().set(rest, value)
            }
            _ => {}
        }
    }

    pub(crate) fn with(&self, path: &[&str], value: Self) -> Self {
        let mut changed = self.clone();
        changed.set(path, value);
        changed
    }

    /// Whether the value is null, or one that the older SDK treats as null, such as `""` or `0`.
    pub(crate) fn is_zero(&self) -> bool {
        match self {
            Self::Null => true,
            Self::Unknown => false,
            Self::Bool(value) => !value,
            Self::Number(value) => *value == 0.0,
            Self::String(text) => text.is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Map(entries) => entries.is_empty(),
        }
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// `None` if a part is unknown.
    pub(crate) fn to_json(&self) -> Option<Json> {
        Some(match self {
            Self::Null => Json::Null,
            Self::Unknown => return None,
            Self::Bool(value) => (*value).into(),
            Self::Number(value) if value.fract() == 0.0 => (*value as i64).into(),
            Self::Number(value) => (*value).into(),
            Self::String(text) => text.as_str().into(),
            Self::List(items) => items.iter().map(Self::to_json).collect::<Option<_>>()?,
            Self::Map(entries) => {
                entries.iter().map(|(key, value)| Some((key, value.to_json()?))).collect::<Option<_>>()?
            }
        })
    }

    pub(crate) fn encode(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        rmpv::encode::write_value(&mut bytes, &self.to_msgpack())?;
        Ok(bytes)
    }

    pub(crate) fn decode(mut bytes: &[u8]) -> Result<Self> {
        Ok(rmpv::decode::read_value(&mut bytes)?.into())
    }

    fn to_msgpack(&self) -> rmpv::Value {
        match self {
            Self::Null => rmpv::Value::Nil,
            Self::Unknown => rmpv::Value::Ext(0, vec![0]),
            Self::Bool(value) => (*value).into(),
            Self::Number(value) if value.fract() == 0.0 => (*value as i64).into(),
            Self::Number(value) => (*value).into(),
            Self::String(text) => text.as_str().into(),
            Self::List(items) => items.iter().map(Self::to_msgpack).collect(),
            Self::Map(entries) => {
                rmpv::Value::Map(entries.iter().map(|(k, v)| (k.as_str().into(), v.to_msgpack())).collect())
            }
        }
    }
}

impl From<rmpv::Value> for Tree {
    fn from(value: rmpv::Value) -> Self {
        use rmpv::Value as Packed;
        match value {
            Packed::Nil | Packed::Binary(_) => Self::Null,
            Packed::Ext(..) => Self::Unknown,
            Packed::Boolean(value) => Self::Bool(value),
            Packed::Integer(_) | Packed::F32(_) | Packed::F64(_) => {
                Self::Number(value.as_f64().unwrap_or(0.0))
            }
            Packed::String(text) => Self::String(text.into_str().unwrap_or_default()),
            Packed::Array(items) => Self::List(items.into_iter().map(Self::from).collect()),
            Packed::Map(entries) => Self::Map(
                entries.into_iter().map(|(k, v)| (k.as_str().unwrap_or_default().into(), v.into())).collect(),
            ),
        }
    }
}

impl From<&Json> for Tree {
    fn from(value: &Json) -> Self {
        match value {
            Json::Null => Self::Null,
            Json::Bool(value) => Self::Bool(*value),
            Json::Number(value) => Self::Number(value.as_f64().unwrap_or(0.0)),
            Json::String(text) => Self::String(text.clone()),
            Json::Array(items) => Self::List(items.iter().map(Self::from).collect()),
            Json::Object(entries) => Self::Map(entries.iter().map(|(k, v)| (k.clone(), v.into())).collect()),
        }
    }
}

impl From<&str> for Tree {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}
