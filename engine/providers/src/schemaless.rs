//! Plans the types of providers that have no pack.
//!
//! An object that came from a configuration is open: it holds what was written, and any other attribute may exist.
//! An object from a state file is closed, and does not say which attributes were written.

use ecow::eco_format;
use planscope_value::{AssumptionId, Attributes, Origin, Path, Type, Value, View, convert};

use crate::values::{get, is_zero, with_marks_of};
use crate::{Assume, Doubt, InstanceRequest, Planned, ReadResult};

pub(crate) fn plan(request: &InstanceRequest<'_>, prior: Option<&Value>) -> Planned {
    let written = written(request.config);
    let (value, changed) = match prior {
        Some(prior) => update(written, prior),
        None => {
            let rest = Value::unknown(Type::Dynamic, Origin::new(request.address, ""));
            (Value::open_object(written, rest), Vec::new())
        }
    };
    let may_replace = changed.into_iter().map(|path| (path, Doubt::NoPack)).collect();
    Planned { value, replace_paths: Vec::new(), may_replace, errors: Vec::new() }
}

fn update(written: Attributes, prior: &Value) -> (Value, Vec<Path>) {
    let mut entries = prior.clone().without_secrecy().as_attributes().cloned().unwrap_or_default();
    let mut changed = Vec::new();
    for (name, stored) in
        prior.as_attributes().into_iter().flatten().filter(|(name, _)| !written.contains_key(*name))
    {
        if prior.rest().is_some() && name != "id" {
            entries.remove(name);
            changed.push(Path::attribute(name.clone()));
        } else {
            // The stored value keeps its marks, since without a schema only the state can say that it is sensitive.
            entries.insert(name.clone(), stored.clone());
        }
    }
    for (name, value) in written {
        let stored = get(prior, &name);
        let same =
            if prior.rest().is_some() { value == *stored } else { matches_stored(&value, stored, false) };
        if !same || !value.is_wholly_known() {
            changed.push(Path::attribute(name.clone()));
            entries.insert(name, value);
        } else if let Some(kept) = entries.get_mut(&name) {
            *kept = with_marks_of(kept, &value);
        }
    }
    changed.sort();
    match prior.rest() {
        Some(rest) => (Value::open_object(entries, rest.clone()), changed),
        None => (Value::object(entries), changed),
    }
}

pub(crate) fn simulate_apply(
    address: &str,
    planned: &Value,
    generation: u32,
    assumption: AssumptionId,
) -> Value {
    let name = if generation == 0 { address.into() } else { eco_format!("{address}#{}", generation + 1) };
    let rest = Value::simulated_object(name, assumption);
    let filled = planned.transform(&mut |path, part| {
        (!part.is_known()).then(|| path.iter().fold(rest.clone(), |outer, step| outer.placeholder_part(step)))
    });
    match planned.rest() {
        Some(own) if !own.is_known() => {
            Value::open_object(filled.as_attributes().cloned().unwrap_or_default(), rest)
        }
        _ => filled,
    }
}

pub(crate) fn read(request: &InstanceRequest<'_>, stored: Option<&Value>, assume: Assume<'_>) -> ReadResult {
    match stored.filter(|stored| stored.rest().is_none() && is_written_in(request.config, stored)) {
        Some(stored) => ReadResult::new(with_marks_of(stored, request.config), true),
        None => {
            let rest = Value::placeholder(request.address, assume());
            ReadResult::new(Value::open_object(written(request.config), rest), false)
        }
    }
}

pub(crate) fn import(request: &InstanceRequest<'_>, id: &str, assumption: AssumptionId) -> Value {
    let mut entries = written(request.config);
    entries.retain(|_, value| value.is_wholly_known());
    entries.insert("id".into(), id.into());
    Value::open_object(entries, Value::placeholder(request.address, assumption))
}

/// Whether a stored object matches everything that the configuration sets, and was not itself made up.
pub(crate) fn is_written_in(config: &Value, stored: &Value) -> bool {
    !stored.is_null() && !stored.is_provisional() && matches_stored(config, stored, true)
}

/// The arguments that the configuration sets. A null argument counts as not written.
fn written(config: &Value) -> Attributes {
    let entries = config.as_attributes().into_iter().flatten();
    entries.filter(|(_, value)| !value.is_null()).map(|(name, value)| (name.clone(), value.clone())).collect()
}

/// Whether `stored` could be what a provider made of `written`. A provider converts types, may reorder a set, and
/// adds attributes to a block.
pub(crate) fn matches_stored(written: &Value, stored: &Value, is_block: bool) -> bool {
    match (written.view(), stored.as_elements(), stored.as_attributes()) {
        (View::Null, ..) => true,
        _ if is_zero(written) && is_zero(stored) => true,
        (View::Map(entries) | View::Object(entries), _, Some(kept)) => {
            entries.iter().all(|(name, value)| matches_stored(value, get(stored, name), false))
                && (is_block || kept.iter().all(|(name, value)| entries.contains_key(name) || is_zero(value)))
        }
        (View::Tuple([block]), _, Some(_)) => matches_stored(block, stored, true),
        (View::List(elements) | View::Set(elements) | View::Tuple(elements), Some(kept), _) => {
            let matches = |(element, kept)| matches_stored(element, kept, true);
            elements.len() == kept.len()
                && (elements.iter().zip(kept).all(matches)
                    || elements.iter().all(|element| kept.iter().any(|kept| matches((element, kept)))))
        }
        _ => convert(written, &stored.ty()).is_ok_and(|converted| converted == *stored),
    }
}
