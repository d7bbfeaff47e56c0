//! The instances that `count`, `for_each` or `enabled` gave a block. `expansion.rs` computes them.

use std::rc::Rc;

use planscope_address::InstanceKey;
use planscope_value::{Marks, Step, Type, Value};

use super::unknown;

/// One instance of a block, as its expressions see it.
#[derive(Clone, Default)]
pub(super) struct Repeat {
    pub(super) key: InstanceKey,
    pub(super) each_value: Option<Value>,
    /// Whether its key rests on the stand-in for a secret.
    pub(super) is_redacted: bool,
    /// It stands for however many instances there turn out to be.
    pub(super) is_ghost: bool,
    /// The assumptions that its existence rests on.
    pub(super) marks: Marks,
}

#[derive(Clone)]
pub(super) struct Expansion {
    pub(super) shape: ExpansionKind,
    /// In the order of their keys.
    pub(super) repeats: Rc<[Repeat]>,
    /// The marks of the expression that decided the instances.
    pub(super) marks: Marks,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ExpansionKind {
    /// One instance, or none when it is not enabled.
    Single,
    Count,
    ForEach,
    /// The expression is unknown or wrong, so there is one ghost.
    Undecided,
}

impl Expansion {
    pub(super) fn position(&self, key: &InstanceKey) -> Option<usize> {
        self.repeats.binary_search_by(|repeat| repeat.key.cmp(key)).ok()
    }

    pub(super) fn find(&self, key: &InstanceKey) -> Option<&Repeat> {
        self.repeats.get(self.position(key)?)
    }

    /// The value of the whole block, from one value for each instance.
    pub(super) fn combine(&self, values: Vec<Value>, address: &str) -> Value {
        let whole = match self.shape {
            ExpansionKind::Single => values.into_iter().next().unwrap_or(Value::NULL),
            ExpansionKind::Count => Value::tuple(values),
            ExpansionKind::ForEach => Value::object(self.repeats.iter().zip(values).filter_map(
                |(repeat, value)| match &repeat.key {
                    InstanceKey::String(key) => Some((key.clone(), value)),
                    InstanceKey::None | InstanceKey::Int(_) => None,
                },
            )),
            ExpansionKind::Undecided => unknown(Type::Dynamic, address),
        };
        whole.with_marks(&self.marks.of_instances())
    }
}

pub(super) fn key_step(key: &InstanceKey) -> Option<Step> {
    match key {
        InstanceKey::None => None,
        InstanceKey::Int(index) => Some(Step::Index(*index as usize)),
        InstanceKey::String(key) => Some(Step::Key(key.clone())),
    }
}
