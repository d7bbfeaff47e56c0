//! The parameter values given for one side: those in a file, in any of the usual formats, and those given by name.

use std::collections::BTreeMap;

use ecow::EcoString;
use planscope_plan::NO_ECHO_MASK;
use planscope_syntax::json::{Kind, Node, Text};
use planscope_syntax::{Diagnostic, Side, Span};

use super::{ParameterDeclaration, Parameters};
use crate::Deployment;
use crate::context::Context;
use crate::document;
use crate::tree::{scalar, text};

pub(super) struct GivenValue {
    /// `None` means the deployed value: the entry has `UsePreviousValue`, or holds the mask of a `NoEcho` value.
    pub(super) value: Option<EcoString>,
    /// The `ResolvedValue` of an SSM parameter: what it held when the stack was deployed.
    pub(super) resolved: Option<EcoString>,
    /// The entry in the file, if it comes from one.
    pub(super) span: Option<Span>,
}

impl GivenValue {
    fn new(value: Option<EcoString>, span: Option<Span>) -> Self {
        Self { value, resolved: None, span }
    }
}

impl Parameters {
    pub(crate) fn read(
        declared: Vec<ParameterDeclaration>,
        deployment: &Deployment<'_>,
        side: Side,
        context: &mut Context<'_>,
    ) -> Self {
        let by_name = (deployment.parameters.iter())
            .map(|(name, value)| (name.into(), GivenValue::new(Some(value.into()), None)))
            .collect();
        let mut given = Self { declared, by_name, in_file: BTreeMap::new() };
        let Some(document) = deployment.parameter_file else { return given };
        let (file, root, _) = document::parse(document, side, context);
        if root.as_ref().is_some_and(|root| root.kind == Kind::Null) {
            let detail = format!("{} sets nothing, so each parameter takes its default.", document.path);
            let warning = Diagnostic::warning("Empty parameter file", detail);
            context.report_certain(warning.at(Span::new(file, 0, 0)));
        }
        root.iter().for_each(|root| given.read_entries(root, context));
        for declaration in given.declared.iter().filter(|it| it.no_echo) {
            if let Some(entry) = given.in_file.get_mut(&declaration.name.value) {
                entry.value.take_if(|value| value == NO_ECHO_MASK);
            }
        }
        given
    }

    pub(super) fn given(&self, name: &str) -> Option<&GivenValue> {
        self.by_name.get(name).or_else(|| self.in_file.get(name))
    }

    fn read_entries(&mut self, root: &Node, context: &mut Context<'_>) {
        // CodePipeline, Git sync and `describe-stacks` wrap the values.
        let stack = root.get("Stacks").and_then(|stacks| stacks.one_or_many().first()).unwrap_or(root);
        let wrapped = ["Parameters", "parameters"].into_iter().find_map(|key| stack.get(key));
        let values = wrapped.filter(|node| scalar(node).is_none()).unwrap_or(root);
        let entries: Vec<_> = match &values.kind {
            Kind::Null => Vec::new(),
            Kind::Object(_) => {
                values.members().iter().map(|(name, value)| (value.span, pair(name, value))).collect()
            }
            Kind::Array(entries) => entries.iter().map(|entry| (entry.span, listed(entry))).collect(),
            _ => vec![(values.span, None)],
        };
        for (span, entry) in entries {
            match entry {
                Some((name, given)) => drop(self.in_file.insert(name, given)),
                None => context.report_certain(invalid(span)),
            }
        }
    }
}

fn pair(name: &Text, value: &Node) -> Option<(EcoString, GivenValue)> {
    let parts = value.one_or_many().iter().map(scalar).collect::<Option<Vec<_>>>()?;
    Some((name.value.clone(), GivenValue::new(Some(parts.join(",").into()), Some(value.span))))
}

/// An entry of the AWS CLI's list: an object with `ParameterKey`, or `Name=value`.
fn listed(entry: &Node) -> Option<(EcoString, GivenValue)> {
    let span = Some(entry.span);
    if let Some(assignment) = scalar(entry) {
        let (name, value) = assignment.split_once('=')?;
        return Some((name.into(), GivenValue::new(Some(value.into()), span)));
    }
    let name = text(entry.get("ParameterKey")?)?;
    if entry.get("UsePreviousValue").and_then(scalar).is_some_and(|flag| flag == "true") {
        return Some((name.value, GivenValue::new(None, span)));
    }
    let (name, given) = pair(&name, entry.get("ParameterValue")?)?;
    Some((name, GivenValue { resolved: entry.get("ResolvedValue").and_then(scalar), ..given }))
}

fn invalid(span: Span) -> Diagnostic {
    Diagnostic::error("Invalid parameter file", "This is not a parameter's name with its value.")
        .at(span)
        .with_hint(r#"Write {"Name": "value"}, or [{"ParameterKey": "Name", "ParameterValue": "value"}]."#)
}
