//! Diagnostics and assumptions.

use planscope_plan::{self as plan, Address, Item, Section};
use planscope_protocol::{AssumedValue, Assumption, AssumptionKind, Diagnostic, NodeKind, NodeRef, Severity};
use rustc_hash::FxHashMap;

use super::Presenter;
use super::details::change_reference;
use super::neighbours::MAX_LISTED;

impl Presenter<'_> {
    pub(super) fn diagnostics(&self) -> Vec<Diagnostic> {
        self.plan.diagnostics.iter().map(|problem| self.diagnostic(problem)).collect()
    }

    pub fn diagnostic(&self, problem: &planscope_syntax::Diagnostic) -> Diagnostic {
        // The source range already shows the block, so the address is added only if it has an instance key.
        let instance = problem
            .address
            .as_ref()
            .filter(|address| address.contains('[') && !problem.detail.contains(address.as_str()));
        let detail = match instance {
            Some(address) => format!("{} (In `{address}`.)", problem.detail),
            None => problem.detail.to_string(),
        };
        Diagnostic {
            severity: if problem.is_error() { Severity::Error } else { Severity::Warning },
            summary: problem.summary.to_string(),
            detail: Some(detail).filter(|detail| !detail.is_empty()),
            hint: problem.hint.as_ref().map(ToString::to_string),
            place: self.source_map.of(problem.span),
            related: problem
                .labels
                .iter()
                .map(|label| self.source_map.reason(label.message.as_str(), label.span))
                .collect(),
        }
    }

    pub(super) fn assumptions(&self) -> Vec<Assumption> {
        let changes: FxHashMap<&str, &plan::Change> =
            self.plan.changes.iter().map(|change| (change.address.as_str(), change)).collect();
        let dependent = |address: &Address| match changes.get(address.as_str()) {
            Some(change) => change_reference(change),
            None => NodeRef {
                node: address.to_string(),
                label: address.to_string(),
                kind: kind_of_address(address),
                ..NodeRef::default()
            },
        };
        let assumption = |(assumption, is_behind_change): (&plan::Assumption, bool)| {
            // If either side's value is secret both are hidden, since one would give the other away.
            let sensitive =
                assumption.before.iter().chain(&assumption.after).any(|used| used.value.holds_secret());
            let side = |used: &plan::AssumedValue| AssumedValue {
                value: (!sensitive).then(|| self.notation().of_value(&assumption.shown(&used.value))),
                set_by_user: used.set_by_user,
            };
            Assumption {
                key: assumption.key.to_string(),
                kind: kind(assumption.kind),
                why: if assumption.set_by_user { "You gave this value." } else { assumption.explanation() }
                    .to_owned(),
                value: assumption
                    .value
                    .as_ref()
                    .filter(|_| !sensitive)
                    .map(|it| self.notation().of_value(&assumption.shown(it))),
                sensitive,
                is_behind_change,
                settable: assumption.value.is_some(),
                before: assumption.before.as_ref().map(side),
                after: assumption.after.as_ref().map(side),
                refusal: assumption.refusal.as_ref().map(ToString::to_string),
                place: self.source_map.of(assumption.span),
                dependents: assumption.dependents.iter().take(MAX_LISTED).map(dependent).collect(),
            }
        };
        self.plan.assumptions.iter().zip(self.plan.assumptions_behind_changes()).map(assumption).collect()
    }
}

/// The kind of an assumption's dependent that is not among the plan's changes.
fn kind_of_address(address: &Address) -> NodeKind {
    match address.item() {
        Item::Output(_) | Item::TemplateEntry(Section::Outputs, _) => NodeKind::Output,
        Item::Check(_) => NodeKind::Check(Default::default()),
        _ => NodeKind::Data,
    }
}

fn kind(kind: plan::AssumptionKind) -> AssumptionKind {
    match kind {
        plan::AssumptionKind::Variable | plan::AssumptionKind::Stack(plan::StackAssumption::Parameter) => {
            AssumptionKind::Variable
        }
        plan::AssumptionKind::DataSource => AssumptionKind::DataSource,
        plan::AssumptionKind::Module => AssumptionKind::ModuleOutput,
        plan::AssumptionKind::Missing => AssumptionKind::Missing,
        plan::AssumptionKind::Import | plan::AssumptionKind::Existing => AssumptionKind::Existing,
        plan::AssumptionKind::Provider => AssumptionKind::Provider,
        plan::AssumptionKind::Function
        | plan::AssumptionKind::File
        | plan::AssumptionKind::OutsideFile
        | plan::AssumptionKind::UnfetchedFile
        | plan::AssumptionKind::Stack(_) => AssumptionKind::Other,
    }
}
