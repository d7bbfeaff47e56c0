//! The `store` block that `terraform_data` has from Terraform 1.16. It keeps a write-only input as an output.

use planscope_value::{Origin, Value};

use crate::planning::Planning;
use crate::values::{get, with};

/// With a `version`, only a new one stores the input again. Without one, any other input does.
pub(super) fn plan(planning: &Planning<'_>, planned: Value) -> Value {
    let (store, input) = (get(&planned, "store"), get(get(planning.request.config, "store"), "input"));
    if store.as_attributes().is_none() {
        return planned;
    }
    let old = planning.prior.map_or(const { &Value::NULL }, |prior| get(prior, "store"));
    let (kept, version) = (output(old), get(store, "version"));
    let is_same = match version.is_null() {
        true => input.is_wholly_known() && input == kept,
        false => version.is_known() && version == get(old, "version"),
    };
    let value = match is_same || input.is_null() && kept.is_null() {
        true => kept.clone(),
        false => Value::unknown(input.ty(), Origin::new(planning.request.address, "store")),
    };
    with(&planned, [("store", with_output(store, value))])
}

pub(super) fn apply(config: &Value, planned: &Value) -> Value {
    let store = get(planned, "store");
    match output(store).is_known() {
        true => planned.clone(),
        false => {
            let input = get(get(config, "store"), "input").clone().through_provider();
            with(planned, [("store", with_output(store, input))])
        }
    }
}

/// Whether `replace` is set and the output is about to change.
pub(super) fn replaces(planned: &Value) -> bool {
    let store = get(planned, "store");
    get(store, "replace").as_bool() == Some(true) && !output(store).is_known()
}

fn output(store: &Value) -> &Value {
    Some(get(store, "sensitive_output")).filter(|it| !it.is_null()).unwrap_or(get(store, "output"))
}

fn with_output(store: &Value, value: Value) -> Value {
    match get(store, "sensitive").as_bool() {
        Some(true) => with(store, [("output", Value::NULL), ("sensitive_output", value)]),
        _ => with(store, [("output", value), ("sensitive_output", Value::NULL)]),
    }
}
