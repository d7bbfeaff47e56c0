//! Finds blind spots: edits whose effect is not among the plan's changes. It compares the two sides after
//! both are walked, and has a file for each kind of blind spot.

mod backend;
mod choices;
mod coincidences;
mod files;
mod hidden;
mod modules;
mod providers;
mod removed;
mod side;
mod users;

use std::cell::OnceCell;
use std::collections::BTreeMap;

use planscope_address::{ModuleInstance, ModulePath};
use planscope_eval::{Budget, Phase};
use planscope_plan::{Address, BlindSpot, Mode, Plan};
use planscope_syntax::{FileReads, Files};
use rustc_hash::FxHashSet;

use self::users::Users;
use super::scope::EvalContext;
use super::values::Values;
use super::{Coincidence, Evaluated};
use crate::assumptions::Assumptions;
use crate::declarations::{DeclarationId, Declarations};
use crate::prior::calls::PriorCalls;
use crate::request::PlanRequest;
use crate::types::ProviderTypes;
use crate::{Inputs, Prior};

/// What the search for blind spots reads.
pub(crate) struct Comparison<'a> {
    pub(crate) inputs: &'a Inputs<'a>,
    pub(crate) request: &'a PlanRequest,
    pub(crate) types: &'a ProviderTypes,
    pub(crate) assumptions: &'a Assumptions,
    pub(crate) reads: &'a FileReads,
    /// After's declarations and values.
    pub(crate) declarations: &'a Declarations<'a>,
    pub(crate) values: &'a Values,
    /// `None` when planning against a state file, or against nothing.
    pub(crate) before: Option<&'a Evaluated>,
    pub(crate) prior_calls: &'a PriorCalls,
    /// How many prior objects were left unplanned in each instance of a closed module.
    pub(crate) unplanned: &'a BTreeMap<ModuleInstance, usize>,
    pub(crate) coincidences: &'a [Coincidence],
    /// The modules that are closed because only After has their files.
    pub(crate) one_sided_modules: &'a [ModulePath],
}

/// A blind spot whose dependents have not been found yet.
struct FoundSpot {
    spot: BlindSpot,
    /// The declaration of After whose real results may differ from the planned ones.
    results: Option<DeclarationId>,
    /// Whether the blind spot matters only if something that uses `results` shows no change.
    needs_user: bool,
}

impl FoundSpot {
    fn alone(spot: BlindSpot) -> Self {
        Self { spot, results: None, needs_user: false }
    }
}

/// The evaluated Before side. Its declarations are listed again only when they are needed.
struct BeforeSide<'a> {
    evaluated: &'a Evaluated,
    files: &'a dyn Files,
    declarations: OnceCell<Declarations<'a>>,
}

impl<'a> BeforeSide<'a> {
    /// The same configuration gives the same declaration ids, so these match the stored values.
    fn declarations(&self) -> &Declarations<'a> {
        self.declarations.get_or_init(|| Declarations::new(&self.evaluated.configuration, &mut Vec::new()))
    }
}

impl Comparison<'_> {
    pub(crate) fn add_blind_spots(&self, plan: &mut Plan) {
        if self.request.mode == Mode::RefreshOnly {
            return;
        }
        let before = match (self.before, self.inputs.prior) {
            (Some(evaluated), Prior::Before(files)) => {
                Some(BeforeSide { evaluated, files, declarations: OnceCell::new() })
            }
            _ => None,
        };
        // Evaluating a branch that was not taken must not add to the plan's assumptions.
        let (assumptions, budget) = (self.assumptions.clone(), Budget::default());
        let after = EvalContext {
            declarations: self.declarations,
            values: self.values,
            files: self.inputs.files,
            before_files: before.as_ref().map(|before| before.files),
            options: self.inputs.options,
            reads: self.reads,
            redacted: None,
            assumptions: &assumptions,
            phase: Phase::Plan,
            budget: &budget,
        };
        let mut report =
            SpotReporter { declarations: self.declarations, users: None, reported: FxHashSet::default() };
        let modules = self.of_modules(after, plan);
        let Some(before) = &before else { return report.add(modules, plan) };
        removed::add_nodes(before, &modules, plan);
        let later = std::mem::take(&mut plan.blind_spots);
        report.add(modules, plan);
        report.add(Vec::from_iter(self.of_backend(before, plan).map(FoundSpot::alone)), plan);
        if self.request.mode == Mode::Normal {
            report.add(self.of_stale_modules(before, plan), plan);
            report.add(self.of_providers(before, plan).into_iter().map(FoundSpot::alone).collect(), plan);
            report.add_unreported(self.of_files(before, plan), plan);
            report.add_unreported(hidden::find(after, before, plan), plan);
            // A coincidence in a dependent of a blind spot only follows from that blind spot, so it is not reported.
            let marked = plan.changes.iter().filter(|change| change.may_change_with.is_some());
            report.reported.extend(marked.map(|change| change.address.without_keys()));
            let first_of_blocks =
                plan.blind_spots.chunk_by(|a, b| a.block == b.block).filter_map(<[_]>::first);
            report.reported.extend(first_of_blocks.flat_map(|spot| spot.dependents.iter().cloned()));
            report.add_unreported(self.of_coincidences(plan), plan);
        }
        plan.blind_spots.extend(later);
    }
}

/// Adds blind spots to the plan, each with its dependents.
struct SpotReporter<'a> {
    declarations: &'a Declarations<'a>,
    users: Option<Users<'a>>,
    /// The blocks that need no further blind spot.
    reported: FxHashSet<Address>,
}

impl SpotReporter<'_> {
    fn add(&mut self, found: Vec<FoundSpot>, plan: &mut Plan) {
        if found.is_empty() {
            return;
        }
        let users = self.users.get_or_insert_with(|| Users::new(self.declarations, plan));
        let spots = users.attach(found, &self.reported, plan);
        self.reported.extend(spots.iter().map(|spot| spot.block.clone()));
        plan.blind_spots.extend(spots);
    }

    /// Adds at most one blind spot for each block, and none for a block that has one.
    fn add_unreported(&mut self, mut found: Vec<FoundSpot>, plan: &mut Plan) {
        let mut seen = FxHashSet::default();
        found.retain(|it| !self.reported.contains(&it.spot.block) && seen.insert(it.spot.block.clone()));
        self.add(found, plan);
    }
}
