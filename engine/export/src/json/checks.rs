//! The entries of `checks`.

use planscope_plan::{Check, CheckInstance, CheckKind, Plan};
use serde::Serialize;

use super::Caveats;
use crate::names;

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
    instance_key: Option<serde_json::Value>,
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
        let (kind, mode, r#type) = match &check.kind {
            CheckKind::Block => ("check", None, None),
            CheckKind::Resource { mode, type_name } => {
                ("resource", Some(names::mode(*mode)), Some(type_name.as_str()))
            }
            CheckKind::Output => ("output_value", None, None),
            CheckKind::Variable => ("var", None, None),
        };
        Self {
            address: CheckAddress {
                kind,
                mode,
                module: &check.module,
                name: &check.name,
                to_display: &check.address,
                r#type,
            },
            status: names::status(check.status),
            instances: check.instances.iter().map(|instance| Instance::new(plan, instance)).collect(),
        }
    }
}

impl<'a> Instance<'a> {
    fn new(plan: &'a Plan, instance: &'a CheckInstance) -> Self {
        let CheckInstance { address, module, status, problems, assumptions } = instance;
        let key =
            address.strip_prefix(module.as_str()).and_then(|local| local.strip_suffix(']')?.split_once('['));
        // Apart from its doubled template signs, a key is written as JSON would write it.
        let instance_key = key
            .and_then(|(_, key)| serde_json::from_str(&key.replace("$${", "${").replace("%%{", "%{")).ok());
        Self {
            address: InstanceAddress { instance_key, module, to_display: address },
            status: names::status(*status),
            problems: problems.iter().map(|message| Problem { message }).collect(),
            planscope: Caveats::resting_on(plan, assumptions.iter().copied()).if_any(),
        }
    }
}
