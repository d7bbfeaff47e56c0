//! Refuses to destroy an instance whose block sets `prevent_destroy`.

use planscope_syntax::Diagnostic;
use planscope_syntax::hcl::Attribute;
use planscope_value::{Type, convert};

use super::Walk;
use super::scope::EvalSite;
use crate::outcome::PlannedChange;

impl Walk<'_> {
    pub(super) fn check_prevent_destroy(&mut self, planned: &PlannedChange) {
        let is_at_risk = planned.change.action.destroys() && planned.change.deposed.is_none();
        let Some(resource) = planned.resource(self.declarations).filter(|_| is_at_risk) else { return };
        let Some(guard) = &resource.lifecycle.prevent_destroy else { return };
        let address = Some(planned.change.address.text().clone());
        match self.is_guarded(planned, guard) {
            Ok(true) => {}
            Ok(false) => return,
            Err(error) => return self.report(Diagnostic { address, ..error }),
        }
        let detail = format!("{} would be destroyed, but its block sets prevent_destroy.", planned.address);
        let error = Diagnostic::error("Instance cannot be destroyed", detail)
            .at(resource.header)
            .with_label(guard.span, "It is set here.")
            .with_hint("Undo the change that destroys or replaces it, or remove prevent_destroy.");
        let reported = self.results.diagnostics.len();
        self.report(Diagnostic { address, ..error });
        // A destroy that only follows from an earlier error is not reported.
        if self.results.diagnostics.get(reported).is_some_and(Diagnostic::is_error) {
            self.results.prevented_destroys.insert(planned.change.address.clone(), guard.span);
        }
    }

    fn is_guarded(&self, planned: &PlannedChange, guard: &Attribute) -> Result<bool, Diagnostic> {
        let module = planned.declaration.map(|id| self.declarations[id].module);
        let place = self.values.find(&planned.address.module).map(EvalSite::module);
        let Some(place) = place.or(module.map(EvalSite::anywhere_in)) else { return Ok(false) };
        let value = self.evaluate(&guard.expr, place)?;
        // A stand-in never causes an error, and a module instance that is gone has no values left to decide.
        if value.marks().is_guess() || place.instance.is_none() && !value.is_known() {
            return Ok(false);
        }
        let setting = convert(&value, &Type::Bool).ok().filter(|it| !it.marks().is_restricted());
        setting.and_then(|it| it.as_bool()).ok_or_else(|| {
            let detail =
                "It must be true or false, known while planning, and neither sensitive nor ephemeral.";
            Diagnostic::error("Invalid prevent_destroy", detail)
                .at(guard.expr.span)
                .with_hint("Base it on a variable.")
        })
    }
}
