//! The shared storage of collections. Each caches a [`Summary`] of its content, so that most questions need no
//! walk.

use std::sync::{Arc, OnceLock};

use crate::value::Data;
use crate::{Attributes, Marks, Origin, Type, Value};

#[derive(Debug)]
pub(crate) struct Sequence {
    pub(crate) kind: SequenceKind,
    pub(crate) elements: Vec<Value>,
    /// For a tuple, the type is computed on first use.
    ty: OnceLock<Type>,
    pub(crate) summary: Summary,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SequenceKind {
    List,
    Set,
    Tuple,
}

impl Sequence {
    pub(crate) fn value(kind: SequenceKind, ty: Option<Type>, elements: Vec<Value>) -> Value {
        let mut summary = Summary::default();
        elements.iter().for_each(|element| summary.add(element));
        let ty = ty.map(OnceLock::from).unwrap_or_default();
        Data::Sequence(Arc::new(Self { kind, elements, ty, summary })).into()
    }

    pub(crate) fn ty(&self) -> &Type {
        self.ty.get_or_init(|| Type::tuple(self.elements.iter().map(Value::ty)))
    }
}

#[derive(Debug)]
pub(crate) struct Mapping {
    pub(crate) is_map: bool,
    pub(crate) entries: Attributes,
    pub(crate) rest: Option<Value>,
    /// For an object, the type is computed on first use.
    ty: OnceLock<Type>,
    pub(crate) summary: Summary,
}

impl Mapping {
    /// Builds a map if `map_type` is given, and otherwise an object.
    pub(crate) fn value(map_type: Option<Type>, entries: Attributes, rest: Option<Value>) -> Value {
        let mut summary = Summary { open: rest.is_some(), ..Summary::default() };
        for (name, entry) in entries.as_slice() {
            summary.add(entry);
            summary.weight = summary.weight.saturating_add(name.len() as u64);
        }
        rest.iter().for_each(|rest| summary.add(rest));
        let is_map = map_type.is_some();
        let ty = map_type.map(OnceLock::from).unwrap_or_default();
        Data::Mapping(Arc::new(Self { is_map, entries, rest, ty, summary })).into()
    }

    pub(crate) fn ty(&self) -> &Type {
        self.ty
            .get_or_init(|| Type::object(self.entries.iter().map(|(name, value)| (name.clone(), value.ty()))))
    }
}

/// Facts about everything inside a collection, at any depth.
#[derive(Debug, Default)]
pub(crate) struct Summary {
    pub(crate) marks: Marks,
    pub(crate) first_unknown: Option<Origin>,
    pub(crate) open: bool,
    pub(crate) weight: u64,
    pub(crate) boxes: u32,
    pub(crate) depth: u32,
}

impl Summary {
    fn add(&mut self, child: &Value) {
        self.marks.add(child.marks());
        if let Some(inner) = child.summary() {
            self.marks.add(&inner.marks);
            self.open |= inner.open;
        }
        if self.first_unknown.is_none() {
            self.first_unknown = child.first_origin().cloned();
        }
        self.weight = self.weight.saturating_add(child.weight());
        self.boxes = self.boxes.saturating_add(child.boxes());
        self.depth = self.depth.max(child.depth());
    }
}
