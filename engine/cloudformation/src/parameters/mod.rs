//! Gives each parameter its value: the one that was given, the previous one, its default or a stand-in.

mod declaration;
mod file;
mod pattern;

use std::collections::BTreeMap;

use ecow::{EcoString, eco_format};
use planscope_plan::{NO_ECHO_MASK, Parameter, Section, StackAssumption};
use planscope_syntax::{Diagnostic, Span};
use planscope_value::{Marks, Value};

pub(crate) use declaration::ParameterDeclaration;

use self::file::GivenValue;
use crate::context::{Context, provisional};

/// One side's parameter declarations, and the values given for them.
pub(crate) struct Parameters {
    pub(crate) declared: Vec<ParameterDeclaration>,
    in_file: BTreeMap<EcoString, GivenValue>,
    /// These override the values in the file.
    by_name: BTreeMap<EcoString, GivenValue>,
}

pub(crate) type ParameterValues = BTreeMap<EcoString, Value>;

#[derive(Clone, Copy)]
pub(crate) enum ValueSource {
    Given,
    Default,
    Missing,
}

impl Parameters {
    /// Where the parameter's value comes from, and the span of that.
    pub(crate) fn source(&self, name: &str) -> Option<(ValueSource, Span)> {
        let ParameterDeclaration { name, default, .. } = self.declaration(name)?;
        Some(match (self.given(&name.value), default) {
            (Some(given), _) => (ValueSource::Given, given.span.unwrap_or(name.span)),
            (None, Some(default)) => (ValueSource::Default, default.span),
            (None, None) => (ValueSource::Missing, name.span),
        })
    }

    /// The values of the deployed stack. It has a value for every parameter, so one that is missing here is no
    /// error.
    pub(crate) fn resolve_before(&self, after: &Self, context: &mut Context<'_>) -> ParameterValues {
        // One file often serves both sides, so a name is an error only if neither template declares it.
        self.report_undeclared(after, context);
        let values = self.declared.iter().map(|declaration| {
            let name = &declaration.name.value;
            let value = self.deployed_value(declaration, after, context);
            // A parameter that is secret in After is secret in Before too, or Before would give it away.
            let is_secret = after.declaration(name).is_some_and(|it| it.no_echo);
            (name.clone(), if is_secret { value.sensitive() } else { value })
        });
        values.collect()
    }

    fn deployed_value(
        &self,
        declaration: &ParameterDeclaration,
        after: &Self,
        context: &mut Context<'_>,
    ) -> Value {
        let name = &declaration.name.value;
        let new_text = after.given_text(name);
        let default = declaration.default.as_ref();
        if let Some(given) = self.given(name)
            && let Some(text) = &given.value
        {
            if let Some(resolved) = given.resolved.as_ref().filter(|_| declaration.is_from_ssm()) {
                return declaration.shaped(resolved.clone().into());
            }
            // If both sides are given the same value and Before rejects it, it cannot be the deployed one.
            if new_text != Some(text) || declaration.broken_constraint(text, context).is_none() {
                return declaration.checked(text, given.span, None, context);
            }
            return match default {
                Some(default) => declaration.checked(&default.value, Some(default.span), None, context),
                None => declaration.stand_in(context),
            };
        }
        // If a side asks for the deployed value, that value may differ from the default.
        let is_hidden = self.asks_for_previous(name);
        let unchanged = match (default, after.asks_for_previous(name)) {
            (_, true) => None,
            (Some(default), false) if !is_hidden => {
                return declaration.checked(&default.value, Some(default.span), None, context);
            }
            _ if is_hidden => after.declaration(name).and_then(|it| after.text_of(it)).map(|(text, _)| text),
            _ => new_text,
        };
        let Some(unchanged) = unchanged else { return declaration.stand_in(context) };
        let kind = StackAssumption::PreviousValue;
        let marks = context.note(eco_format!("{name} (Before)"), kind, declaration.name.span);
        declaration.typed(unchanged, None, context).with_marks(&marks)
    }

    /// The values of the new stack. `previous` is Before's parameters with their resolved values.
    pub(crate) fn resolve_after(
        &self,
        previous: Option<(&Self, &ParameterValues)>,
        context: &mut Context<'_>,
    ) -> ParameterValues {
        self.report_undeclared(self, context);
        let files = previous.iter().flat_map(|(before, _)| before.in_file.values());
        let resolved: BTreeMap<&EcoString, &EcoString> =
            files.filter_map(|given| given.value.as_ref().zip(given.resolved.as_ref())).collect();
        let values = self.declared.iter().map(|declaration| {
            let name = &declaration.name.value;
            let text = match self.asks_for_previous(name) {
                // AWS keeps the name of an SSM parameter, and looks it up again.
                true if declaration.is_from_ssm() => {
                    previous.and_then(|(before, _)| Some((before.given_text(name)?, None)))
                }
                true => None,
                false => self.text_of(declaration),
            };
            let value = match (text, self.given(name)) {
                (Some((text, span)), _) => {
                    declaration.checked(text, span, resolved.get(text).copied(), context)
                }
                (None, Some(given)) => (previous.and_then(|(_, values)| values.get(name).cloned()))
                    .unwrap_or_else(|| declaration.without_previous(given.span, context)),
                (None, None) => declaration.required(context),
            };
            (name.clone(), value)
        });
        values.collect()
    }

    /// The parameters whose deployed value is masked and that After sets, so that it is unknown whether they
    /// change.
    pub(crate) fn masked<'a>(&self, after: &'a Self) -> impl Iterator<Item = &'a ParameterDeclaration> {
        let is_masked = move |name: &str| self.asks_for_previous(name) && !after.asks_for_previous(name);
        after.declared.iter().filter(move |declaration| is_masked(&declaration.name.value))
    }

    fn given_text(&self, name: &str) -> Option<&EcoString> {
        self.given(name)?.value.as_ref()
    }

    fn asks_for_previous(&self, name: &str) -> bool {
        self.given(name).is_some_and(|given| given.value.is_none())
    }

    fn declaration(&self, name: &str) -> Option<&ParameterDeclaration> {
        self.declared.iter().find(|declaration| declaration.name.value == name)
    }

    fn text_of<'a>(&'a self, declaration: &'a ParameterDeclaration) -> Option<(&'a EcoString, Option<Span>)> {
        let given = self.given(&declaration.name.value).and_then(|it| Some((it.value.as_ref()?, it.span)));
        given.or(declaration.default.as_ref().map(|default| (&default.value, Some(default.span))))
    }

    /// Reports values given for parameters that neither side declares. The page's form keeps the values of removed
    /// parameters, so with `assume_parameters` only the file is checked.
    fn report_undeclared(&self, other: &Self, context: &mut Context<'_>) {
        let options = context.options;
        let by_name = self.by_name.iter().filter(|_| !options.assume_parameters);
        let is_declared = |name| self.declaration(name).is_some() || other.declaration(name).is_some();
        for (name, given) in self.in_file.iter().chain(by_name).filter(|&(name, _)| !is_declared(name)) {
            let detail =
                eco_format!("A value is given for \"{name}\", and the template has no such parameter.");
            let error =
                Diagnostic::error("Unknown parameter", detail).at(given.span).with_hint("Remove the value.");
            context.report_certain(
                error.suggesting(name, self.declared.iter().map(|it| it.name.value.as_str())),
            );
        }
    }

    /// The value that the parameter has if the form leaves it empty. `None` if this side does not declare it.
    fn fallback(&self, name: &str, is_secret: bool) -> Option<EcoString> {
        let default = self.declaration(name)?.default.as_ref().map(|default| &default.value);
        let in_file = self.in_file.get(name).and_then(|given| given.value.as_ref());
        let shown = in_file.or(default).map(|text| if is_secret { NO_ECHO_MASK } else { text });
        Some(shown.unwrap_or_default().into())
    }
}

pub(crate) fn form(before: Option<&Parameters>, after: &Parameters) -> Vec<Parameter> {
    let old = before.into_iter().flat_map(|before| &before.declared);
    let declared = after.declared.iter().chain(old.filter(|it| after.declaration(&it.name.value).is_none()));
    let fields = declared.map(|declaration| {
        let name = &declaration.name.value;
        let no_echo =
            declaration.no_echo || before.and_then(|it| it.declaration(name)).is_some_and(|it| it.no_echo);
        let has_choices = !no_echo && !declaration.is_list();
        Parameter {
            name: name.clone(),
            type_name: declaration.type_name.clone(),
            description: declaration.setting("Description"),
            allowed_values: if has_choices { declaration.allowed_values() } else { Vec::new() },
            no_echo,
            before: before.and_then(|before| before.fallback(name, no_echo)),
            after: after.fallback(name, no_echo),
            span: Some(declaration.name.span),
        }
    });
    fields.collect()
}

impl ParameterDeclaration {
    fn checked(
        &self,
        text: &str,
        span: Option<Span>,
        resolved: Option<&EcoString>,
        context: &mut Context<'_>,
    ) -> Value {
        let is_valid = self.check(text, span, context);
        let value = self.typed(text, resolved, context);
        // A rejected value is provisional, so that it causes no further errors.
        if is_valid { value } else { provisional(value) }
    }

    /// `resolved` is what the SSM parameter named `text` held when the stack was deployed, if that is known.
    fn typed(&self, text: &str, resolved: Option<&EcoString>, context: &mut Context<'_>) -> Value {
        if !self.is_from_ssm() {
            return self.shaped(text.into());
        }
        let name = if self.no_echo { self.name.value.as_str() } else { text };
        let stand_in = resolved.cloned().unwrap_or_else(|| eco_format!("<ssm:{text}>"));
        let stand_in = self.secret(stand_in.into());
        let found =
            context.assume(eco_format!("ssm:{name}"), StackAssumption::Lookup, self.name.span, stand_in);
        // A deployed value is assumed not to change, but it is real, so it is not provisional.
        let mut marks = found.marks().clone();
        marks.provisional &= resolved.is_none();
        self.shaped(found.replace_marks(marks))
    }

    fn without_previous(&self, span: Option<Span>, context: &mut Context<'_>) -> Value {
        let name = &self.name.value;
        let detail = eco_format!("{name} asks for its deployed value, and no Before template declares it.");
        let error = Diagnostic::error("No previous value", detail).at(span);
        context.report_certain(error.with_hint("Give the template that is deployed, or a ParameterValue."));
        self.stand_in(context)
    }

    /// Splits the text of a list parameter at commas. A stand-in stays whole, and functions accept it as any shape.
    fn shaped(&self, value: Value) -> Value {
        let shaped = match value.as_str().filter(|_| self.is_list() && !value.marks().provisional) {
            Some(text) => list(text).with_marks(value.marks()),
            None => value,
        };
        self.secret(shaped)
    }

    fn secret(&self, value: Value) -> Value {
        value.with_marks(if self.no_echo { &Marks::SENSITIVE } else { &Marks::NONE })
    }

    fn required(&self, context: &mut Context<'_>) -> Value {
        let (name, options) = (&self.name, context.options);
        let may_lack_value = options.assume_parameters || self.is_withheld;
        if !may_lack_value && !options.assumed.contains_key(self.key().as_str()) {
            let detail = eco_format!("{} has no Default, and none was given.", name.value);
            let error = Diagnostic::error("Parameter has no value", detail);
            let hint = eco_format!("Pass --parameter {}=VALUE, or a file with --parameters.", name.value);
            context.report_certain(error.at(name.span).with_hint(hint));
        }
        self.stand_in(context)
    }

    fn key(&self) -> EcoString {
        Section::Parameters.address(&self.name.value).into()
    }

    fn stand_in(&self, context: &mut Context<'_>) -> Value {
        let name = &self.name.value;
        let number = self.is_number().then(|| self.setting("MinValue").unwrap_or("1".into()));
        let default = self.default.as_ref().filter(|_| !self.is_from_ssm()).map(|it| it.value.clone());
        let plausible = default.or_else(|| self.allowed_values().into_iter().next()).or(number);
        let value = match (plausible, self.is_list()) {
            (Some(text), false) => text.into(),
            (Some(text), true) => list(&text),
            (None, false) => eco_format!("<{name}>").into(),
            (None, true) => Value::tuple((1..=3).map(|number| eco_format!("{name}{number}").into())),
        };
        let value =
            context.assume(self.key(), StackAssumption::Parameter, self.name.span, self.secret(value));
        for id in value.marks().assumptions() {
            context.assumptions[id.0 as usize].is_withheld = self.is_withheld;
        }
        self.shaped(value)
    }
}

fn list(text: &str) -> Value {
    Value::tuple(text.split(',').map(|item| item.trim().into()))
}
