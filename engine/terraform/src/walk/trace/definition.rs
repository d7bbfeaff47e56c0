//! Finds the source text that sets a declaration's value, or a part of that value.

use planscope_config::{InputOrigin, ModuleCall, Repetition, Resource, Variable};
use planscope_plan::{Address, Definition, DefinitionRole, InputSource, Item, ValueRef};
use planscope_syntax::Span;
use planscope_syntax::hcl::{Attribute, Expr};
use planscope_value::{Path, PathStep};

use super::Tracer;
use super::locate::Located;
use super::readings::{DefinitionBuilder, TraceSite};
use super::sample::attribute_at;
use crate::declarations::Kind;
use crate::walk::repeats::key_step;

impl Tracer<'_> {
    pub(super) fn define(&self, found: Located<'_>) -> Option<Definition> {
        let kind = self.declarations[found.id].kind;
        if found.is_repetition {
            return match kind {
                Kind::Resource(it) => self.repetition(&found, &it.repetition, it.header),
                Kind::ModuleEnd { call, .. } | Kind::RemoteModule(call) => {
                    self.repetition(&found, &call.repetition, call.header)
                }
                _ => None,
            };
        }
        let named = |role, header, expr| {
            self.set_by(self.blank(&found, role, header), expr, TraceSite::module(found.instance))
        };
        match kind {
            Kind::Local(local) => Some(named(DefinitionRole::Local, local.header, &local.expr)),
            Kind::Output(output) => Some(named(DefinitionRole::Output, output.header, &output.expr)),
            Kind::Variable { variable, argument } => Some(self.variable(&found, variable, argument)),
            Kind::RemoteModule(call) => self.closed_input(&found, call),
            Kind::Resource(resource) => Some(self.attribute(&found, resource)),
            Kind::Provider(Some(provider)) => Some(self.provider_argument(&found, provider)),
            _ => None,
        }
    }

    /// Starts the definition of `found`, without any source text yet.
    fn blank(&self, found: &Located<'_>, role: DefinitionRole, header: Span) -> Definition {
        self.blank_as(found, role, self.declarations[found.id].address.item().clone(), header)
    }

    /// Like [`Self::blank`], under the name `item`.
    pub(super) fn blank_as(
        &self,
        found: &Located<'_>,
        role: DefinitionRole,
        item: Item,
        header: Span,
    ) -> Definition {
        let address = self.values[found.instance].plan_address.child(item);
        Definition {
            name: address.name().clone(),
            part: ValueRef::new(address, found.path.clone()),
            role,
            value: self.values.get(found.instance, found.id).and_then(|value| value.part(&found.path)),
            written: Vec::new(),
            expressions: Vec::new(),
            references: Vec::new(),
            header: Some(header),
        }
    }

    fn set_by(&self, mut definition: Definition, expr: &Expr, site: TraceSite<'_>) -> Definition {
        let path = definition.part.path.clone();
        definition.written.push(expr.span);
        DefinitionBuilder::new(self, site, &mut definition).expr(expr, &path);
        definition
    }

    fn variable(&self, found: &Located<'_>, variable: &Variable, argument: Option<&Attribute>) -> Definition {
        let instance = &self.values[found.instance];
        let name = &variable.name;
        let blank = |role| self.blank(found, role, variable.header);
        let default = variable.default.as_ref().map(|default| default.span);
        let input = self.declarations.configuration.inputs.get(name).map(|input| input.origin);
        let (role, span) = match (instance.parent, argument, input) {
            (Some(parent), Some(argument), _) => {
                let site = TraceSite::repeated(parent, Some(&instance.repeat), instance.plan_address.clone());
                return self.set_by(blank(DefinitionRole::Input), &argument.expr, site);
            }
            (Some(_), None, _) => (DefinitionRole::Input, default),
            (None, _, Some(InputOrigin::File(span))) => {
                (DefinitionRole::Variable(InputSource::InSource), Some(span))
            }
            (None, _, Some(InputOrigin::Argument)) => (DefinitionRole::Variable(InputSource::ByOption), None),
            (None, _, Some(InputOrigin::Environment)) => {
                (DefinitionRole::Variable(InputSource::ByEnvironment), None)
            }
            (None, _, None) => (
                DefinitionRole::Variable(default.map_or(InputSource::Not, |_| InputSource::InSource)),
                default,
            ),
        };
        let file = span.and_then(|span| self.parse(span.file));
        let written = file.as_ref().zip(span).and_then(|(file, span)| attribute_at(file, span));
        let narrowed =
            written.map(|it| self.set_by(blank(role), &it.expr, TraceSite::module(found.instance)));
        // If the text lacks the part, it was removed or comes from a default in the type. The whole text is shown then.
        narrowed.filter(|definition| !definition.expressions.is_empty()).unwrap_or_else(|| Definition {
            written: Vec::from_iter(span),
            expressions: Vec::from_iter(span),
            ..blank(role)
        })
    }

    /// The definition of an argument of a closed module, under the address that the module's variable would have.
    fn closed_input(&self, found: &Located<'_>, call: &ModuleCall) -> Option<Definition> {
        let [PathStep::Attribute(word), PathStep::Attribute(name), path @ ..] = &found.path[..] else {
            return None;
        };
        let argument = call.arguments.get(name).filter(|_| word == "var")?;
        let address = self.values[found.instance].address.child(call.name.clone(), found.repeat?.key.clone());
        let module = Address::from(&address);
        let definition = Definition {
            part: ValueRef::new(module.child(Item::Variable(name.clone())), Path(path.to_vec())),
            value: self.values.calls.get(&address)?.inputs.get(name).and_then(|value| value.part(path)),
            ..self.blank_as(found, DefinitionRole::Input, Item::Variable(name.clone()), call.header)
        };
        let site = TraceSite::repeated(found.instance, found.repeat, module);
        Some(self.set_by(definition, &argument.expr, site))
    }

    fn attribute(&self, found: &Located<'_>, resource: &Resource) -> Definition {
        let key = found.repeat.map(|repeat| repeat.key.clone()).unwrap_or_default();
        let item = Item::Resource(resource.address.clone());
        let mut definition = self.blank(found, DefinitionRole::Attribute, resource.header);
        definition.part.address = self.values[found.instance].plan_address.instance(item, key.clone());
        let path: Path = key_step(&key).into_iter().chain(found.path.iter().cloned()).collect();
        definition.value = self.values.get(found.instance, found.id).and_then(|value| value.part(&path));
        let site = TraceSite::repeated(found.instance, found.repeat, definition.part.address.clone());
        if !found.path.is_empty() {
            DefinitionBuilder::new(self, site, &mut definition).body(&resource.body, &found.path);
        }
        if definition.written.is_empty() {
            definition.references = self.derivation(found, &definition);
        }
        definition
    }

    fn repetition(&self, found: &Located<'_>, repetition: &Repetition, header: Span) -> Option<Definition> {
        let (name, expr) = match repetition {
            Repetition::Single => return None,
            Repetition::Count(expr) => ("count", expr),
            Repetition::ForEach(expr) => ("for_each", expr),
            Repetition::Enabled(expr) => ("enabled", expr),
        };
        let site = TraceSite::module(found.instance);
        let mut definition =
            Definition { name: name.into(), ..self.blank(found, DefinitionRole::Repetition, header) };
        definition.part.is_repetition = true;
        definition.value = site.value_of(self, expr).and_then(|value| value.part(&found.path));
        Some(self.set_by(definition, expr, site))
    }
}
