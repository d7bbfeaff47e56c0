//! Checks the rules that span modules, such as a call's arguments against the child's variables.

use ecow::{EcoString, eco_format};
use planscope_address::{AbsInstance, InstanceKey, ModuleStep};
use planscope_syntax::hcl::{Expr, ExprKind};
use planscope_syntax::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use crate::address::LocalProvider;
use crate::rule::FlavorRule;
use crate::{Configuration, Import, ModuleCall, ModuleNode, PassedProvider, ProviderRef};

pub(super) fn configuration(configuration: &Configuration) -> Vec<Diagnostic> {
    let mut validator = Validator { configuration, diagnostics: Vec::new() };
    for node in &configuration.modules {
        if let Some((_, call)) = configuration.caller(node.id) {
            validator.arguments(call, node);
            validator.passed_providers(call, node);
            validator.own_providers(node);
        }
        validator.provider_references(node);
        validator.imports(node);
    }
    validator.root_outputs();
    validator.diagnostics
}

struct Validator<'a> {
    configuration: &'a Configuration,
    diagnostics: Vec<Diagnostic>,
}

impl Validator<'_> {
    fn root_outputs(&mut self) {
        let refused = FlavorRule::RootOutputsAreNeverDeprecated.holds(self.configuration.flavor);
        for output in
            self.configuration.root().module.outputs.values().filter(|it| refused && it.deprecated.is_some())
        {
            let detail = "Only the outputs of a module that another one calls can be deprecated.";
            self.diagnostics.push(Diagnostic::error("Deprecated root output", detail).at(output.span));
        }
    }

    fn arguments(&mut self, call: &ModuleCall, child: &ModuleNode) {
        let variables = &child.module.variables;
        for (name, argument) in call.arguments.iter().filter(|(name, _)| !variables.contains_key(*name)) {
            let detail = eco_format!("The module in {} has no variable \"{name}\".", child.source_folder());
            let error = Diagnostic::error("Unsupported argument", detail).at(argument.name.span);
            self.diagnostics.push(error.suggesting(name, variables.keys().map(EcoString::as_str)));
        }
        for variable in
            variables.values().filter(|it| it.default.is_none() && !call.arguments.contains_key(&it.name))
        {
            let detail = eco_format!("This module needs a value for \"{}\".", variable.name);
            let error = Diagnostic::error("Missing required argument", detail).at(call.header);
            self.diagnostics.push(error.with_label(variable.header, "declared here, with no default"));
        }
    }

    fn passed_providers(&mut self, call: &ModuleCall, child: &ModuleNode) {
        call.providers.iter().for_each(|passed| self.passed_provider(passed, child));
        let aliases = child.module.required_providers.values().flat_map(|it| &it.configuration_aliases);
        for alias in aliases.filter(|alias| call.providers.iter().all(|it| it.in_child.value != **alias)) {
            let detail = eco_format!("This module needs to be given the provider configuration {alias}.");
            let error = Diagnostic::error("Missing provider configuration", detail).at(call.header);
            self.diagnostics.push(error.with_hint(eco_format!("Add providers = {{ {alias} = … }}.")));
        }
    }

    fn passed_provider(&mut self, passed: &PassedProvider, child: &ModuleNode) {
        let PassedProvider { in_child, in_parent } = passed;
        let name = &in_child.value;
        if let Some(own) = child.module.providers.get(name).filter(|own| !own.is_empty()) {
            let detail = eco_format!("The module configures {name} itself, so it cannot be given one.");
            let error =
                Diagnostic::error("Cannot override a provider configuration", detail).at(in_child.span);
            self.diagnostics.push(error.with_label(own.header, "configured here"));
        }
        let wanted = child.module.provider_source(&name.name, self.configuration.flavor);
        if wanted != in_parent.source {
            let detail = eco_format!(
                "{} is {}, but the module's {name} is {wanted}.",
                in_parent.local,
                in_parent.source
            );
            let error = Diagnostic::error("Provider mismatch", detail).at(in_parent.span);
            self.diagnostics
                .push(error.with_hint("Give both modules the same source in required_providers."));
        }
    }

    /// Checks that no call above a provider block is repeated or has `depends_on`. A provider configuration
    /// has no instances, and must outlive its resources.
    fn own_providers(&mut self, node: &ModuleNode) {
        let Some(own) = node.module.providers.values().find(|own| !own.is_empty()) else { return };
        let configuration = self.configuration;
        let mut calls = std::iter::successors(configuration.caller(node.id), |(parent, _)| {
            configuration.caller(parent.id)
        });
        let restricted = calls.find_map(|(_, call)| {
            call.repetition.expr().map(|expr| expr.span).or(call.depends_on.first().map(|first| first.span))
        });
        if let Some(span) = restricted {
            let detail = eco_format!(
                "{} has a provider block, so no call that leads to it can use count, for_each, enabled or depends_on.",
                node.path
            );
            let error = Diagnostic::error("Module has its own provider", detail)
                .at(span)
                .with_label(own.header, "this one");
            self.diagnostics
                .push(error.with_hint("Configure the provider in the root module, and pass it in."));
        }
    }

    fn provider_references(&mut self, node: &ModuleNode) {
        let passed = node.module.calls.values().flat_map(|call| &call.providers);
        let references = node.module.used_providers().chain(passed.map(|passed| &passed.in_parent));
        for reference in references.filter(|reference| reference.local.alias.is_some()) {
            self.diagnostics
                .extend(self.aliased_reference(node, reference).map(|error| error.at(reference.span)));
        }
    }

    fn aliased_reference(&self, node: &ModuleNode, reference: &ProviderRef) -> Option<Diagnostic> {
        let local = &reference.local;
        let config = node.module.provider_config(reference);
        let passed = self.configuration.passed_to(node, reference).is_some();
        let required = node.module.required_providers.get(&local.name);
        // If the caller fails to pass an alias that the module asks for, the error is at the call.
        let asked_for =
            node.parent.is_some() && required.is_some_and(|it| it.configuration_aliases.contains(local));
        if config.is_none() && !passed && !asked_for {
            let (name, alias) = (&local.name, local.alias.as_ref()?);
            let hint = match node.parent {
                None => eco_format!("Add provider \"{name}\" {{ alias = \"{alias}\" }}."),
                Some(_) => {
                    "Aliases are not inherited. Pass it in with the module block's \"providers\".".into()
                }
            };
            let declared: Vec<String> = node.module.providers.keys().map(LocalProvider::to_string).collect();
            let detail = eco_format!("Nothing configures {local}.");
            let error = Diagnostic::error("Undeclared provider configuration", detail);
            return Some(
                error.with_hint(hint).suggesting(&local.to_string(), declared.iter().map(String::as_str)),
            );
        }
        let detail = match (config.is_some_and(|config| config.for_each.is_some()), reference.key.is_some()) {
            (true, false) => {
                eco_format!("{local} has for_each, so pick one instance, as in {local}[each.key].")
            }
            (false, true) => eco_format!("{local} has no for_each, so it takes no key."),
            _ => return None,
        };
        Some(Diagnostic::error("Invalid provider reference", detail))
    }

    fn imports(&mut self, node: &ModuleNode) {
        let mut targets: FxHashMap<AbsInstance, Span> = FxHashMap::default();
        for import in &node.module.imports {
            if node.parent.is_some() && !FlavorRule::ImportsInModules.holds(self.configuration.flavor) {
                let error = Diagnostic::error(
                    "Import in a child module",
                    "In OpenTofu, import blocks work only in the root module.",
                );
                self.diagnostics.push(
                    error.at(import.header).with_hint("Move it there, or choose the Terraform flavor."),
                );
                continue;
            }
            self.import_provider(node, import);
            let Some(target) = constant_target(import) else { continue };
            if let Some(first) = targets.insert(target.clone(), import.header) {
                let error = Diagnostic::error("Duplicate import", eco_format!("{target} is imported twice."));
                self.diagnostics.push(error.at(import.header).with_label(first, "also imported here"));
            }
        }
    }

    fn import_provider(&mut self, node: &ModuleNode, import: &Import) {
        let Some(span) = import.provider.span else { return };
        let agrees =
            |provider: &ProviderRef| provider.span.is_some() && provider.local == import.provider.local;
        let configured = node.module.resources.get(&import.to.resource);
        if !import.to.modules.is_empty() || configured.is_some_and(|resource| !agrees(&resource.provider)) {
            let detail =
                "An import names a provider only to generate configuration. Otherwise the resource decides.";
            let error = Diagnostic::error("Invalid provider in an import", detail).at(span);
            self.diagnostics.push(error.with_hint("Set \"provider\" in the resource block instead."));
        }
    }
}

/// The target of an import that has no `for_each` and only literal keys.
fn constant_target(import: &Import) -> Option<AbsInstance> {
    let key = |key: &Option<Expr>| match key.as_ref().map(|key| &key.kind) {
        None => Some(InstanceKey::None),
        Some(ExprKind::String(text)) => Some(InstanceKey::String(text.clone())),
        Some(ExprKind::Number(text)) => text.parse().ok().map(InstanceKey::Int),
        Some(_) => None,
    };
    let to = import.for_each.is_none().then_some(&import.to)?;
    let module =
        to.modules.iter().map(|(name, given)| Some(ModuleStep { name: name.clone(), key: key(given)? }));
    let (module, key) = (module.collect::<Option<_>>()?, key(&to.key)?);
    Some(AbsInstance { module, resource: to.resource.clone(), key })
}
