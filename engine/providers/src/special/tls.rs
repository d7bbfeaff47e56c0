use planscope_value::Value;

use super::{Lookup, SpecialCases, cannot_import};
use crate::model::TypeModel;
use crate::pack::Verdict;
use crate::planning::{FieldChange, Planning};
use crate::values::{get, with};

const READY: &str = "ready_for_renewal";

pub(super) struct Tls;

impl SpecialCases for Tls {
    /// The engine reads no clock, so a certificate is due for renewal only if the state says so, or if
    /// it is due from the moment that it is made.
    fn adjust(&self, planning: &Planning<'_>, planned: Value) -> Value {
        let Some(field) = planning.model.schema.field(READY) else { return planned };
        let hours = |object: &Value, name| get(object, name).as_i64();
        let validity = hours(planning.prior.unwrap_or(&planned), "validity_period_hours");
        let is_born_due = validity.is_some() && hours(&planned, "early_renewal_hours") >= validity;
        let ready = match planning.prior {
            Some(prior) if is_born_due || get(prior, READY).as_bool() == Some(true) => {
                planning.request.unknown(field, READY)
            }
            _ => is_born_due.into(),
        };
        with(&planned, [(READY, ready)])
    }

    fn verdict(&self, _: &Planning<'_>, change: &FieldChange<'_>, _: &Value) -> Option<Verdict> {
        (change.dotted == READY && !change.after.is_known()).then_some(Verdict::Replace)
    }

    fn import(&self, model: &TypeModel, _: &str) -> Lookup {
        Err(cannot_import(model))
    }
}
