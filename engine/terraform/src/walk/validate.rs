//! Finds the errors that the real tools report before they plan, and so even in a block with no instances.

use itertools::chain;
use planscope_config::{Access, IgnoreChanges, ModuleId, Repetition, ReplaceTrigger, Resource};
use planscope_eval::Flavor;
use planscope_plan::EdgeKind;
use planscope_providers::manifest::Fit;
use planscope_syntax::hcl::{Expr, Traversal, TraversalStep};
use planscope_syntax::{Diagnostic, Span};
use planscope_value::{Type, Value};

use super::scope::EvalSite;
use super::{Walk, unknown, variables};
use crate::declarations::{DeclarationId, Kind, Use};
use crate::guesses::with_secrets_guessed;

impl Walk<'_> {
    /// Evaluates a declaration for no instance in particular, with every input unknown.
    pub(super) fn validate(&self, id: DeclarationId) -> Result<(), Diagnostic> {
        let declaration = &self.declarations[id];
        let place = EvalSite::anywhere_in(declaration.module);
        let attempt = |expr: Option<&Expr>| expr.map_or(Ok(()), |expr| self.evaluate(expr, place).map(drop));
        match declaration.kind {
            Kind::Variable { variable, argument: Some(argument) } => {
                let parent =
                    self.declarations.configuration[declaration.module].parent.unwrap_or(declaration.module);
                let value = self.evaluate(&argument.expr, EvalSite::anywhere_in(parent))?;
                let span = argument.expr.span;
                let fit = |value| {
                    variables::finish(variable, Some(value), span, false, self.flavor(), &self.budget)
                        .map(drop)
                };
                fit(value.clone()).or_else(|error| with_secrets_guessed(&value).map_or(Err(error), fit))
            }
            Kind::Local(local) => attempt(Some(&local.expr)),
            Kind::Output(output) => attempt(Some(&output.expr)),
            Kind::ModuleStart { call, .. } => attempt(call.repetition.expr()),
            Kind::Resource(resource) => {
                attempt(resource.repetition.expr())?;
                let resource_type = match self.types.of_block(&resource.provider.source, &resource.address) {
                    Err(_) if self.types.fit(&resource.provider.source) != Fit::Whole => return Ok(()),
                    found => found.map_err(|error| error.at(resource.header))?,
                };
                let rules = self.resource_rules(id, resource, &resource_type);
                self.decode(&resource.body, resource.header, rules, place).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Runs the checks that need schemas but no values.
    pub(super) fn check_statically(&mut self, id: DeclarationId) {
        let declaration = &self.context.declarations[id];
        let mut errors: Vec<Diagnostic> =
            declaration.uses.iter().filter_map(|used| self.misread_resource(used)).collect();
        if let Some(resource) = declaration.resource() {
            errors.extend(self.misnamed_ignored(resource));
            if self.flavor() == Flavor::OpenTofu {
                errors.extend(self.misnamed_triggers(declaration.module, resource));
                errors.extend(winrm_connections(resource));
            }
            let itself = unknown(self.type_of(resource).unwrap_or(Type::Dynamic), &declaration.address);
            let place = EvalSite::anywhere_in(declaration.module).with_self(&itself);
            for provisioner in &resource.provisioners {
                let bodies = chain!([&provisioner.body], &provisioner.connection, &resource.connection);
                let arguments = bodies.flat_map(|body| &body.attributes);
                errors.extend(arguments.filter_map(|argument| self.evaluate(&argument.expr, place).err()));
            }
        }
        errors.into_iter().for_each(|error| self.report(error));
    }

    /// Reports the undeclared names in the `dynamic` blocks that had an element.
    pub(super) fn check_dynamic_contents(&mut self) {
        let (expanded, mut errors) = (self.values.expanded_blocks.take(), Vec::new());
        let is_expanded = |dynamic: Option<Span>| dynamic.is_some_and(|header| expanded.contains(&header));
        self.declarations.report_undeclared(
            is_expanded,
            |it| self.assumptions.given(it).is_some(),
            &mut errors,
        );
        errors.into_iter().for_each(|error| self.report(error));
    }

    /// The type of the resource's objects, if it has a schema that can be trusted to list every attribute.
    fn type_of(&self, resource: &Resource) -> Option<Type> {
        if self.types.fit(&resource.provider.source) != Fit::Whole {
            return None;
        }
        Some(self.types.of_block(&resource.provider.source, &resource.address).ok()?.schema()?.ty.clone())
    }

    /// The error for a reference that lacks an instance key, has one too many, or names an attribute that the
    /// type lacks. Not even `try` hides these.
    fn misread_resource(&self, used: &Use) -> Option<Diagnostic> {
        let resource = self.declarations[used.target].resource()?;
        let (address, span) = (&resource.address, used.reason.span?);
        if used.reason.kind == EdgeKind::ReplaceTriggeredBy {
            return None;
        }
        let name = used.rest.first().and_then(TraversalStep::attribute);
        match (&resource.repetition, used.key.is_none(), name) {
            (Repetition::Single | Repetition::Enabled(_), false, _) => {
                let detail = format!("{address} has neither count nor for_each, so it is a single object.");
                Some(
                    Diagnostic::error("Unexpected instance key", detail)
                        .at(span)
                        .with_hint("Remove the brackets."),
                )
            }
            (Repetition::Count(_), true, Some(name)) => {
                let detail = format!("{address} has count, so it is a list of instances.");
                let hint = format!("Pick one with {address}[0].{name}, or all with {address}[*].{name}.");
                Some(Diagnostic::error("Missing instance key", detail).at(span).with_hint(hint))
            }
            // With `for_each`, the `x` in `aws_vpc.a.x` may be an instance key, so it is not checked as an attribute.
            (Repetition::ForEach(_), true, _) | (_, _, None) => None,
            (_, _, Some(name)) => {
                lacks(&self.type_of(resource)?, name, resource).map(|error| error.at(used.rest[0].span))
            }
        }
    }

    fn misnamed_ignored(&self, resource: &Resource) -> Vec<Diagnostic> {
        let Some(IgnoreChanges::Paths(paths)) = &resource.lifecycle.ignore_changes else { return Vec::new() };
        let Some(ty) = self.type_of(resource) else { return Vec::new() };
        let object = Value::unknown(ty.clone(), planscope_value::Origin::new("", ""));
        let check = |path: &Traversal| match object.attribute(&path.root.text) {
            Some(attribute) => planscope_eval::traverse(attribute, &path.steps).err(),
            None => lacks(&ty, &path.root.text, resource).map(|error| error.at(path.root.span)),
        };
        paths.iter().filter_map(check).collect()
    }

    /// An error for each `replace_triggered_by` that names an attribute which the watched type lacks.
    fn misnamed_triggers(&self, module: ModuleId, resource: &Resource) -> Vec<Diagnostic> {
        let check = |trigger: &ReplaceTrigger| {
            let Access::Attribute(name) = trigger.path.first()? else { return None };
            let watched = self.declarations.configuration[module].module.resources.get(&trigger.resource)?;
            Some(lacks(&self.type_of(watched)?, &name.text, watched)?.at(name.span))
        };
        resource.lifecycle.replace_triggered_by.iter().filter_map(check).collect()
    }
}

fn winrm_connections(resource: &Resource) -> impl Iterator<Item = Diagnostic> {
    let connections = resource.provisioners.iter().flat_map(|it| &it.connection).chain(&resource.connection);
    let types = connections.filter_map(|body| body.attribute("type"));
    types.filter(|it| it.expr.as_str().is_some_and(|name| name == "winrm")).map(|it| {
        let warning =
            Diagnostic::warning("WinRM is no longer supported", "OpenTofu 1.13 cannot connect with it.");
        warning.at(it.span).with_hint("Connect with SSH.")
    })
}

fn lacks(ty: &Type, name: &str, resource: &Resource) -> Option<Diagnostic> {
    let attributes = ty.attributes().filter(|attributes| !attributes.contains_key(name))?;
    let error = Diagnostic::error(
        "Unsupported attribute",
        format!("{} has no attribute \"{name}\".", resource.address.type_name),
    );
    Some(
        error
            .with_hint("Check the provider's documentation for its name.")
            .suggesting(name, attributes.keys().map(|name| name.as_str())),
    )
}
