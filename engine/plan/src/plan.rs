//! The plan, and the questions that concern all of it.

mod assumptions;
pub(crate) mod front_end;
pub(crate) mod no_changes;
pub(crate) mod provenance;
pub(crate) mod secrets;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use ecow::EcoString;
use planscope_secrets::SecretKeys;
use planscope_syntax::{Diagnostic, Side, Sources, Span};
use planscope_value::{AssumptionId, Value};
use planscope_workspace::Mode;

use crate::{
    Action, Assumption, Change, ChangeId, Check, CheckId, FrontEnd, Invocation, InvocationId, OrderGraph,
    OutputChange, Provenance, ResourceMode,
};

/// What will change, in what order, and why. With errors it still holds all that could be planned.
#[derive(Debug, Clone, Default)]
pub struct Plan {
    pub front_end: FrontEnd,
    pub mode: Mode,
    /// Whether targets or exclusions leave part of the configuration out.
    pub is_partial: bool,
    /// The targets or exclusions that name no instance.
    pub unmatched_targets: Vec<EcoString>,
    /// What an option left out. It is worked out only for a plan that would otherwise say "No changes".
    pub narrowing: Option<crate::Narrowing>,
    pub sources: Sources,
    /// The files that the plan read besides `sources` and the state, withheld ones included. Each use of a file
    /// appears once.
    pub file_reads: Vec<crate::FileRead>,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether a file could not be parsed, so that the rest says little about what the user means.
    pub has_syntax_errors: bool,
    /// Whether all inputs were read and every named value, such as a local, was worked out. Any errors
    /// are then about the changes, and do not distort them.
    pub is_fully_evaluated: bool,
    pub variables: Vec<Variable>,
    pub providers: Vec<ProviderUse>,
    /// After's remote modules, and then Before's. Each comes after the module that calls it.
    pub modules: Vec<crate::RemoteModule>,
    pub bumps: Vec<crate::ModuleBump>,
    /// In the order of their addresses. Unchanged instances are here too.
    pub changes: Vec<Change>,
    /// Data sources that were read while planning, and objects that the plan leaves out, as unchanged entries.
    pub reads: Vec<Change>,
    pub outputs: Vec<OutputChange>,
    pub checks: Vec<Check>,
    pub invocations: Vec<Invocation>,
    pub provisioners: Vec<crate::Provisioner>,
    pub assumptions: Vec<Assumption>,
    /// The edits whose effects planscope cannot see, and that `changes` may therefore lack.
    pub blind_spots: Vec<crate::BlindSpot>,
    /// Which declarations wait for which while planning.
    pub plan_graph: OrderGraph,
    /// Which operations wait for which while applying. Empty when the plan graph has a cycle.
    pub apply_graph: OrderGraph,
    /// The changes whose old object is destroyed only after the changes around it. Each has the span of the
    /// `create_before_destroy` that causes this, which may be in another block, or `None` if only a state file
    /// records it.
    pub late_destroys: BTreeMap<ChangeId, Option<Span>>,
    /// The instances whose destruction is an error, each with the `prevent_destroy` that forbids it.
    pub prevented_destroys: BTreeMap<crate::Address, Span>,
    pub provenance: Option<Rc<dyn Provenance>>,
    /// A cache for [`Plan::key_aliases`]. Do not call that before the plan is complete.
    pub secret_keys: OnceCell<SecretKeys>,
}

impl Plan {
    pub fn change(&self, id: ChangeId) -> Option<&Change> {
        self.changes.get(id.0 as usize)
    }

    /// The changes that the real tools report, with their ids.
    pub fn reported_changes(&self) -> impl Iterator<Item = (ChangeId, &Change)> {
        (0..).map(ChangeId).zip(&self.changes).filter(|(_, change)| change.is_reported())
    }

    pub fn check(&self, id: CheckId) -> Option<&Check> {
        self.checks.get(id.0 as usize)
    }

    pub fn invocation(&self, id: InvocationId) -> Option<&Invocation> {
        self.invocations.get(id.0 as usize)
    }

    pub fn assumption(&self, id: AssumptionId) -> Option<&Assumption> {
        self.assumptions.get(id.0 as usize)
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Drops each diagnostic about Before that repeats one about After, so that a mistake on both sides counts once.
    pub fn drop_repeats_in_before(&mut self) {
        let is_in_before = |diagnostic: &Diagnostic| {
            let source = diagnostic.span.and_then(|span| self.sources.get(span.file));
            source.is_some_and(|source| source.side == Side::Before)
        };
        let message = |it: &Diagnostic| (it.severity, it.summary.clone(), it.detail.clone());
        let in_after: BTreeSet<_> =
            self.diagnostics.iter().filter(|it| !is_in_before(it)).map(message).collect();
        self.diagnostics.retain(|it| !(is_in_before(it) && in_after.contains(&message(it))));
    }

    /// Whether a block with no entry in `changes` or `reads` is known to have no instances. After an error it
    /// may never have been reached, and most imported formats leave out what does not change.
    pub fn lists_every_instance(&self) -> bool {
        !self.has_errors() && self.capabilities().lists_unchanged
    }

    /// The local paths of a template that differ between the sides. A link holds these in the place of the files.
    pub fn edited_local_files(&self) -> impl Iterator<Item = String> {
        self.blind_spots.iter().filter_map(|spot| match &spot.kind {
            crate::BlindSpotKind::Stack(crate::StackBlindSpot::LocalFile { named, .. }) => {
                Some(named.to_string())
            }
            _ => None,
        })
    }

    pub fn totals(&self) -> Totals {
        Totals::of(&self.changes)
    }
}

/// Counts of managed objects. A replacement counts as an add and a remove.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Totals {
    pub import: usize,
    pub add: usize,
    pub change: usize,
    pub remove: usize,
    pub forget: usize,
}

impl Totals {
    pub fn of<'a>(changes: impl IntoIterator<Item = &'a Change>) -> Self {
        let mut totals = Self::default();
        for change in changes.into_iter().filter(|change| change.address.mode() == ResourceMode::Managed) {
            totals.import += usize::from(change.importing.is_some());
            totals.add += usize::from(change.action.creates());
            totals.change += usize::from(change.action == Action::Update);
            totals.remove += usize::from(change.action.destroys());
            totals.forget += usize::from(change.action.forgets());
        }
        totals
    }
}

/// A root input and the value that it was planned with.
#[derive(Debug, Clone)]
pub struct Variable {
    pub name: EcoString,
    pub value: Value,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ProviderUse {
    /// As in [`Change::provider`].
    pub source: EcoString,
    /// The version that its pack was measured on. `None` if it is built in or has no pack.
    pub version: Option<EcoString>,
    /// The same for Before, if that has another pack.
    pub before_version: Option<EcoString>,
    /// The major versions of Before and After, if they differ and each has its own pack.
    pub planned_bump: Option<(u64, u64)>,
    /// The version in After's lock file, unless the constraints rule it out.
    pub locked_version: Option<EcoString>,
    /// Whether its types were planned with their schemas.
    pub has_schema: bool,
    /// Whether the state decided the major version, which the configuration leaves open.
    pub is_from_state: bool,
    /// Whether the user measured its pack, so that the reader of a link lacks it.
    pub is_measured_here: bool,
    /// The packs that the host must supply before the plan is right.
    pub missing_packs: Vec<&'static str>,
    /// Its types that either side names.
    pub type_names: BTreeSet<EcoString>,
}

impl ProviderUse {
    /// The sentence about a change of major version that is planned, and so is no blind spot.
    pub fn bump(&self) -> Option<String> {
        let (old, new) = self.planned_bump?;
        let name = self.source.split_once('/').map_or(self.source.as_str(), |(_, name)| name);
        Some(format!("The provider `{name}` goes from version {old} to {new}, and its defaults may differ."))
    }
}
