//! From inputs to a plan, phase by phase.

mod applied;
mod before;
mod edited_reads;
mod flavor;
mod narrowing;
mod trial;

use std::rc::Rc;

use ecow::EcoString;
use planscope_config::address::ModulePath;
use planscope_config::{Configuration, LoadOptions, VariableArgument, load};
use planscope_eval::{Budget, Flavor, Phase};
use planscope_plan::{AssumptionKind, FrontEnd, Mode, Plan};
use planscope_syntax::{Diagnostic, FileReads, Files, Side};

pub(crate) use self::applied::provisioners;
pub use self::applied::simulate_apply;
pub use self::before::PriorCache;
pub(crate) use self::trial::Checkpoint;
use crate::assumptions::Assumptions;
use crate::declarations::Declarations;
use crate::graphs::apply::{self, Decisions};
use crate::graphs::cycles;
use crate::graphs::plan::PlanGraph;
use crate::outcome::numbered;
use crate::prior::PriorState;
use crate::request::Request;
use crate::types::Types;
use crate::walk::{self, Context, Evaluated, Record, Walked, blind_spots};
use crate::{Inputs, Options, PlanStage, Prior, Session};

/// Plans the configuration. Whatever is wrong with the inputs is in the plan's diagnostics.
pub fn plan(inputs: &Inputs<'_>) -> Plan {
    plan_in(inputs, Session::default())
}

/// The same plan, for a host that plans again and again and shows its progress.
pub fn plan_in(inputs: &Inputs<'_>, mut session: Session<'_>) -> Plan {
    let mut plan_with = |options: &Options| {
        let session = Session { cache: session.cache.as_deref_mut(), on_stage: session.on_stage };
        edited_reads::separating_sides(&Inputs { options, ..*inputs }, session, plan_once)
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

fn plan_once(inputs: &Inputs<'_>, mut session: Session<'_>) -> (Plan, Vec<EcoString>) {
    (session.on_stage)(PlanStage::Reading);
    let options = inputs.options;
    let flavor = flavor::choose(inputs, &mut session);
    let mut plan = Plan { front_end: FrontEnd::Terraform(flavor), mode: options.mode, ..Plan::default() };
    let request = Request::new(options, flavor, &mut plan.diagnostics);
    plan.is_partial = request.filter.is_partial();
    let assumptions = Assumptions::new(options, &mut plan.diagnostics);
    let mut run = Run {
        inputs,
        session,
        flavor,
        assumptions: &assumptions,
        types: &Types::new(inputs.catalog, &assumptions),
        plan,
        reads: FileReads::default(),
        before: None,
        set_aside: Vec::new(),
    };

    let mut configuration = run.load(inputs.files, Side::After, options.variables.clone());
    let prior = run.prior_for(&mut configuration);
    let checkpoint = run.checkpoint(&prior);
    let after = run.plan_against(configuration, prior, &request);

    let mut plan = run.plan;
    plan.file_reads = run.reads.to_vec();
    plan.providers = run.types.used();
    plan.provenance = Some(Rc::new(Record {
        after,
        before: run.before,
        workspace: options.workspace.clone(),
        catalog: inputs.catalog.clone(),
        checkpoint,
    }));
    let edited_reads = assumptions.edited_reads();
    assumptions.finish(&mut plan);
    if options.strict {
        refuse_assumptions(&mut plan);
    }
    plan.drop_repeats_in_before();
    tidy(&mut plan.diagnostics);
    (plan, edited_reads)
}

struct Run<'a, 's> {
    inputs: &'a Inputs<'a>,
    session: Session<'s>,
    flavor: Flavor,
    assumptions: &'a Assumptions,
    types: &'a Types<'a>,
    plan: Plan,
    reads: FileReads,
    before: Option<Rc<Evaluated>>,
    /// The remote modules that are planned as closed because only After has their files.
    set_aside: Vec<ModulePath>,
}

impl Run<'_, '_> {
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

    fn plan_against(
        &mut self,
        configuration: Configuration,
        mut prior: PriorState,
        request: &Request,
    ) -> Evaluated {
        (self.session.on_stage)(PlanStage::Planning);
        let are_inputs_read = !self.plan.has_errors();
        let diagnostics = &mut self.plan.diagnostics;
        let declarations = Declarations::new(&configuration, diagnostics);
        declarations.report_undeclared(|address| self.assumptions.given(address).is_some(), diagnostics);
        let graph = PlanGraph::new(&declarations);
        let loops = cycles::report(&graph.graph);
        let has_loops = !loops.is_empty();
        diagnostics.extend(loops);
        prior.apply_moves(&configuration, self.types, &request.filter, diagnostics);
        prior.taint(&request.taint, diagnostics);

        let Walked {
            planned,
            selected,
            lineage,
            reads,
            outputs,
            checks,
            invocations,
            variables,
            diagnostics,
            lacks_values,
            prevented_destroys,
            unmatched_targets,
            values,
            prior_calls,
            coincidences,
            unplanned,
            budget,
            doubtful_deletes,
            ..
        } = walk::walk(self.context(self.inputs.files, &declarations, &graph, request), prior, self.budget());
        (self.session.on_stage)(PlanStage::Ordering);
        let plan = &mut self.plan;
        // Half a file says little about what is meant, so errors that may follow from that are left out.
        if !configuration.has_syntax_errors {
            plan.diagnostics.extend(diagnostics);
        }
        plan.blind_spots.extend(doubtful_deletes);
        plan.is_fully_evaluated = are_inputs_read && !lacks_values && budget.overdraft().is_none();
        (plan.prevented_destroys, plan.unmatched_targets) = (prevented_destroys, unmatched_targets);
        plan.provisioners = provisioners(&declarations);
        plan.plan_graph = graph.finish(self.flavor, &selected, &planned);
        if !has_loops && budget.overdraft().is_none() {
            let decisions = Decisions {
                planned: &planned,
                invocations: &invocations,
                lineage: &lineage,
                selected: &selected,
                filter: &request.filter,
            };
            plan.apply_graph = apply::build(&declarations, &decisions, &mut plan.diagnostics);
            plan.diagnostics.extend(cycles::report(&plan.apply_graph));
        }
        let late = numbered(&planned)
            .filter(|(_, planned)| planned.destroys_late && planned.change.action.destroys());
        plan.late_destroys = late.map(|(id, planned)| (id, planned.late_span)).collect();
        plan.changes = planned.into_iter().map(|planned| planned.change).collect();
        (plan.reads, plan.outputs, plan.checks) = (reads, outputs, checks);
        (plan.invocations, plan.variables) = (invocations, variables);
        if !plan.has_syntax_errors && budget.overdraft().is_none() {
            let comparison = blind_spots::Comparison {
                inputs: self.inputs,
                request,
                types: self.types,
                assumptions: self.assumptions,
                reads: &self.reads,
                declarations: &declarations,
                values: &values,
                before: self.before.as_deref(),
                prior_calls: &prior_calls,
                unplanned: &unplanned,
                coincidences: &coincidences,
                set_aside: &self.set_aside,
            };
            comparison.add_blind_spots(plan);
        }
        Evaluated { configuration, values, budget }
    }

    /// Both sides are in memory together, so they share one budget.
    fn budget(&self) -> Budget {
        self.before.as_ref().map_or_else(Budget::default, |before| before.budget.remainder())
    }

    fn context<'a>(
        &'a self,
        files: &'a dyn Files,
        declarations: &'a Declarations<'a>,
        graph: &'a PlanGraph,
        request: &'a Request,
    ) -> Context<'a> {
        Context {
            declarations,
            graph,
            files,
            file_reads: &self.reads,
            sources: &self.plan.sources,
            state: if let Prior::State { text, .. } = self.inputs.prior { text } else { "" },
            types: self.types,
            assumptions: self.assumptions,
            options: self.inputs.options,
            request,
            phase: Phase::Plan,
            fallback_inputs: None,
            before_files: if let Prior::Before(files) = self.inputs.prior { Some(files) } else { None },
        }
    }
}

fn refuse_assumptions(plan: &mut Plan) {
    for assumption in plan.assumptions.iter().filter(|assumption| !assumption.set_by_user) {
        let hint = match assumption.kind {
            AssumptionKind::Existing => "Plan against a state file, or drop --strict.",
            _ if assumption.after.as_ref().is_some_and(|after| after.set_by_user) => {
                "Give Before's value with --before-assume, or drop --strict."
            }
            _ if assumption.value.is_some() => "Give its value with --assume, or drop --strict.",
            _ => "Drop --strict to plan all the same.",
        };
        let detail = format!("{}: {}", assumption.key, assumption.sentence());
        plan.diagnostics.push(
            Diagnostic::error("Assumption in a strict plan", detail).at(assumption.span).with_hint(hint),
        );
    }
}

/// Errors first, in source order, and one for a fault that every instance of a block repeats.
fn tidy(diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.sort_by_key(|diagnostic| (diagnostic.severity, diagnostic.span));
    let mut seen = rustc_hash::FxHashSet::default();
    diagnostics.retain(|diagnostic| {
        seen.insert((diagnostic.span, diagnostic.summary.clone(), diagnostic.detail.clone()))
    });
}
