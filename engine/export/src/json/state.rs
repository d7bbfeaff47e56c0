//! `planned_values` and `prior_state`: objects in a tree of module instances.

use std::collections::BTreeMap;

use ecow::EcoString;
use planscope_plan::{Action, Change, ChangeReason, OutputChange, Plan};
use planscope_value::Value;
use serde::{Serialize, Serializer};

use super::values::{Known, Mask, MaskKind};
use crate::names::{self, Key};

#[derive(Serialize)]
pub(super) struct PriorState<'a> {
    format_version: &'static str,
    terraform_version: &'static str,
    values: Values<'a>,
}

impl<'a> PriorState<'a> {
    /// The prior state, or `None` if it is empty. As in the real tools, it includes what planning read, moved and
    /// imported.
    pub(super) fn of(plan: &'a Plan) -> Option<Self> {
        let existing = plan.changes.iter().filter(|change| !change.before.is_null());
        let objects = existing.map(|change| Object { change, value: &change.before, is_prior: true });
        let reads = plan.reads.iter().map(|change| Object { change, value: &change.after, is_prior: true });
        let mut values = Values {
            outputs: outputs(plan, Action::Create, |output| &output.before),
            root_module: Module::tree(reads.chain(objects)),
        };
        // A state keeps no output that is null.
        values.outputs.retain(|_, output| output.value.as_ref().is_some_and(|known| !known.0.is_null()));
        let Module { resources, child_modules, .. } = &values.root_module;
        let is_empty = values.outputs.is_empty() && resources.is_empty() && child_modules.is_empty();
        (!is_empty).then(|| Self {
            format_version: "1.0",
            terraform_version: names::tool(plan.tool()).1,
            values,
        })
    }
}

#[derive(Serialize)]
pub(super) struct Values<'a> {
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    outputs: BTreeMap<EcoString, Output<'a>>,
    root_module: Module<'a>,
}

impl<'a> Values<'a> {
    pub(super) fn planned(plan: &'a Plan, changes: impl Iterator<Item = &'a Change>) -> Self {
        let staying = changes.filter(|change| change.action != Action::Delete && change.deposed.is_none());
        Self {
            outputs: outputs(plan, Action::Delete, |output| &output.after),
            root_module: Module::tree(staying.map(|change| Object {
                change,
                value: kept_after(change),
                is_prior: false,
            })),
        }
    }
}

/// The planned value, which is null for an ephemeral resource since no plan may keep it.
pub(super) fn kept_after(change: &Change) -> &Value {
    if change.action == Action::Open { const { &Value::NULL } } else { &change.after }
}

#[derive(Serialize)]
struct Output<'a> {
    sensitive: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#type: Option<serde_json::Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Known<'a>>,
}

fn outputs(
    plan: &Plan,
    absent: Action,
    side: fn(&OutputChange) -> &Value,
) -> BTreeMap<EcoString, Output<'_>> {
    (plan.outputs.iter().filter(|output| output.action != absent))
        .map(|output| {
            let known = Some(side(output)).filter(|value| value.is_wholly_known());
            let r#type = known.map(|value| value.ty().to_json());
            (output.qualified_name(), Output { sensitive: output.sensitive, r#type, value: known.map(Known) })
        })
        .collect()
}

#[derive(Default, Serialize)]
struct Module<'a> {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    resources: Vec<Object<'a>>,
    #[serde(skip_serializing_if = "str::is_empty")]
    address: &'a str,
    #[serde(skip_serializing_if = "BTreeMap::is_empty", serialize_with = "without_keys")]
    child_modules: BTreeMap<&'a str, Module<'a>>,
}

fn without_keys<S: Serializer>(
    modules: &BTreeMap<&str, Module<'_>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(modules.values())
}

impl<'a> Module<'a> {
    fn tree(objects: impl Iterator<Item = Object<'a>>) -> Self {
        let mut root = Self::default();
        for object in objects {
            let home =
                object.change.address.module().lineage().into_iter().fold(&mut root, |parent, address| {
                    parent.child_modules.entry(address).or_insert_with(|| Self { address, ..Self::default() })
                });
            home.resources.push(object);
        }
        root
    }
}

struct Object<'a> {
    change: &'a Change,
    value: &'a Value,
    is_prior: bool,
}

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { change, value, is_prior } = *self;
        let entry = ObjectEntry {
            address: change.address.text(),
            mode: change.address.mode().as_str(),
            r#type: change.address.type_name(),
            name: change.address.name(),
            index: Key::of(&change.address),
            provider_name: &change.provider,
            values: value.size().map(|_| Known(value)),
            sensitive_values: Mask(MaskKind::Sensitive, value),
            tainted: is_prior && change.reason == Some(ChangeReason::Tainted),
            deposed_key: change.deposed.as_deref(),
        };
        entry.serialize(serializer)
    }
}

#[derive(Serialize)]
struct ObjectEntry<'a> {
    address: &'a str,
    mode: &'static str,
    r#type: &'a str,
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<Key<'a>>,
    provider_name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<Known<'a>>,
    sensitive_values: Mask<'a>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    tainted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    deposed_key: Option<&'a str>,
}
