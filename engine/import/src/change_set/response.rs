//! The JSON of a `DescribeChangeSet` response. Enumerations stay strings, because AWS adds new values.

use serde::Deserialize;
use serde_json::Value as Json;
use serde_json::value::RawValue;

#[derive(Deserialize, Default)]
#[serde(rename_all = "PascalCase", default)]
pub(super) struct ChangeSetJson<'a> {
    /// Each entry stays raw text, so that its span is known.
    #[serde(borrow)]
    pub(super) changes: Option<Vec<&'a RawValue>>,
    pub(super) parameters: Option<Vec<Parameter>>,
    pub(super) status: Option<String>,
    pub(super) execution_status: Option<String>,
    pub(super) status_reason: Option<String>,
    pub(super) next_token: Option<String>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "PascalCase", default)]
pub(super) struct Parameter {
    pub(super) parameter_key: String,
    pub(super) parameter_value: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct ChangeJson {
    pub(super) resource_change: ResourceChange,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct ResourceChange {
    pub(super) action: String,
    pub(super) logical_resource_id: String,
    pub(super) physical_resource_id: Option<String>,
    #[serde(default)]
    pub(super) resource_type: String,
    /// Present only in a drift-aware change set.
    pub(super) resource_drift_status: Option<String>,
    pub(super) replacement: Option<String>,
    pub(super) policy_action: Option<String>,
    pub(super) details: Option<Vec<Detail>>,
    /// The id of a nested stack's own change set.
    pub(super) change_set_id: Option<String>,
    /// The resource's values, as a string of JSON. Some tools expand it to an object.
    pub(super) before_context: Option<Json>,
    pub(super) after_context: Option<Json>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "PascalCase", default)]
pub(super) struct Detail {
    pub(super) target: Target,
    pub(super) evaluation: Option<String>,
    pub(super) change_source: Option<String>,
    pub(super) causing_entity: Option<String>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "PascalCase", default)]
pub(super) struct Target {
    pub(super) attribute: String,
    pub(super) name: Option<String>,
    pub(super) requires_recreation: Option<String>,
    /// Such as `/Properties/Tags/0/Value`.
    pub(super) path: Option<String>,
    pub(super) attribute_change_type: Option<String>,
}
