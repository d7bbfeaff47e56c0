//! Which expressions of each kind of declaration count as its references.

use planscope_address::{Item, Reference};
use planscope_config::{Condition, ModuleCall, ProviderRef, Repetition, Resource};
use planscope_eval::Flavor;
use planscope_plan::EdgeKind;
use planscope_syntax::Diagnostic;

use super::references::{Allowed, Resolver};
use super::{Declaration, Declarations, Kind, Use};

pub(super) fn resolve_all(declarations: &mut Declarations<'_>, diagnostics: &mut Vec<Diagnostic>) {
    // Resolving adds declarations for missing names and for providers without a block. Those use nothing, so
    // the loop need not reach them.
    for id in declarations.ids() {
        Resolver::new(declarations, id, diagnostics).declaration();
    }
    resolve_imports(declarations, diagnostics);
    link_modules(declarations);
}

/// Makes each resource wait for whatever the `import` blocks that target it refer to.
fn resolve_imports(declarations: &mut Declarations<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let configuration = declarations.configuration;
    let modules = configuration
        .modules
        .iter()
        .filter(|it| it.parent.is_none() || configuration.flavor == Flavor::Terraform);
    for (node, import) in
        modules.flat_map(|node| node.module.imports.iter().map(move |import| (node, import)))
    {
        let target = declarations.find_resource(&import.to.config_within(&node.path));
        declarations.imports.entry(target).or_default().push((node.id, import));
        let Some(id) = target else { continue };
        let mut resolver = Resolver::new(declarations, id, diagnostics);
        resolver.module = node.id;
        resolver.exprs(&import.for_each, EdgeKind::Import);
        resolver.allowed.each = import.for_each.is_some();
        resolver.exprs(import.id.iter().chain(&import.identity).chain(import.to.keys()), EdgeKind::Import);
    }
}

/// Everything in a module waits for the module's start, and the module's end waits for all of it.
fn link_modules(declarations: &mut Declarations<'_>) {
    for id in declarations.ids() {
        let Declaration { module, kind, span, .. } = declarations[id];
        if let Kind::ModuleEnd { call, start, .. } = kind {
            let used = Use::new(start, EdgeKind::ModuleContents, Some(call.header));
            declarations.entries[id.index()].uses.push(used);
        }
        if let Some(end) = declarations.end_of(module)
            && let Kind::ModuleEnd { call, start, .. } = declarations[end].kind
        {
            declarations.entries[id.index()].uses.push(Use::new(
                start,
                EdgeKind::InModule,
                Some(call.header),
            ));
            declarations.entries[end.index()].uses.push(Use::new(id, EdgeKind::ModuleContents, span));
        }
    }
}

impl<'c> Resolver<'_, 'c> {
    fn declaration(&mut self) {
        match self.declarations[self.owner].kind {
            Kind::Variable { variable, argument } => {
                self.conditions(&variable.validations);
                if let Some((parent, call)) = self.declarations.configuration.caller(self.module) {
                    self.module = parent.id;
                    self.allowed = Allowed::of(&call.repetition);
                    self.exprs(argument.map(|argument| &argument.expr), EdgeKind::Reference);
                }
            }
            Kind::Local(local) => self.exprs([&local.expr], EdgeKind::Reference),
            Kind::Output(output) => {
                self.exprs([&output.expr], EdgeKind::Reference);
                self.conditions(&output.preconditions);
                self.depends_on(&output.depends_on);
            }
            Kind::Resource(resource) => self.resource(resource),
            Kind::Action(action) => {
                self.repetition(&action.repetition);
                self.provider(&action.provider);
                self.allowed.caller = true;
                self.body(&action.body, EdgeKind::Reference);
            }
            Kind::Check(check) => {
                self.check = Some(&check.name);
                self.conditions(&check.asserts);
                let name = check.data.clone().map(Item::Resource);
                if let Some(data) = name.and_then(|name| self.declarations.find(self.module, name)) {
                    self.add(Use::new(data, EdgeKind::NestedData, self.declarations[data].span));
                }
            }
            Kind::Provider(Some(provider)) => {
                self.exprs(&provider.for_each, EdgeKind::Repetition);
                self.allowed.each = provider.for_each.is_some();
                self.body(&provider.body, EdgeKind::Reference);
            }
            Kind::ModuleStart { call, .. } => self.call(call),
            Kind::RemoteModule(call) => {
                self.call(call);
                self.exprs(call.arguments.values().map(|argument| &argument.expr), EdgeKind::Reference);
            }
            Kind::Provider(None) | Kind::ModuleEnd { .. } | Kind::Missing => {}
        }
    }

    fn resource(&mut self, resource: &'c Resource) {
        let lifecycle = &resource.lifecycle;
        self.check = resource.check.as_ref();
        // It also guards instances that are gone, so it cannot use `count` or `each`.
        self.exprs(lifecycle.prevent_destroy.iter().map(|it| &it.expr), EdgeKind::Reference);
        self.repetition(&resource.repetition);
        self.body(&resource.body, EdgeKind::Reference);
        self.depends_on(&resource.depends_on);
        self.conditions(&lifecycle.preconditions);
        self.exprs(
            lifecycle.replace_triggered_by.iter().map(|trigger| &trigger.expr),
            EdgeKind::ReplaceTriggeredBy,
        );
        self.provider(&resource.provider);

        self.allowed.itself = true;
        self.conditions(&lifecycle.postconditions);
        let connections = resource.provisioners.iter().flat_map(|provisioner| &provisioner.connection);
        let bodies = resource.provisioners.iter().map(|provisioner| &provisioner.body);
        for body in bodies.chain(connections).chain(&resource.connection) {
            self.body(body, EdgeKind::Provisioner);
        }
        self.allowed.itself = false;
        for trigger in &lifecycle.action_triggers {
            let keys = trigger.actions.iter().flat_map(|action| &action.key);
            self.exprs(keys.chain(&trigger.condition), EdgeKind::AfterTrigger);
        }
    }

    fn call(&mut self, call: &ModuleCall) {
        self.repetition(&call.repetition);
        self.depends_on(&call.depends_on);
        self.exprs(call.providers.iter().flat_map(|passed| &passed.in_parent.key), EdgeKind::Reference);
    }

    /// Resolves the `count` or `for_each` expression, and allows `count.index` or `each` in the expressions after it.
    fn repetition(&mut self, repetition: &Repetition) {
        self.exprs(repetition.expr(), EdgeKind::Repetition);
        self.allowed = Allowed::of(repetition);
    }

    fn conditions(&mut self, conditions: &[Condition]) {
        let exprs = conditions.iter().flat_map(|rule| [&rule.condition, &rule.error_message]);
        self.exprs(exprs, EdgeKind::Condition);
    }

    fn depends_on(&mut self, references: &[Reference]) {
        for reference in references {
            self.reference(reference.clone(), EdgeKind::DependsOn);
        }
    }

    fn provider(&mut self, reference: &'c ProviderRef) {
        self.exprs(&reference.key, EdgeKind::Reference);
        let Some(resolved) = self.declarations.configuration.resolve_provider(self.module, reference) else {
            return;
        };
        let target =
            self.declarations.declare(resolved.module, resolved.address.item(), Kind::Provider(None), None);
        let span =
            reference.span.or(self.declarations[self.owner].resource().map(|resource| resource.header));
        self.add(Use::new(target, EdgeKind::Provider, span));
    }
}
