//! The contents of the `planscope` keys, which say what the real tool would know and planscope does not.

use std::collections::BTreeSet;

use planscope_plan::{AssumedValue, Assumption, Change, Plan};
use planscope_value::{AssumptionId, Value};
use serde::Serialize;

use super::modules::{BumpEntry, ModuleEntry};
use super::values::{Known, Mask, MaskKind, PathJson};
use crate::names::{self, Range};

/// The caveats of one change, output or check.
#[derive(Default, Serialize)]
pub(crate) struct Caveats<'a> {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    may_replace: Vec<MayReplace<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    may_change_with: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    assumptions: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    before_assumed: Option<Mask<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after_assumed: Option<Mask<'a>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    no_schema: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unknown_instance_count: bool,
}

#[derive(Serialize)]
struct MayReplace<'a> {
    path: PathJson<'a>,
    doubt: &'static str,
}

impl<'a> Caveats<'a> {
    /// A change's caveats without the value masks, which would reveal the keys of a sensitive map.
    pub(crate) fn of(plan: &'a Plan, change: &'a Change) -> Option<Self> {
        Self::of_change(plan, change).if_any()
    }

    pub(super) fn with_masks(plan: &'a Plan, change: &'a Change) -> Option<Self> {
        Self::of_change(plan, change).masking(&change.before, super::state::kept_after(change)).if_any()
    }

    pub(super) fn of_values(plan: &'a Plan, before: &'a Value, after: &'a Value) -> Option<Self> {
        let marks = before.deep_marks().union(&after.deep_marks());
        Self::resting_on(plan, marks.assumptions().iter().copied()).masking(before, after).if_any()
    }

    pub(super) fn resting_on(plan: &'a Plan, ids: impl Iterator<Item = AssumptionId>) -> Self {
        Self { assumptions: assumption_keys(plan, ids), ..Self::default() }
    }

    pub(super) fn if_any(self) -> Option<Self> {
        let has_masks = self.before_assumed.is_some() || self.after_assumed.is_some();
        let has_lists = !self.may_replace.is_empty() || !self.assumptions.is_empty();
        let has_flags = self.no_schema || self.unknown_instance_count || self.may_change_with.is_some();
        (has_masks || has_lists || has_flags).then_some(self)
    }

    fn of_change(plan: &'a Plan, change: &'a Change) -> Self {
        Self {
            may_replace: (change.may_replace.iter())
                .map(|may| MayReplace { path: PathJson(&may.path), doubt: may.doubt.name() })
                .collect(),
            may_change_with: change.may_change_with.as_deref(),
            no_schema: !change.has_schema,
            unknown_instance_count: change.is_ghost,
            ..Self::resting_on(plan, change.assumptions.iter().copied())
        }
    }

    fn masking(self, before: &'a Value, after: &'a Value) -> Self {
        let mask = |value: &'a Value| {
            (!value.deep_marks().assumptions().is_empty()).then_some(Mask(MaskKind::Assumed, value))
        };
        Self { before_assumed: mask(before), after_assumed: mask(after), ..self }
    }
}

/// The key of each assumption, once.
pub(crate) fn assumption_keys(plan: &Plan, ids: impl Iterator<Item = AssumptionId>) -> Vec<&str> {
    let keys: BTreeSet<&str> = ids.filter_map(|id| Some(plan.assumption(id)?.key.as_str())).collect();
    keys.into_iter().collect()
}

/// The caveats of the whole plan.
#[derive(Serialize)]
pub(super) struct PlanCaveats<'a> {
    version: &'static str,
    flavor: String,
    blind_spots: Vec<super::BlindSpotEntry<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    modules: Vec<ModuleEntry<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    module_bumps: Vec<BumpEntry<'a>>,
    providers: Vec<Provider<'a>>,
    assumptions: Vec<AssumptionEntry<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    imported: Option<ReadFrom<'a>>,
}

#[derive(Serialize)]
struct Provider<'a> {
    source: &'a str,
    measured_version: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    before_measured_version: Option<&'a str>,
    has_schema: bool,
}

impl<'a> From<&'a Plan> for PlanCaveats<'a> {
    fn from(plan: &'a Plan) -> Self {
        Self {
            version: names::PLANSCOPE_VERSION,
            imported: ReadFrom::of(plan),
            blind_spots: super::BlindSpotEntry::all(plan),
            modules: plan.modules.iter().map(ModuleEntry::from).collect(),
            module_bumps: plan.bumps.iter().map(|bump| BumpEntry::new(plan, bump)).collect(),
            flavor: names::tool(plan.tool()).0.to_lowercase(),
            providers: (plan.providers.iter())
                .map(|provider| Provider {
                    source: &provider.source,
                    measured_version: provider.version.as_deref(),
                    before_measured_version: provider.before_version.as_deref(),
                    has_schema: provider.has_schema,
                })
                .collect(),
            assumptions: (plan.assumptions.iter())
                .map(|assumption| AssumptionEntry {
                    value: assumption.value.as_ref().map(Known),
                    value_sensitive: assumption.value.as_ref().map(|value| Mask(MaskKind::Sensitive, value)),
                    before: assumption.before.as_ref().map(SideEntry::with_value),
                    after: assumption.after.as_ref().map(SideEntry::with_value),
                    ..AssumptionEntry::without_value(plan, assumption)
                })
                .collect(),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct AssumptionEntry<'a> {
    key: &'a str,
    kind: &'static str,
    sentence: &'static str,
    set_by_user: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Known<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value_sensitive: Option<Mask<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<SideEntry<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<SideEntry<'a>>,
    range: Option<Range<'a>>,
    dependents: Vec<&'a str>,
}

/// What one side uses for an assumption.
#[derive(Serialize)]
struct SideEntry<'a> {
    set_by_user: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Known<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value_sensitive: Option<Mask<'a>>,
}

impl<'a> SideEntry<'a> {
    fn without_value(used: &AssumedValue) -> Self {
        Self { set_by_user: used.set_by_user, value: None, value_sensitive: None }
    }

    fn with_value(used: &'a AssumedValue) -> Self {
        let (value, value_sensitive) =
            (Some(Known(&used.value)), Some(Mask(MaskKind::Sensitive, &used.value)));
        Self { value, value_sensitive, ..Self::without_value(used) }
    }
}

impl<'a> AssumptionEntry<'a> {
    pub(crate) fn without_value(plan: &'a Plan, assumption: &'a Assumption) -> Self {
        Self {
            key: &assumption.key,
            kind: names::assumption_kind(assumption.kind),
            sentence: assumption.sentence(),
            set_by_user: assumption.set_by_user,
            value: None,
            value_sensitive: None,
            before: assumption.before.as_ref().map(SideEntry::without_value),
            after: assumption.after.as_ref().map(SideEntry::without_value),
            range: Range::of(plan, assumption.span),
            dependents: assumption.dependents.iter().map(|dependent| dependent.as_str()).collect(),
        }
    }
}

/// The file that an imported plan was read from.
#[derive(Serialize)]
pub(crate) struct ReadFrom<'a> {
    format: &'static str,
    version: Option<&'a str>,
    caveats: Vec<Caveat<'a>>,
}

#[derive(Serialize)]
struct Caveat<'a> {
    kind: &'static str,
    sentence: &'a str,
}

impl<'a> ReadFrom<'a> {
    pub(crate) fn of(plan: &'a Plan) -> Option<Self> {
        let imported = plan.imported()?;
        let caveats =
            imported.caveats.iter().map(|it| Caveat { kind: it.kind.name(), sentence: &it.sentence });
        Some(Self {
            format: imported.format.name(),
            version: imported.version.as_deref(),
            caveats: caveats.collect(),
        })
    }
}
