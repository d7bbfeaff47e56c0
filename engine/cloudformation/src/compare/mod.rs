//! Compares the two stacks resource by resource, each after those that it refers to.

mod certainty;
mod change;
mod deployed;
mod details;
mod recreation;
mod sections;

use std::collections::BTreeMap;

use ecow::{EcoString, eco_format};
use planscope_plan::{
    Action, Change, ChangeDetail, ChangeSource, Evaluation, Recreation, ResourceAttribute, StackEntry,
};
use planscope_syntax::Diagnostic;
use planscope_value::{Path, Value};

pub(crate) use certainty::may_stay;
pub(crate) use deployed::Deployed;

use self::change::ResourceDiff;
use self::deployed::written_value;
use self::details::{DetailAtPath, ResourceVersions};
use self::recreation::ReplacementRules;
use crate::context::Context;
use crate::evaluate::{Dependency, unknown};
use crate::schemas::NESTED_STACK;
use crate::sides::paired;
use crate::stack::{EvaluatedResource, ResolvedStack};
use crate::template::{Named, Resource};

pub(crate) struct Comparison<'a> {
    deployed: &'a Deployed<'a>,
    after: &'a ResolvedStack,
    has_values: bool,
    updates_nested_stacks: bool,
    outcomes: BTreeMap<EcoString, ResourceOutcome>,
    evaluated: BTreeMap<EcoString, EvaluatedResource>,
    pub(crate) changes: BTreeMap<EcoString, (Change, StackEntry)>,
}

/// What happens to a resource of the new template, as far as references to it are concerned.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ResourceOutcome {
    Unchanged,
    Modified,
    MaybeReplaced,
    Replaced,
    Added,
}

impl<'a> Comparison<'a> {
    pub(crate) fn new(
        deployed: &'a Deployed<'a>,
        after: &'a ResolvedStack,
        context: &mut Context<'_>,
    ) -> Self {
        let plain = Self::run(deployed, after, false, context);
        let changes = || plain.changes.values().map(|(change, _)| change);
        let is_idle_stack =
            |change: &Change| change.action == Action::NoOp && change.address.type_name() == NESTED_STACK;
        // If anything at all changes, AWS also updates every nested stack.
        match changes().any(is_idle_stack) && changes().any(|change| change.action != Action::NoOp) {
            true => Self::run(deployed, after, true, context),
            false => plain,
        }
    }

    fn run(
        deployed: &'a Deployed<'a>,
        after: &'a ResolvedStack,
        updates_nested_stacks: bool,
        context: &mut Context<'_>,
    ) -> Self {
        let mut comparison = Self {
            deployed,
            after,
            has_values: context.options.property_values,
            updates_nested_stacks,
            outcomes: BTreeMap::new(),
            evaluated: BTreeMap::new(),
            changes: BTreeMap::new(),
        };
        for (name, declared) in
            after.order.iter().filter_map(|name| after.template.resources.get_key_value(name))
        {
            comparison.compare(name, declared, context);
        }
        let Some(before) = deployed.stack else { return comparison };
        for (name, declared) in &before.template.resources {
            let is_gone = before.resource(name).is_some() && after.resource(name).is_none();
            if is_gone && !may_stay(name, before, after) {
                comparison.remove(name, declared, before, context);
            }
        }
        comparison
    }

    /// The value of a `Ref` or an `Fn::GetAtt` in the new template.
    fn value(&self, read: &Dependency, context: &mut Context<'_>) -> Value {
        let changed = self.evaluated.get(&read.name).zip(self.deployed.type_of(&read.name));
        match (self.outcomes.get(&read.name), changed) {
            (Some(ResourceOutcome::Modified), Some((resource, type_name))) if !self.has_values => {
                let written = written_value(resource, type_name, read.attribute.as_deref(), context);
                written.cloned().unwrap_or_else(|| self.deployed.value(read, context))
            }
            (Some(ResourceOutcome::Unchanged | ResourceOutcome::Modified), _) => {
                self.deployed.value(read, context)
            }
            _ => unknown(read, context),
        }
    }

    fn compare(&mut self, name: &EcoString, declared: &Named<Resource>, context: &mut Context<'_>) {
        let after = self.after.evaluate(name, &|read, context| self.value(read, context), context);
        for attribute in [ResourceAttribute::DeletionPolicy, ResourceAttribute::UpdateReplacePolicy] {
            change::policy(&after, &declared.item.type_name.value, attribute, context);
        }
        let before = self.deployed.resources.get(name);
        let details = before.map(|before| self.details(name, declared, before, &after, context));
        let diff = ResourceDiff {
            name,
            declared,
            before,
            after: Some(&after),
            details: details.unwrap_or_default(),
            physical_id: self.physical_id(name, context),
            reason: before.is_none().then(|| change::reason(name, true, self.deployed.stack, self.after)),
        };
        let (change, entry) = diff.finish(context);
        warn_of_name_clash(&change, &entry, &after, context);
        let outcome = match (change.action, entry.recreation()) {
            (Action::Create, _) => ResourceOutcome::Added,
            (Action::NoOp, _) => ResourceOutcome::Unchanged,
            (_, Recreation::Never) => ResourceOutcome::Modified,
            (_, Recreation::Conditionally) => ResourceOutcome::MaybeReplaced,
            (_, Recreation::Always) => ResourceOutcome::Replaced,
        };
        self.outcomes.insert(name.clone(), outcome);
        self.evaluated.insert(name.clone(), after);
        self.changes.insert(name.clone(), (change, entry));
    }

    fn details(
        &self,
        name: &EcoString,
        declared: &Named<Resource>,
        before: &EvaluatedResource,
        after: &EvaluatedResource,
        context: &mut Context<'_>,
    ) -> Vec<DetailAtPath> {
        let written = &declared.item.type_name;
        let type_name = written.value.as_str();
        if let Some(old) = self.deployed.type_of(name).filter(|old| *old != type_name) {
            let detail =
                eco_format!("{name} is deployed as {old}, and an update cannot change a resource's type.");
            let error = Diagnostic::error("Changed resource type", detail).at(written.span);
            context.report(error.with_hint("Give the new resource another logical id."));
        }
        let is_changing =
            |read: &Dependency| self.outcomes.get(&read.name) != Some(&ResourceOutcome::Unchanged);
        let isolated = (self.after.dependencies(name).any(is_changing))
            .then(|| self.after.evaluate(name, &|read, context| self.deployed.value(read, context), context));
        let rules = ReplacementRules { type_name, schema: context.schemas.get(type_name) };
        let versions =
            ResourceVersions { before, isolated: isolated.as_ref().unwrap_or(after), after, rules };
        let fields = paired([&before.fields, &after.fields]);
        let mut details: Vec<_> =
            fields.flat_map(|(key, _)| self.field_details(key, &versions, context)).collect();
        if details.is_empty() && self.updates_nested_stacks && type_name == NESTED_STACK {
            let automatic = ChangeDetail {
                attribute: ResourceAttribute::Properties,
                name: None,
                recreation: Recreation::Never,
                evaluation: Evaluation::Dynamic,
                source: ChangeSource::Automatic,
                rests_on_stand_in: false,
                span: Some(declared.name),
            };
            details.push((automatic, Path::default()));
        }
        details
    }

    fn remove(
        &mut self,
        name: &EcoString,
        declared: &Named<Resource>,
        before: &ResolvedStack,
        context: &mut Context<'_>,
    ) {
        // With property values, AWS does not resolve the references of a resource that it removes.
        let unresolved = self.has_values.then(|| before.evaluate(name, &unknown, context));
        let diff = ResourceDiff {
            name,
            declared,
            before: unresolved.as_ref().or(self.deployed.resources.get(name)),
            after: None,
            details: Vec::new(),
            physical_id: self.physical_id(name, context),
            reason: Some(change::reason(name, false, Some(self.after), self.after)),
        };
        self.changes.insert(name.clone(), diff.finish(context));
    }

    fn physical_id(&self, name: &str, context: &Context<'_>) -> Option<Value> {
        written_value(self.deployed.resources.get(name)?, self.deployed.type_of(name)?, None, context)
            .cloned()
    }
}

/// Warns of a replacement that keeps its name. The change set is valid, but the update fails because the old
/// resource still holds that name.
fn warn_of_name_clash(
    change: &Change,
    entry: &StackEntry,
    after: &EvaluatedResource,
    context: &mut Context<'_>,
) {
    let identifier =
        context.schemas.get(change.address.type_name()).and_then(|schema| schema.identifier.as_ref());
    let field =
        identifier.and_then(|name| after.fields.get(&(ResourceAttribute::Properties, Some(name.clone()))));
    if let Some((identifier, field)) = identifier.zip(field)
        && matches!(change.action, Action::CreateThenDelete | Action::CreateThenForget)
        && entry.physical_id.as_ref() == Some(&field.value)
    {
        let detail = eco_format!(
            "{} is replaced and keeps its {identifier}, so the update will fail.",
            change.address
        );
        let warning = Diagnostic::warning("A replacement needs a new name", detail).at(field.span);
        context.report(
            warning.with_hint(eco_format!("Change {identifier} too, or leave it for AWS to choose.")),
        );
    }
}
