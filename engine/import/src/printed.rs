//! What one run of the tool printed, as text or as a JSON log. A file may hold several runs.

use ecow::EcoString;
use itertools::Itertools;
use planscope_plan::{
    Action, Address, Change, Deferred, Flavor, Invocation, Mode, Operation, OutputChange, ReplayedRun,
    RunOutcome, Totals,
};
use planscope_syntax::{Diagnostic, Span};
use planscope_terraform::GivenChange;
use rustc_hash::FxHashMap;

use crate::entry::new_entry;

#[derive(Default)]
pub(crate) struct PrintedPlan {
    /// The Terragrunt unit or Atlantis project that it belongs to, or empty.
    pub(crate) name: EcoString,
    pub(crate) flavor: Option<Flavor>,
    pub(crate) version: Option<EcoString>,
    pub(crate) mode: Mode,
    pub(crate) entries: Vec<GivenChange>,
    pub(crate) drift: Vec<Change>,
    pub(crate) deferred: Vec<Deferred>,
    pub(crate) outputs: Vec<OutputChange>,
    pub(crate) invocations: Vec<Invocation>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The counts on the tool's own summary line.
    pub(crate) totals: Option<(Totals, Span)>,
    /// The last line, if the output is truncated.
    pub(crate) stops_at: Option<Span>,
    /// The operations of the apply, with times relative to `epoch`.
    pub(crate) runs: Vec<ReplayedRun>,
    /// When the apply started, in milliseconds since 1970. `None` if the runs have no times.
    pub(crate) epoch: Option<i64>,
}

impl PrintedPlan {
    pub(crate) fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
            && self.drift.is_empty()
            && self.deferred.is_empty()
            && self.outputs.is_empty()
            && self.invocations.is_empty()
            && self.runs.is_empty()
    }

    /// Whether this only repeats `earlier`, as `show` and `apply` repeat what `plan` printed.
    pub(crate) fn repeats(&self, earlier: &Self) -> bool {
        fn changes(printed: &PrintedPlan) -> Vec<(&str, u8)> {
            let changes = printed.entries.iter().map(|it| &it.change);
            changes.map(|it| (it.address.as_str(), it.action as u8)).sorted_unstable().collect()
        }
        let only_applies = self.entries.is_empty() && !self.runs.is_empty();
        let is_same = || {
            let outputs = |printed: &Self| Vec::from_iter(printed.outputs.iter().map(|it| it.name.clone()));
            changes(self) == changes(earlier)
                && (!self.entries.is_empty() || outputs(self) == outputs(earlier))
        };
        self.name == earlier.name && earlier.runs.is_empty() && (only_applies || is_same())
    }

    /// Uses the apply's operations to order the halves of each replacement, and to infer the changes if no plan was
    /// printed.
    pub(crate) fn learn_from_runs(&mut self) {
        let mut operations: FxHashMap<&str, Vec<Operation>> = FxHashMap::default();
        for run in &self.runs {
            operations.entry(&run.address).or_default().extend(run.operation);
        }
        for entry in self.entries.iter_mut().filter(|entry| !entry.knows_halves) {
            let first = operations.get(entry.change.address.as_str()).and_then(|all| all.first());
            if first == Some(&Operation::Create) {
                entry.change.action = Action::CreateThenDelete;
            }
            entry.knows_halves = first.is_some();
        }
        if !self.entries.is_empty() {
            return;
        }
        for run in &self.runs {
            let action = match operations.remove(run.address.as_str()).as_deref() {
                None | Some([]) => continue,
                Some([Operation::Create, Operation::Destroy, ..]) => Action::CreateThenDelete,
                Some([Operation::Destroy, .., Operation::Create]) => Action::DeleteThenCreate,
                Some([Operation::Create, ..]) => Action::Create,
                Some([Operation::Update, ..]) => Action::Update,
                Some([Operation::Destroy, ..]) => Action::Delete,
                Some([Operation::Read, ..]) => Action::Read,
                Some(_) => continue,
            };
            self.entries.extend(run.address.to_instance().map(|it| new_entry(it, action, run.span)));
        }
    }

    /// A warning if the output is truncated, or if its changes do not add up to its summary line.
    pub(crate) fn incompleteness(&self) -> Option<Diagnostic> {
        let found = Totals::of(self.entries.iter().map(|entry| &entry.change));
        let counts = |it: &Totals| {
            let imports = if it.import > 0 { format!("{} to import, ", it.import) } else { String::new() };
            format!("{imports}{} to add, {} to change, {} to destroy", it.add, it.change, it.remove)
        };
        let warning = if let Some(span) = self.stops_at {
            let last = self.entries.last().filter(|_| self.runs.is_empty());
            let location =
                last.map_or(String::new(), |it| format!(" The last change in it is {}.", it.change.address));
            let detail = format!("It stops here, before its end, so more may follow.{location}");
            Diagnostic::warning("The plan is cut short", detail).at(span)
        } else {
            let (stated, span) =
                self.totals.as_ref().filter(|(stated, _)| counts(stated) != counts(&found))?;
            let detail =
                format!("It counts {}. The changes that are here make {}.", counts(stated), counts(&found));
            Diagnostic::warning("The changes do not add up to the plan's own counts", detail).at(*span)
        };
        Some(warning.with_hint(
            "Copy all of the output. CI pages and pull-request comments cut long ones: use the raw log.",
        ))
    }

    /// Moves every address under the root `name`, which prints as `module.NAME`.
    pub(crate) fn set_root(&mut self, name: &str) {
        let address = |address: &mut Address| *address = address.in_root(name);
        let changes = (self.entries.iter_mut().map(|entry| &mut entry.change))
            .chain(&mut self.drift)
            .chain(self.deferred.iter_mut().map(|it| &mut it.change));
        for change in changes {
            [&mut change.address].into_iter().chain(&mut change.previous_address).for_each(address);
        }
        for entry in &mut self.entries {
            if let Some(moved) = entry.change.address.to_instance() {
                entry.address = moved;
            }
        }
        for run in &mut self.invocations {
            address(&mut run.action);
            run.trigger.iter_mut().for_each(|trigger| address(&mut trigger.resource));
        }
        self.runs.iter_mut().for_each(|run| address(&mut run.address));
        for text in self.diagnostics.iter_mut().filter_map(|it| it.address.as_mut()) {
            *text = Address::parse(text).in_root(name).into();
        }
        self.outputs.iter_mut().for_each(|output| output.root = Some(name.into()));
    }
}

/// An error or warning that the tool printed. `location` is where it points in the configuration, such as `main.tf
/// line 3`.
pub(crate) fn tool_diagnostic(
    is_error: bool,
    summary: &str,
    detail: &str,
    location: Option<String>,
) -> Diagnostic {
    let location = location.map(|location| format!("The tool points to {location}."));
    let detail =
        [detail.trim()].into_iter().chain(location.as_deref()).filter(|it| !it.is_empty()).join("\n\n");
    if is_error { Diagnostic::error(summary, detail) } else { Diagnostic::warning(summary, detail) }
}

/// An operation that starts `start` milliseconds into the apply, and whose end has not been seen yet.
pub(crate) fn started_run(
    address: &str,
    operation: Option<Operation>,
    start: u32,
    span: Span,
) -> ReplayedRun {
    let address = Address::parse(address);
    ReplayedRun { address, operation, start, end: start, ending: RunOutcome::Unseen, span }
}

/// One warning for all the parts that a reader `skipped`. It points at the first, and counts the rest as `more`.
pub(crate) fn skipped_warning(
    skipped: &[Span],
    summary: &str,
    detail: &str,
    more: &str,
) -> Option<Diagnostic> {
    let (&first, others) = skipped.split_first()?;
    let rest = if others.is_empty() { String::new() } else { format!(" So were {} {more}.", others.len()) };
    Some(Diagnostic::warning(summary, format!("{detail}{rest}")).at(first))
}
