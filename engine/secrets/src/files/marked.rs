use std::collections::BTreeSet;

use ecow::EcoString;
use planscope_value::{PathStep, Value};

use crate::rules::{NameContext, is_trivial};
use crate::text;
use crate::values::{concealed_by_name, is_set_of_collections};

/// A string that the plan hides, which a scan must then find in the files.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct PlannedSecret {
    pub(super) value: EcoString,
    /// The name of the attribute that holds the string.
    pub(super) key: EcoString,
    /// False if the string only repeats a secret, is part of a secret collection, or is named like a secret.
    pub(super) is_certain: bool,
    /// Whether the string is an instance key, which must get the same stand-in everywhere.
    pub(super) is_key: bool,
    /// The address of the resource, output or variable that holds the string.
    pub(super) owner: EcoString,
}

impl PlannedSecret {
    pub fn instance_key(key: &EcoString) -> Self {
        let owner = "a key of for_each".into();
        Self { value: key.clone(), key: EcoString::new(), is_certain: true, is_key: true, owner }
    }

    /// All the hidden strings in these values. Each value comes with the address of its owner and the context of
    /// its name.
    pub fn all_in<'a>(values: impl Iterator<Item = (&'a EcoString, NameContext, &'a Value)>) -> Vec<Self> {
        let mut all = BTreeSet::new();
        for (owner, context, value) in values {
            let mut add = |value: &str, key: &str, is_certain| {
                let owner = owner.clone();
                all.insert(Self { value: value.into(), key: key.into(), is_certain, is_key: false, owner });
            };
            gather(&concealed_by_name(value, context), owner, false, &mut add);
        }
        let mut all: Vec<Self> = all.into_iter().filter(|it| !is_trivial(&it.value)).collect();
        all.dedup_by(|a, b| (&a.value, &a.key, a.is_certain) == (&b.value, &b.key, b.is_certain));
        all
    }
}

/// Calls `add` for each secret string in `value`. `is_inside` means that an enclosing collection is hidden as a
/// whole, which makes each part less certain to be a secret.
fn gather(value: &Value, key: &str, is_inside: bool, add: &mut dyn FnMut(&str, &str, bool)) {
    let marks = value.marks();
    let is_hidden = (marks.is_secret() || is_inside) && !is_set_of_collections(value);
    if let Some(text) = value.as_str().filter(|_| !marks.provisional) {
        if is_hidden {
            add(text, key, marks.is_restricted() && !is_inside);
        }
        text::find(text).into_iter().for_each(|found| add(&text[found.range], key, true));
    }
    for (step, part) in value.children() {
        gather(part, PathStep::name(&step).map_or(key, |name| name), is_hidden, add);
    }
}
