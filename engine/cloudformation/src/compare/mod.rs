//! Compares the two stacks resource by resource, each after those that it refers to.

mod certainty;
mod deployed;
mod details;
mod record;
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
pub(crate) use record::PROVIDER;

use self::deployed::written_value;
use self::details::{Finding, Versions};
use self::record::Record;
use self::recreation::Rules;
use crate::context::Context;
use crate::evaluate::{Read, unknown};
use crate::schemas::NESTED_STACK;
use crate::stack::{Evaluated, Stack};
use crate::template::{Named, Resource};

pub(crate) struct Comparison<'a> {
    deployed: &'a Deployed<'a>,
    after: &'a Stack,
    has_values: bool,
    updates_nested_stacks: bool,
    fates: BTreeMap<EcoString, Fate>,
    evaluated: BTreeMap<EcoString, Evaluated>,
    pub(crate) changes: BTreeMap<EcoString, (Change, StackEntry)>,
}

/// What happens to a resource of the new template, as those that refer to it see it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Unchanged,
    Modified,
    MaybeReplaced,
    Replaced,
    Added,
}

impl<'a> Comparison<'a> {
    pub(crate) fn new(deployed: &'a Deployed<'a>, after: &'a Stack, context: &mut Context<'_>) -> Self {
        let plain = Self::run(deployed, after, false, context);
        let changes = || plain.changes.values().map(|(change, _)| change);
        let is_idle_stack =
            |change: &Change| change.action == Action::NoOp && change.address.type_name == NESTED_STACK;
        // An update reaches every nested stack, once there is an update at all.
        match changes().any(is_idle_stack) && changes().any(|change| change.action != Action::NoOp) {
            true => Self::run(deployed, after, true, context),
            false => plain,
        }
    }

    fn run(
        deployed: &'a Deployed<'a>,
        after: &'a Stack,
        updates_nested_stacks: bool,
        context: &mut Context<'_>,
    ) -> Self {
        let mut comparison = Self {
            deployed,
            after,
            has_values: context.options.property_values,
            updates_nested_stacks,
            fates: BTreeMap::new(),
            evaluated: BTreeMap::new(),
            changes: BTreeMap::new(),
        };
        for (name, declared) in
            after.order.iter().filter_map(|name| after.template.resources.get_key_value(name))
        {
            comparison.compare(name, declared, context);
        }
        if let Some(before) = deployed.stack {
            for (name, declared) in &before.template.resources {
                if before.resource(name).is_some()
                    && after.resource(name).is_none()
                    && !may_stay(name, before, after)
                {
                    comparison.remove(name, declared, before, context);
                }
            }
        }
        comparison
    }

    /// What a reference in the new template gives.
    fn value(&self, read: &Read, context: &mut Context<'_>) -> Value {
        let changed = self.evaluated.get(&read.name).zip(self.deployed.type_of(&read.name));
        match (self.fates.get(&read.name), changed) {
            (Some(Fate::Modified), Some((resource, type_name))) if !self.has_values => {
                let written = written_value(resource, type_name, read.attribute.as_deref(), context);
                written.cloned().unwrap_or_else(|| self.deployed.value(read, context))
            }
            (Some(Fate::Unchanged | Fate::Modified), _) => self.deployed.value(read, context),
            _ => unknown(read, context),
        }
    }

    fn compare(&mut self, name: &EcoString, declared: &Named<Resource>, context: &mut Context<'_>) {
        let after = self.after.evaluate(name, &|read, context| self.value(read, context), context);
        for attribute in [ResourceAttribute::DeletionPolicy, ResourceAttribute::UpdateReplacePolicy] {
            record::policy(&after, &declared.item.type_name.value, attribute, context);
        }
        let before = self.deployed.resources.get(name);
        let record = Record {
            name,
            declared,
            before,
            after: Some(&after),
            findings: before
                .map(|before| self.findings(name, declared, before, &after, context))
                .unwrap_or_default(),
            physical_id: self.physical_id(name, context),
            reason: before.is_none().then(|| record::reason(name, true, self.deployed.stack, self.after)),
        };
        let (change, entry) = record.finish(context);
        warn_of_name_clash(&change, &entry, &after, context);
        let fate = match (change.action, entry.recreation()) {
            (Action::Create, _) => Fate::Added,
            (Action::NoOp, _) => Fate::Unchanged,
            (_, Recreation::Never) => Fate::Modified,
            (_, Recreation::Conditionally) => Fate::MaybeReplaced,
            (_, Recreation::Always) => Fate::Replaced,
        };
        self.fates.insert(name.clone(), fate);
        self.evaluated.insert(name.clone(), after);
        self.changes.insert(name.clone(), (change, entry));
    }

    fn findings(
        &self,
        name: &EcoString,
        declared: &Named<Resource>,
        before: &Evaluated,
        after: &Evaluated,
        context: &mut Context<'_>,
    ) -> Vec<Finding> {
        let written = &declared.item.type_name;
        let type_name = written.value.as_str();
        if let Some(old) = self.deployed.type_of(name).filter(|old| *old != type_name) {
            let detail =
                eco_format!("{name} is deployed as {old}, and an update cannot change a resource's type.");
            let error = Diagnostic::error("Changed resource type", detail).at(written.span);
            context.report(error.with_hint("Give the new resource another logical id."));
        }
        let is_changing = |read: &Read| self.fates.get(&read.name) != Some(&Fate::Unchanged);
        let held = (self.after.dependencies(name).any(is_changing))
            .then(|| self.after.evaluate(name, &|read, context| self.deployed.value(read, context), context));
        let rules = Rules { type_name, schema: context.schemas.get(type_name) };
        let mut findings =
            self.details(&Versions { before, held: held.as_ref().unwrap_or(after), after, rules }, context);
        if findings.is_empty() && self.updates_nested_stacks && type_name == NESTED_STACK {
            let automatic = ChangeDetail {
                attribute: ResourceAttribute::Properties,
                name: None,
                recreation: Recreation::Never,
                evaluation: Evaluation::Dynamic,
                source: ChangeSource::Automatic,
                rests_on_stand_in: false,
                span: Some(declared.name),
            };
            findings.push((automatic, Path::default()));
        }
        findings
    }

    fn remove(
        &mut self,
        name: &EcoString,
        declared: &Named<Resource>,
        before: &Stack,
        context: &mut Context<'_>,
    ) {
        // With values, AWS resolves no reference of a resource that it removes.
        let unresolved = self.has_values.then(|| before.evaluate(name, &unknown, context));
        let record = Record {
            name,
            declared,
            before: unresolved.as_ref().or(self.deployed.resources.get(name)),
            after: None,
            findings: Vec::new(),
            physical_id: self.physical_id(name, context),
            reason: Some(record::reason(name, false, Some(self.after), self.after)),
        };
        self.changes.insert(name.clone(), record.finish(context));
    }

    fn physical_id(&self, name: &str, context: &Context<'_>) -> Option<Value> {
        written_value(self.deployed.resources.get(name)?, self.deployed.type_of(name)?, None, context)
            .cloned()
    }
}

/// The change set is valid, but its update fails: the new resource cannot take a name that the old one holds.
fn warn_of_name_clash(change: &Change, entry: &StackEntry, after: &Evaluated, context: &mut Context<'_>) {
    let identifier =
        context.schemas.get(&change.address.type_name).and_then(|schema| schema.identifier.as_ref());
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
