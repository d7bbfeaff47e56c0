//! Fills the table with one entry for each thing that a module declares.

use ecow::{EcoString, eco_format};
use planscope_config::address::AbsProvider;
use planscope_config::{ModuleId, ModuleNode};
use planscope_plan::{Address, Item};
use planscope_syntax::Span;

use super::{Declaration, DeclarationId, Declarations, Kind, Name};

pub(super) fn declare_all(declarations: &mut Declarations<'_>) {
    for node in &declarations.configuration.modules {
        declare_module(declarations, node);
    }
}

fn declare_module<'c>(declarations: &mut Declarations<'c>, node: &'c ModuleNode) {
    let module = &*node.module;
    let arguments = declarations.configuration.caller(node.id).map(|(_, call)| &call.arguments);
    let mut declare = |name, kind, span| declarations.declare(node.id, name, kind, Some(span));

    for provider in module.providers.values() {
        let alias = provider.address.alias.clone();
        let address = AbsProvider { module: node.path.clone(), source: provider.source.clone(), alias };
        declare(Name::Provider(address), Kind::Provider(Some(provider)), provider.span);
    }
    for (name, variable) in &module.variables {
        let argument = arguments.and_then(|arguments| arguments.get(name));
        declare(Name::Variable(name.clone()), Kind::Variable { variable, argument }, variable.span);
    }
    for (name, local) in &module.locals {
        declare(Name::Local(name.clone()), Kind::Local(local), local.span);
    }
    for (address, resource) in &module.resources {
        declare(Name::Resource(address.clone()), Kind::Resource(resource), resource.span);
    }
    for (address, action) in &module.actions {
        declare(Name::Action(address.clone()), Kind::Action(action), action.span);
    }
    for (name, call) in &module.calls {
        if let Some(child) = node.child(name) {
            declare(Name::ModuleStart(name.clone()), Kind::ModuleStart { call, child }, call.span);
            declare(Name::Module(name.clone()), Kind::ModuleEnd { call, child }, call.span);
        } else {
            declare(Name::Module(name.clone()), Kind::RemoteModule(call), call.span);
        }
    }
    for (name, output) in &module.outputs {
        declare(Name::Output(name.clone()), Kind::Output(output), output.span);
    }
    for (name, check) in &module.checks {
        declare(Name::Check(name.clone()), Kind::Check(check), check.span);
    }
}

impl<'c> Declarations<'c> {
    /// Adds a declaration, unless the module has one of that name already. Returns its id in either case.
    pub(super) fn declare(
        &mut self,
        module: ModuleId,
        name: Name,
        kind: Kind<'c>,
        span: Option<Span>,
    ) -> DeclarationId {
        *self.by_name.entry((module, name)).or_insert_with_key(|(_, name)| {
            let address = match name {
                Name::Provider(provider) => provider.into(),
                _ => Address::from(&self.configuration[module].path).child(name.item()),
            };
            self.entries.push(Declaration {
                module,
                kind,
                address,
                span,
                uses: Vec::new(),
                is_broken: false,
            });
            DeclarationId(self.entries.len() as u32 - 1)
        })
    }
}

impl Name {
    /// The name as an expression in its module writes it, such as `var.size`.
    pub(crate) fn text(&self) -> EcoString {
        eco_format!("{}", self.item())
    }

    pub(crate) fn item(&self) -> Item {
        match self {
            Self::Variable(name) => Item::Variable(name.clone()),
            Self::Local(name) => Item::Local(name.clone()),
            Self::Output(name) => Item::Output(name.clone()),
            Self::Check(name) => Item::Check(name.clone()),
            Self::ModuleStart(name) | Self::Module(name) => Item::Module(name.clone()),
            Self::Resource(resource) => Item::Resource(resource.clone()),
            Self::Action(action) => Item::Resource(action.clone()),
            Self::Provider(provider) => Address::from(provider).item().clone(),
        }
    }
}
