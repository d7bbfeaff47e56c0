//! The entries of `checks`.

use planscope_plan::{Check, CheckInstance, Item, Plan};
use serde::Serialize;

use super::Caveats;
use crate::names::Key;

#[derive(Serialize)]
pub(super) struct CheckEntry<'a> {
    address: CheckAddress<'a>,
    status: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    instances: Vec<Instance<'a>>,
}

#[derive(Serialize)]
struct CheckAddress<'a> {
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    mode: Option<&'static str>,
    #[serde(skip_serializing_if = "str::is_empty")]
    module: &'a str,
    name: &'a str,
    to_display: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#type: Option<&'a str>,
}

#[derive(Serialize)]
struct Instance<'a> {
    address: InstanceAddress<'a>,
    status: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    problems: Vec<Problem<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    planscope: Option<Caveats<'a>>,
}

#[derive(Serialize)]
struct InstanceAddress<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    instance_key: Option<Key<'a>>,
    #[serde(skip_serializing_if = "str::is_empty")]
    module: &'a str,
    to_display: &'a str,
}

#[derive(Serialize)]
struct Problem<'a> {
    message: &'a str,
}

impl<'a> CheckEntry<'a> {
    pub(super) fn new(plan: &'a Plan, check: &'a Check) -> Self {
        let address = &check.address;
        let (kind, resource) = match address.item() {
            Item::Resource(resource) => ("resource", Some(resource)),
            Item::Output(_) => ("output_value", None),
            Item::Variable(_) => ("var", None),
            _ => ("check", None),
        };
        Self {
            address: CheckAddress {
                kind,
                mode: resource.map(|it| it.mode.as_str()),
                module: address.module(),
                name: address.name(),
                to_display: address,
                r#type: resource.map(|it| it.type_name.as_str()),
            },
            status: check.status.name(),
            instances: check.instances.iter().map(|instance| Instance::new(plan, instance)).collect(),
        }
    }
}

impl<'a> Instance<'a> {
    fn new(plan: &'a Plan, instance: &'a CheckInstance) -> Self {
        let CheckInstance { address, status, problems, assumptions } = instance;
        Self {
            address: InstanceAddress {
                instance_key: Key::of(address),
                module: address.module(),
                to_display: address,
            },
            status: status.name(),
            problems: problems.iter().map(|message| Problem { message }).collect(),
            planscope: Caveats::resting_on(plan, assumptions.iter().copied()).if_any(),
        }
    }
}
