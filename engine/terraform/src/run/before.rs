//! Computes the prior state, from a state file or by applying Before in simulation.

use std::rc::Rc;

use ecow::EcoString;
use planscope_config::{Callee, Configuration, ModuleNode, State, VariableArgument};
use planscope_eval::{Budget, Phase};
use planscope_syntax::{Diagnostic, Files, Side};

use super::Run;
use super::cache::{CacheKey, SimulatedBefore};
use crate::graphs::apply;
use crate::prior::calls::PriorCalls;
use crate::prior::{self, PriorState};
use crate::request::PlanRequest;
use crate::walk::{self, Evaluated, WalkContext};
use crate::{Options, PlanStage, Prior};

impl Run<'_, '_> {
    /// The prior state for `after`. It also closes each remote module of `after` whose files Before lacks, or
    /// else everything in that module would seem to be new.
    pub(super) fn prior_for(&mut self, after: &mut Configuration) -> PriorState {
        let prior = self.prior_state(after);
        let Some(before) = &self.before else { return prior };
        let is_one_sided = |node: &ModuleNode| {
            node.origin.is_some()
                && matches!(before.configuration.callee(&node.path), Some(Callee::Remote(_)))
        };
        self.one_sided_modules =
            after.modules.iter().filter(|it| is_one_sided(it)).map(|it| it.path.clone()).collect();
        after.close(is_one_sided);
        after.confine(&before.configuration.fetched_names());
        PriorState { calls: PriorCalls::new(&before.values.calls, after), ..prior }
    }

    fn prior_state(&mut self, after: &Configuration) -> PriorState {
        match self.inputs.prior {
            Prior::Nothing => PriorState::default(),
            Prior::State { path, text } => match &*self.parse_state(text) {
                Ok(state) => prior::read(state, &self.types),
                Err(error) => {
                    let detail = format!("{path}: {}", error.detail).into();
                    self.plan.diagnostics.push(Diagnostic { detail, ..error.clone() });
                    PriorState::default()
                }
            },
            Prior::Before(files) => {
                let mut state = self.recall(after).unwrap_or_else(|| self.simulate(files, after));
                self.before.iter().for_each(|before| state.upgrade(&before.types, &self.types));
                let (options, before) = (self.inputs.options, self.before.iter());
                self.plan
                    .diagnostics
                    .extend(before.flat_map(|it| undeclared_flags(options, &it.configuration)));
                state
            }
        }
    }

    fn parse_state(&mut self, text: &str) -> Rc<Result<State, Diagnostic>> {
        let known = self.session.cache.as_ref().and_then(|cache| cache.state.as_ref());
        if let Some((_, state)) = known.filter(|(flavor, _)| *flavor == self.flavor) {
            return state.clone();
        }
        (self.session.on_stage)(PlanStage::Before);
        let state = Rc::new(State::parse(text, self.flavor));
        if let Some(cache) = &mut self.session.cache {
            cache.state = Some((self.flavor, state.clone()));
        }
        state
    }

    /// Has the same effect as [`Self::simulate`], from the cache. Returns `None` if the cache is empty or out of date.
    fn recall(&mut self, after: &Configuration) -> Option<PriorState> {
        let (conditions, simulated) = self.session.cache.as_ref()?.simulated.as_ref()?;
        let configuration = &simulated.evaluated.configuration;
        if *conditions != CacheKey::new(self.inputs.options, configuration, after, &self.types) {
            return None;
        }
        for source in &simulated.sources {
            self.plan.sources.push(source.clone());
        }
        self.reads.add(&simulated.reads);
        self.plan.has_syntax_errors |= configuration.has_syntax_errors;
        self.plan.diagnostics.extend_from_slice(&simulated.errors);
        self.assumptions.restore(&simulated.assumptions);
        self.before = Some(simulated.evaluated.clone());
        Some(simulated.state.clone())
    }

    /// Applies Before to an empty state, caches the result, and returns the state that it leaves.
    fn simulate(&mut self, files: &dyn Files, after: &Configuration) -> PriorState {
        (self.session.on_stage)(PlanStage::Before);
        let start = self.plan.diagnostics.len();
        self.assumptions.set_side(Side::Before);
        let (state, evaluated) = self.apply_to_nothing(files, after);
        self.assumptions.set_side(Side::After);
        let evaluated = Rc::new(evaluated);
        // Before was applied some time ago, so its warnings do not matter.
        let mut errors = self.plan.diagnostics.split_off(start);
        errors.retain(Diagnostic::is_error);
        self.plan.diagnostics.extend_from_slice(&errors);
        if let Some(cache) = &mut self.session.cache {
            let sources = self.plan.sources.iter().map(|(_, source)| source);
            let simulated = SimulatedBefore {
                state: state.clone(),
                evaluated: evaluated.clone(),
                sources: sources.filter(|source| source.side == Side::Before).cloned().collect(),
                reads: self.reads.to_vec().into_iter().filter(|read| read.side == Side::Before).collect(),
                errors,
                assumptions: self.assumptions.clone(),
            };
            let conditions = CacheKey::new(self.inputs.options, &evaluated.configuration, after, &self.types);
            cache.simulated = Some((conditions, simulated));
        }
        self.before = Some(evaluated);
        state
    }

    fn apply_to_nothing(&mut self, files: &dyn Files, after: &Configuration) -> (PriorState, Evaluated) {
        let mut configuration = self.load(files, Side::Before, self.inputs.options.before_variables.clone());
        configuration.confine(&after.fetched_names());
        let types = self.types.for_before(&configuration);
        let outline = self.outline(&configuration);
        let context = WalkContext {
            files,
            types: &types,
            request: &PlanRequest::default(),
            phase: Phase::Apply,
            fallback_inputs: Some(&after.inputs),
            ..self.context(&outline)
        };
        let mut walked = walk::walk(context, PriorState::default(), Budget::default());
        if walked.applied.iter().any(|object| object.create_before_destroy) {
            let recorded = apply::recorded_as_created_first(&outline.declarations, &walked.planned);
            for object in &mut walked.applied {
                object.create_before_destroy = recorded.contains(&object.address);
            }
        }
        self.plan.diagnostics.extend(walked.diagnostics);
        let state = PriorState {
            objects: walked.applied,
            outputs: walked.applied_outputs,
            lineage: walked.lineage,
            ..PriorState::default()
        };
        (state, Evaluated { configuration, types, values: walked.values, budget: walked.budget })
    }
}

/// Returns an error for each `--var` that only Before is given and does not declare. A flag that both sides
/// are given may name a variable that the edit adds.
fn undeclared_flags(options: &Options, before: &Configuration) -> Vec<Diagnostic> {
    let variables = &before.root().module.variables;
    let error = |argument: &VariableArgument| {
        let VariableArgument::Value { name, .. } = argument else { return None };
        let is_excused = before.has_syntax_errors
            || variables.contains_key(name.as_str())
            || options.variables.contains(argument);
        let detail = format!("Before's root module has no variable \"{name}\".");
        let error =
            Diagnostic::error("Value for an undeclared variable", detail).with_hint("Remove the value.");
        (!is_excused).then(|| error.suggesting(name, variables.keys().map(EcoString::as_str)))
    };
    options.before_variables.iter().filter_map(error).collect()
}
