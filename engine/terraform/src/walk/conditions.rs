//! Tests validations, preconditions, postconditions and the assertions of check blocks.

use ecow::EcoString;
use planscope_config::{Check, Condition};
use planscope_eval::{Scope, evaluate_without_secrets};
use planscope_plan::{Address, CheckInstance, CheckStatus, Item};
use planscope_syntax::{Diagnostic, Span};
use planscope_value::{Marks, Type, convert};
use rustc_hash::FxHashMap;

use super::Walk;
use super::scope::EvalSite;
use super::values::InstanceId;
use crate::declarations::{DeclarationId, Declarations, Kind};

/// The outcome of every declaration that has conditions.
pub(super) struct Checks {
    /// Check blocks come first, in the order of their declarations, as their graph nodes expect.
    pub(super) all: Vec<planscope_plan::Check>,
    by_declaration: FxHashMap<DeclarationId, usize>,
    instances: FxHashMap<Address, usize>,
}

#[derive(Clone, Copy)]
pub(super) enum ConditionKind {
    /// A variable's validation. The span is the text that its error points to.
    Validation(Span),
    Precondition,
    Postcondition,
    Assertion,
}

impl Checks {
    pub(super) fn new(declarations: &Declarations<'_>) -> Self {
        let mut found: Vec<_> =
            declarations.iter().filter_map(|(id, _)| Some((id, unchecked(declarations, id)?))).collect();
        found.sort_by_key(|(_, check)| !check.is_block());
        let by_declaration = found.iter().enumerate().map(|(index, (id, _))| (*id, index)).collect();
        let all = found.into_iter().map(|(_, check)| check).collect();
        Self { all, by_declaration, instances: FxHashMap::default() }
    }

    /// Sets a declaration's status once it is planned. Until then the status is unknown. With no instances, it passes.
    pub(super) fn conclude(&mut self, id: DeclarationId) {
        if let Some(&index) = self.by_declaration.get(&id) {
            let check = &mut self.all[index];
            check.status =
                check.instances.iter().map(|instance| instance.status).max().unwrap_or(CheckStatus::Pass);
        }
    }

    /// Adds a result, or merges it into the one that its instance has already.
    fn record(&mut self, id: DeclarationId, result: CheckInstance) {
        let Some(check) = self.by_declaration.get(&id).map(|&index| &mut self.all[index]) else { return };
        let index = *self.instances.entry(result.address.clone()).or_insert(check.instances.len());
        let Some(recorded) = check.instances.get_mut(index) else { return check.instances.push(result) };
        recorded.status = recorded.status.max(result.status);
        recorded.problems.extend(result.problems);
        recorded.assumptions.extend(result.assumptions);
        recorded.assumptions.sort();
        recorded.assumptions.dedup();
    }
}

fn unchecked(declarations: &Declarations<'_>, id: DeclarationId) -> Option<planscope_plan::Check> {
    let declaration = &declarations[id];
    let conditions = match declaration.kind {
        Kind::Check(check) => check.asserts.len(),
        Kind::Variable { variable, .. } => variable.validations.len(),
        Kind::Output(output) => output.preconditions.len(),
        Kind::Resource(resource) => {
            resource.lifecycle.preconditions.len() + resource.lifecycle.postconditions.len()
        }
        _ => return None,
    };
    (conditions > 0 || matches!(declaration.kind, Kind::Check(_))).then_some(())?;
    Some(planscope_plan::Check {
        address: declaration.address.clone(),
        status: CheckStatus::Unknown,
        conditions,
        instances: Vec::new(),
        span: declaration.span?,
    })
}

impl Walk<'_> {
    pub(super) fn check_block(&mut self, id: DeclarationId, check: &Check, instance: InstanceId) {
        let address = self.values[instance].plan_address.child(Item::Check(check.name.clone()));
        self.test(id, &address, &check.asserts, ConditionKind::Assertion, EvalSite::module(instance));
    }

    /// Fails a check whose nested data source cannot be read. The plan goes on.
    pub(super) fn fail_check(
        &mut self,
        id: DeclarationId,
        instance: InstanceId,
        name: &str,
        problem: EcoString,
    ) {
        let address = self.values[instance].plan_address.child(Item::Check(name.into()));
        let (status, problems) = (CheckStatus::Fail, vec![problem]);
        self.checks.record(id, CheckInstance { address, status, problems, assumptions: Vec::new() });
    }

    /// Tests the conditions for the instance at `address`, and reports those that fail.
    pub(super) fn test(
        &mut self,
        id: DeclarationId,
        address: &Address,
        conditions: &[Condition],
        rule: ConditionKind,
        place: EvalSite<'_>,
    ) {
        if place.instance.is_none() || conditions.is_empty() {
            return;
        }
        let (mut worst, mut problems, mut marks) = (CheckStatus::Pass, Vec::new(), Marks::NONE);
        for condition in conditions {
            let status = match self.holds(condition, place, &mut marks) {
                Ok(Some(true)) => CheckStatus::Pass,
                Ok(None) => CheckStatus::Unknown,
                Ok(Some(false)) => {
                    let message = self.failure_message(condition, place);
                    let failure = self.failure(condition, rule, &message);
                    self.report(Diagnostic { address: Some(address.into()), ..failure });
                    problems.push(message);
                    CheckStatus::Fail
                }
                Err(error) => {
                    self.report(error);
                    CheckStatus::Error
                }
            };
            worst = worst.max(status);
        }
        let (address, assumptions) = (address.clone(), marks.assumptions().to_vec());
        self.checks.record(id, CheckInstance { address, status: worst, problems, assumptions });
    }

    /// Whether the condition holds, or `None` if that is not known yet. A stand-in never fails a condition,
    /// because the real value may pass.
    fn holds(
        &self,
        condition: &Condition,
        place: EvalSite<'_>,
        marks: &mut Marks,
    ) -> Result<Option<bool>, Diagnostic> {
        let invalid = |detail: String| {
            Diagnostic::error("Invalid condition", detail)
                .at(condition.condition.span)
                .with_hint("A condition must be true or false.")
        };
        let value = self.evaluate(&condition.condition, place)?;
        let message = self.evaluate(&condition.error_message, place).err();
        // With a guess, the instance may not exist or the real value may be usable, so a null is no error.
        let is_guess = value.marks().is_guess() || self.scope(place).premise().is_guess();
        if is_guess && value.is_null() {
            return Ok(None);
        }
        let truth = convert(&value, &Type::Bool);
        let fails = !truth.as_ref().is_ok_and(|truth| !truth.is_known() || truth.as_bool() == Some(true));
        if fails && !is_guess && self.rests_on_secret(condition, place) {
            marks.add(value.marks());
            return message.map_or(Ok(None), Err);
        }
        let value = truth.map_err(|error| invalid(format!("Its result cannot be used: {error}.")))?;
        if value.is_null() {
            return Err(invalid("Its result is null.".into()));
        }
        marks.add(value.marks());
        match (value.as_bool(), message) {
            (_, Some(error)) => Err(error),
            (Some(false), _) if is_guess || self.assumptions.is_made_up(value.marks()) => Ok(None),
            (result, _) => Ok(result.filter(|_| !value.is_provisional())),
        }
    }

    /// Whether a failed condition may hold for the real secrets, since it was tested on their stand-ins.
    fn rests_on_secret(&self, condition: &Condition, place: EvalSite<'_>) -> bool {
        evaluate_without_secrets(&condition.condition, &self.scope(place))
            .is_some_and(|result| !result.is_known() || result.as_bool() == Some(true))
    }

    fn failure_message(&self, condition: &Condition, place: EvalSite<'_>) -> EcoString {
        let message = self.evaluate(&condition.error_message, place).ok();
        let message = message.and_then(|message| convert(&message, &Type::String).ok());
        if message.as_ref().is_some_and(|message| message.marks().is_secret()) {
            return "The error message is not shown, as it holds a sensitive value.".into();
        }
        message.as_ref().and_then(|it| it.as_str()).map_or("The condition is false.", str::trim).into()
    }

    fn failure(&self, condition: &Condition, rule: ConditionKind, message: &EcoString) -> Diagnostic {
        let span = condition.condition.span;
        // A refresh-only plan changes nothing, so a resource's failed condition is only a warning.
        let is_refresh = self.request.mode == planscope_plan::Mode::RefreshOnly;
        let of_resource = if is_refresh { Diagnostic::warning } else { Diagnostic::error };
        match rule {
            ConditionKind::Validation(source) => Diagnostic::error("Invalid value for variable", message)
                .at(source)
                .with_label(span, "This validation failed."),
            ConditionKind::Precondition => of_resource("Precondition failed", message).at(span),
            ConditionKind::Postcondition => of_resource("Postcondition failed", message).at(span),
            ConditionKind::Assertion => Diagnostic::warning("Check failed", message).at(span),
        }
    }
}
