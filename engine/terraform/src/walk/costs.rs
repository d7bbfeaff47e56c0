//! What the walk takes from the budget beside its expressions, and how it ends when that runs out.

use planscope_eval::Overdraft;
use planscope_syntax::Diagnostic;
use planscope_value::Value;

use super::Walk;
use super::changes::Changes;
use super::conditions::Checks;
use super::resources::ResourceInstance;
use super::values::{InstanceId, Values};
use crate::declarations::DeclarationId;

/// The memory for the change, the nodes and the edges of one instance of a resource.
const INSTANCE_BYTES: u64 = 2048;

/// The memory for one entry in a table: a value, an instance of a module, an import or a check's result.
pub(super) const ENTRY_BYTES: u64 = 128;

/// Wording an error, and looking for a near name, take far longer than evaluating.
const DIAGNOSTIC_STEPS: u64 = 100;

impl Walk<'_> {
    pub(super) fn is_refused(&self) -> bool {
        self.budget.overdraft().is_some()
    }

    /// Returns whether there was room for one more value of a declaration.
    pub(super) fn pay_for_value(&self, id: DeclarationId, instance: InstanceId) -> bool {
        let bytes = ENTRY_BYTES + self.values[instance].plan_address.len() as u64;
        self.declarations[id].span.is_none_or(|span| self.budget.hold(bytes, span).is_ok())
    }

    /// An instance pays for its whole value, shared or not, as that is compared and printed. Nothing else
    /// remains of what it has made since the budget held `before`.
    pub(super) fn pay_for_instance(&self, subject: &ResourceInstance<'_>, value: &Value, before: u64) {
        self.budget.release_to(before);
        // The address is in the change, and in the names of its nodes.
        let bytes = value.footprint().saturating_add(INSTANCE_BYTES + 8 * subject.plan_address.len() as u64);
        let _ = self.budget.hold(bytes, subject.block.resource.header);
    }

    /// It is paid for in steps, which unlike bytes are never given back.
    pub(super) fn pay_for_diagnostic(&self, diagnostic: &Diagnostic) {
        if let Some(span) = diagnostic.span {
            let _ = self.budget.spend(DIAGNOSTIC_STEPS + diagnostic.detail.len() as u64 / 4, span);
        }
    }

    /// Leaves nothing but the refusal. A part of a plan would call for deleting what it did not reach.
    pub(super) fn refuse(&mut self, overdraft: Overdraft) {
        self.diagnostics = vec![overdraft.into()];
        self.values = Values::new(self.declarations.configuration.modules.len());
        self.checks = Checks::new(self.declarations);
        self.changes = Changes::default();
        (self.reads, self.outputs) = (Vec::new(), Vec::new());
        (self.invocations, self.applied) = (Vec::new(), Vec::new());
    }
}
