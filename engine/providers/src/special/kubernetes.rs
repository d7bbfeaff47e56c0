use planscope_value::Value;

use super::SpecialCases;
use crate::pack::Verdict;
use crate::planning::{FieldChange, Planning};
use crate::units::quantity;
use crate::values::text;

pub(super) struct Kubernetes;

impl SpecialCases for Kubernetes {
    /// A claim's storage can grow in place.
    fn verdict(&self, planning: &Planning<'_>, change: &FieldChange<'_>, _: &Value) -> Option<Verdict> {
        let is_claim = planning.model.name.starts_with("kubernetes_persistent_volume_claim");
        if !is_claim || change.dotted != "spec.resources.requests" {
            return None;
        }
        let bytes = |requests| quantity(text(requests, "storage")?);
        Some(match bytes(&change.before).zip(bytes(&change.after)) {
            Some((old, new)) if new < old => Verdict::Replace,
            Some(_) => Verdict::Update,
            None => Verdict::Conditional,
        })
    }
}
