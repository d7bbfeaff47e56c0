//! Edits a shared state so that the stand-ins for secrets cause no false changes.
//!
//! A secret that is hashed, encoded, built into a longer string or given by a withheld variable gets one
//! stand-in in the configuration and another in the state.

use planscope_address::ResourceMode;
use planscope_plan::{Action, Change, Plan};
use planscope_providers::Catalog;
use planscope_value::Value;
use rustc_hash::FxHashSet;
use serde_json::Value as Json;
use serde_json::value::{RawValue, to_raw_value};

use super::file::{Raw, StateFile, StoredObject};
use super::{MadeUpReads, by_stored_key};
use crate::run::record::PlanRecord;
use crate::types::kind_of;

/// Returns the state `text`, edited so that what the sender's plan leaves unchanged is unchanged for the
/// reader too. `original` is the sender's plan, and `shared` is the reader's plan against `text`. Only values
/// from `shared` are written. Returns `None` if there is nothing to edit.
///
/// One false change can hide another behind an unknown value, so the caller plans again and repeats.
pub fn aligned_state(text: &str, original: &Plan, shared: &Plan) -> Option<String> {
    let mut file = StateFile::parse(text, shared.flavor())?;
    let catalog = &PlanRecord::of(shared)?.catalog;
    let changes = [original, shared].map(|plan| by_stored_key(&plan.changes));
    let reads = [original, shared].map(|plan| by_stored_key(&plan.reads));
    let made_up = [original, shared].map(MadeUpReads::in_plan);
    let mut is_altered = false;
    for (address, key, object) in file.objects() {
        let mode = address.resource.mode;
        let [was, now] = if mode == ResourceMode::Managed { &changes } else { &reads };
        let Some((was, now)) = was.get(&key).zip(now.get(&key)) else { continue };
        let values = match mode {
            ResourceMode::Managed => falsely_changed(was, now, object),
            _ if made_up[0].holds(was) => continue,
            _ => read_differently(was, now, object, made_up[1].holds(now)),
        };
        is_altered |= store(object, values, now, mode, catalog);
    }

    let unchanged = original.outputs.iter().filter(|output| output.action == Action::NoOp);
    let unchanged: FxHashSet<_> = unchanged.map(|output| &output.name).collect();
    for output in
        shared.outputs.iter().filter(|it| it.action == Action::Update && unchanged.contains(&it.name))
    {
        let stored = file.outputs.as_mut().and_then(|outputs| outputs.get_mut(output.name.as_str()));
        let Some(stored) = stored.filter(|_| output.after.is_wholly_known()) else { continue };
        let ty = output.after.ty();
        for (place, json) in
            [(&mut stored.value, output.after.to_json_as(&ty)), (&mut stored.r#type, ty.to_json())]
        {
            if let Some(raw) = unless_stored(&json, place.as_deref()) {
                (*place, is_altered) = (Some(raw), true);
            }
        }
    }
    is_altered.then(|| file.text())?
}

/// The attributes that only `shared` changes, with their new values.
fn falsely_changed(original: &Change, shared: &Change, object: &StoredObject) -> Vec<(String, Value)> {
    let mut values = Vec::new();
    // A replacement drops the attributes that only the old object had. Those are not false changes.
    let is_false_replacement = shared.action.is_replace() && !original.action.is_replace();
    let is_unchanged = |name: &str| original.before.get(name) == original.after.get(name);
    for (name, after) in shared.after.as_attributes().into_iter().flatten() {
        let before = shared.before.get(name).unwrap_or(const { &Value::NULL });
        if !is_unchanged(name) || !after.is_known() || (is_false_replacement && !is_written(shared, name)) {
            continue;
        }
        // Keep the stored values of whatever the provider computes inside a block.
        let after = after.transform(&mut |path, part| {
            (!part.is_known()).then(|| before.at(path).cloned().unwrap_or_else(|| Value::null(part.ty())))
        });
        if after == *before {
            continue;
        }
        let has_twin = shared.address.type_name() == "terraform_data" && name == "input";
        if has_twin && object.attributes.contains_key("output") {
            values.push(("output".to_owned(), after.clone()));
        }
        values.push((name.to_string(), after));
    }
    values
}

/// The stored attributes of a data source for which `shared` has other values. If `shared` made the result
/// up, only the arguments count: once those match, it uses the stored result again.
fn read_differently(
    original: &Change,
    shared: &Change,
    object: &StoredObject,
    is_made_up: bool,
) -> Vec<(String, Value)> {
    let differing = |name: &String| {
        let value = shared.after.get(name).filter(|value| original.after.get(name) != Some(value))?;
        (!is_made_up || is_written(shared, name)).then(|| (name.clone(), value.clone()))
    };
    object.attributes.keys().filter_map(differing).collect()
}

fn is_written(change: &Change, name: &str) -> bool {
    change.block.iter().flat_map(|block| &block.arguments).any(|(argument, _)| argument == name)
}

/// Writes `values` into the object's attributes, and returns whether any of them changed.
fn store(
    object: &mut StoredObject,
    values: Vec<(String, Value)>,
    change: &Change,
    mode: ResourceMode,
    catalog: &Catalog,
) -> bool {
    let resource_type =
        catalog.provider(&change.provider).resource_type(kind_of(mode), change.address.type_name());
    let types = resource_type.as_ref().and_then(|it| it.schema()?.ty.attributes());
    let mut is_altered = false;
    for (name, value) in values {
        let ty = types.and_then(|types| types.get(name.as_str()));
        let json = ty.map_or_else(|| value.to_json(), |ty| value.to_json_as(ty));
        if let Some(raw) = unless_stored(&json, object.attributes.get(&name).map(Box::as_ref)) {
            object.attributes.insert(name, raw);
            is_altered = true;
        }
    }
    is_altered
}

fn unless_stored(json: &Json, stored: Option<&RawValue>) -> Option<Raw> {
    let stored: Json = stored.and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default();
    (stored != *json).then(|| to_raw_value(json).ok())?
}
