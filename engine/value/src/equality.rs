use std::cmp::Ordering;
use std::sync::Arc;

use crate::value::Data;
use crate::{Bound, Type, Unknown, Value, View};

/// Compares type and content, and ignores marks. Any two nulls are equal, and so are two unknowns of one type.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        (self.is_null() && other.is_null()) || identical(self, other)
    }
}

fn identical(a: &Value, b: &Value) -> bool {
    let same_collection_type = || match a.view() {
        View::Tuple(_) => matches!(b.view(), View::Tuple(_)),
        View::Object(_) => matches!(b.view(), View::Object(_)),
        _ => a.ty() == b.ty(),
    };
    match (&a.data, &b.data) {
        (Data::Null(a), Data::Null(b)) => a == b,
        (Data::Unknown(a), Data::Unknown(b)) => a.ty == b.ty,
        (Data::Bool(a), Data::Bool(b)) => a == b,
        (Data::Number(a), Data::Number(b)) => a == b,
        (Data::Sequence(x), Data::Sequence(y)) => {
            Arc::ptr_eq(x, y)
                || (x.elements.len() == y.elements.len()
                    && same_collection_type()
                    && x.elements.iter().zip(&y.elements).all(|(a, b)| identical(a, b)))
        }
        (Data::Mapping(x), Data::Mapping(y)) => {
            Arc::ptr_eq(x, y)
                || (x.entries.len() == y.entries.len()
                    && same_collection_type()
                    && x.entries.iter().zip(&y.entries).all(|(a, b)| a.0 == b.0 && identical(a.1, b.1)))
        }
        _ => a.as_str().is_some() && a.as_str() == b.as_str(),
    }
}

impl Value {
    /// A quick test that two values are interchangeable, marks and origins included. It may return false for large
    /// collections that are equal but were built separately.
    pub fn is_same(&self, other: &Value) -> bool {
        let same_parts = || {
            self.weight() <= 512
                && identical(self, other)
                && !self.holds_open_object()
                && !other.holds_open_object()
                && self.children().zip(other.children()).all(|(a, b)| a.1.is_same(b.1))
        };
        self.marks == other.marks
            && match (&self.data, &other.data) {
                (Data::Sequence(a), Data::Sequence(b)) => Arc::ptr_eq(a, b) || same_parts(),
                (Data::Mapping(a), Data::Mapping(b)) => Arc::ptr_eq(a, b) || same_parts(),
                (Data::Unknown(a), Data::Unknown(b)) => a == b,
                (Data::Number(a), Data::Number(b)) => a.precision() == b.precision() && a == b,
                _ => self.is_placeholder() == other.is_placeholder() && identical(self, other),
            }
    }

    /// The language's `==`. `None` if the answer depends on unknown parts.
    pub fn equals(&self, other: &Value) -> Option<bool> {
        match (self.as_unknown(), other.as_unknown()) {
            (Some(_), Some(_)) => None,
            (Some(unknown), None) => unknown.excludes(other).then_some(false),
            (None, Some(unknown)) => unknown.excludes(self).then_some(false),
            _ if self.is_null() || other.is_null() => Some(self.is_null() && other.is_null()),
            _ if self.is_wholly_known() && other.is_wholly_known() => Some(self == other),
            _ => self.partly_known_equals(other),
        }
    }

    fn partly_known_equals(&self, other: &Value) -> Option<bool> {
        let (own_type, other_type) = (self.ty(), other.ty());
        if !self.has_decided_type() || !other.has_decided_type() {
            return (!conforms(&own_type, &other_type) && !conforms(&other_type, &own_type)).then_some(false);
        }
        if own_type != other_type {
            return Some(false);
        }
        if let (View::Set(own), View::Set(others)) = (self.view(), other.view()) {
            return (!own.iter().chain(others).any(|element| !element.is_known())).then_some(false);
        }
        if self.size() != other.size() {
            return Some(false);
        }
        // The first pair that is not certainly equal decides the result.
        let pairs = self.children().zip(other.children());
        let mut verdicts = pairs.map(|(a, b)| if a.0 == b.0 { a.1.equals(b.1) } else { Some(false) });
        verdicts.find(|verdict| *verdict != Some(true)).flatten()
    }

    /// Whether every unknown inside has a type without `any` in it.
    fn has_decided_type(&self) -> bool {
        match self.as_unknown() {
            Some(unknown) => !unknown.ty.has_dynamic(),
            None => self.is_wholly_known() || self.children().all(|(_, child)| child.has_decided_type()),
        }
    }
}

impl Unknown {
    /// Whether the unknown's type and refinements rule out that it becomes `known`.
    fn excludes(&self, known: &Value) -> bool {
        let facts = &self.refinements;
        if known.is_null() {
            return facts.not_null;
        }
        if !conforms(&known.ty(), &self.ty) {
            return true;
        }
        match known.view() {
            View::String(text) => !text.starts_with(facts.prefix.as_str()),
            View::Number(number) => {
                let beyond = |bound: &Option<Bound>, side| {
                    bound.as_ref().is_some_and(|bound| match number.compare(&bound.number) {
                        Ordering::Equal => !bound.inclusive,
                        order => order == side,
                    })
                };
                beyond(&facts.lower, Ordering::Less) || beyond(&facts.upper, Ordering::Greater)
            }
            _ => {
                let range = known.range();
                range.max_length.is_some_and(|max| max < facts.min_length)
                    || facts.max_length.is_some_and(|max| max < range.min_length)
            }
        }
    }
}

/// Whether `ty` matches `pattern`, in which `any` matches every type.
fn conforms(ty: &Type, pattern: &Type) -> bool {
    let parts_conform = || ty.children().iter().zip(&pattern.children()).all(|(a, b)| conforms(a, b));
    *pattern == Type::Dynamic || (ty.has_shape_of(pattern) && parts_conform())
}
