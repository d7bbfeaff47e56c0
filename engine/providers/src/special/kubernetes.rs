use planscope_value::Value;

use super::SpecialCases;
use crate::pack::Verdict;
use crate::planning::{FieldChange, Planning};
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

/// Parses a Kubernetes quantity such as `500M` or `1.5Gi`.
fn quantity(text: &str) -> Option<f64> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let (base, unit) = match text[number.len()..].strip_suffix('i') {
        Some(unit) => (1024_f64, unit),
        None => (1000_f64, &text[number.len()..]),
    };
    let power = ["", "K", "M", "G", "T", "P", "E"].iter().position(|own| *own == unit.replace('k', "K"))?;
    Some(number.parse::<f64>().ok()? * base.powi(power as i32))
}
