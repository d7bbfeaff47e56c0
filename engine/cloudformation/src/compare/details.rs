//! The details of a resource that both templates have: which fields change, and through what.

use std::collections::{BTreeMap, BTreeSet};

use planscope_plan::{ChangeDetail, ChangeSource, Evaluation, Recreation, ResourceAttribute};
use planscope_syntax::Span;
use planscope_value::{Path, Value};

use super::recreation::Rules;
use super::{Comparison, Fate};
use crate::context::Context;
use crate::evaluate::{Read, Section};
use crate::stack::{Evaluated, FieldKey};

/// One resource, evaluated three ways.
pub(super) struct Versions<'a> {
    pub(super) before: &'a Evaluated,
    /// The new template, as if every other resource stayed as it is deployed.
    pub(super) held: &'a Evaluated,
    pub(super) after: &'a Evaluated,
    pub(super) rules: Rules<'a>,
}

/// A detail, with the part of the property that decides its verdict.
pub(super) type Finding = (ChangeDetail, Path);

impl Comparison<'_> {
    pub(super) fn details(&self, versions: &Versions<'_>, context: &mut Context<'_>) -> Vec<Finding> {
        let keys: BTreeSet<&FieldKey> =
            versions.before.fields.keys().chain(versions.after.fields.keys()).collect();
        keys.into_iter().flat_map(|key| self.field_details(key, versions, context)).collect()
    }

    fn field_details(
        &self,
        key: &FieldKey,
        versions: &Versions<'_>,
        context: &mut Context<'_>,
    ) -> Vec<Finding> {
        let [before, held, after] = [versions.before, versions.held, versions.after].map(|it| it.value(key));
        let written = versions.after.fields.get(key).or_else(|| versions.after.dropped.get(key));
        let reads = written.map_or(&[][..], |field| &field.reads);
        let span = written.or_else(|| versions.before.fields.get(key)).map(|field| field.span);
        let is_edited = before != held;
        let is_doubtful = is_edited && !self.replaces_for_sure(key, versions, context);
        let finding = |source, evaluation, span, (from, to): (Option<&Value>, Option<&Value>)| {
            let (attribute, name) = key.clone();
            let (recreation, path) = match &name {
                Some(name) => versions.rules.judge(name, from, to),
                None if attribute == ResourceAttribute::Properties => {
                    (Recreation::Conditionally, Path::default())
                }
                None => (Recreation::Never, Path::default()),
            };
            // What a replaced resource brings is new whatever the stand-ins are.
            let is_own =
                matches!(source, ChangeSource::DirectModification | ChangeSource::ParameterReference(_));
            let rests_on_stand_in = is_doubtful && is_own && recreation == Recreation::Always;
            (ChangeDetail { attribute, name, recreation, evaluation, source, rests_on_stand_in, span }, path)
        };

        let mut findings = Vec::new();
        if is_edited {
            let parameters = self.changed_parameters(reads).into_iter();
            findings.extend(
                parameters
                    .map(|(source, span)| finding(source, Evaluation::Static, Some(span), (before, held))),
            );
        }
        for (source, (read, evaluation)) in self.changing_resources(reads) {
            let is_new = self.fates.get(&read.name) == Some(&Fate::Added);
            findings.push(finding(
                source,
                evaluation,
                Some(read.span),
                if is_new { (before, held) } else { (held, after) },
            ));
        }
        // Beside a certain cause AWS calls the edit itself dynamic, and with values it lists one for any new value.
        let has_certain_cause = findings.iter().any(|(detail, _)| detail.evaluation == Evaluation::Static);
        let direct = match is_edited {
            true if !has_certain_cause => Some((Evaluation::Static, (before, held))),
            true => Some((Evaluation::Dynamic, (before, after))),
            false => (self.has_values && before != after).then_some((Evaluation::Dynamic, (before, after))),
        };
        let mut direct = direct
            .map(|(evaluation, values)| finding(ChangeSource::DirectModification, evaluation, span, values));
        // An edit that replaces by itself stays certain, whatever else happens to the same property.
        if let Some((detail, _)) = direct.as_mut().filter(|_| is_edited) {
            let (own, _) =
                finding(ChangeSource::DirectModification, Evaluation::Static, span, (before, held));
            if findings.iter().all(|(other, _)| other.verdict() < own.verdict()) {
                *detail = own;
            }
        }
        direct.into_iter().chain(findings).collect()
    }

    fn changed_parameters(&self, reads: &[Read]) -> BTreeMap<ChangeSource, Span> {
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
        reads: &'r [Read],
    ) -> BTreeMap<ChangeSource, (&'r Read, Evaluation)> {
        let resources = reads.iter().rev().filter(|read| read.section == Section::Resources);
        let changing = resources.filter_map(|read| {
            let evaluation = match self.fates.get(&read.name)? {
                Fate::Added | Fate::Replaced => Evaluation::Static,
                Fate::MaybeReplaced => Evaluation::Dynamic,
                // With values AWS reads the deployed attribute, and so sees no change.
                Fate::Modified if read.attribute.is_some() && !self.has_values => Evaluation::Dynamic,
                Fate::Modified | Fate::Unchanged => return None,
            };
            let source = match &read.attribute {
                Some(attribute) => {
                    ChangeSource::ResourceAttribute(ecow::eco_format!("{}.{attribute}", read.name))
                }
                None => ChangeSource::ResourceReference(read.name.clone()),
            };
            Some((source, (read, evaluation)))
        });
        changing.collect()
    }
}
