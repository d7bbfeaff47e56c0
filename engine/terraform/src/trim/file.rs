//! A state file with only the keys that planscope reads. Values stay as written, so that numbers keep every digit.

use std::collections::BTreeMap;

use ecow::{EcoString, eco_format};
use planscope_address::AbsInstance;
use planscope_config::State;
use planscope_eval::Flavor;
use planscope_value::Type;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use serde_json::value::{RawValue, to_raw_value};

pub(super) type Raw = Box<RawValue>;
pub(super) type Members = BTreeMap<String, Raw>;

/// An object's address in the state, and its deposed key if it has one.
pub(super) type ObjectKey = (EcoString, Option<EcoString>);

#[derive(Deserialize, Serialize)]
pub(super) struct StateFile {
    version: u64,
    #[serde(default)]
    terraform_version: String,
    /// Always empty. It is written because this key is how a state is told from other JSON.
    #[serde(skip_deserializing)]
    lineage: String,
    pub(super) outputs: Option<BTreeMap<String, Output>>,
    resources: Option<Vec<Resource>>,
    #[serde(skip)]
    state: State,
}

#[derive(Deserialize, Serialize)]
pub(super) struct Output {
    pub(super) value: Option<Raw>,
    pub(super) r#type: Option<Raw>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sensitive: Option<bool>,
}

#[derive(Deserialize, Serialize)]
struct Resource {
    #[serde(skip_serializing_if = "Option::is_none")]
    module: Option<String>,
    mode: String,
    r#type: String,
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    provider: Option<String>,
    instances: Option<Vec<StoredObject>>,
}

#[derive(Deserialize, Serialize)]
pub(super) struct StoredObject {
    #[serde(skip_serializing_if = "Option::is_none")]
    index_key: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    deposed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    provider: Option<String>,
    #[serde(default)]
    schema_version: u64,
    pub(super) attributes: Members,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) sensitive_attributes: Option<Vec<Vec<PathStep>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dependencies: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    create_before_destroy: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    skip_destroy: Option<bool>,
}

#[derive(Deserialize, Serialize)]
pub(super) struct PathStep {
    r#type: String,
    pub(super) value: Json,
}

impl StateFile {
    /// Returns `None` for text that the planner would not accept as a state.
    pub(super) fn parse(text: &str, flavor: Flavor) -> Option<Self> {
        let state = State::parse(text, flavor).ok()?;
        let text = if text.trim().is_empty() { r#"{"version": 4}"# } else { text };
        let mut file = Self { state, ..serde_json::from_str(text).ok()? };
        file.outputs.get_or_insert_default();
        file.resources.get_or_insert_default();
        Some(file)
    }

    pub(super) fn objects(&mut self) -> impl Iterator<Item = (AbsInstance, ObjectKey, &mut StoredObject)> {
        self.state.resources.iter().zip(self.resources.iter_mut().flatten()).flat_map(|(read, written)| {
            read.objects.iter().zip(written.instances.iter_mut().flatten()).map(|(stored, object)| {
                let address = read.address.instance(stored.key.clone());
                let key = (eco_format!("{address}"), stored.deposed.clone());
                (address, key, object)
            })
        })
    }

    pub(super) fn text(&self) -> Option<String> {
        serde_json::to_string_pretty(self).ok().map(|text| text + "\n")
    }
}

/// How a state stores an attribute of type `any`: the value beside its type.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Typed {
    value: Members,
    r#type: Json,
}

/// Filters the entries of a stored map or object by key. Returns `None` for any other value.
pub(super) fn with_entries(stored: &RawValue, is_kept: impl Fn(&str) -> bool) -> Option<Raw> {
    let typed = serde_json::from_str::<Typed>(stored.get()).ok();
    let Some(mut typed) = typed.filter(|typed| Type::from_json(&typed.r#type).is_some()) else {
        let mut entries: Members = serde_json::from_str(stored.get()).ok()?;
        entries.retain(|key, _| is_kept(key));
        return to_raw_value(&entries).ok();
    };
    typed.value.retain(|key, _| is_kept(key));
    if let Some(Json::Object(types)) = typed.r#type.get_mut(1) {
        types.retain(|key, _| is_kept(key));
    }
    to_raw_value(&typed).ok()
}
