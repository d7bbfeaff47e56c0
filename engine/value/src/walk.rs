//! Visits and rebuilds the parts of a value.

use crate::value::Data;
use crate::value::collection::{Mapping, Sequence, SequenceKind};
use crate::{Attributes, Marks, Path, PathStep, Type, Value, View};

type Replace<'a> = &'a mut dyn FnMut(&Path, &Value) -> Option<Value>;

impl Value {
    /// The parts directly inside a known collection.
    pub fn children(&self) -> impl Iterator<Item = (PathStep, &Value)> {
        let step = if matches!(self.view(), View::Map(_)) { PathStep::Key } else { PathStep::Attribute };
        let elements = self.as_elements().unwrap_or_default().iter().enumerate();
        let entries = self.as_attributes().into_iter().flatten();
        (elements.map(|(index, element)| (PathStep::Index(index), element)))
            .chain(entries.map(move |(name, entry)| (step(name.clone()), entry)))
    }

    /// The stored part at `path`. Attribute and key steps are interchangeable.
    pub fn at(&self, path: &[PathStep]) -> Option<&Value> {
        path.iter().try_fold(self, |value, step| match step {
            PathStep::Index(index) => value.as_elements()?.get(*index),
            PathStep::Attribute(name) | PathStep::Key(name) => value.get(name),
        })
    }

    /// The part at `path` as an expression would get it, with the marks of its containers. A path into an unknown
    /// gives that unknown.
    pub fn part(&self, path: &[PathStep]) -> Option<Value> {
        path.iter().try_fold(self.clone(), |value, step| match step {
            _ if !value.is_known() => Some(value),
            PathStep::Index(index) => {
                Some(value.as_elements()?.get(*index)?.clone().with_marks(value.marks()))
            }
            PathStep::Attribute(name) | PathStep::Key(name) => value.attribute(name),
        })
    }

    /// Rebuilds a collection with `change` applied to each direct part. Its marks and `rest` stay. A list, set or
    /// map takes its element type from the new parts.
    pub fn map_children(&self, change: &mut dyn FnMut(PathStep, &Value) -> Value) -> Value {
        let parts: Vec<Value> = self.children().map(|(step, child)| change(step, child)).collect();
        let element = || {
            let first = parts.iter().map(Value::ty).find(|ty| *ty != Type::Dynamic);
            first.or_else(|| self.ty().element().cloned()).unwrap_or(Type::Dynamic)
        };
        let rebuilt = match &self.data {
            Data::Sequence(sequence) => match sequence.kind {
                SequenceKind::List => Value::list(element(), parts),
                SequenceKind::Set => Value::set(element(), parts),
                SequenceKind::Tuple => Sequence::value(SequenceKind::Tuple, None, parts),
            },
            Data::Mapping(mapping) => {
                let map_type = mapping.is_map.then(|| Type::map(element()));
                let entries = mapping.entries.keys().cloned().zip(parts).collect();
                let entries = Attributes::from_sorted_store_unchecked(entries);
                Mapping::value(map_type, entries, mapping.rest.clone())
            }
            _ => return self.clone(),
        };
        rebuilt.with_marks(&self.marks)
    }

    /// Visits the value and its parts, parents first. `visit` returns whether to descend into the part.
    pub fn walk(&self, visit: &mut dyn FnMut(&Path, &Value) -> bool) {
        self.walk_from(&mut Path::default(), visit);
    }

    fn walk_from(&self, path: &mut Path, visit: &mut dyn FnMut(&Path, &Value) -> bool) {
        if visit(path, self) {
            for (step, child) in self.children() {
                path.0.push(step);
                child.walk_from(path, visit);
                path.0.pop();
            }
        }
    }

    /// Rebuilds the value, parents first. Where `replace` returns a value, it replaces the part and the walk does
    /// not descend.
    pub fn transform(&self, replace: Replace<'_>) -> Value {
        self.transform_from(&mut Path::default(), replace)
    }

    fn transform_from(&self, path: &mut Path, replace: Replace<'_>) -> Value {
        if let Some(replaced) = replace(path, self) {
            return replaced;
        }
        self.map_children(&mut |step, child| {
            path.0.push(step);
            let changed = child.transform_from(path, replace);
            path.0.pop();
            changed
        })
    }

    /// The value with the part at `path` changed. Nothing changes if there is no such part.
    pub fn update_at(&self, path: &[PathStep], change: &mut dyn FnMut(&Value) -> Value) -> Value {
        let Some((first, deeper)) = path.split_first() else { return change(self) };
        self.map_children(&mut |step, child| {
            let is_on_path = step == *first || (step.name().is_some() && step.name() == first.name());
            if is_on_path { child.update_at(deeper, change) } else { child.clone() }
        })
    }

    /// The value with `marks` added to the part at `path`.
    pub fn mark_at(&self, path: &[PathStep], marks: &Marks) -> Value {
        self.update_at(path, &mut |part| part.clone().with_marks(marks))
    }

    /// The paths of the outermost sensitive parts.
    pub fn sensitive_paths(&self) -> Vec<Path> {
        let mut paths = Vec::new();
        self.walk(&mut |path, part| {
            paths.extend(part.is_sensitive().then(|| path.clone()));
            !part.is_sensitive() && part.holds_sensitive()
        });
        paths
    }
}
