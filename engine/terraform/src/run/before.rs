//! What exists before the plan, and the memory that saves working it out again.

use std::cell::OnceCell;
use std::rc::Rc;

use ecow::EcoString;
use planscope_config::{Callee, Configuration, Input, InputOrigin, ModuleNode, State, VariableArgument};
use planscope_eval::{Budget, Flavor, Phase};
use planscope_syntax::{Diagnostic, FileRead, Files, Side, Source};
use planscope_value::{Type, Value};

use super::Run;
use crate::assumptions::Assumptions;
use crate::declarations::Declarations;
use crate::graphs::plan::PlanGraph;
use crate::graphs::{apply, cycles};
use crate::prior::{self, PriorState};
use crate::request::Request;
use crate::types::Used;
use crate::walk::{self, Context, Evaluated, PriorCalls};
use crate::{Options, PlanStage, Prior};

/// What one plan leaves for the next, so that an edit to After does not work out Before again.
///
/// It notices a change of options or of After by itself. Its owner must start a new one when the
/// [`Prior`]'s files or the catalog change.
#[derive(Default)]
pub struct PriorCache {
    simulated: Option<(Conditions, Simulated)>,
    state: Option<(Flavor, Rc<Result<State, Diagnostic>>)>,
    /// The tool that the state or the Before files point to.
    pub(super) prior_flavor: OnceCell<Option<Flavor>>,
}

/// All that a simulated apply reads besides its files and the catalog.
#[derive(PartialEq)]
struct Conditions {
    options: Options,
    borrowed_inputs: Vec<(EcoString, Value, Type, InputOrigin)>,
}

impl Conditions {
    fn new(options: &Options, before: &Configuration, after: &Configuration) -> Self {
        let variables = &before.root().module.variables;
        let is_borrowed = |name: &EcoString| {
            variables.get(name).is_some_and(|variable| options.requires(variable))
                && !before.inputs.contains_key(name)
        };
        let borrowed = after.inputs.iter().filter(|(name, _)| is_borrowed(name));
        Self {
            options: Options { flavor: Some(after.flavor), ..options.for_before() },
            borrowed_inputs: borrowed
                .map(|(name, Input { value, origin })| (name.clone(), value.clone(), value.ty(), *origin))
                .collect(),
        }
    }
}

/// A simulated apply, with all that it adds to a run.
struct Simulated {
    state: PriorState,
    evaluated: Rc<Evaluated>,
    sources: Vec<Source>,
    reads: Vec<FileRead>,
    errors: Vec<Diagnostic>,
    assumptions: Assumptions,
    providers: Used,
}

impl Run<'_, '_> {
    /// What exists before `after` is planned. A module whose files Before lacks is closed in `after` too, or all
    /// that it holds would seem to be new.
    pub(super) fn prior_for(&mut self, after: &mut Configuration) -> PriorState {
        let prior = self.prior_state(after);
        let Some(before) = &self.before else { return prior };
        let is_one_sided = |node: &ModuleNode| {
            node.origin.is_some()
                && matches!(before.configuration.callee(&node.path), Some(Callee::Remote(_)))
        };
        self.set_aside =
            after.modules.iter().filter(|it| is_one_sided(it)).map(|it| it.path.clone()).collect();
        after.close(is_one_sided);
        PriorState { calls: PriorCalls::new(&before.values, after), ..prior }
    }

    fn prior_state(&mut self, after: &Configuration) -> PriorState {
        match self.inputs.prior {
            Prior::Nothing => PriorState::default(),
            Prior::State { path, text } => match &*self.parse_state(text) {
                Ok(state) => prior::read(state, after, self.types),
                Err(error) => {
                    let detail = format!("{path}: {}", error.detail).into();
                    self.plan.diagnostics.push(Diagnostic { detail, ..error.clone() });
                    PriorState::default()
                }
            },
            Prior::Before(files) => {
                let state = self.recall(after).unwrap_or_else(|| self.simulate(files, after));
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

    /// Puts the run where [`Self::simulate`] would, if the memory has a simulation that still holds.
    fn recall(&mut self, after: &Configuration) -> Option<PriorState> {
        let (conditions, simulated) = self.session.cache.as_ref()?.simulated.as_ref()?;
        let configuration = &simulated.evaluated.configuration;
        if *conditions != Conditions::new(self.inputs.options, configuration, after) {
            return None;
        }
        for source in &simulated.sources {
            self.plan.sources.push(source.clone());
        }
        self.reads.add(&simulated.reads);
        self.plan.has_syntax_errors |= configuration.has_syntax_errors;
        self.plan.diagnostics.extend_from_slice(&simulated.errors);
        self.assumptions.restore(&simulated.assumptions);
        self.types.restore(&simulated.providers);
        self.before = Some(simulated.evaluated.clone());
        Some(simulated.state.clone())
    }

    /// What applying the Before configuration to nothing would leave.
    fn simulate(&mut self, files: &dyn Files, after: &Configuration) -> PriorState {
        (self.session.on_stage)(PlanStage::Before);
        let start = self.plan.diagnostics.len();
        self.assumptions.turn_to(Side::Before);
        let (state, evaluated) = self.apply_to_nothing(files, after);
        self.assumptions.turn_to(Side::After);
        let evaluated = Rc::new(evaluated);
        // Before stands for what was applied some time ago, so only its errors matter now.
        let mut errors = self.plan.diagnostics.split_off(start);
        errors.retain(Diagnostic::is_error);
        self.plan.diagnostics.extend_from_slice(&errors);
        if let Some(cache) = &mut self.session.cache {
            let sources = self.plan.sources.iter().map(|(_, source)| source);
            let simulated = Simulated {
                state: state.clone(),
                evaluated: evaluated.clone(),
                sources: sources.filter(|source| source.side == Side::Before).cloned().collect(),
                reads: self.reads.to_vec().into_iter().filter(|read| read.side == Side::Before).collect(),
                errors,
                assumptions: self.assumptions.clone(),
                providers: self.types.snapshot(),
            };
            let conditions = Conditions::new(self.inputs.options, &evaluated.configuration, after);
            cache.simulated = Some((conditions, simulated));
        }
        self.before = Some(evaluated);
        state
    }

    fn apply_to_nothing(&mut self, files: &dyn Files, after: &Configuration) -> (PriorState, Evaluated) {
        let configuration = self.load(files, Side::Before, self.inputs.options.before_variables.clone());
        let declarations = Declarations::new(&configuration, &mut self.plan.diagnostics);
        let is_given = |address: &str| self.assumptions.given(address).is_some();
        declarations.report_undeclared(is_given, &mut self.plan.diagnostics);
        let graph = PlanGraph::new(&declarations);
        self.plan.diagnostics.extend(cycles::report(&graph.graph));
        let request = Request::default();
        let context = Context {
            phase: Phase::Apply,
            fallback_inputs: Some(&after.inputs),
            ..self.context(files, &declarations, &graph, &request)
        };
        let mut walked = walk::walk(context, PriorState::default(), Budget::default());
        if walked.applied.iter().any(|object| object.create_before_destroy) {
            let recorded = apply::recorded_as_created_first(&declarations, &walked.planned);
            for object in &mut walked.applied {
                object.create_before_destroy = recorded.contains(&object.address);
            }
        }
        self.plan.diagnostics.extend(walked.diagnostics);
        let state = PriorState {
            objects: walked.applied,
            outputs: walked.applied_outputs,
            lineage: walked.lineage,
            calls: PriorCalls::default(),
        };
        (state, Evaluated { configuration, values: walked.values, budget: walked.budget })
    }
}

/// An error for each value that is given to Before alone, and that Before has no variable for. A flag that
/// serves both sides may well name a variable that the edit adds.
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
