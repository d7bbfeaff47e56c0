//! Reads the expressions and results of one side's declarations, to compare them with the other side's.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::hash::Hash;

use planscope_address::{InstanceKey, ResourceMode};
use planscope_config::{ModuleId, Resource};
use planscope_syntax::hcl::{Body, Expr};
use planscope_syntax::{Sources, Span};
use planscope_value::{AssumptionId, Marks, Value};
use rustc_hash::FxHasher;

use super::choices::{Choice, ChoiceFinder, Digests, digest};
use crate::declarations::{DeclarationId, Kind};
use crate::walk::ignore_changes::ignored_spans;
use crate::walk::repeats::{Repeat, key_step};
use crate::walk::scope::{EvalContext, EvalSite};
use crate::walk::values::InstanceId;

#[derive(Clone, Copy)]
pub(super) struct EvaluatedSide<'a> {
    pub(super) world: EvalContext<'a>,
    pub(super) stand_in: &'a dyn Fn(&Marks) -> Option<AssumptionId>,
    pub(super) sources: &'a Sources,
    pub(super) digests: &'a Digests,
    /// See [`ChoiceFinder`] for this field and the next.
    pub(super) by_text: bool,
    pub(super) met_unknown: &'a Cell<bool>,
}

impl<'a> EvaluatedSide<'a> {
    pub(super) fn modules(self, id: DeclarationId) -> Vec<InstanceId> {
        self.world.values.instances_of(self.world.declarations[id].module)
    }

    pub(super) fn header(self, id: DeclarationId) -> Span {
        let declaration = &self.world.declarations[id];
        match declaration.kind {
            Kind::Resource(resource) => resource.header,
            Kind::RemoteModule(call) | Kind::ModuleStart { call, .. } => call.header,
            _ => declaration.span.unwrap_or(Span::new(planscope_syntax::FileId::NONE, 0, 0)),
        }
    }

    /// The declaration's instances. `None` if it is not a kind that has instances, or was not planned.
    pub(super) fn repeats(self, id: DeclarationId, module: InstanceId) -> Option<&'a [Repeat]> {
        Some(&self.world.values.expansion(module, id)?.repeats)
    }

    /// The stand-in that leaves a block or a module call with no instances.
    pub(super) fn suppressed_by(self, id: DeclarationId, module: InstanceId) -> Option<AssumptionId> {
        let expansion = self.world.values.expansion(module, id).filter(|it| it.repeats.is_empty())?;
        (self.stand_in)(&expansion.marks)
    }

    /// Whether the declaration is a data source whose result was made up.
    pub(super) fn is_stand_in_query(self, id: DeclarationId, module: InstanceId) -> bool {
        let declaration = &self.world.declarations[id];
        let own = self
            .world
            .assumptions
            .find(&declaration.address)
            .and_then(|it| (self.stand_in)(&Marks::assuming(it)));
        declaration.resource().is_some_and(|it| it.address.mode == ResourceMode::Data)
            && own.is_some()
            && self.world.values.get(module, id).is_some_and(Value::is_provisional)
    }

    /// The value of one instance or, for a closed module, its inputs.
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

    /// The source text that sets the declaration's value: either a body, or a list of named expressions.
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
            named.into_iter().map(|(_, expr)| expr).chain(self.world.declarations[id].repetition()).collect();
        let mut bodies = Vec::from_iter(body);
        while let Some(body) = bodies.pop() {
            exprs.extend(body.attributes.iter().map(|attribute| &attribute.expr));
            bodies.extend(body.blocks.iter().map(|block| &block.body));
        }
        exprs
    }

    fn reader_at<'r>(self, place: EvalSite<'r>, repeat: Option<&'r Repeat>) -> ChoiceFinder<'r>
    where
        'a: 'r,
    {
        let Self { stand_in, digests, by_text, met_unknown, .. } = self;
        ChoiceFinder {
            scope: self.world.scope(place),
            module: place.instance,
            repeat,
            stand_in,
            digests,
            by_text,
            met_unknown,
        }
    }

    fn reader<'r>(self, id: DeclarationId, module: InstanceId, repeat: Option<&'r Repeat>) -> ChoiceFinder<'r>
    where
        'a: 'r,
    {
        let instance = &self.world.values[module];
        // A variable's argument is written in the calling module.
        let (module, repeat) = match (self.world.declarations[id].kind, instance.parent) {
            (Kind::Variable { .. }, Some(parent)) => (parent, Some(&instance.repeat)),
            _ => (module, repeat),
        };
        self.reader_at(
            repeat.map_or(EvalSite::module(module), |repeat| EvalSite::repeated(module, repeat)),
            repeat,
        )
    }

    pub(super) fn choices(
        self,
        id: DeclarationId,
        module: InstanceId,
        repeat: Option<&Repeat>,
    ) -> Vec<Choice> {
        let ((body, named), reader) = (self.contents(id), self.reader(id, module, repeat));
        let ignored = self.world.declarations[id].resource().map(ignored_spans).unwrap_or_default();
        let mut choices = Vec::new();
        body.inspect(|body| reader.choices_in_body(body, &ignored, &mut choices));
        named.iter().for_each(|(_, expr)| reader.choices_in(expr, &mut choices));
        choices
    }

    pub(super) fn repetition_choices(self, id: DeclarationId, module: InstanceId) -> Vec<Choice> {
        let mut choices = Vec::new();
        self.world.declarations[id]
            .repetition()
            .inspect(|expr| self.reader(id, module, None).choices_in(expr, &mut choices));
        choices
    }

    /// A digest of everything that one instance is given. Without `repeat` it also covers the `count` or
    /// `for_each`. For a module call it covers all that is written in the module.
    pub(super) fn whole(self, id: DeclarationId, module: InstanceId, repeat: Option<&Repeat>) -> u64 {
        let (kind, reader) = (self.world.declarations[id].kind, self.reader(id, module, repeat));
        let mut choices = self.choices(id, module, repeat);
        if repeat.is_none() {
            choices.extend(self.repetition_choices(id, module));
        }
        digest(|hasher| {
            // A set, because the choices come in the order of the arguments, which means nothing.
            choices.iter().map(|choice| choice.operands).collect::<BTreeSet<_>>().hash(hasher);
            hash_named(&reader, self.contents(id).1, hasher);
            match kind {
                Kind::Resource(resource) => hash_resource(&reader, resource, hasher),
                Kind::ModuleStart { child, .. } => self.hash_module(child, hasher),
                _ => {}
            }
        })
    }

    /// Hashes a module by what is written in it, without comments and layout. A module with no instances has
    /// no values to hash.
    fn hash_module(self, root: ModuleId, hasher: &mut FxHasher) {
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            let node = &self.world.declarations.configuration[id];
            let (module, reader) =
                (&node.module, Self { by_text: true, ..self }.reader_at(EvalSite::anywhere_in(id), None));
            for (name, variable) in &module.variables {
                (name, variable.default.as_ref().map(|default| default.value.to_json().to_string()))
                    .hash(hasher);
            }
            hash_named(
                &reader,
                module.locals.iter().map(|(name, local)| (name.as_str(), &local.expr)),
                hasher,
            );
            hash_named(
                &reader,
                module.outputs.iter().map(|(name, output)| (name.as_str(), &output.expr)),
                hasher,
            );
            for (address, resource) in &module.resources {
                address.hash(hasher);
                hash_named(&reader, resource.repetition.expr().map(|expr| ("", expr)), hasher);
                hash_resource(&reader, resource, hasher);
            }
            for (name, call) in &module.calls {
                let own = call.source.iter().chain(&call.version).chain(call.repetition.expr());
                let arguments = call.arguments.iter().map(|(name, argument)| (name.as_str(), &argument.expr));
                hash_named(&reader, own.map(|expr| (name.as_str(), expr)).chain(arguments), hasher);
                pending.extend(node.child(name));
            }
        }
    }
}

fn hash_named<'e>(
    reader: &ChoiceFinder<'_>,
    named: impl IntoIterator<Item = (&'e str, &'e Expr)>,
    hasher: &mut FxHasher,
) {
    for (name, expr) in named {
        name.hash(hasher);
        reader.hash(expr, hasher);
    }
}

fn hash_resource(reader: &ChoiceFinder<'_>, resource: &Resource, hasher: &mut FxHasher) {
    resource.provider.local.alias.hash(hasher);
    reader.hash_body(&resource.body, &ignored_spans(resource), hasher);
}
