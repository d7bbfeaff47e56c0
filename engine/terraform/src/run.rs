//! Turns inputs into a plan, phase by phase. `plan_once` and `Run::plan_against` read as an outline of the planner.

mod applied;
mod before;
mod cache;
mod edited_reads;
mod flavor;
pub(crate) mod modules;
mod narrowing;
pub(crate) mod record;
mod session;
mod trial;

use std::rc::Rc;

use ecow::EcoString;
use planscope_address::ModulePath;
use planscope_config::{Configuration, LoadOptions, VariableArgument, load};
use planscope_eval::{Budget, Flavor, Phase};
use planscope_plan::{AssumptionKind, FrontEnd, Mode, Plan};
use planscope_syntax::{Diagnostic, FileReads, Files, Side};

pub use self::applied::simulate_apply;
pub use self::cache::PriorCache;
use self::record::PlanRecord;
pub use self::session::{PlanStage, Session};
use self::trial::Checkpoint;
use crate::assumptions::Assumptions;
use crate::declarations::Declarations;
use crate::graphs::apply::{self, Decisions};
use crate::graphs::cycles;
use crate::graphs::plan::PlanGraph;
use crate::outcome::{numbered, provisioners};
use crate::prior::PriorState;
use crate::request::PlanRequest;
use crate::types::ProviderTypes;
use crate::walk::{self, Evaluated, WalkContext, blind_spots};
use crate::{Inputs, Options, Prior};

/// Plans the configuration. Whatever is wrong with the inputs is in the plan's diagnostics.
pub fn plan(inputs: &Inputs<'_>) -> Plan {
    plan_in(inputs, Session::default())
}

/// Like [`plan`], for a host that plans repeatedly and shows progress.
pub fn plan_in(inputs: &Inputs<'_>, mut session: Session<'_>) -> Plan {
    let mut plan_with = |options: &Options| {
        edited_reads::separating_sides(&Inputs { options, ..*inputs }, session.reborrow(), plan_once)
    };
    let (plan, reads) = (plan_with(inputs.options), FileReads::default());
    reads.add(&plan.file_reads);
    let narrowing = narrowing::of(&plan, inputs.options, |options| {
        let full = plan_with(options);
        reads.add(&full.file_reads);
        full
    });
    Plan { narrowing, file_reads: reads.to_vec(), ..plan }
}

/// Returns the plan, and the data sources that [`edited_reads`] may have to plan again.
fn plan_once(inputs: &Inputs<'_>, mut session: Session<'_>) -> (Plan, Vec<EcoString>) {
    (session.on_stage)(PlanStage::Reading);
    let flavor = flavor::choose(inputs, &mut session);
    let mut run = Run::new(inputs, session, flavor);
    let (configuration, prior) = run.load_both_sides();
    let checkpoint = Checkpoint {
        prior: prior.clone(),
        assumptions: run.assumptions.clone(),
        options: inputs.options.clone(),
    };
    let after = run.plan_against(configuration, prior);
    if let Some(before) = &run.before {
        modules::add_bumps(before, &after.configuration, &mut run.plan);
    }

    let Run { mut plan, assumptions, reads, before, .. } = run;
    plan.file_reads = reads.to_vec();
    let before_types = before.as_ref().map(|before| &before.types);
    plan.providers = after.types.used(before_types);
    let catalog = after.types.settled_catalog(before_types);
    plan.provenance = Some(Rc::new(PlanRecord { after, before, catalog, checkpoint }));
    let edited_reads = assumptions.edited_reads();
    assumptions.finish(&mut plan);
    if inputs.options.strict {
        refuse_assumptions(&mut plan);
    }
    plan.drop_repeats_in_before();
    sort_and_dedup(&mut plan.diagnostics);
    (plan, edited_reads)
}

/// The state of one plan, simulated apply or trial of `moved` blocks.
struct Run<'a, 's> {
    inputs: &'a Inputs<'a>,
    session: Session<'s>,
    flavor: Flavor,
    request: PlanRequest,
    assumptions: Assumptions,
    /// After's providers.
    types: ProviderTypes,
    /// The plan so far. It collects the sources and diagnostics of every phase.
    plan: Plan,
    reads: FileReads,
    before: Option<Rc<Evaluated>>,
    /// The remote modules that are planned as closed because only After has their files.
    one_sided_modules: Vec<ModulePath>,
}

/// One side's declarations, with the order in which to walk them.
struct Outline<'c> {
    declarations: Declarations<'c>,
    graph: PlanGraph,
    has_loops: bool,
}

impl<'a, 's> Run<'a, 's> {
    fn new(inputs: &'a Inputs<'a>, session: Session<'s>, flavor: Flavor) -> Self {
        let mut plan =
            Plan { front_end: FrontEnd::Terraform(flavor), mode: inputs.options.mode, ..Plan::default() };
        let request = PlanRequest::new(inputs.options, flavor, &mut plan.diagnostics);
        plan.is_partial = request.filter.is_partial();
        Self {
            inputs,
            session,
            flavor,
            request,
            assumptions: Assumptions::new(inputs.options, &mut plan.diagnostics),
            types: ProviderTypes::default(),
            plan,
            reads: FileReads::default(),
            before: None,
            one_sided_modules: Vec::new(),
        }
    }

    /// Loads After, and computes the prior state to plan it against.
    fn load_both_sides(&mut self) -> (Configuration, PriorState) {
        let mut configuration =
            self.load(self.inputs.files, Side::After, self.inputs.options.variables.clone());
        modules::list_modules(&configuration, &mut self.plan);
        self.types = ProviderTypes::new(self.inputs.catalog, &configuration);
        // A state tells better which version runs.
        if !matches!(self.inputs.prior, Prior::State { .. }) {
            self.plan.diagnostics.extend(self.types.follow_names(&configuration, Side::After));
        }
        let prior = self.prior_for(&mut configuration);
        self.before.iter().for_each(|before| modules::list_modules(&before.configuration, &mut self.plan));
        (configuration, prior)
    }

    fn load(&mut self, files: &dyn Files, side: Side, variables: Vec<VariableArgument>) -> Configuration {
        let mut environment = self.inputs.options.environment.clone();
        environment.extend(self.inputs.options.workspace.clone().map(|name| ("TF_WORKSPACE".into(), name)));
        let options = LoadOptions { flavor: self.flavor, environment, variables };
        let (configuration, diagnostics) = load(files, side, &mut self.plan.sources, &options);
        self.reads.add(&configuration.file_reads);
        self.plan.has_syntax_errors |= configuration.has_syntax_errors;
        self.plan.diagnostics.extend(diagnostics);
        // Planning an empty folder by mistake would destroy everything.
        if configuration.root().module.files.is_empty()
            && self.plan.mode != Mode::Destroy
            && side == Side::After
        {
            let error = Diagnostic::error("No configuration files", "There is no .tf or .tofu file to plan.");
            self.plan.diagnostics.push(
                error.with_hint("Name the folder that holds them. To destroy everything, use destroy mode."),
            );
        }
        configuration
    }

    /// Resolves the configuration's references, and reports the undeclared names and the cycles among them.
    fn outline<'c>(&mut self, configuration: &'c Configuration) -> Outline<'c> {
        let diagnostics = &mut self.plan.diagnostics;
        let declarations = Declarations::new(configuration, diagnostics);
        let is_given = |address: &str| self.assumptions.given(address).is_some();
        declarations.report_undeclared(|dynamic| dynamic.is_none(), is_given, diagnostics);
        let graph = PlanGraph::new(&declarations);
        let loops = cycles::report(&graph.graph);
        let has_loops = !loops.is_empty();
        diagnostics.extend(loops);
        Outline { declarations, graph, has_loops }
    }

    /// Does all that must precede a walk of After: outlines it, then moves and taints the prior objects.
    fn prepare_walk<'c>(&mut self, after: &'c Configuration, prior: &mut PriorState) -> Outline<'c> {
        let outline = self.outline(after);
        prior.apply_moves(after, &self.types, &self.request.filter, &mut self.plan.diagnostics);
        prior.taint(&self.request.taint, &mut self.plan.diagnostics);
        outline
    }

    fn plan_against(&mut self, configuration: Configuration, mut prior: PriorState) -> Evaluated {
        (self.session.on_stage)(PlanStage::Planning);
        let are_inputs_read = !self.plan.has_errors();
        let outline = self.prepare_walk(&configuration, &mut prior);

        let walked = walk::walk(self.context(&outline), prior, self.budget());
        let Outline { declarations, graph, has_loops } = outline;
        (self.session.on_stage)(PlanStage::Ordering);
        let (plan, is_within_budget) = (&mut self.plan, walked.budget.overdraft().is_none());
        // After a syntax error, most errors of the walk would only follow from the part that did not parse.
        if !configuration.has_syntax_errors {
            plan.diagnostics.extend(walked.diagnostics);
        }
        plan.blind_spots.extend(walked.blind_spots);
        plan.is_fully_evaluated = are_inputs_read && !walked.lacks_values && is_within_budget;
        (plan.prevented_destroys, plan.unmatched_targets) =
            (walked.prevented_destroys, walked.unmatched_targets);
        plan.provisioners = provisioners(&declarations);
        plan.plan_graph = graph.finish(self.flavor, &walked.selected, &walked.planned);
        if !has_loops && is_within_budget {
            let decisions = Decisions {
                planned: &walked.planned,
                invocations: &walked.invocations,
                lineage: &walked.lineage,
                selected: &walked.selected,
                filter: &self.request.filter,
            };
            plan.apply_graph = apply::build(&declarations, &decisions, &mut plan.diagnostics);
            plan.diagnostics.extend(cycles::report(&plan.apply_graph));
        }
        let late = numbered(&walked.planned)
            .filter(|(_, planned)| planned.destroys_late && planned.change.action.destroys());
        plan.late_destroys = late.map(|(id, planned)| (id, planned.late_span)).collect();
        plan.changes = walked.planned.into_iter().map(|planned| planned.change).collect();
        (plan.reads, plan.outputs, plan.checks) = (walked.reads, walked.outputs, walked.checks);
        (plan.invocations, plan.variables) = (walked.invocations, walked.variables);
        if !plan.has_syntax_errors && is_within_budget {
            let comparison = blind_spots::Comparison {
                inputs: self.inputs,
                request: &self.request,
                types: &self.types,
                assumptions: &self.assumptions,
                reads: &self.reads,
                declarations: &declarations,
                values: &walked.values,
                before: self.before.as_deref(),
                prior_calls: &walked.prior_calls,
                unplanned: &walked.unplanned,
                coincidences: &walked.coincidences,
                one_sided_modules: &self.one_sided_modules,
            };
            comparison.add_blind_spots(plan);
        }
        Evaluated { configuration, types: self.types.clone(), values: walked.values, budget: walked.budget }
    }

    /// The budget for walking After. Both sides are in memory together, so it is what Before has left.
    fn budget(&self) -> Budget {
        self.before.as_ref().map_or_else(Budget::default, |before| before.budget.remainder())
    }

    /// The context in which After is planned. Other walks override some of its fields.
    fn context<'c>(&'c self, outline: &'c Outline<'c>) -> WalkContext<'c> {
        WalkContext {
            declarations: &outline.declarations,
            graph: &outline.graph,
            files: self.inputs.files,
            file_reads: &self.reads,
            sources: &self.plan.sources,
            state: if let Prior::State { text, .. } = self.inputs.prior { text } else { "" },
            types: &self.types,
            assumptions: &self.assumptions,
            options: self.inputs.options,
            request: &self.request,
            phase: Phase::Plan,
            fallback_inputs: None,
            before_files: if let Prior::Before(files) = self.inputs.prior { Some(files) } else { None },
        }
    }
}

/// `--strict`: adds an error for each assumption that the user did not set.
fn refuse_assumptions(plan: &mut Plan) {
    for assumption in &plan.assumptions {
        let Some(error) = assumption.strict_error("Assumption in a strict plan") else { continue };
        let hint = match assumption.kind {
            AssumptionKind::Existing => "Plan against a state file, or drop --strict.",
            _ if assumption.after.as_ref().is_some_and(|after| after.set_by_user) => {
                "Give Before's value with --before-assume, or drop --strict."
            }
            _ if assumption.value.is_some() => "Give its value with --assume, or drop --strict.",
            _ => "Drop --strict to plan all the same.",
        };
        plan.diagnostics.push(error.with_hint(hint));
    }
}

/// Sorts errors first and in source order, and keeps one copy of a fault that every instance of a block repeats.
fn sort_and_dedup(diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.sort_by_key(|diagnostic| (diagnostic.severity, diagnostic.span));
    let mut seen = rustc_hash::FxHashSet::default();
    diagnostics.retain(|diagnostic| {
        seen.insert((diagnostic.span, diagnostic.summary.clone(), diagnostic.detail.clone()))
    });
}
