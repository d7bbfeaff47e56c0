//! What one side's declarations are given and what they come to, for comparing them with the other's.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::hash::Hash;

use planscope_config::Repetition;
use planscope_config::address::{InstanceKey, Mode};
use planscope_syntax::hcl::{Body, Expr};
use planscope_syntax::{Sources, Span};
use planscope_value::{AssumptionId, Marks, Value};

use super::choices::{Choice, Reader, digest};
use super::users::ignored_spans;
use crate::declarations::{DeclarationId, Kind};
use crate::walk::expansion::Repeat;
use crate::walk::scope::{Place, World};
use crate::walk::trace::key_step;
use crate::walk::values::InstanceId;

/// The most instances of one block or module that are compared.
pub(super) const MAX_INSTANCES: usize = 50;

/// One side, as it was evaluated.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub(super) world: World<'a>,
    pub(super) stand_in: &'a dyn Fn(&Marks) -> Option<AssumptionId>,
    pub(super) sources: &'a Sources,
}

impl<'a> Side<'a> {
    pub(super) fn modules(self, id: DeclarationId) -> Vec<InstanceId> {
        let mut modules = self.world.values.instances_of(self.world.declarations[id].module);
        modules.truncate(MAX_INSTANCES);
        modules
    }

    pub(super) fn header(self, id: DeclarationId) -> Span {
        let declaration = &self.world.declarations[id];
        match declaration.kind {
            Kind::Resource(resource) => resource.header,
            Kind::RemoteModule(call) | Kind::ModuleStart { call, .. } => call.header,
            _ => declaration.span.unwrap_or(Span::new(planscope_syntax::FileId::NONE, 0, 0)),
        }
    }

    /// `None` for what has no `count` or `for_each` to have, and for what was not planned.
    pub(super) fn repeats(self, id: DeclarationId, module: InstanceId) -> Option<&'a [Repeat]> {
        Some(&self.world.values.expansion(module, id)?.repeats)
    }

    /// The stand-in that leaves a block or a module call with no instances.
    pub(super) fn suppressed_by(self, id: DeclarationId, module: InstanceId) -> Option<AssumptionId> {
        let expansion = self.world.values.expansion(module, id).filter(|it| it.repeats.is_empty())?;
        (self.stand_in)(&expansion.marks)
    }

    /// Whether it is a data source whose result was made up.
    pub(super) fn is_stand_in_query(self, id: DeclarationId, module: InstanceId) -> bool {
        let declaration = &self.world.declarations[id];
        let own = self
            .world
            .assumptions
            .find(&declaration.address)
            .and_then(|it| (self.stand_in)(&Marks::assuming(it)));
        declaration.resource().is_some_and(|it| it.address.mode == Mode::Data)
            && own.is_some()
            && self.world.values.get(module, id).is_some_and(Value::is_provisional)
    }

    /// What one instance came to.
    pub(super) fn outcome(self, id: DeclarationId, module: InstanceId, key: &InstanceKey) -> Option<Value> {
        let values = self.world.values;
        if let Kind::RemoteModule(call) = self.world.declarations[id].kind {
            return Some(
                values
                    .calls
                    .get(&values[module].address.child(call.name.clone(), key.clone()))?
                    .inputs
                    .clone(),
            );
        }
        values.get(module, id)?.part(key_step(key).as_slice())
    }

    fn repetition(self, id: DeclarationId) -> Option<&'a Expr> {
        let repetition: &Repetition = match self.world.declarations[id].kind {
            Kind::Resource(resource) => &resource.repetition,
            Kind::RemoteModule(call) | Kind::ModuleStart { call, .. } => &call.repetition,
            _ => return None,
        };
        repetition.expr()
    }

    /// What sets its value: a body, or else some named expressions.
    fn contents(self, id: DeclarationId) -> (Option<&'a Body>, Vec<(&'a str, &'a Expr)>) {
        match self.world.declarations[id].kind {
            Kind::Resource(resource) => (Some(&resource.body), Vec::new()),
            Kind::Provider(provider) => (provider.map(|it| &it.body), Vec::new()),
            Kind::Local(local) => (None, vec![("", &local.expr)]),
            Kind::Output(output) => (None, vec![("", &output.expr)]),
            Kind::Variable { argument, .. } => (None, Vec::from_iter(argument.map(|it| ("", &it.expr)))),
            Kind::RemoteModule(call) | Kind::ModuleStart { call, .. } => {
                let own = call.source.iter().chain(&call.version).map(|expr| ("", expr));
                (None, own.chain(call.arguments.iter().map(|(name, it)| (name.as_str(), &it.expr))).collect())
            }
            _ => (None, Vec::new()),
        }
    }

    pub(super) fn exprs(self, id: DeclarationId) -> Vec<&'a Expr> {
        let (body, named) = self.contents(id);
        let mut exprs: Vec<&Expr> =
            named.into_iter().map(|(_, expr)| expr).chain(self.repetition(id)).collect();
        let mut bodies = Vec::from_iter(body);
        while let Some(body) = bodies.pop() {
            exprs.extend(body.attributes.iter().map(|attribute| &attribute.expr));
            bodies.extend(body.blocks.iter().map(|block| &block.body));
        }
        exprs
    }

    /// What `read` makes of one instance. `None` if that met a value that is known only after apply.
    fn read<T>(
        self,
        id: DeclarationId,
        module: InstanceId,
        repeat: Option<&Repeat>,
        read: impl FnOnce(&Reader<'_>) -> T,
    ) -> Option<T> {
        let instance = &self.world.values[module];
        // A variable's argument is written in the calling module.
        let (module, repeat) = match (self.world.declarations[id].kind, instance.parent) {
            (Kind::Variable { .. }, Some(parent)) => (parent, Some(&instance.repeat)),
            _ => (module, repeat),
        };
        let place = repeat.map_or(Place::module(module), |repeat| Place::repeated(module, repeat));
        let reader = Reader {
            scope: self.world.scope(place),
            repeat,
            stand_in: self.stand_in,
            met_unknown: Cell::new(false),
        };
        let result = read(&reader);
        (!reader.met_unknown.get()).then_some(result)
    }

    pub(super) fn choices(
        self,
        id: DeclarationId,
        module: InstanceId,
        repeat: Option<&Repeat>,
    ) -> Option<Vec<Choice>> {
        let declaration = &self.world.declarations[id];
        let (body, named) = self.contents(id);
        let ignored = declaration.resource().map(ignored_spans).unwrap_or_default();
        self.read(id, module, repeat, |reader| {
            let mut choices = Vec::new();
            body.inspect(|body| reader.choices_in_body(body, &ignored, &mut choices));
            named.iter().for_each(|(_, expr)| reader.choices_in(expr, &mut choices));
            choices
        })
    }

    pub(super) fn repetition_choices(self, id: DeclarationId, module: InstanceId) -> Option<Vec<Choice>> {
        self.read(id, module, None, |reader| {
            let mut choices = Vec::new();
            self.repetition(id).inspect(|expr| reader.choices_in(expr, &mut choices));
            choices
        })
    }

    /// A digest of all that one instance is given. With no instance, it has the repetition and the text of the
    /// modules that are called too.
    pub(super) fn whole(self, id: DeclarationId, module: InstanceId, repeat: Option<&Repeat>) -> Option<u64> {
        let (body, named) = self.contents(id);
        let configuration = self.world.declarations.configuration;
        let values = self.read(id, module, repeat, |reader| {
            digest(|hasher| {
                body.inspect(|body| reader.hash_body(body, hasher));
                for (name, expr) in named {
                    name.hash(hasher);
                    reader.hash(expr, hasher);
                }
                if let Kind::ModuleStart { child, .. } = self.world.declarations[id].kind {
                    let inside = configuration
                        .modules
                        .iter()
                        .filter(|it| configuration[child].path.contains(&it.path));
                    inside.for_each(|node| super::modules::texts(node, self.sources).hash(hasher));
                }
            })
        })?;
        let mut choices = self.choices(id, module, repeat)?;
        if repeat.is_none() {
            choices.extend(self.repetition_choices(id, module)?);
        }
        // Their order is that of the arguments, which means nothing.
        let operands: BTreeSet<u64> = choices.iter().map(|choice| choice.operands).collect();
        Some(digest(|hasher| (values, operands).hash(hasher)))
    }
}
