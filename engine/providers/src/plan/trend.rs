//! Tells whether a value grows or shrinks, for the many rules of the kind "it can grow in place, but not shrink".

use std::cmp::Ordering;

use planscope_value::{Value, View};

use crate::pack::Trend;
use crate::values::is_zero;

/// The direction of a change. `None` if the values are unknown, made up or not comparable.
pub(crate) fn between(before: &Value, after: &Value) -> Option<Trend> {
    if !after.is_wholly_known() || before.is_provisional() {
        return None;
    }
    let keeps_all = match (before.view(), after.view()) {
        _ if is_zero(before) => true,
        _ if is_zero(after) => false,
        (View::Number(old), View::Number(new)) => new.compare(old) != Ordering::Less,
        (View::String(old), View::String(new)) => version(new)? >= version(old)?,
        (View::List(old), View::List(new)) => new.starts_with(old),
        (View::Set(old), View::Set(new)) => old.iter().all(|element| new.contains(element)),
        (View::Map(old), View::Map(new)) => old.keys().all(|key| new.contains_key(key)),
        _ => return None,
    };
    Some(if keeps_all { Trend::Up } else { Trend::Down })
}

/// The numbers in a version such as `3.5.1` or `REDIS_7_0`.
fn version(text: &str) -> Option<Vec<u64>> {
    let runs = text.split(|character: char| !character.is_ascii_digit());
    Some(runs.filter_map(|digits| digits.parse().ok()).collect::<Vec<_>>()).filter(|parts| !parts.is_empty())
}
