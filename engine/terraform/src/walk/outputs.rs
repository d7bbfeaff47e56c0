//! Evaluates outputs, and plans the changes to those of the root module.

use planscope_config::Output;
use planscope_plan::{Action, Item, Mode, OutputChange};
use planscope_syntax::Diagnostic;
use planscope_value::Value;

use super::Walk;
use super::conditions::ConditionKind;
use super::scope::EvalSite;
use super::values::InstanceId;
use crate::declarations::DeclarationId;
use crate::guesses::with_secrets_guessed;

impl Walk<'_> {
    pub(super) fn output(
        &mut self,
        id: DeclarationId,
        output: &Output,
        instance: InstanceId,
    ) -> Result<(), Diagnostic> {
        let place = EvalSite::module(instance);
        let address = self.values[instance].plan_address.child(Item::Output(output.name.clone()));
        self.test(id, &address, &output.preconditions, ConditionKind::Precondition, place);
        let mut value = self.evaluate(&output.expr, place)?;
        if let Some(constraint) = &output.constraint {
            let constrain = |value: &Value| self.budget.constrain(constraint, value, output.expr.span);
            let mut fitted = constrain(&value)?;
            if fitted.is_err()
                && let Some(guessed) = with_secrets_guessed(&value)
            {
                fitted = constrain(&guessed)?;
            }
            value = fitted.map_err(|error| {
                Diagnostic::error(
                    "Invalid output value",
                    format!("The value does not fit the output's type: {error}."),
                )
                .at(output.expr.span)
                .with_hint("Change the value or the type.")
            })?;
        }
        let is_root = instance == InstanceId::ROOT;
        if let Some(error) = leak(output, &value, is_root) {
            self.report(error);
        }
        if output.sensitive {
            value = value.sensitive();
        }
        if output.ephemeral {
            value = value.ephemeral();
        }
        if is_root {
            self.budget.hold(value.footprint(), output.expr.span)?;
            self.change_output(output, value.clone());
        }
        self.values.set(instance, id, value);
        Ok(())
    }

    fn change_output(&mut self, output: &Output, after: Value) {
        let before = self.prior_outputs.remove(&output.name).unwrap_or(Value::NULL);
        let sensitive = before.is_sensitive() || after.holds_sensitive();
        let is_same = after.is_wholly_known() && before == after && before.is_sensitive() == output.sensitive;
        let action = match (before.is_null(), after.is_null()) {
            (true, true) => Action::NoOp,
            (true, false) => Action::Create,
            _ if is_same => Action::NoOp,
            _ => Action::Update,
        };
        let mask = |value: Value| if sensitive { value.sensitive() } else { value };
        let (name, span) = (output.name.clone(), Some(output.span));
        let change = OutputChange::new(name, action, [before, after].map(mask), span);
        self.results.outputs.push(OutputChange { sensitive, ..change });
    }

    /// Deletes the stored outputs that After does not declare or, in destroy mode, all of them.
    pub(super) fn delete_outputs(&mut self) {
        let declared = &self.declarations.configuration.root().module.outputs;
        for (name, before) in std::mem::take(&mut self.prior_outputs) {
            let span = declared.get(&name).map(|output| output.span);
            if span.is_none() || self.request.mode == Mode::Destroy {
                let sensitive = before.is_sensitive();
                let change = OutputChange::new(name, Action::Delete, [before, Value::NULL], span);
                self.results.outputs.push(OutputChange { sensitive, ..change });
            }
        }
    }
}

/// The error for an output that holds a sensitive or ephemeral value where it may not.
fn leak(output: &Output, value: &Value, is_root: bool) -> Option<Diagnostic> {
    if (output.ephemeral && is_root) || (!output.ephemeral && value.holds_ephemeral()) {
        let hint = if is_root {
            "A root output is stored, so it cannot hold one."
        } else {
            "Set ephemeral = true on the output."
        };
        let detail = format!("The output \"{}\" holds an ephemeral value.", output.name);
        return Some(
            Diagnostic::error("Ephemeral value not allowed", detail)
                .at(output.header.to(output.expr.span))
                .with_hint(hint),
        );
    }
    (is_root && value.holds_sensitive() && !output.sensitive).then(|| {
        Diagnostic::error(
            "Output holds a sensitive value",
            format!("The output \"{}\" would show it in clear text.", output.name),
        )
        .at(output.header)
        .with_hint("Set sensitive = true on the output.")
    })
}
