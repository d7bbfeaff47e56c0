//! Which assumptions lie behind a change.

use ecow::EcoString;
use planscope_value::{AssumptionId, Value};

use crate::{Action, AssumptionKind, BlindSpotKind, Change, CheckStatus, Plan};

impl Plan {
    /// For each assumption, whether a change, a blind spot or a failed check rests on it. The others affect only
    /// what stays the same, so a reviewer need not read them.
    pub fn assumptions_behind_changes(&self) -> Vec<bool> {
        let mut is_behind = vec![false; self.assumptions.len()];
        if is_behind.is_empty() {
            return is_behind;
        }
        let of_changes = self.changes.iter().flat_map(|change| self.assumptions_behind(change));
        let outputs = self.outputs.iter().filter(|output| output.action != Action::NoOp);
        let of_outputs = outputs.flat_map(|output| behind_differences(&output.before, &output.after));
        let of_spots = self.blind_spots.iter().flat_map(|spot| behind_differences(&spot.before, &spot.after));
        let failed = self.checks.iter().flat_map(|check| &check.instances);
        let of_checks =
            failed.filter(|it| it.status >= CheckStatus::Fail).flat_map(|it| it.assumptions.clone());
        for id in of_changes.chain(of_outputs).chain(of_spots).chain(of_checks) {
            is_behind.get_mut(id.0 as usize).into_iter().for_each(|flag| *flag = true);
        }
        let named = self.blind_spots.iter().filter_map(|spot| match &spot.kind {
            BlindSpotKind::BehindStandIn { assumption } => Some(assumption),
            BlindSpotKind::DataSource => Some(spot.block.text()),
            _ => None,
        });
        let named: std::collections::BTreeSet<&EcoString> = named.collect();
        for (flag, assumption) in is_behind.iter_mut().zip(&self.assumptions) {
            *flag |= named.contains(&assumption.key);
        }
        is_behind
    }

    /// The assumptions that decide whether the change happens, or what it sets. Those in unchanged arguments do not
    /// count.
    pub fn assumptions_behind(&self, change: &Change) -> Vec<AssumptionId> {
        match change.action {
            Action::NoOp if change.importing.is_none() => Vec::new(),
            action if (action == Action::Update || action.is_replace()) && self.stack().is_none() => {
                let is_provider = |id: &AssumptionId| {
                    self.assumption(*id).is_some_and(|it| it.kind == AssumptionKind::Provider)
                };
                let mut ids = behind_differences(&change.before, &change.after);
                ids.extend(change.assumptions.iter().copied().filter(is_provider));
                ids
            }
            _ => change.assumptions.clone(),
        }
    }
}

/// The assumptions in the top-level attributes that differ. The old value of an attribute that becomes unknown is
/// left out, since the attribute would change whatever it was.
fn behind_differences(before: &Value, after: &Value) -> Vec<AssumptionId> {
    let ids = |value: &Value| value.deep_marks().assumptions().to_vec();
    let (Some(old), Some(new)) = (before.as_attributes(), after.as_attributes()) else {
        return [ids(before), ids(after)].concat();
    };
    let of_new =
        new.iter().filter(|(name, value)| old.get(*name) != Some(value)).flat_map(|(name, value)| {
            let former = old.get(name).filter(|_| value.is_known());
            [ids(value), former.map(ids).unwrap_or_default()].concat()
        });
    let of_removed =
        old.iter().filter(|(name, _)| !new.contains_key(*name)).flat_map(|(_, value)| ids(value));
    of_new.chain(of_removed).collect()
}
