//! The document of `show -json`, streamed straight from the plan.

mod blind_spots;
mod caveats;
mod changes;
mod checks;
mod imported;
mod modules;
mod state;
mod values;

use std::collections::BTreeMap;
use std::io::{self, Write};

use ecow::EcoString;
use planscope_plan::{Action, CaveatKind, Plan, Tool};
use serde::{Serialize, Serializer};

pub(crate) use self::blind_spots::BlindSpotEntry;
use self::caveats::PlanCaveats;
pub(crate) use self::caveats::{AssumptionEntry, Caveats, ReadFrom, assumption_keys};
pub(crate) use self::changes::Importing;
use self::changes::{ActionInvocation, OutputChangeEntry, ResourceChange};
use self::checks::CheckEntry;
use self::imported::DeferredChange;
use self::state::{PriorState, Values};
use self::values::Known;
use crate::names;
use crate::printable::PrintableJson;

/// Writes format 1.2 of the plan document. **It holds sensitive values**, marked as such.
pub fn write_plan_json(plan: &Plan, out: &mut dyn Write) -> io::Result<()> {
    let is_terraform = plan.tool() == Tool::Terraform;
    let errored = plan.has_errors() || plan.imported().is_some_and(|it| it.has(CaveatKind::Errored));
    let changes = || plan.changes.iter().filter(|change| !(is_terraform && change.action == Action::Open));
    let document = PlanDocument {
        format_version: "1.2",
        terraform_version: names::version(plan),
        variables: (plan.variables.iter())
            .filter(|variable| !variable.value.is_ephemeral())
            .map(|variable| (variable.name.as_str(), Variable { value: Known(&variable.value) }))
            .collect(),
        planned_values: Values::planned(plan, changes()),
        resource_drift: imported::drift(plan),
        resource_changes: (changes().next())
            .map(|_| LazyArray(|| changes().map(|change| ResourceChange::new(plan, change)))),
        deferred_changes: imported::deferred(plan),
        output_changes: (plan.outputs.iter())
            .map(|output| (output.qualified_name(), OutputChangeEntry::new(plan, output)))
            .collect(),
        action_invocations: plan.invocations.iter().map(ActionInvocation::from).collect(),
        prior_state: PriorState::of(plan),
        configuration: (plan.provenance.as_ref().and_then(|provenance| provenance.configuration()))
            .or_else(|| imported::configuration(plan)),
        checks: plan.checks.iter().map(|check| CheckEntry::new(plan, check)).collect(),
        applyable: is_terraform.then(|| !errored && plan.has_changes()),
        complete: is_terraform.then_some(!errored && !plan.is_partial),
        errored,
        planscope: PlanCaveats::from(plan),
    };
    serde_json::to_writer(PrintableJson(&mut *out), &document)?;
    writeln!(out)
}

#[derive(Serialize)]
struct PlanDocument<'a, C> {
    format_version: &'static str,
    terraform_version: &'a str,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    variables: BTreeMap<&'a str, Variable<'a>>,
    planned_values: Values<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    resource_drift: Vec<ResourceChange<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    resource_changes: Option<C>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    deferred_changes: Vec<DeferredChange<'a>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    output_changes: BTreeMap<EcoString, OutputChangeEntry<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    action_invocations: Vec<ActionInvocation<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    prior_state: Option<PriorState<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    configuration: Option<serde_json::Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    checks: Vec<CheckEntry<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    applyable: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    complete: Option<bool>,
    errored: bool,
    planscope: PlanCaveats<'a>,
}

#[derive(Serialize)]
struct Variable<'a> {
    value: Known<'a>,
}

/// An array whose elements are made one at a time, as they are written.
pub(crate) struct LazyArray<F>(pub(crate) F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for LazyArray<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// `{}`
#[derive(Serialize)]
pub(crate) struct EmptyObject {}
