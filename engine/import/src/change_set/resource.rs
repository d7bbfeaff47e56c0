//! Converts one `ResourceChange` to a [`Change`] and its [`StackEntry`].

use std::collections::BTreeSet;
use std::sync::Arc;

use ecow::EcoString;
use planscope_plan::{
    Action, Address, Change, ChangeDetail, ChangeReason, ChangeSource, Diff, DiffAction, DiffEntry,
    DiffShape, Doubt, Evaluation, Import, KNOWN_AFTER_APPLY, MayReplace, NO_ECHO_MASK, Recreation,
    ResourceAttribute, Retention, STACK_PROVIDER, StackEntry, StatedReason,
};
use planscope_syntax::Span;
use planscope_value::{Origin, Path, Type, Value};
use serde_json::Value as Json;

use super::response::{Detail, ResourceChange};
use crate::entry::change_at;

pub(super) fn convert(json: ResourceChange, span: Span) -> (Change, StackEntry) {
    let policy = json.policy_action.as_deref().map(|word| word.trim_start_matches("ReplaceAnd"));
    let retention = match policy {
        Some("Delete") => Some(Retention::Delete),
        Some("Retain") => Some(Retention::Retain),
        Some("Snapshot") => Some(Retention::Snapshot),
        _ => None,
    };
    let retains = retention == Some(Retention::Retain);
    let action = match (json.action.as_str(), json.replacement.as_deref()) {
        ("Add", _) => Action::Create,
        ("Remove", _) if retains => Action::Forget,
        ("Remove", _) => Action::Delete,
        ("Modify", Some("True")) if retains => Action::CreateThenForget,
        ("Modify", Some("True")) => Action::CreateThenDelete,
        ("Modify", _) => Action::Update,
        ("Import" | "SyncWithActual", _) => Action::NoOp,
        _ => Action::Unknown,
    };
    let mut details: Vec<ChangeDetail> =
        json.details.iter().flatten().filter_map(|it| detail(it, span)).collect();
    details.sort_by(|a, b| (a.attribute, &a.name, &a.source).cmp(&(b.attribute, &b.name, &b.source)));
    details.dedup();
    let paths = |verdict| -> Vec<Path> {
        let names: BTreeSet<&str> =
            details.iter().filter(|it| it.verdict() == verdict).map(ChangeDetail::target).collect();
        names.into_iter().map(Path::attribute).collect()
    };
    let doubtful = match (json.replacement.as_deref(), paths(Recreation::Conditionally)) {
        (Some("Conditional"), paths) if paths.is_empty() => vec![Path::default()],
        (Some("Conditional"), paths) => paths,
        _ => Vec::new(),
    };
    let during_update = |path| MayReplace { path, doubt: Doubt::DuringUpdate };
    let has_values = json.before_context.is_some() || json.after_context.is_some();
    let side = |context: &Option<Json>, exists: bool| match context {
        _ if !exists => Value::NULL,
        Some(Json::String(text)) => {
            serde_json::from_str(text).map_or_else(|_| Value::empty_object(), |it| value(&it))
        }
        Some(unpacked) => value(unpacked),
        None => Value::empty_object(),
    };
    let before = side(&json.before_context, action != Action::Create);
    let after = side(&json.after_context, !matches!(action, Action::Delete | Action::Forget));
    let id = json.physical_resource_id.as_deref().unwrap_or_default().into();

    let mut change = Change {
        provider: STACK_PROVIDER.into(),
        reason: (action == Action::Unknown)
            .then(|| ChangeReason::Stated(StatedReason::UnfamiliarAction(json.action.as_str().into()))),
        before: flat(&before),
        after: flat(&after),
        replace_paths: if action.is_replace() { paths(Recreation::Always) } else { Vec::new() },
        may_replace: doubtful.into_iter().map(during_update).collect(),
        importing: (json.action == "Import").then(|| Import { id, ..Import::default() }),
        ..change_at(Address::stack_resource(json.logical_resource_id, json.resource_type), action, span)
    };
    if !has_values {
        change.stated_diff = Some(targets(&change, &details));
    }
    let physical_id = json.physical_resource_id.map(Value::string);
    (change, StackEntry { physical_id, details, retention, before, after })
}

/// `None` for a detail that a drift-aware change set lists although nothing is modified.
fn detail(json: &Detail, span: Span) -> Option<ChangeDetail> {
    let target =
        Some(&json.target).filter(|it| it.attribute_change_type.as_deref() != Some("SyncWithActual"))?;
    let entity = EcoString::from(json.causing_entity.as_deref().unwrap_or_default());
    let resource = entity.split('.').next().unwrap_or_default().into();
    let attribute = ResourceAttribute::ALL.into_iter().find(|it| it.name() == target.attribute);
    let in_path = || target.path.as_deref()?.strip_prefix("/Properties/")?.split('/').next();
    // AWS reports `Tags` as a resource attribute, but in a template it is a property.
    let own_name = attribute.is_none().then_some(target.attribute.as_str());
    Some(ChangeDetail {
        rests_on_stand_in: false,
        attribute: attribute.unwrap_or(ResourceAttribute::Properties),
        name: target.name.as_deref().or_else(in_path).or(own_name).map(Into::into),
        recreation: match target.requires_recreation.as_deref() {
            Some("Always") => Recreation::Always,
            Some("Never") | None => Recreation::Never,
            Some(_) => Recreation::Conditionally,
        },
        evaluation: match json.evaluation.as_deref() {
            Some("Dynamic") => Evaluation::Dynamic,
            _ => Evaluation::Static,
        },
        source: match json.change_source.as_deref() {
            Some("ParameterReference") => ChangeSource::ParameterReference(entity),
            Some("ResourceReference") => ChangeSource::ResourceReference(entity),
            Some("ResourceAttribute") => ChangeSource::ResourceAttribute { resource, entity },
            Some("Automatic") => ChangeSource::Automatic,
            Some("NoModification") => return None,
            _ => ChangeSource::DirectModification,
        },
        span: Some(span),
    })
}

/// The diff for a change set without property values, which can only name the properties that change.
fn targets(change: &Change, details: &[ChangeDetail]) -> Arc<[DiffEntry]> {
    let entry = |name: &str| {
        let path = Path::attribute(name);
        let diff = Diff {
            forces_replacement: change.replace_paths.contains(&path),
            may_replace: change.may_replace.iter().find(|it| it.path == path).map(|it| it.doubt),
            ..Diff::new(DiffAction::Updated, DiffShape::Literal("(not in the change set)".into()))
        };
        DiffEntry { name: name.into(), diff }
    };
    BTreeSet::from_iter(details.iter().map(ChangeDetail::target)).into_iter().map(entry).collect()
}

/// Lifts the members of `Properties` up beside the other attributes, as a diff shows them.
fn flat(context: &Value) -> Value {
    let Some(attributes) = context.as_attributes() else { return Value::NULL };
    let properties = context.get("Properties").and_then(Value::as_attributes).into_iter().flatten();
    let all = attributes.iter().filter(|(name, _)| *name != "Properties").chain(properties);
    Value::object(all.map(|(name, value)| (name.clone(), value.clone())))
}

pub(super) fn value(json: &Json) -> Value {
    match json {
        Json::String(text) if text.contains(KNOWN_AFTER_APPLY) => {
            Value::unknown(Type::Dynamic, Origin::default())
        }
        Json::String(text) if text == NO_ECHO_MASK => Value::string(NO_ECHO_MASK).sensitive(),
        Json::Array(elements) => Value::tuple(elements.iter().map(value)),
        Json::Object(entries) => Value::object(entries.iter().map(|(name, it)| (name, value(it)))),
        other => Value::from_json(other),
    }
}
