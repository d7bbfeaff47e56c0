//! Finds the source text that sets a declaration's value, or a part of that value.

use ecow::{EcoString, eco_format};
use planscope_config::{InputOrigin, ModuleCall, Repetition, Resource, Variable};
use planscope_plan::{Definition, Given, Part, Role};
use planscope_syntax::Span;
use planscope_syntax::hcl::{Attribute, Expr};
use planscope_value::{Path, Step};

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
                Kind::Resource(it) => {
                    self.repetition(&found, &it.address.to_string(), &it.repetition, it.header)
                }
                Kind::ModuleEnd { call, .. } | Kind::RemoteModule(call) => {
                    self.repetition(&found, &format!("module.{}", call.name), &call.repetition, call.header)
                }
                _ => None,
            };
        }
        let site = TraceSite::module(found.instance);
        let named = |role, prefix, name: &EcoString, header, expr| {
            let blank = self.blank(&found, role, &format!("{prefix}.{name}"), name, header);
            self.set_by(blank, expr, site.clone())
        };
        match kind {
            Kind::Local(local) => Some(named(Role::Local, "local", &local.name, local.header, &local.expr)),
            Kind::Output(output) => {
                Some(named(Role::Output, "output", &output.name, output.header, &output.expr))
            }
            Kind::Variable { variable, argument } => Some(self.variable(&found, variable, argument)),
            Kind::RemoteModule(call) => self.closed_input(&found, call),
            Kind::Resource(resource) => Some(self.attribute(&found, resource)),
            Kind::Provider(Some(provider)) => Some(self.provider_argument(&found, provider)),
            _ => None,
        }
    }

    /// Starts a definition, without any source text yet. `local` is the declaration's address within its module.
    pub(super) fn blank(
        &self,
        found: &Located<'_>,
        role: Role,
        local: &str,
        name: &str,
        header: Span,
    ) -> Definition {
        let instance = &self.values[found.instance];
        Definition {
            part: Part::new(instance.qualify(local), found.path.clone()),
            role,
            module: eco_format!("{}", instance.address),
            name: name.into(),
            value: self.values.get(found.instance, found.id).and_then(|value| value.part(&found.path)),
            written: Vec::new(),
            pieces: Vec::new(),
            readings: Vec::new(),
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
        let (local, name) = (format!("var.{}", variable.name), &variable.name);
        let blank = |role| self.blank(found, role, &local, name, variable.header);
        let default = variable.default.as_ref().map(|default| default.span);
        let input = self.declarations.configuration.inputs.get(name).map(|input| input.origin);
        let (role, span) = match (instance.parent, argument, input) {
            (Some(parent), Some(argument), _) => {
                let site =
                    TraceSite::repeated(parent, Some(&instance.repeat), eco_format!("{}", instance.address));
                return self.set_by(blank(Role::Input), &argument.expr, site);
            }
            (Some(_), None, _) => (Role::Input, default),
            (None, _, Some(InputOrigin::File(span))) => (Role::Variable(Given::InSource), Some(span)),
            (None, _, Some(InputOrigin::Argument)) => (Role::Variable(Given::ByOption), None),
            (None, _, Some(InputOrigin::Environment)) => (Role::Variable(Given::ByEnvironment), None),
            (None, _, None) => (Role::Variable(default.map_or(Given::Not, |_| Given::InSource)), default),
        };
        let file = span.and_then(|span| self.parse(span.file));
        let written = file.as_ref().zip(span).and_then(|(file, span)| attribute_at(file, span));
        let narrowed =
            written.map(|it| self.set_by(blank(role), &it.expr, TraceSite::module(found.instance)));
        // If the text lacks the part, it was removed or comes from a default in the type. The whole text is shown then.
        narrowed.filter(|definition| !definition.pieces.is_empty()).unwrap_or_else(|| Definition {
            written: Vec::from_iter(span),
            pieces: Vec::from_iter(span),
            ..blank(role)
        })
    }

    /// The definition of an argument of a closed module, under the address that the module's variable would have.
    fn closed_input(&self, found: &Located<'_>, call: &ModuleCall) -> Option<Definition> {
        let [Step::Attribute(word), Step::Attribute(name), path @ ..] = &found.path[..] else { return None };
        let argument = call.arguments.get(name).filter(|_| word == "var")?;
        let address = self.values[found.instance].address.child(call.name.clone(), found.repeat?.key.clone());
        let module = eco_format!("{address}");
        let definition = Definition {
            part: Part::new(eco_format!("{address}.var.{name}"), Path(path.to_vec())),
            value: self.values.calls.get(&address)?.inputs.get(name).and_then(|value| value.part(path)),
            module: module.clone(),
            ..self.blank(found, Role::Input, "", name, call.header)
        };
        Some(self.set_by(
            definition,
            &argument.expr,
            TraceSite::repeated(found.instance, found.repeat, module),
        ))
    }

    fn attribute(&self, found: &Located<'_>, resource: &Resource) -> Definition {
        let key = found.repeat.map(|repeat| repeat.key.clone()).unwrap_or_default();
        let local = format!("{}{key}", resource.address);
        let mut definition =
            self.blank(found, Role::Attribute, &local, &resource.address.name, resource.header);
        let path: Path = key_step(&key).into_iter().chain(found.path.iter().cloned()).collect();
        definition.value = self.values.get(found.instance, found.id).and_then(|value| value.part(&path));
        let site = TraceSite::repeated(found.instance, found.repeat, definition.part.address.clone());
        if !found.path.is_empty() {
            DefinitionBuilder::new(self, site, &mut definition).body(&resource.body, &found.path);
        }
        if definition.written.is_empty() {
            definition.readings = self.derivation(found, &definition);
        }
        definition
    }

    fn repetition(
        &self,
        found: &Located<'_>,
        local: &str,
        repetition: &Repetition,
        header: Span,
    ) -> Option<Definition> {
        let (name, expr) = match repetition {
            Repetition::Single => return None,
            Repetition::Count(expr) => ("count", expr),
            Repetition::ForEach(expr) => ("for_each", expr),
            Repetition::Enabled(expr) => ("enabled", expr),
        };
        let site = TraceSite::module(found.instance);
        let mut definition = self.blank(found, Role::Repetition, local, name, header);
        definition.part.is_repetition = true;
        definition.value = site.value_of(self, expr).and_then(|value| value.part(&found.path));
        Some(self.set_by(definition, expr, site))
    }
}
