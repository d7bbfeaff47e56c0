//! The instances that `count`, `for_each` or `enabled` gave a block. `expansion.rs` computes them.

use std::rc::Rc;

use planscope_address::InstanceKey;
use planscope_value::{Marks, PathStep, Type, Value};

use super::unknown;

/// One instance of a block: its key, and the `each.value` that its expressions see.
#[derive(Clone, Default)]
pub(super) struct Repeat {
    pub(super) key: InstanceKey,
    pub(super) each_value: Option<Value>,
    /// Whether the key rests on a stand-in for a secret.
    pub(super) is_redacted: bool,
    /// Whether this is a *ghost*: one instance that stands for all, because the `count` or `for_each` is
    /// unknown or wrong.
    pub(super) is_ghost: bool,
    /// The assumptions that the instance's existence rests on.
    pub(super) marks: Marks,
}

/// The instances of one block, in one instance of its module.
#[derive(Clone)]
pub(super) struct Expansion {
    pub(super) shape: ExpansionKind,
    /// The instances, in the order of their keys.
    pub(super) repeats: Rc<[Repeat]>,
    /// The marks of the expression that decided the instances.
    pub(super) marks: Marks,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ExpansionKind {
    /// One instance, or none if `enabled` is false.
    Single,
    Count,
    ForEach,
    /// The expression is unknown or has an error, so there is one ghost instance.
    Undecided,
}

impl Expansion {
    pub(super) fn position(&self, key: &InstanceKey) -> Option<usize> {
        self.repeats.binary_search_by(|repeat| repeat.key.cmp(key)).ok()
    }

    pub(super) fn find(&self, key: &InstanceKey) -> Option<&Repeat> {
        self.repeats.get(self.position(key)?)
    }

    /// Combines one value for each instance into the value of the whole block: a tuple for `count`, an object
    /// for `for_each`.
    pub(super) fn combine(&self, values: Vec<Value>, address: &str) -> Value {
        let whole = match self.shape {
            ExpansionKind::Single => values.into_iter().next().unwrap_or(Value::NULL),
            ExpansionKind::Count => Value::tuple(values),
            ExpansionKind::ForEach => {
                let pairs = self.repeats.iter().zip(values);
                Value::object(pairs.filter_map(|(it, value)| Some((it.key.as_string()?.clone(), value))))
            }
            ExpansionKind::Undecided => unknown(Type::Dynamic, address),
        };
        whole.with_marks(&self.marks.of_instances())
    }
}

pub(super) fn key_step(key: &InstanceKey) -> Option<PathStep> {
    match key {
        InstanceKey::None => None,
        InstanceKey::Int(index) => Some(PathStep::Index(*index as usize)),
        InstanceKey::String(key) => Some(PathStep::Key(key.clone())),
    }
}
