//! What the readers of plan text and of logs share. One file may hold several runs of the tool, each of
//! which gives a [`Report`].

use ecow::{EcoString, eco_format};
use planscope_config::address::ActionTarget;
use planscope_plan::{
    Action, Address, Caveat, Change, Deferred, ImportFormat, Invocation, Mode, Operation, OutputChange,
    Replay, ResourceMode, Run, Tool, Totals,
};
use planscope_syntax::{Diagnostic, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Input;
use crate::draft::{Draft, Entry};

#[derive(Default)]
pub(crate) struct Report {
    /// Of its Terragrunt unit or Atlantis project, if it has one.
    pub(crate) name: EcoString,
    pub(crate) tool: Option<Tool>,
    pub(crate) version: Option<EcoString>,
    pub(crate) mode: Mode,
    pub(crate) entries: Vec<Entry>,
    pub(crate) drift: Vec<Change>,
    pub(crate) deferred: Vec<Deferred>,
    pub(crate) outputs: Vec<OutputChange>,
    pub(crate) invocations: Vec<Invocation>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The counts that the tool itself gives.
    pub(crate) totals: Option<(Totals, Span)>,
    /// The last line of a report that is cut short.
    pub(crate) stops_at: Option<Span>,
    /// The replacements of which it does not say which half comes first, as places in `entries`.
    pub(crate) unordered: Vec<usize>,
    /// What the apply did. Times count from `epoch`.
    pub(crate) runs: Vec<Run>,
    /// In milliseconds since 1970. `None` if the runs have no times.
    pub(crate) epoch: Option<i64>,
}

impl Report {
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

    /// Whether `self` is the plan of `earlier` again, as `show` and `apply` print it.
    fn repeats(&self, earlier: &Self) -> bool {
        fn changes(report: &Report) -> Vec<(&str, u8)> {
            let mut all: Vec<_> = report
                .entries
                .iter()
                .map(|it| (it.change.address.text.as_str(), it.change.action as u8))
                .collect();
            all.sort_unstable();
            all
        }
        let only_applies = self.entries.is_empty() && !self.runs.is_empty();
        let is_same = || {
            let outputs = |report: &Self| Vec::from_iter(report.outputs.iter().map(|it| it.name.clone()));
            changes(self) == changes(earlier)
                && (!self.entries.is_empty() || outputs(self) == outputs(earlier))
        };
        self.name == earlier.name && earlier.runs.is_empty() && (only_applies || is_same())
    }

    /// An apply shows which half of a replacement came first, and what changed where no plan is printed.
    fn learn_from_runs(&mut self) {
        let mut operations: FxHashMap<&str, Vec<Operation>> = FxHashMap::default();
        for run in &self.runs {
            operations.entry(&run.address).or_default().extend(run.operation);
        }
        self.unordered.retain(|&index| {
            let change = &mut self.entries[index].change;
            let first = operations.get(change.address.text.as_str()).and_then(|all| all.first());
            if first == Some(&Operation::Create) {
                change.action = Action::CreateThenDelete;
            }
            first.is_none()
        });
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
            self.entries.extend(Entry::new(&run.address, action, run.span).ok());
        }
    }

    /// A warning if it is cut short, or if its changes do not add up to its own counts.
    fn shortfall(&self) -> Option<Diagnostic> {
        let mut found = Totals::default();
        for Entry { change, .. } in
            self.entries.iter().filter(|it| it.change.address.mode == ResourceMode::Managed)
        {
            found.import += usize::from(change.importing.is_some());
            found.add += usize::from(change.action.creates());
            found.change += usize::from(change.action == Action::Update);
            found.remove += usize::from(change.action.destroys());
        }
        let counts = |it: &Totals| {
            let imports = if it.import > 0 { format!("{} to import, ", it.import) } else { String::new() };
            format!("{imports}{} to add, {} to change, {} to destroy", it.add, it.change, it.remove)
        };
        let warning = if let Some(span) = self.stops_at {
            let last = self.entries.last().filter(|_| self.runs.is_empty());
            let place =
                last.map_or(String::new(), |it| format!(" The last change in it is {}.", it.change.address));
            let detail = format!("It stops here, before its end, so more may follow.{place}");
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

    /// Puts all of it inside `module.NAME`.
    fn enclose(&mut self, name: &str) {
        let inside = |text: &mut EcoString| {
            *text = if text.is_empty() {
                eco_format!("module.{name}")
            } else {
                eco_format!("module.{name}.{text}")
            };
        };
        let address =
            |address: &mut Address| [&mut address.text, &mut address.module].into_iter().for_each(inside);
        let changes = (self.entries.iter_mut().map(|entry| &mut entry.change))
            .chain(&mut self.drift)
            .chain(self.deferred.iter_mut().map(|it| &mut it.change));
        for change in changes {
            [&mut change.address].into_iter().chain(&mut change.previous_address).for_each(address);
        }
        for entry in &mut self.entries {
            if let Ok(enclosed) = entry.change.address.text.parse() {
                entry.address = enclosed;
            }
        }
        for run in &mut self.invocations {
            address(&mut run.action);
            run.trigger.iter_mut().for_each(|trigger| address(&mut trigger.resource));
        }
        self.runs.iter_mut().for_each(|run| inside(&mut run.address));
        self.diagnostics.iter_mut().filter_map(|it| it.address.as_mut()).for_each(inside);
        self.outputs.iter_mut().for_each(|output| output.name = eco_format!("{name}.{}", output.name));
    }
}

/// One plan from all the reports of a file.
pub(crate) fn gather(reports: Vec<Report>, format: ImportFormat, input: Input<'_>) -> Draft {
    let mut draft = Draft::new(format, input);
    draft.plan.tool = reports.iter().find_map(|report| report.tool).unwrap_or(Tool::Terraform);
    draft.imported.version = reports.iter().find_map(|report| report.version.clone());
    draft.plan.mode = reports
        .iter()
        .map(|it| it.mode)
        .reduce(|a, b| if a == b { a } else { Mode::Normal })
        .unwrap_or_default();
    let mut reports = distinct(reports, &mut draft);
    if reports.len() > 1 {
        set_apart(&mut reports, &mut draft);
    }
    let epoch =
        reports.iter().filter(|report| !report.runs.is_empty()).filter_map(|report| report.epoch).min();
    let mut replay = Replay { is_whole: true, ..Replay::default() };
    let mut has_unordered = false;
    for mut report in reports {
        let is_inferred = report.entries.is_empty();
        report.learn_from_runs();
        if is_inferred && !report.entries.is_empty() {
            caveat(
                &mut draft,
                "only_started",
                "No plan is printed here, so only what the apply started is listed.",
            );
        }
        has_unordered |= !report.unordered.is_empty();
        add_shortfall(&mut draft, report.shortfall());
        let delay = report.epoch.zip(epoch).map_or(0, |(own, first)| u32::try_from(own - first).unwrap_or(0));
        let delayed = |run: Run| Run {
            start: run.start.saturating_add(delay),
            end: run.end.saturating_add(delay),
            ..run
        };
        replay.is_whole &= report.stops_at.is_none();
        replay.runs.extend(report.runs.into_iter().map(delayed));
        draft.entries.extend(report.entries);
        draft.imported.drift.extend(report.drift);
        draft.imported.deferred.extend(report.deferred);
        draft.plan.outputs.extend(report.outputs);
        draft.plan.invocations.extend(report.invocations);
        draft.plan.diagnostics.extend(report.diagnostics);
    }
    if has_unordered {
        let sentence = "It does not say which half of a replacement comes first. Each is shown in the default \
                        order, destroy and then create.";
        caveat(&mut draft, crate::ordering::UNORDERED_HALVES, sentence);
    }
    replay.runs.sort_by_key(|run| run.start);
    replay.duration = replay.runs.iter().map(|run| run.end).max().unwrap_or(0);
    draft.imported.replay = epoch.map(|_| replay);
    // Wrappers print an error again when they fail.
    let mut seen = FxHashSet::default();
    draft.plan.diagnostics.retain(|it| {
        it.summary.starts_with("The plan is cut")
            || seen.insert((it.summary.clone(), it.detail.clone(), it.address.clone()))
    });
    draft.plan.diagnostics.sort_by_key(|it| it.span);
    draft.plan.is_partial =
        draft.plan.diagnostics.iter().any(|it| it.summary.contains("targeting is in effect"));
    draft
}

/// A warning that part of the file is missing. It is a caveat too, so that every view leads with it.
pub(crate) fn add_shortfall(draft: &mut Draft, warning: Option<Diagnostic>) {
    let Some(warning) = warning else { return };
    caveat(draft, "incomplete", eco_format!("{}, so not everything is shown.", warning.summary));
    draft.plan.diagnostics.push(warning);
}

pub(crate) fn caveat(draft: &mut Draft, name: &'static str, sentence: impl Into<EcoString>) {
    if draft.imported.caveats.iter().all(|caveat| caveat.name() != name) {
        draft.imported.caveats.push(Caveat::Other { name, sentence: sentence.into() });
    }
}

/// Without the reports that hold nothing or repeat the one before. Their diagnostics stay.
fn distinct(reports: Vec<Report>, draft: &mut Draft) -> Vec<Report> {
    let counts = |report: &Report| report.totals.map(|(it, _)| [it.import, it.add, it.change, it.remove]);
    let listed: FxHashSet<_> = reports.iter().filter(|it| !it.is_empty()).filter_map(counts).collect();
    let mut kept: Vec<Report> = Vec::new();
    for mut report in reports {
        if report.is_empty() {
            // A pull-request comment repeats the counts outside the plan.
            if counts(&report).is_none_or(|counts| !listed.contains(&counts)) {
                add_shortfall(draft, report.shortfall());
            }
            for mut diagnostic in report.diagnostics {
                if !report.name.is_empty() {
                    diagnostic.summary = eco_format!("{} (in {})", diagnostic.summary, report.name);
                }
                draft.plan.diagnostics.push(diagnostic);
            }
        } else if let Some(earlier) = kept.last_mut().filter(|earlier| report.repeats(earlier)) {
            if report.runs.is_empty() {
                caveat(
                    draft,
                    "repeated",
                    "The same changes are printed more than once. They are shown once.",
                );
            }
            earlier.diagnostics.append(&mut report.diagnostics);
            if !report.runs.is_empty() {
                earlier.stops_at = report.stops_at;
            }
            (earlier.runs, earlier.epoch) = (report.runs, report.epoch);
        } else {
            kept.push(report);
        }
    }
    kept
}

/// Two plans may use one address, so each becomes a module.
fn set_apart(reports: &mut [Report], draft: &mut Draft) {
    let mut taken = FxHashSet::default();
    for (number, report) in (1..).zip(reports.iter_mut()) {
        let words = report
            .name
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .filter(|word| !word.is_empty());
        let mut name = words.collect::<Vec<_>>().join("-");
        if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            name = if name.is_empty() { format!("plan-{number}") } else { format!("plan-{name}") };
        }
        while !taken.insert(name.clone()) {
            name += &format!("-{number}");
        }
        report.enclose(&name);
    }
    let sentence = eco_format!(
        "The file holds {} plans. Each is shown as a module of its own, which is no part of its real addresses.",
        reports.len()
    );
    caveat(draft, "several_plans", sentence);
}

/// Reads the like of `module.a.action.aws_lambda_invoke.b[0]`.
pub(crate) fn action_address(text: &str) -> Option<Address> {
    let ActionTarget { module, action, key } = text.parse().ok()?;
    let like_resource = format!("{}.{}{key}", action.type_name, action.name).parse().ok()?;
    let (text, module) = (text.into(), eco_format!("{module}"));
    Some(Address {
        text,
        module,
        mode: ResourceMode::Action,
        ..planscope_terraform::plan_address(&like_resource)
    })
}

/// An error or warning that the tool printed. `place` is where it points in the configuration.
pub(crate) fn problem(is_error: bool, summary: &str, detail: &str, place: Option<String>) -> Diagnostic {
    let place = place.map(|place| format!("The tool points to {place}."));
    let paragraphs: Vec<&str> =
        [detail.trim()].into_iter().chain(place.as_deref()).filter(|it| !it.is_empty()).collect();
    let detail = paragraphs.join("\n\n");
    if is_error { Diagnostic::error(summary, detail) } else { Diagnostic::warning(summary, detail) }
}
