//! Turns the comparison of one resource into a [`Change`] and its [`StackEntry`].

use std::sync::Arc;

use base64::Engine;
use ecow::{EcoString, eco_format};
use planscope_plan::{
    Action, Address, Change, ChangeReason, Doubt, MayReplace, Recreation, ResourceAttribute, Retention,
    STACK_PROVIDER, SourceBlock, StackEntry, StackReason,
};
use planscope_syntax::Diagnostic;
use planscope_value::{Marks, Path, Value};

use super::details::DetailAtPath;
use crate::context::{Context, quote};
use crate::stack::{EvaluatedResource, FieldKey, ResolvedStack};
use crate::template::{Named, Resource};

/// The types for which AWS documents the policy `Snapshot`.
const SNAPSHOT_TYPES: [&str; 8] = [
    "AWS::DocDB::DBCluster",
    "AWS::EC2::Volume",
    "AWS::ElastiCache::CacheCluster",
    "AWS::ElastiCache::ReplicationGroup",
    "AWS::Neptune::DBCluster",
    "AWS::RDS::DBCluster",
    "AWS::RDS::DBInstance",
    "AWS::Redshift::Cluster",
];

pub(super) struct ResourceDiff<'a> {
    pub(super) name: &'a EcoString,
    pub(super) declared: &'a Named<Resource>,
    pub(super) before: Option<&'a EvaluatedResource>,
    pub(super) after: Option<&'a EvaluatedResource>,
    pub(super) details: Vec<DetailAtPath>,
    pub(super) physical_id: Option<Value>,
    /// Why the resource is added or removed, and the assumptions behind that.
    pub(super) reason: Option<(StackReason, Marks)>,
}

impl ResourceDiff<'_> {
    pub(super) fn finish(self, context: &mut Context<'_>) -> (Change, StackEntry) {
        let type_name = &self.declared.item.type_name.value;
        let schema = context.schemas.get(type_name);
        let paths = |verdict| {
            let found = self.details.iter().filter(move |(detail, _)| detail.verdict() == verdict);
            let mut paths: Vec<_> = found.map(|(_, path)| path.clone()).collect();
            paths.dedup();
            paths
        };
        let replace_paths = paths(Recreation::Always);
        let doubtful = if replace_paths.is_empty() { paths(Recreation::Conditionally) } else { Vec::new() };
        let retention = self.retention(!replace_paths.is_empty(), context);
        let action = self.action(retention, schema.is_some_and(|schema| schema.deletes_first));
        let marks = self.after.or(self.before).map(|it| it.marks.clone()).unwrap_or_default();
        let marks = self.reason.iter().fold(marks, |marks, (_, more)| marks.union(more));
        let may_replace = doubtful.into_iter().map(|path| MayReplace { doubt: self.doubt(&path), path });
        let change = Change {
            provider: STACK_PROVIDER.into(),
            reason: self.reason.as_ref().map(|(reason, _)| ChangeReason::Stack(reason.clone())),
            before: self.before.map_or(Value::NULL, |it| self.flat(it)),
            after: self.after.map_or(Value::NULL, |it| self.flat(it)),
            replace_paths,
            may_replace: may_replace.collect(),
            has_schema: schema.is_some(),
            block: Some(Arc::new(self.block())),
            assumptions: marks.assumptions().to_vec(),
            ..Change::new(Address::stack_resource(self.name, type_name), action)
        };
        let entry = StackEntry {
            physical_id: self.physical_id,
            details: self.details.into_iter().map(|(detail, _)| detail).collect(),
            retention,
            before: self.before.map_or(Value::NULL, nested),
            after: self.after.map_or(Value::NULL, nested),
        };
        (change, entry)
    }

    fn doubt(&self, path: &Path) -> Doubt {
        match self.details.iter().any(|(detail, at)| at == path && detail.rests_on_stand_in) {
            true => Doubt::StandIn,
            false => Doubt::DuringUpdate,
        }
    }

    fn action(&self, retention: Option<Retention>, deletes_first: bool) -> Action {
        match (self.before, self.after, retention) {
            (None, ..) => Action::Create,
            (_, None, Some(Retention::Retain)) => Action::Forget,
            (_, None, _) => Action::Delete,
            (.., Some(Retention::Retain)) => Action::CreateThenForget,
            (.., Some(_)) if deletes_first => Action::DeleteThenCreate,
            (.., Some(_)) => Action::CreateThenDelete,
            (.., None) if self.details.is_empty() => Action::NoOp,
            (.., None) => Action::Update,
        }
    }

    /// A removal follows the deployed `DeletionPolicy`, and a replacement the new `UpdateReplacePolicy`.
    fn retention(&self, is_replaced: bool, context: &mut Context<'_>) -> Option<Retention> {
        let (before, type_name) = (self.before?, self.declared.item.type_name.value.as_str());
        let Some(after) = self.after else {
            let is_database = match type_name {
                "AWS::RDS::DBInstance" => before.property("DBClusterIdentifier").is_none(),
                _ => type_name == "AWS::RDS::DBCluster",
            };
            let default = if is_database { Retention::Snapshot } else { Retention::Delete };
            return Some(
                policy(before, type_name, ResourceAttribute::DeletionPolicy, context).unwrap_or(default),
            );
        };
        is_replaced.then(|| {
            policy(after, type_name, ResourceAttribute::UpdateReplacePolicy, context)
                .unwrap_or(Retention::Delete)
        })
    }

    /// The properties and the other attributes side by side, as a diff shows them.
    fn flat(&self, resource: &EvaluatedResource) -> Value {
        Value::object(resource.fields.iter().map(|(key, field)| {
            (self.label(key), readable(key.1.as_deref().unwrap_or_default(), &field.value))
        }))
    }

    fn label(&self, (attribute, name): &FieldKey) -> EcoString {
        let is_taken =
            || self.before.iter().chain(&self.after).any(|it| it.property(attribute.name()).is_some());
        match name {
            Some(name) => name.clone(),
            None if is_taken() => eco_format!("{} (attribute)", attribute.name()),
            None => attribute.name().into(),
        }
    }

    fn block(&self) -> SourceBlock {
        let fields =
            self.after.or(self.before).into_iter().flat_map(|it| it.fields.iter().chain(&it.dropped));
        let whole = self.declared.whole;
        let arguments = fields
            .filter(|(_, field)| field.span.file == whole.file)
            .map(|(key, field)| (self.label(key), field.span));
        SourceBlock { header: self.declared.name, whole, arguments: arguments.collect() }
    }
}

/// The value of the property `name`, with a script in `UserData` decoded so that its diff shows lines.
fn readable(name: &str, value: &Value) -> Value {
    let decoded = || {
        let bytes = base64::engine::general_purpose::STANDARD.decode(value.as_str()?).ok()?;
        let script = String::from_utf8(bytes).ok().filter(|script| !script.is_empty())?;
        Some(Value::object([("Fn::Base64", script.into())]))
    };
    let shown = match name {
        "UserData" => decoded(),
        "LaunchTemplateData" => (value.as_attributes())
            .map(|parts| Value::object(parts.iter().map(|(name, part)| (name, readable(name, part))))),
        _ => None,
    };
    shown.map_or_else(|| value.clone(), |shown| shown.with_marks(value.marks()))
}

/// The resource in the shape of a change set's `BeforeContext` or `AfterContext`.
fn nested(resource: &EvaluatedResource) -> Value {
    let values = || resource.fields.iter().map(|(key, field)| (key, field.value.clone()));
    let properties = Value::object(values().filter_map(|((_, name), value)| Some((name.clone()?, value))));
    let others = values()
        .filter(|((_, name), _)| name.is_none())
        .map(|((attribute, _), value)| (attribute.name(), value));
    Value::object([("Properties", properties)].into_iter().chain(others))
}

/// The resource's `DeletionPolicy` or `UpdateReplacePolicy`, if it is set. An invalid one is reported.
pub(super) fn policy(
    resource: &EvaluatedResource,
    type_name: &str,
    attribute: ResourceAttribute,
    context: &mut Context<'_>,
) -> Option<Retention> {
    let field = resource.fields.get(&(attribute, None))?;
    let is_deletion = attribute == ResourceAttribute::DeletionPolicy;
    match field.value.as_str() {
        Some("Delete") => return Some(Retention::Delete),
        Some("Retain") => return Some(Retention::Retain),
        Some("RetainExceptOnCreate") if is_deletion => return Some(Retention::Retain),
        Some("Snapshot") if lacks_snapshots(type_name, context) => {
            let detail = eco_format!(
                "{type_name} has no snapshots, so Snapshot saves nothing: the resource is deleted."
            );
            let warning = Diagnostic::warning("A type with no snapshots", detail).at(field.span);
            context.report(warning.with_hint("Use Retain to keep it."));
            return Some(Retention::Delete);
        }
        Some("Snapshot") => return Some(Retention::Snapshot),
        _ if field.value.marks().provisional => return None,
        _ => {}
    }
    let extra = if is_deletion { ", RetainExceptOnCreate" } else { "" };
    let detail = eco_format!("{} cannot be {}.", attribute.name(), quote(&field.value));
    let error = Diagnostic::error("Invalid policy", detail);
    context.report(error.at(field.span).with_hint(eco_format!("Use Delete, Retain{extra} or Snapshot.")));
    None
}

/// A type with no schema may be newer than `SNAPSHOT_TYPES`, so it gets the benefit of the doubt.
fn lacks_snapshots(type_name: &str, context: &Context<'_>) -> bool {
    context.schemas.get(type_name).is_some() && !SNAPSHOT_TYPES.contains(&type_name)
}

/// Why a resource is in one stack and not in the other. `lacking` is the one without it.
pub(super) fn reason(
    name: &str,
    is_added: bool,
    lacking: Option<&ResolvedStack>,
    after: &ResolvedStack,
) -> (StackReason, Marks) {
    let condition_in = |stack: &'_ ResolvedStack| {
        let condition = stack.template.resources.get(name)?.item.condition.as_ref();
        Some((condition?.value.clone(), condition?.span, stack.condition_value(condition)?.marks.clone()))
    };
    match (lacking.and_then(condition_in).and_then(|_| condition_in(after)), is_added) {
        (Some((condition, span, marks)), true) => (StackReason::ConditionTrue { condition, span }, marks),
        (Some((condition, span, marks)), false) => (StackReason::ConditionFalse { condition, span }, marks),
        (None, true) => (StackReason::Added, Marks::NONE),
        (None, false) => (StackReason::Removed, Marks::NONE),
    }
}
