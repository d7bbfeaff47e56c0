//! Charges the budget for what the walk does besides evaluating, and ends the walk when the budget runs out.

use planscope_eval::OverBudget;
use planscope_syntax::Diagnostic;
use planscope_value::Value;

use super::Walk;
use super::changes::Changes;
use super::conditions::Checks;
use super::resources::ResourceInstance;
use super::values::{InstanceId, Values};
use crate::declarations::DeclarationId;

/// The bytes for the change, the nodes and the edges of one resource instance.
const INSTANCE_BYTES: u64 = 2048;

/// The bytes for one entry in a table: a value, a module instance, an `import` or a check's result.
pub(super) const ENTRY_BYTES: u64 = 128;

/// The steps that one diagnostic costs. Wording it and searching for a similar name take far longer than evaluating.
const DIAGNOSTIC_STEPS: u64 = 100;

impl Walk<'_> {
    pub(super) fn is_refused(&self) -> bool {
        self.budget.overdraft().is_some()
    }

    /// Charges for one more value of a declaration, and returns whether there was room for it.
    pub(super) fn pay_for_value(&self, id: DeclarationId, instance: InstanceId) -> bool {
        let bytes = ENTRY_BYTES + self.values[instance].plan_address.len() as u64;
        self.declarations[id].span.is_none_or(|span| self.budget.hold(bytes, span).is_ok())
    }

    /// Charges for an instance's whole value, shared or not, because all of it is compared and printed. `before` is
    /// what the budget held before the instance was planned. Everything held since then is temporary, and is released.
    pub(super) fn pay_for_instance(&self, subject: &ResourceInstance<'_>, value: &Value, before: u64) {
        self.budget.release_to(before);
        // The address is stored several times: in the change, and in the names of its nodes.
        let bytes = value.footprint().saturating_add(INSTANCE_BYTES + 8 * subject.plan_address.len() as u64);
        let _ = self.budget.hold(bytes, subject.block.resource.header);
    }

    /// Charges for a diagnostic in steps, which unlike bytes are never released.
    pub(super) fn pay_for_diagnostic(&self, diagnostic: &Diagnostic) {
        if let Some(span) = diagnostic.span {
            let _ = self.budget.spend(DIAGNOSTIC_STEPS + diagnostic.detail.len() as u64 / 4, span);
        }
    }

    /// Discards all results and keeps only the budget's error. Half a plan would delete the objects that it
    /// did not reach.
    pub(super) fn refuse(&mut self, overdraft: OverBudget) {
        self.results.diagnostics = vec![overdraft.into()];
        self.values = Values::new(self.declarations.configuration.modules.len());
        self.checks = Checks::new(self.declarations);
        self.changes = Changes::default();
        (self.reads, self.results.outputs) = (Vec::new(), Vec::new());
        (self.results.invocations, self.results.applied) = (Vec::new(), Vec::new());
    }
}
