//! Fills the table with one entry for each thing that a module declares.

use planscope_config::address::AbsProvider;
use planscope_config::{ModuleId, ModuleNode};
use planscope_plan::{Address, Item};
use planscope_syntax::Span;

use super::{Declaration, DeclarationId, Declarations, Kind};

pub(super) fn declare_module<'c>(declarations: &mut Declarations<'c>, node: &'c ModuleNode) {
    let module = &*node.module;
    let arguments = declarations.configuration.caller(node.id).map(|(_, call)| &call.arguments);
    let mut declare = |name, kind: Kind<'c>, span| match kind {
        // The call's name belongs to its end.
        Kind::ModuleStart { .. } => declarations.add_unnamed(node.id, name, kind, Some(span)),
        _ => declarations.declare(node.id, name, kind, Some(span)),
    };

    for provider in module.providers.values() {
        let alias = provider.address.alias.clone();
        let address = AbsProvider { module: node.path.clone(), source: provider.source.clone(), alias };
        declare(address.item(), Kind::Provider(Some(provider)), provider.span);
    }
    for (name, variable) in &module.variables {
        let argument = arguments.and_then(|arguments| arguments.get(name));
        declare(Item::Variable(name.clone()), Kind::Variable { variable, argument }, variable.span);
    }
    for (name, local) in &module.locals {
        declare(Item::Local(name.clone()), Kind::Local(local), local.span);
    }
    for (address, resource) in &module.resources {
        declare(Item::Resource(address.clone()), Kind::Resource(resource), resource.span);
    }
    for (address, action) in &module.actions {
        declare(Item::Resource(address.clone()), Kind::Action(action), action.span);
    }
    for (name, call) in &module.calls {
        if let Some(child) = node.child(name) {
            let start = declare(Item::Module(name.clone()), Kind::ModuleStart { call, child }, call.span);
            declare(Item::Module(name.clone()), Kind::ModuleEnd { call, child, start }, call.span);
        } else {
            declare(Item::Module(name.clone()), Kind::RemoteModule(call), call.span);
        }
    }
    for (name, output) in &module.outputs {
        declare(Item::Output(name.clone()), Kind::Output(output), output.span);
    }
    for (name, check) in &module.checks {
        declare(Item::Check(name.clone()), Kind::Check(check), check.span);
    }
}

impl<'c> Declarations<'c> {
    /// Adds a declaration, unless the module has one of that name already. Returns its id in either case.
    pub(super) fn declare(
        &mut self,
        module: ModuleId,
        name: Item,
        kind: Kind<'c>,
        span: Option<Span>,
    ) -> DeclarationId {
        self.find(module, name.clone()).unwrap_or_else(|| {
            let id = self.add_unnamed(module, name.clone(), kind, span);
            self.by_name.insert((module, name), id);
            id
        })
    }

    fn add_unnamed(
        &mut self,
        module: ModuleId,
        item: Item,
        kind: Kind<'c>,
        span: Option<Span>,
    ) -> DeclarationId {
        let address = Address::from(&self.configuration[module].path).child(item);
        self.entries.push(Declaration { module, kind, address, span, uses: Vec::new(), is_broken: false });
        DeclarationId(self.entries.len() as u32 - 1)
    }
}
