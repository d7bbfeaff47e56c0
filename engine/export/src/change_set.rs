//! A change set as `DescribeChangeSet` returns it.

use std::collections::BTreeSet;
use std::io::{self, Write};

use planscope_plan::{
    Action, Change, ChangeDetail, ChangeSource, Evaluation, KNOWN_AFTER_APPLY, NO_ECHO_MASK, Plan,
    Recreation, ResourceAttribute, StackEntry,
};
use planscope_value::{Value, View};
use serde::Serialize;
use serde_json::Value as Json;

use crate::json::{AssumptionEntry, BlindSpotEntry, assumption_keys};
use crate::printable::PrintableJson;

/// Writes the change set as JSON. Values derived from a `NoEcho` parameter are masked. Assumptions and blind spots
/// go under a `Planscope` key.
pub fn write_change_set_json(plan: &Plan, out: &mut dyn Write) -> io::Result<()> {
    let has_values = plan.stack().is_some_and(|stack| stack.has_property_values);
    let error = plan.diagnostics.iter().find(|diagnostic| diagnostic.is_error());
    let listed = || listed(plan).filter(|_| error.is_none());
    let status_reason = match error {
        Some(error) => Some(format!("{}: {}", error.summary, error.detail)),
        None => (!plan.has_changes()).then(|| "The template and its parameters change nothing.".into()),
    };
    let document = ChangeSetDocument {
        changes: listed()
            .map(|(change, entry)| ChangeEntry {
                r#type: "Resource",
                resource_change: ResourceChange::new(change, entry, has_values),
            })
            .collect(),
        parameters: (plan.variables.iter())
            .map(|it| Parameter { parameter_key: &it.name, parameter_value: parameter_text(&it.value) })
            .collect(),
        status: if status_reason.is_some() { "FAILED" } else { "CREATE_COMPLETE" },
        execution_status: if status_reason.is_some() { "UNAVAILABLE" } else { "AVAILABLE" },
        status_reason,
        planscope: ChangeSetCaveats {
            blind_spots: BlindSpotEntry::all(plan),
            assumptions: plan.assumptions.iter().map(|it| AssumptionEntry::without_value(plan, it)).collect(),
            rests_on: listed()
                .filter(|(change, _)| !change.assumptions.is_empty())
                .map(|(change, _)| {
                    (change.address.as_str(), assumption_keys(plan, change.assumptions.iter().copied()))
                })
                .collect(),
        },
    };
    serde_json::to_writer_pretty(PrintableJson(&mut *out), &document)?;
    writeln!(out)
}

/// Each resource that changes.
pub(crate) fn listed(plan: &Plan) -> impl Iterator<Item = (&Change, &StackEntry)> {
    let changing =
        plan.changes.iter().filter(|change| change.action != Action::NoOp || change.importing.is_some());
    changing.filter_map(|change| Some((change, plan.stack()?.entries.get(&change.address)?)))
}

pub(crate) fn action_name(action: Action) -> &'static str {
    match action {
        Action::Create => "Add",
        Action::Delete | Action::Forget => "Remove",
        // Only a change set that AWS made lists these two.
        Action::NoOp => "Import",
        Action::Unknown => "Dynamic",
        _ => "Modify",
    }
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct ChangeSetDocument<'a> {
    changes: Vec<ChangeEntry<'a>>,
    parameters: Vec<Parameter<'a>>,
    status: &'static str,
    execution_status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    status_reason: Option<String>,
    planscope: ChangeSetCaveats<'a>,
}

#[derive(Serialize)]
struct ChangeSetCaveats<'a> {
    #[serde(rename = "BlindSpots")]
    blind_spots: Vec<BlindSpotEntry<'a>>,
    assumptions: Vec<AssumptionEntry<'a>>,
    /// The keys of the assumptions behind each change, by logical id.
    rests_on: std::collections::BTreeMap<&'a str, Vec<&'a str>>,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Parameter<'a> {
    parameter_key: &'a str,
    parameter_value: String,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct ChangeEntry<'a> {
    r#type: &'static str,
    resource_change: ResourceChange<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct ResourceChange<'a> {
    action: &'static str,
    logical_resource_id: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    physical_resource_id: Option<String>,
    resource_type: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    replacement: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    policy_action: Option<&'static str>,
    scope: Vec<&'static str>,
    details: Vec<DetailEntry<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    before_context: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after_context: Option<String>,
}

impl<'a> ResourceChange<'a> {
    fn new(change: &'a Change, entry: &'a StackEntry, has_values: bool) -> Self {
        let scope: BTreeSet<ResourceAttribute> =
            entry.details.iter().map(|detail| detail.attribute).collect();
        let context = |side: &Value| (has_values && !side.is_null()).then(|| text(side));
        Self {
            action: action_name(change.action),
            logical_resource_id: change.address.text(),
            physical_resource_id: entry.physical_id.as_ref().filter(|id| !id.marks().provisional).map(text),
            resource_type: change.address.type_name(),
            replacement: (!entry.details.is_empty()).then(|| entry.replacement()),
            policy_action: entry.policy_action(),
            scope: scope.into_iter().map(ResourceAttribute::name).collect(),
            details: entry.details.iter().map(|detail| DetailEntry::new(detail, entry, has_values)).collect(),
            before_context: context(&entry.before),
            after_context: context(&entry.after),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct DetailEntry<'a> {
    target: Target<'a>,
    evaluation: &'static str,
    change_source: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    causing_entity: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Target<'a> {
    attribute: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    requires_recreation: &'static str,
    #[serde(flatten)]
    values: Option<TargetValues>,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct TargetValues {
    path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    before_value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after_value: Option<String>,
    attribute_change_type: &'static str,
}

impl<'a> DetailEntry<'a> {
    fn new(detail: &'a ChangeDetail, entry: &StackEntry, has_values: bool) -> Self {
        let has_values = has_values && detail.source != ChangeSource::Automatic;
        Self {
            target: Target {
                attribute: detail.attribute.name(),
                name: detail.name.as_deref(),
                requires_recreation: match detail.recreation {
                    Recreation::Never => "Never",
                    Recreation::Conditionally => "Conditionally",
                    Recreation::Always => "Always",
                },
                values: has_values.then(|| TargetValues::new(detail, entry)),
            },
            evaluation: if detail.evaluation == Evaluation::Static { "Static" } else { "Dynamic" },
            change_source: match detail.source {
                ChangeSource::DirectModification => "DirectModification",
                ChangeSource::ParameterReference(_) => "ParameterReference",
                ChangeSource::ResourceReference(_) => "ResourceReference",
                ChangeSource::ResourceAttribute { .. } => "ResourceAttribute",
                ChangeSource::Automatic => "Automatic",
            },
            causing_entity: detail.source.causing_entity().map(|name| name.as_str()),
        }
    }
}

impl TargetValues {
    fn new(detail: &ChangeDetail, entry: &StackEntry) -> Self {
        let steps = || [detail.attribute.name()].into_iter().chain(detail.name.as_deref());
        let [before_value, after_value] = [&entry.before, &entry.after]
            .map(|side| steps().try_fold(side, |value, step| value.get(step)).map(text));
        let attribute_change_type = match (&before_value, &after_value) {
            (None, _) => "Add",
            (_, None) => "Remove",
            _ => "Modify",
        };
        Self {
            path: steps().map(|step| format!("/{step}")).collect(),
            before_value,
            after_value,
            attribute_change_type,
        }
    }
}

/// A string as it is, and anything else as JSON.
fn text(value: &Value) -> String {
    match masked(value) {
        Json::String(text) => text,
        other => other.to_string(),
    }
}

fn parameter_text(value: &Value) -> String {
    match value.as_elements().filter(|_| !value.is_sensitive()) {
        Some(items) => items.iter().map(text).collect::<Vec<_>>().join(","),
        None => text(value),
    }
}

fn masked(value: &Value) -> Json {
    match value.view() {
        View::Unknown(_) => KNOWN_AFTER_APPLY.into(),
        _ if value.is_sensitive() => NO_ECHO_MASK.into(),
        View::List(items) | View::Set(items) | View::Tuple(items) => items.iter().map(masked).collect(),
        View::Map(entries) | View::Object(entries) => {
            entries.iter().map(|(name, it)| (name.as_str(), masked(it))).collect()
        }
        _ => value.to_json(),
    }
}
