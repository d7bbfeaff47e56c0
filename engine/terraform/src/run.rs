//! From inputs to a plan, phase by phase.

mod applied;

use std::rc::Rc;

use planscope_config::{Configuration, LoadOptions, VariableArgument, detect_flavor, load};
use planscope_eval::{Flavor, Phase};
use planscope_plan::{AssumptionKind, Mode, Plan, Tool};
use planscope_syntax::{Diagnostic, Files, Side};

pub use self::applied::simulate_apply;
use crate::assumptions::Assumptions;
use crate::declarations::Declarations;
use crate::graphs::apply::{self, Decisions};
use crate::graphs::cycles;
use crate::graphs::plan::PlanGraph;
use crate::outcome::numbered;
use crate::prior::{self, PriorState};
use crate::request::Request;
use crate::types::Types;
use crate::walk::{self, Context, Evaluated, Record, Walked};
use crate::{Inputs, Prior};

/// Plans the configuration. Whatever is wrong with the inputs is in the plan's diagnostics.
pub fn plan(inputs: &Inputs<'_>) -> Plan {
    let options = inputs.options;
    let flavor = options.flavor.unwrap_or_else(|| detect_flavor(inputs.files));
    let tool = match flavor {
        Flavor::OpenTofu => Tool::OpenTofu,
        Flavor::Terraform => Tool::Terraform,
    };
    let mut plan = Plan { tool, mode: options.mode, ..Plan::default() };
    let request = Request::new(options, flavor, &mut plan.diagnostics);
    plan.is_partial = request.filter.is_partial();
    let assumptions = Assumptions::new(&options.assumed, &mut plan.diagnostics);
    let mut run = Run {
        inputs,
        flavor,
        assumptions: &assumptions,
        types: &Types::new(inputs.catalog, &assumptions),
        plan,
        before: None,
    };

    let configuration = run.load(inputs.files, Side::After, options.variables.clone());
    let prior = run.prior_state(&configuration);
    let after = run.plan_against(configuration, prior, &request);

    let mut plan = run.plan;
    plan.providers = run.types.used();
    plan.provenance =
        Some(Rc::new(Record { after, before: run.before, workspace: options.workspace.clone() }));
    assumptions.finish(&mut plan);
    if options.strict {
        refuse_assumptions(&mut plan);
    }
    tidy(&mut plan.diagnostics);
    plan
}

struct Run<'a> {
    inputs: &'a Inputs<'a>,
    flavor: Flavor,
    assumptions: &'a Assumptions,
    types: &'a Types<'a>,
    plan: Plan,
    before: Option<Evaluated>,
}

impl Run<'_> {
    fn load(&mut self, files: &dyn Files, side: Side, variables: Vec<VariableArgument>) -> Configuration {
        let mut environment = self.inputs.options.environment.clone();
        environment.extend(self.inputs.options.workspace.clone().map(|name| ("TF_WORKSPACE".into(), name)));
        let options = LoadOptions { flavor: self.flavor, environment, variables };
        let (configuration, diagnostics) = load(files, side, &mut self.plan.sources, &options);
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

    fn prior_state(&mut self, after: &Configuration) -> PriorState {
        match self.inputs.prior {
            Prior::Nothing => PriorState::default(),
            Prior::State { path, text } => {
                prior::read(path, text, self.flavor, self.types, &mut self.plan.diagnostics)
            }
            Prior::Before(files) => {
                let start = self.plan.diagnostics.len();
                let state = self.simulate(files, after);
                // Before stands for what was applied some time ago, so only its errors matter now.
                let errors = self.plan.diagnostics.split_off(start).into_iter().filter(Diagnostic::is_error);
                self.plan.diagnostics.extend(errors);
                state
            }
        }
    }

    /// What applying the Before configuration to nothing would leave.
    fn simulate(&mut self, files: &dyn Files, after: &Configuration) -> PriorState {
        let configuration = self.load(files, Side::Before, self.inputs.options.before_variables.clone());
        let declarations = Declarations::new(&configuration, &mut self.plan.diagnostics);
        let graph = PlanGraph::new(&declarations);
        self.plan.diagnostics.extend(cycles::report(&graph.graph));
        let request = Request::default();
        let context = Context {
            phase: Phase::Apply,
            fallback_inputs: Some(&after.inputs),
            ..self.context(files, &declarations, &graph, &request)
        };
        let mut walked = walk::walk(context, PriorState::default());
        if walked.applied.iter().any(|object| object.create_before_destroy) {
            let recorded = apply::recorded_as_created_first(&declarations, &walked.planned);
            for object in &mut walked.applied {
                object.create_before_destroy = recorded.contains(&object.address);
            }
        }
        self.plan.diagnostics.extend(walked.diagnostics);
        self.before = Some(Evaluated { configuration, values: walked.values });
        PriorState { objects: walked.applied, outputs: walked.applied_outputs, lineage: walked.lineage }
    }

    fn plan_against(
        &mut self,
        configuration: Configuration,
        mut prior: PriorState,
        request: &Request,
    ) -> Evaluated {
        let diagnostics = &mut self.plan.diagnostics;
        let declarations = Declarations::new(&configuration, diagnostics);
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
            values,
            ..
        } = walk::walk(self.context(self.inputs.files, &declarations, &graph, request), prior);
        let plan = &mut self.plan;
        // Half a file says little about what is meant, so errors that may follow from that are left out.
        if !configuration.has_syntax_errors {
            plan.diagnostics.extend(diagnostics);
        }
        plan.provisioners = applied::provisioners(&declarations);
        plan.plan_graph = graph.finish(self.flavor, &selected, &planned);
        if !has_loops {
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
        Evaluated { configuration, values }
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
            types: self.types,
            assumptions: self.assumptions,
            options: self.inputs.options,
            request,
            phase: Phase::Plan,
            fallback_inputs: None,
        }
    }
}

fn refuse_assumptions(plan: &mut Plan) {
    for assumption in plan.assumptions.iter().filter(|assumption| !assumption.set_by_user) {
        let hint = match assumption.kind {
            AssumptionKind::Existing => "Plan against a state file, or drop --strict.",
            _ if assumption.value.is_some() => "Give its value with --assume, or drop --strict.",
            _ => "Drop --strict to plan all the same.",
        };
        let detail = format!("{}: {}", assumption.key, assumption.kind.sentence());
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
