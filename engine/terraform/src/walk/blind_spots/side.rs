//! Reads the expressions and results of one side's declarations, to compare them with the other side's.

use std::collections::BTreeSet;
use std::hash::Hash;

use planscope_address::{InstanceKey, ResourceMode};
use planscope_config::{ModuleId, Resource};
use planscope_syntax::hcl::{Body, Expr};
use planscope_syntax::{Sources, Span};
use planscope_value::{AssumptionId, Marks, Value};
use rustc_hash::FxHasher;

use super::choices::{Choice, ChoiceFinder, ChoiceSearch, digest};
use crate::declarations::{Declaration, DeclarationId, Kind};
use crate::walk::ignore_changes::ignored_spans;
use crate::walk::repeats::{Expansion, Repeat, key_step};
use crate::walk::scope::{EvalContext, EvalSite};
use crate::walk::values::InstanceId;

#[derive(Clone, Copy)]
pub(super) struct EvaluatedSide<'a> {
    pub(super) world: EvalContext<'a>,
    pub(super) sources: &'a Sources,
    pub(super) search: ChoiceSearch<'a>,
}

/// One side's version of a declaration, in one instance of its module.
#[derive(Clone, Copy)]
pub(super) struct DeclarationVersion<'a> {
    pub(super) side: EvaluatedSide<'a>,
    pub(super) id: DeclarationId,
    pub(super) module: InstanceId,
}

impl<'a> EvaluatedSide<'a> {
    pub(super) fn modules(self, id: DeclarationId) -> Vec<InstanceId> {
        self.world.values.instances_of(self.world.declarations[id].module)
    }

    pub(super) fn at(self, id: DeclarationId, module: InstanceId) -> DeclarationVersion<'a> {
        DeclarationVersion { side: self, id, module }
    }

    pub(super) fn by_text(self, by_text: bool) -> Self {
        Self { search: ChoiceSearch { by_text, ..self.search }, ..self }
    }

    fn reader_at(self, place: EvalSite<'a>) -> ChoiceFinder<'a> {
        ChoiceFinder { scope: self.world.scope(place), search: self.search }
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

    /// Hashes a module by what is written in it, without comments and layout. A module with no instances has
    /// no values to hash.
    fn hash_module(self, root: ModuleId, hasher: &mut FxHasher) {
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            let node = &self.world.declarations.configuration[id];
            let (module, reader) = (&node.module, self.by_text(true).reader_at(EvalSite::anywhere_in(id)));
            for (name, variable) in &module.variables {
                (name, variable.default.as_ref().map(|default| default.value.to_json().to_string()))
                    .hash(hasher);
            }
            let locals = module.locals.iter().map(|(name, local)| (name.as_str(), &local.expr));
            let outputs = module.outputs.iter().map(|(name, output)| (name.as_str(), &output.expr));
            hash_named(&reader, locals.chain(outputs), hasher);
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

impl<'a> DeclarationVersion<'a> {
    pub(super) fn declaration(self) -> &'a Declaration<'a> {
        &self.side.world.declarations[self.id]
    }

    pub(super) fn header(self) -> Span {
        match self.declaration().kind {
            Kind::Resource(resource) => resource.header,
            Kind::RemoteModule(call) | Kind::ModuleStart { call, .. } => call.header,
            _ => self.declaration().span.unwrap_or(Span::new(planscope_syntax::FileId::NONE, 0, 0)),
        }
    }

    /// The declaration's instances. `None` if it is not a kind that has instances, or was not planned.
    pub(super) fn expansion(self) -> Option<&'a Expansion> {
        self.side.world.values.expansion(self.module, self.id)
    }

    /// The stand-in that leaves a block or a module call with no instances.
    pub(super) fn suppressed_by(self) -> Option<AssumptionId> {
        (self.side.search.stand_in)(&self.expansion().filter(|it| it.repeats.is_empty())?.marks)
    }

    /// Whether the declaration is a data source whose result was made up.
    pub(super) fn is_stand_in_query(self) -> bool {
        let EvalContext { assumptions, values, .. } = self.side.world;
        let own = assumptions.find(&self.declaration().address);
        self.declaration().resource().is_some_and(|it| it.address.mode == ResourceMode::Data)
            && own.and_then(|it| (self.side.search.stand_in)(&Marks::assuming(it))).is_some()
            && values.get(self.module, self.id).is_some_and(Value::is_provisional)
    }

    /// The value of one instance or, for a closed module, its inputs.
    pub(super) fn outcome(self, key: &InstanceKey) -> Option<Value> {
        let values = self.side.world.values;
        if let Kind::RemoteModule(call) = self.declaration().kind {
            let address = values[self.module].address.child(call.name.clone(), key.clone());
            return Some(values.calls.get(&address)?.inputs.clone());
        }
        values.get(self.module, self.id)?.part(key_step(key).as_slice())
    }

    fn reader(self, repeat: Option<&'a Repeat>) -> ChoiceFinder<'a> {
        let instance = &self.side.world.values[self.module];
        self.side.reader_at(match (self.declaration().kind, instance.parent) {
            // A variable's argument is written in the calling module.
            (Kind::Variable { .. }, Some(parent)) => EvalSite::repeated(parent, &instance.repeat),
            _ => EvalSite::repeated(self.module, repeat),
        })
    }

    pub(super) fn choices(self, repeat: Option<&'a Repeat>) -> Vec<Choice> {
        let ((body, named), reader) = (self.side.contents(self.id), self.reader(repeat));
        let ignored = self.declaration().resource().map(ignored_spans).unwrap_or_default();
        let mut choices = Vec::new();
        body.inspect(|body| reader.choices_in_body(body, &ignored, &mut choices));
        named.iter().for_each(|(_, expr)| reader.choices_in(expr, &mut choices));
        choices
    }

    pub(super) fn repetition_choices(self) -> Vec<Choice> {
        let mut choices = Vec::new();
        self.declaration().repetition().inspect(|expr| self.reader(None).choices_in(expr, &mut choices));
        choices
    }

    /// A digest of everything that one instance is given. Without `repeat` it also covers the `count` or
    /// `for_each`. For a module call it covers all that is written in the module.
    pub(super) fn whole(self, repeat: Option<&'a Repeat>) -> u64 {
        let (reader, mut choices) = (self.reader(repeat), self.choices(repeat));
        if repeat.is_none() {
            choices.extend(self.repetition_choices());
        }
        digest(|hasher| {
            // A set, because the choices come in the order of the arguments, which means nothing.
            choices.iter().map(|choice| choice.operands).collect::<BTreeSet<_>>().hash(hasher);
            hash_named(&reader, self.side.contents(self.id).1, hasher);
            match self.declaration().kind {
                Kind::Resource(resource) => hash_resource(&reader, resource, hasher),
                Kind::ModuleStart { child, .. } => self.side.hash_module(child, hasher),
                _ => {}
            }
        })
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
