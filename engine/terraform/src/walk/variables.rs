//! Evaluates input variables: finds each one's value, converts it and validates it.

use planscope_address::Address;
use planscope_config::Variable;
use planscope_eval::{Budget, Flavor};
use planscope_plan::{AssumptionKind, Item};
use planscope_secrets::{NameContext, concealed_by_name};
use planscope_syntax::hcl::Attribute;
use planscope_syntax::{Diagnostic, Span};
use planscope_value::Value;

use super::Walk;
use super::conditions::ConditionKind;
use super::scope::{EvalSite, declared_marks};
use super::values::InstanceId;
use crate::declarations::DeclarationId;
use crate::guesses::in_place_of_guess;

impl Walk<'_> {
    pub(super) fn variable(
        &mut self,
        id: DeclarationId,
        variable: &Variable,
        argument: Option<&Attribute>,
        instance: InstanceId,
    ) -> Result<(), Diagnostic> {
        let given = match (self.values[instance].parent, argument) {
            (None, _) => self.root_input(variable),
            (Some(parent), Some(Attribute { expr, .. })) => {
                let place = EvalSite::repeated(parent, &self.values[instance].repeat);
                Some((self.evaluate(expr, place)?, expr.span))
            }
            (Some(_), None) => None,
        };
        let is_root = instance == InstanceId::ROOT;
        let source = given.as_ref().map_or(variable.header, |(_, span)| *span);
        if let (Some(advice), Some((value, _))) = (&variable.deprecated, &given)
            && !value.is_null()
        {
            let detail = format!("The variable \"{}\" is deprecated: {advice}", variable.name);
            self.report(Diagnostic::warning("Deprecated variable", detail).at(source));
        }
        let given = given.map(|(value, _)| value);
        let is_confined =
            |it: InstanceId| self.declarations.configuration[self.values[it].module].confinement.is_some();
        if is_confined(instance) && self.values[instance].parent.is_some_and(|parent| !is_confined(parent)) {
            self.values.passed_to_package.entry(instance).or_default().extend(given.clone());
        }
        let finish = |given| finish(variable, given, source, is_root, self.flavor(), &self.budget);
        let value = finish(given.clone()).or_else(|error| {
            let premise = &self.values[instance].repeat.marks;
            let placeholder = given.and_then(|given| in_place_of_guess(&given, premise));
            placeholder.map_or(Err(error), |placeholder| finish(Some(placeholder)))
        });
        if is_root && self.is_assumed(variable) {
            self.record_assumed(variable, value.as_ref());
        }
        let value = value?;
        // A root variable is unknown only if its input had an error.
        self.failed[id.index()] |= is_root && !value.is_known();
        self.values.set(instance, id, value);

        let address = self.values[instance].plan_address.child(Item::Variable(variable.name.clone()));
        // For a root variable, OpenTofu blames the declaration and not the value.
        let blamed = if is_root && self.flavor() == Flavor::OpenTofu { variable.header } else { source };
        let kind = ConditionKind::Validation(blamed);
        self.test(id, &address, &variable.validations, kind, EvalSite::module(instance));
        Ok(())
    }

    fn record_assumed(&self, variable: &Variable, value: Result<&Value, &Diagnostic>) {
        let key = format!("var.{}", variable.name);
        let assumption = self.assumptions.note(&key, AssumptionKind::Variable, None);
        if self.is_withheld(variable) {
            self.assumptions.mark_withheld(assumption);
        }
        match (value, self.assumptions.given(&key)) {
            (Ok(value), _) => self.assumptions.record(assumption, value),
            (Err(error), Some(given)) => {
                // A value of the wrong type is as secret as one that fits.
                if variable.sensitive || variable.ephemeral {
                    self.assumptions.record(assumption, &given.clone().sensitive());
                }
                self.assumptions.refuse(assumption, error);
            }
            (Err(_), None) => {}
        }
    }

    fn input(&self, variable: &Variable) -> Option<&planscope_config::Input> {
        let fallback = self.fallback_inputs.filter(|_| self.options.requires(variable));
        self.declarations.configuration.inputs.get(&variable.name).or_else(|| fallback?.get(&variable.name))
    }

    fn is_assumed(&self, variable: &Variable) -> bool {
        self.options.requires(variable) && self.input(variable).is_none()
    }

    fn is_withheld(&self, variable: &Variable) -> bool {
        self.options.withheld.variables.contains(variable.name.as_str())
    }

    fn root_input(&mut self, variable: &Variable) -> Option<(Value, Span)> {
        if !self.is_assumed(variable) {
            let input = self.input(variable)?;
            return Some((input.value.clone(), input.span().unwrap_or(variable.header)));
        }
        let (name, key) = (&variable.name, Address::new(Item::Variable(variable.name.clone())));
        let may_lack_value =
            self.options.assume_variables || self.is_simulation() || self.is_withheld(variable);
        if !may_lack_value && self.assumptions.given(&key).is_none() {
            let detail = format!("The variable \"{name}\" has no default and was given no value.");
            let error = Diagnostic::error("No value for a required variable", detail).at(variable.header);
            self.report(error.with_hint(format!("Set it in terraform.tfvars, or pass --var={name}=…")));
        }
        // Give a stand-in even after that error. Before has the same stand-in, and an unknown would show as a change.
        let stand_in = self.assumptions.stand_in(&key, AssumptionKind::Variable, Some(variable.header));
        Some((stand_in, variable.header))
    }
}

/// The value that the module sees: the given value or the default, converted to the type and marked.
pub(super) fn finish(
    variable: &Variable,
    given: Option<Value>,
    source: Span,
    is_root: bool,
    flavor: Flavor,
    budget: &Budget,
) -> Result<Value, Diagnostic> {
    let name = &variable.name;
    let default = variable.default.as_ref().map(|default| default.value.clone());
    let value = match given {
        Some(given) if given.is_null() && !variable.nullable => default.ok_or_else(|| {
            Diagnostic::error(
                "Required variable is null",
                format!("The variable \"{name}\" has nullable = false and no default."),
            )
            .at(source)
            .with_hint("Give it a value.")
        })?,
        Some(given) => budget.constrain(&variable.constraint, &given, source)?.map_err(|error| {
            let detail = format!("The value does not fit the type of \"{name}\": {error}.");
            let error = Diagnostic::error("Invalid value for variable", detail)
                .with_hint("Change the value or the type.");
            // OpenTofu blames the declaration, and Terraform the value.
            match flavor {
                _ if source == variable.header => error.at(source),
                Flavor::OpenTofu => error.at(variable.header).with_label(source, "The value is given here."),
                Flavor::Terraform => error.at(source).with_label(variable.header, "It is declared here."),
            }
        })?,
        // A missing argument is reported where the module is called.
        None => default.unwrap_or_else(|| {
            super::unknown(variable.constraint.ty.without_optional(), &format!("var.{name}"))
        }),
    };
    if value.holds_ephemeral() && !variable.ephemeral && !is_root {
        let detail = format!(
            "The value is ephemeral, but the variable \"{name}\" is not declared to take such a value."
        );
        return Err(Diagnostic::error("Ephemeral value not allowed", detail)
            .at(source)
            .with_hint("Set ephemeral = true on the variable."));
    }
    Ok(concealed_if_named(name, value.with_marks(&declared_marks(variable))))
}

/// Conceals a variable or local whose name suggests a secret. The mark spreads to whatever is computed from
/// it, in any encoding.
pub(super) fn concealed_if_named(name: &str, value: Value) -> Value {
    let context = NameContext::of_name(name);
    if context.is_secret() { concealed_by_name(&value, context) } else { value }
}
