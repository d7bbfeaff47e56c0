//! The [`Value`] type. Its child modules hold the collections and unknowns, which contain and build values in turn.

pub(crate) mod collection;
pub(crate) mod set_order;
pub(crate) mod unknown;

use std::sync::Arc;

use ecow::EcoString;
use litemap::LiteMap;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use self::collection::{Mapping, Sequence, SequenceKind, Summary};
use crate::{AssumptionId, Marks, Number, Origin, Type, Unknown};

/// A value of the language. Cloning is O(1).
///
/// `==` compares type and content and ignores marks; see [`Value::equals`] for the language's operator. Accessors
/// that return references give the stored part, without the marks of its container.
#[derive(Clone)]
pub struct Value {
    pub(crate) data: Data,
    pub(crate) marks: Marks,
}

#[derive(Debug, Clone)]
pub(crate) enum Data {
    Null(Type),
    Unknown(Arc<Unknown>),
    Bool(bool),
    Number(Number),
    String(EcoString),
    Placeholder(EcoString),
    Sequence(Arc<Sequence>),
    Mapping(Arc<Mapping>),
}

/// The entries of a map or object, as one vector sorted by name.
///
/// For the usual few entries that is far smaller than a tree. But an insertion moves all later entries, so when the
/// input decides how many there are, build it with `collect` or from a `BTreeMap`.
pub type Attributes = LiteMap<EcoString, Value>;

/// A borrowed view of a value for pattern matching. A placeholder appears as its string.
#[derive(Debug, Clone, Copy)]
pub enum View<'a> {
    Null,
    Unknown(&'a Unknown),
    Bool(bool),
    Number(&'a Number),
    String(&'a str),
    List(&'a [Value]),
    /// The elements are in the order of iteration.
    Set(&'a [Value]),
    Tuple(&'a [Value]),
    Map(&'a Attributes),
    Object(&'a Attributes),
}

/// Construction.
impl Value {
    /// The literal `null`, which has no type yet.
    pub const NULL: Self = Self { data: Data::Null(Type::Dynamic), marks: Marks::NONE };

    pub fn null(ty: Type) -> Self {
        Data::Null(ty).into()
    }

    pub fn bool(value: bool) -> Self {
        Data::Bool(value).into()
    }

    pub fn number(value: impl Into<Number>) -> Self {
        Data::Number(value.into()).into()
    }

    /// Strings are kept in Unicode's composed form (NFC).
    pub fn string(text: impl Into<EcoString>) -> Self {
        Data::String(composed(text.into())).into()
    }

    /// Every element must have the type `element`. When unsure, [`convert`](crate::convert) a tuple instead.
    pub fn list(element: Type, elements: impl IntoIterator<Item = Value>) -> Self {
        Sequence::value(SequenceKind::List, Some(Type::list(element)), elements.into_iter().collect())
    }

    /// Sorts the elements and removes duplicates. A secret element makes the whole set secret.
    pub fn set(element: Type, elements: impl IntoIterator<Item = Value>) -> Self {
        let mut marks = Marks::NONE;
        let mut hoist = |element: Value| {
            marks.add(&element.deep_marks().only_secrecy());
            element.without_secrecy()
        };
        let elements = set_order::arrange(elements.into_iter().map(&mut hoist).collect());
        Sequence::value(SequenceKind::Set, Some(Type::set(element)), elements).with_marks(&marks)
    }

    pub fn tuple(elements: impl IntoIterator<Item = Value>) -> Self {
        Sequence::value(SequenceKind::Tuple, None, elements.into_iter().collect())
    }

    /// Every entry must have the type `element`.
    pub fn map<K: Into<EcoString>>(element: Type, entries: impl IntoIterator<Item = (K, Value)>) -> Self {
        Mapping::value(Some(Type::map(element)), attributes(entries), None)
    }

    pub fn object<K: Into<EcoString>>(entries: impl IntoIterator<Item = (K, Value)>) -> Self {
        Mapping::value(None, attributes(entries), None)
    }

    pub fn empty_object() -> Self {
        Mapping::value(None, Attributes::new(), None)
    }

    /// An object whose full set of attributes is not known here. Any attribute that it lacks is taken from `rest`,
    /// which is an unknown or a placeholder. With an unknown `rest`, the object is not wholly known.
    pub fn open_object<K: Into<EcoString>>(
        entries: impl IntoIterator<Item = (K, Value)>,
        rest: Value,
    ) -> Self {
        Mapping::value(None, attributes(entries), Some(rest))
    }
}

fn attributes<K: Into<EcoString>>(entries: impl IntoIterator<Item = (K, Value)>) -> Attributes {
    arranged(entries.into_iter().map(|(name, value)| (name.into(), value)).collect())
}

/// Sorts the entries by name. Of two entries with the same name, the later one wins.
fn arranged(mut entries: Vec<(EcoString, Value)>) -> Attributes {
    for (name, _) in entries.iter_mut().filter(|(name, _)| !name.is_ascii()) {
        *name = composed(std::mem::take(name));
    }
    if !entries.is_sorted_by(|a, b| a.0 < b.0) {
        // The sort is stable and `dedup_by` keeps the first, so reversing makes the later entry win.
        entries.reverse();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
    }
    Attributes::from_sorted_store_unchecked(entries)
}

fn composed(text: EcoString) -> EcoString {
    if text.is_ascii() || is_nfc(&text) { text } else { text.nfc().collect() }
}

/// Inspection. All of it is O(1), or a look-up in one map.
impl Value {
    pub fn view(&self) -> View<'_> {
        match &self.data {
            Data::Null(_) => View::Null,
            Data::Unknown(unknown) => View::Unknown(unknown),
            Data::Bool(value) => View::Bool(*value),
            Data::Number(number) => View::Number(number),
            Data::String(text) | Data::Placeholder(text) => View::String(text),
            Data::Sequence(sequence) => match sequence.kind {
                SequenceKind::List => View::List(&sequence.elements),
                SequenceKind::Set => View::Set(&sequence.elements),
                SequenceKind::Tuple => View::Tuple(&sequence.elements),
            },
            Data::Mapping(mapping) if mapping.is_map => View::Map(&mapping.entries),
            Data::Mapping(mapping) => View::Object(&mapping.entries),
        }
    }

    pub fn ty(&self) -> Type {
        match &self.data {
            Data::Null(ty) => ty.clone(),
            Data::Unknown(unknown) => unknown.ty.clone(),
            Data::Bool(_) => Type::Bool,
            Data::Number(_) => Type::Number,
            Data::String(_) | Data::Placeholder(_) => Type::String,
            Data::Sequence(sequence) => sequence.ty().clone(),
            Data::Mapping(mapping) => mapping.ty().clone(),
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null(_))
    }

    /// Whether the value itself is known; it may still hold unknowns.
    pub fn is_known(&self) -> bool {
        !matches!(self.data, Data::Unknown(_))
    }

    pub fn is_wholly_known(&self) -> bool {
        self.first_origin().is_none()
    }

    /// The origin of this unknown, or of the first unknown inside.
    pub fn first_origin(&self) -> Option<&Origin> {
        match &self.data {
            Data::Unknown(unknown) => Some(&unknown.origin),
            _ => self.summary()?.first_unknown.as_ref(),
        }
    }

    pub fn as_unknown(&self) -> Option<&Unknown> {
        if let Data::Unknown(unknown) = &self.data { Some(unknown) } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Data::Bool(value) = self.data { Some(value) } else { None }
    }

    pub fn as_number(&self) -> Option<&Number> {
        if let Data::Number(number) = &self.data { Some(number) } else { None }
    }

    /// The value as an `i64`, if it is a whole number that fits.
    pub fn as_i64(&self) -> Option<i64> {
        self.as_number()?.to_i64()
    }

    pub fn as_str(&self) -> Option<&str> {
        self.as_string().map(EcoString::as_str)
    }

    pub fn as_string(&self) -> Option<&EcoString> {
        if let Data::String(text) | Data::Placeholder(text) = &self.data { Some(text) } else { None }
    }

    /// The elements of a list, set or tuple.
    pub fn as_elements(&self) -> Option<&[Value]> {
        if let Data::Sequence(sequence) = &self.data { Some(&sequence.elements) } else { None }
    }

    /// The entries of a map or object.
    pub fn as_attributes(&self) -> Option<&Attributes> {
        if let Data::Mapping(mapping) = &self.data { Some(&mapping.entries) } else { None }
    }

    /// Whether this is null, the empty string or an empty collection.
    pub fn is_blank(&self) -> bool {
        self.is_null() || self.as_str() == Some("") || (self.size() == Some(0) && self.rest().is_none())
    }

    /// How many elements or entries a known collection stores.
    pub fn size(&self) -> Option<usize> {
        self.as_elements().map(<[Value]>::len).or_else(|| self.as_attributes().map(Attributes::len))
    }

    /// A stored entry of a map or object.
    pub fn get(&self, name: &str) -> Option<&Value> {
        let entries = self.as_attributes()?;
        // A linear search is quicker for a few names, since most are ruled out by their length.
        match entries.len() {
            0..=16 => entries.as_slice().iter().find(|(key, _)| key == name).map(|(_, value)| value),
            _ => entries.get(name),
        }
    }

    /// The result of `value.name`: the stored entry with the container's marks, or the part that an open object, a
    /// placeholder or an unknown makes up.
    pub fn attribute(&self, name: &str) -> Option<Value> {
        let found = match &self.data {
            Data::Mapping(mapping) => match self.get(name) {
                Some(entry) => entry.clone(),
                None => mapping.rest.as_ref()?.attribute(name)?,
            },
            Data::Placeholder(_) => self.placeholder_attribute(name),
            Data::Unknown(unknown) => {
                let ty = match &unknown.ty {
                    Type::Dynamic => &Type::Dynamic,
                    Type::Map(element) => element,
                    ty => ty.attributes()?.get(name)?,
                };
                Value::unknown(ty.clone(), unknown.origin.narrowed(name))
            }
            _ => self.as_lone_block()?.attribute(name)?,
        };
        Some(found.with_marks(&self.marks))
    }

    /// For an open object, the unknown or placeholder that supplies the attributes it lacks.
    pub fn rest(&self) -> Option<&Value> {
        if let Data::Mapping(mapping) = &self.data { mapping.rest.as_ref() } else { None }
    }

    /// Whether this is or holds an open object.
    pub fn holds_open_object(&self) -> bool {
        self.summary().is_some_and(|summary| summary.open)
    }

    /// How deeply collections nest in the value. It is 0 for anything but a collection.
    pub fn depth(&self) -> u32 {
        self.summary().map_or(0, |summary| summary.depth + 1)
    }

    pub(crate) fn summary(&self) -> Option<&Summary> {
        match &self.data {
            Data::Sequence(sequence) => Some(&sequence.summary),
            Data::Mapping(mapping) => Some(&mapping.summary),
            _ => None,
        }
    }
}

/// Marks.
impl Value {
    /// The marks on the value itself.
    pub fn marks(&self) -> &Marks {
        &self.marks
    }

    /// The marks on the value and on everything inside it. O(1).
    pub fn deep_marks(&self) -> Marks {
        self.marks.clone().union(self.summary().map_or(&Marks::NONE, |summary| &summary.marks))
    }

    /// Adds to the marks on the value itself.
    pub fn with_marks(mut self, marks: &Marks) -> Self {
        self.marks.add(marks);
        self
    }

    /// Replaces the marks on the value itself.
    pub fn replace_marks(self, marks: Marks) -> Self {
        Self { marks, ..self }
    }

    pub fn sensitive(self) -> Self {
        self.with_marks(&Marks::SENSITIVE)
    }

    pub fn ephemeral(self) -> Self {
        self.with_marks(&Marks::EPHEMERAL)
    }

    pub fn assuming(self, id: AssumptionId) -> Self {
        self.with_marks(&Marks::assuming(id))
    }

    pub fn is_sensitive(&self) -> bool {
        self.marks.sensitive
    }

    pub fn is_ephemeral(&self) -> bool {
        self.marks.ephemeral
    }

    /// Whether the value or any part of it is sensitive.
    pub fn holds_sensitive(&self) -> bool {
        self.deep_marks().sensitive
    }

    /// Whether the value or any part of it is ephemeral.
    pub fn holds_ephemeral(&self) -> bool {
        self.deep_marks().ephemeral
    }

    /// Whether the value or any part of it must not be shown.
    pub fn holds_secret(&self) -> bool {
        self.marks.is_secret() || self.summary().is_some_and(|summary| summary.marks.is_secret())
    }

    /// The value without secrecy marks at any depth. Its other marks stay.
    pub fn without_secrecy(self) -> Self {
        self.with_secrecy_changed(Marks::without_secrecy)
    }

    /// The value as a provider hands it back: each secret part is concealed, and neither sensitive nor ephemeral.
    pub fn through_provider(self) -> Self {
        self.with_secrecy_changed(Marks::through_provider)
    }

    fn with_secrecy_changed(self, change: fn(&Marks) -> Marks) -> Self {
        let marks = change(&self.marks);
        match self.summary() {
            Some(summary) if summary.marks.is_secret() => self
                .map_children(&mut |_, child| child.clone().with_secrecy_changed(change))
                .replace_marks(marks),
            _ => self.replace_marks(marks),
        }
    }
}

impl From<Data> for Value {
    fn from(data: Data) -> Self {
        Self { data, marks: Marks::NONE }
    }
}

macro_rules! value_from {
    ($constructor:ident: $($source:ty),*) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Self {
                Self::$constructor(source)
            }
        }
    )*};
}

value_from!(bool: bool);
value_from!(number: Number, i32, u32, i64, u64, usize);
value_from!(string: &str, String, EcoString);
