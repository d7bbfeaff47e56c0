//! Merges the plans that are printed in one file into one plan.

use ecow::{EcoString, eco_format};
use planscope_plan::{CaveatKind, Flavor, FrontEnd, ImportFormat, Mode, Replay, ReplayedRun};
use planscope_syntax::Diagnostic;
use rustc_hash::FxHashSet;

use crate::InputFile;
use crate::builder::PlanBuilder;
use crate::printed::PrintedPlan;

pub(crate) fn merge(plans: Vec<PrintedPlan>, format: ImportFormat, input: InputFile<'_>) -> PlanBuilder {
    let mut builder = PlanBuilder::new(format, input);
    builder.plan.front_end =
        FrontEnd::Terraform(plans.iter().find_map(|it| it.flavor).unwrap_or(Flavor::Terraform));
    builder.imported.version = plans.iter().find_map(|it| it.version.clone());
    let modes = plans.iter().map(|it| it.mode);
    builder.plan.mode = modes.reduce(|a, b| if a == b { a } else { Mode::Normal }).unwrap_or_default();

    let mut merger = Merger { builder, seen: FxHashSet::default() };
    let mut plans = merger.distinct(plans);
    for printed in &mut plans {
        let is_inferred = printed.entries.is_empty();
        printed.learn_from_runs();
        if is_inferred && !printed.entries.is_empty() {
            let sentence = "No plan is printed here, so only what the apply started is listed.";
            merger.builder.add_caveat(CaveatKind::OnlyStarted, sentence);
        }
    }
    if plans.len() > 1 {
        merger.assign_roots(&mut plans);
    }
    merger.builder.imported.replay = replay(&plans);
    plans.into_iter().for_each(|printed| merger.add(printed));

    let mut builder = merger.builder;
    if builder.entries.iter().any(|entry| !entry.knows_halves) {
        let sentence = "It does not say which half of a replacement comes first. Each is shown in the default \
                        order, destroy and then create.";
        builder.add_caveat(CaveatKind::ReplacementOrder, sentence);
    }
    let diagnostics = &mut builder.plan.diagnostics;
    diagnostics.sort_by_key(|it| it.span);
    builder.plan.is_partial = diagnostics.iter().any(|it| it.summary.contains("targeting is in effect"));
    builder
}

struct Merger {
    builder: PlanBuilder,
    /// The summary, detail and address of each diagnostic so far. Wrappers print an error again when they fail.
    seen: FxHashSet<(EcoString, EcoString, Option<EcoString>)>,
}

impl Merger {
    fn add(&mut self, printed: PrintedPlan) {
        let Self { builder, seen } = self;
        let mut is_new =
            |it: &Diagnostic| seen.insert((it.summary.clone(), it.detail.clone(), it.address.clone()));
        // Every truncated plan gets a warning of its own, even if the words are the same.
        if let Some(warning) = printed.incompleteness().filter(|it| printed.stops_at.is_some() || is_new(it))
        {
            builder.warn_incomplete(warning);
        }
        builder.entries.extend(printed.entries);
        builder.imported.drift.extend(printed.drift);
        builder.imported.deferred.extend(printed.deferred);
        builder.plan.outputs.extend(printed.outputs);
        builder.plan.invocations.extend(printed.invocations);
        builder.plan.diagnostics.extend(printed.diagnostics.into_iter().filter(is_new));
    }

    /// Drops the plans that are empty or repeat the one before, but keeps their diagnostics.
    fn distinct(&mut self, plans: Vec<PrintedPlan>) -> Vec<PrintedPlan> {
        let counts =
            |printed: &PrintedPlan| printed.totals.map(|(it, _)| [it.import, it.add, it.change, it.remove]);
        let listed: FxHashSet<_> = plans.iter().filter(|it| !it.is_empty()).filter_map(counts).collect();
        let mut kept: Vec<PrintedPlan> = Vec::new();
        for mut printed in plans {
            if printed.is_empty() {
                // A pull-request comment repeats the counts outside the plan. That is no plan cut short, so it gets no warning.
                if counts(&printed).is_some_and(|counts| listed.contains(&counts)) {
                    (printed.totals, printed.stops_at) = (None, None);
                }
                for diagnostic in printed.diagnostics.iter_mut().filter(|_| !printed.name.is_empty()) {
                    diagnostic.summary = eco_format!("{} (in {})", diagnostic.summary, printed.name);
                }
                self.add(printed);
            } else if let Some(earlier) = kept.last_mut().filter(|earlier| printed.repeats(earlier)) {
                if printed.runs.is_empty() {
                    let sentence = "The same changes are printed more than once. They are shown once.";
                    self.builder.add_caveat(CaveatKind::Repeated, sentence);
                } else {
                    earlier.stops_at = printed.stops_at;
                }
                earlier.diagnostics.append(&mut printed.diagnostics);
                (earlier.runs, earlier.epoch) = (printed.runs, printed.epoch);
            } else {
                kept.push(printed);
            }
        }
        kept
    }

    /// Two plans may use the same address, so each gets a root with a unique name.
    fn assign_roots(&mut self, plans: &mut [PrintedPlan]) {
        let mut taken = FxHashSet::default();
        for (number, printed) in (1..).zip(plans.iter_mut()) {
            let words = printed.name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            let mut name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
            if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
                name = if name.is_empty() { format!("plan-{number}") } else { format!("plan-{name}") };
            }
            while !taken.insert(name.clone()) {
                name += &format!("-{number}");
            }
            printed.set_root(&name);
        }
        let sentence = eco_format!(
            "The file holds {} plans. Each is shown as a module of its own, which is no part of its real addresses.",
            plans.len()
        );
        self.builder.add_caveat(CaveatKind::SeveralPlans, sentence);
    }
}

/// The operations of all the applies on one timeline. `None` if they have no times.
fn replay(plans: &[PrintedPlan]) -> Option<Replay> {
    let epoch = plans.iter().filter(|it| !it.runs.is_empty()).filter_map(|it| it.epoch).min()?;
    let mut runs = Vec::new();
    for printed in plans {
        let delay = printed.epoch.map_or(0, |own| u32::try_from(own - epoch).unwrap_or(0));
        runs.extend(printed.runs.iter().map(|run| ReplayedRun {
            start: run.start.saturating_add(delay),
            end: run.end.saturating_add(delay),
            ..run.clone()
        }));
    }
    runs.sort_by_key(|run| run.start);
    let duration = runs.iter().map(|run| run.end).max().unwrap_or(0);
    Some(Replay { runs, duration, is_whole: plans.iter().all(|it| it.stops_at.is_none()) })
}
