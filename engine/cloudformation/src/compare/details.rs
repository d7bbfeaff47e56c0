//! The change details of a resource that both templates have: which fields change, and what causes that.

use std::collections::BTreeMap;

use ecow::eco_format;
use planscope_plan::{ChangeDetail, ChangeSource, Evaluation, Recreation, ResourceAttribute, Section};
use planscope_syntax::Span;
use planscope_value::{Path, Value};

use super::recreation::ReplacementRules;
use super::{Comparison, ResourceOutcome};
use crate::context::Context;
use crate::evaluate::Dependency;
use crate::stack::{EvaluatedResource, FieldKey};

/// One resource, evaluated three ways.
pub(super) struct ResourceVersions<'a> {
    pub(super) before: &'a EvaluatedResource,
    /// The new template, evaluated as if every other resource stayed as it is deployed.
    pub(super) isolated: &'a EvaluatedResource,
    pub(super) after: &'a EvaluatedResource,
    pub(super) rules: ReplacementRules<'a>,
}

/// A detail, with the path inside the property that decides whether it replaces.
pub(super) type DetailAtPath = (ChangeDetail, Path);

impl Comparison<'_> {
    pub(super) fn field_details(
        &self,
        key: &FieldKey,
        versions: &ResourceVersions<'_>,
        context: &mut Context<'_>,
    ) -> Vec<DetailAtPath> {
        let [before, isolated, after] =
            [versions.before, versions.isolated, versions.after].map(|it| it.value(key));
        let written = versions.after.written_field(key);
        let reads = written.map_or(&[][..], |field| &field.reads);
        let span = written.or_else(|| versions.before.fields.get(key)).map(|field| field.span);
        let is_edited = before != isolated;
        let is_doubtful = is_edited && !self.replaces_for_sure(key, versions, context);
        let detail_for = |source, evaluation, span, values: [Option<&Value>; 2]| {
            let (attribute, name) = key.clone();
            let (recreation, path) = match &name {
                Some(name) => versions.rules.recreation(name, values),
                None if attribute == ResourceAttribute::Properties => {
                    (Recreation::Conditionally, Path::default())
                }
                None => (Recreation::Never, Path::default()),
            };
            // A value from a replaced resource is new whatever the stand-ins are.
            let is_own =
                matches!(source, ChangeSource::DirectModification | ChangeSource::ParameterReference(_));
            let rests_on_stand_in = is_doubtful && is_own && recreation == Recreation::Always;
            (ChangeDetail { attribute, name, recreation, evaluation, source, rests_on_stand_in, span }, path)
        };

        let mut details = Vec::new();
        if is_edited {
            for (source, span) in self.changed_parameters(reads) {
                details.push(detail_for(source, Evaluation::Static, Some(span), [before, isolated]));
            }
        }
        for (source, (read, evaluation)) in self.changing_resources(reads) {
            let is_new = self.outcomes.get(&read.name) == Some(&ResourceOutcome::Added);
            let values = if is_new { [before, isolated] } else { [isolated, after] };
            details.push(detail_for(source, evaluation, Some(read.span), values));
        }
        // AWS calls a direct edit dynamic if the field also has a static cause. With property values, it lists a
        // direct edit for any new value.
        let has_certain_cause = details.iter().any(|(detail, _)| detail.evaluation == Evaluation::Static);
        let direct =
            |evaluation, values| detail_for(ChangeSource::DirectModification, evaluation, span, values);
        let direct = match is_edited.then(|| direct(Evaluation::Static, [before, isolated])) {
            // An edit that forces a replacement by itself stays static, whatever else happens to the property.
            Some(own) if details.iter().all(|(other, _)| other.verdict() < own.0.verdict()) => Some(own),
            Some(own) if !has_certain_cause => Some(own),
            None if !self.has_values || before == after => None,
            _ => Some(direct(Evaluation::Dynamic, [before, after])),
        };
        direct.into_iter().chain(details).collect()
    }

    fn changed_parameters(&self, reads: &[Dependency]) -> BTreeMap<ChangeSource, Span> {
        let previous = |name| self.deployed.stack.and_then(|stack| stack.scope.parameters.get(name));
        let all = reads
            .iter()
            .rev()
            .flat_map(|read| self.after.parameters_behind(read).map(|name| (name, read.span)));
        all.filter(|&(name, _)| previous(name) != self.after.scope.parameters.get(name))
            .map(|(name, span)| (ChangeSource::ParameterReference(name.clone()), span))
            .collect()
    }

    pub(super) fn changing_resources<'r>(
        &self,
        reads: &'r [Dependency],
    ) -> BTreeMap<ChangeSource, (&'r Dependency, Evaluation)> {
        let resources = reads.iter().rev().filter(|read| read.section == Section::Resources);
        let changing = resources.filter_map(|read| {
            let evaluation = match self.outcomes.get(&read.name)? {
                ResourceOutcome::Added | ResourceOutcome::Replaced => Evaluation::Static,
                ResourceOutcome::MaybeReplaced => Evaluation::Dynamic,
                // With property values, AWS reads the deployed attribute and so sees no change.
                ResourceOutcome::Modified if read.attribute.is_some() && !self.has_values => {
                    Evaluation::Dynamic
                }
                ResourceOutcome::Modified | ResourceOutcome::Unchanged => return None,
            };
            let source = match &read.attribute {
                Some(attribute) => ChangeSource::ResourceAttribute {
                    resource: read.name.clone(),
                    entity: eco_format!("{}.{attribute}", read.name),
                },
                None => ChangeSource::ResourceReference(read.name.clone()),
            };
            Some((source, (read, evaluation)))
        });
        changing.collect()
    }
}
