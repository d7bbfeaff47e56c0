//! Compares the two sides, once both are walked, for the edits whose effect is not among the changes.

mod backend;
mod choices;
mod files;
mod hidden;
mod modules;
mod providers;
mod removed;
mod side;
mod users;

use std::cell::OnceCell;
use std::collections::BTreeMap;

use planscope_config::address::{ModuleInstance, ModulePath};
use planscope_eval::{Budget, Phase};
use planscope_plan::{BlindSpot, Mode, Plan};
use planscope_syntax::Files;

use self::users::Users;
use super::Evaluated;
use super::remote_modules::PriorCalls;
use super::scope::World;
use super::values::Values;
use crate::assumptions::Assumptions;
use crate::declarations::{DeclarationId, Declarations};
use crate::request::Request;
use crate::types::Types;
use crate::{Inputs, Prior};

pub(crate) struct Comparison<'a> {
    pub(crate) inputs: &'a Inputs<'a>,
    pub(crate) request: &'a Request,
    pub(crate) types: &'a Types<'a>,
    pub(crate) assumptions: &'a Assumptions,
    /// After's, as are `values`.
    pub(crate) declarations: &'a Declarations<'a>,
    pub(crate) values: &'a Values,
    /// `None` against a state, or against nothing.
    pub(crate) before: Option<&'a Evaluated>,
    pub(crate) prior_calls: &'a PriorCalls,
    /// How many prior objects were left alone in each instance of a closed module.
    pub(crate) unplanned: &'a BTreeMap<ModuleInstance, usize>,
    /// The modules that are closed because only After has their files.
    pub(crate) set_aside: &'a [ModulePath],
}

/// A blind spot whose dependents are still to be found.
struct Found {
    spot: BlindSpot,
    /// The declaration of After whose results may differ from what was planned.
    results: Option<DeclarationId>,
    /// Whether it can change something only through a user that seems to stay the same.
    needs_user: bool,
}

impl Found {
    fn alone(spot: BlindSpot) -> Self {
        Self { spot, results: None, needs_user: false }
    }
}

/// Before as it was evaluated. Its declarations are listed again only if something asks for them.
struct Before<'a> {
    evaluated: &'a Evaluated,
    files: &'a dyn Files,
    declarations: OnceCell<Declarations<'a>>,
}

impl<'a> Before<'a> {
    /// The same configuration gives the same ids, by which the values are kept.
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
                Some(Before { evaluated, files, declarations: OnceCell::new() })
            }
            _ => None,
        };
        // Evaluating a branch that was not taken must not add to the plan's assumptions.
        let (assumptions, budget) = (self.assumptions.clone(), Budget::default());
        let after = World {
            declarations: self.declarations,
            values: self.values,
            files: self.inputs.files,
            before_files: before.as_ref().map(|before| before.files),
            assumptions: &assumptions,
            workspace: self.inputs.options.workspace.as_deref(),
            phase: Phase::Plan,
            budget: &budget,
        };
        let mut found = self.of_modules(after, plan);
        if let Some(before) = &before {
            found.extend(self.of_backend(before, plan).map(Found::alone));
            if self.request.mode == Mode::Normal {
                found.extend(self.of_stale_modules(before, plan));
                found.extend(self.of_providers(before, plan).into_iter().map(Found::alone));
                let others = [self.of_files(before, plan), hidden::find(after, before, plan)];
                // One blind spot says enough about a block.
                let mut told: rustc_hash::FxHashSet<_> =
                    found.iter().map(|it| it.spot.block.clone()).collect();
                found.extend(others.into_iter().flatten().filter(|it| told.insert(it.spot.block.clone())));
            }
            removed::add_nodes(before, &found, plan);
        }
        if !found.is_empty() {
            let spots = Users::new(self.declarations, plan).attach(found, plan);
            plan.blind_spots.splice(0..0, spots);
        }
    }
}
