//! The walk evaluates each declaration after those that it waits for, in every instance of its module, and
//! decides each change on the way.
//!
//! The same walk applies a configuration in simulation. There each instance gets its stand-ins as soon as it
//! is planned, so that nothing later sees an unknown.

mod actions;
pub(crate) mod blind_spots;
mod changes;
mod coincidences;
mod conditions;
mod confinement;
mod costs;
mod data;
mod deferral;
mod doubt;
mod expansion;
mod generate;
mod hashes;
mod ignore_changes;
mod imports;
mod managed;
mod modules;
mod orphans;
mod other_version;
mod outputs;
mod prevent_destroy;
mod providers;
mod redactions;
mod refactoring;
mod remote_modules;
mod repeats;
mod replace_triggers;
mod resources;
mod scope;
mod selection;
mod targets;
mod trace;
mod validate;
mod values;
mod variables;

use std::collections::BTreeMap;
use std::rc::Rc;

use ecow::EcoString;
use planscope_address::{AbsInstance, ModuleInstance};
use planscope_config::{Configuration, Input, ModuleId};
use planscope_eval::{Budget, Flavor, Phase};
use planscope_plan::{
    Address, AssumptionKind, BlindSpot, Change, Check, Invocation, Mode, OutputChange, Variable,
};
use planscope_syntax::{Diagnostic, FileReads, Files, Sources, Span};
use planscope_value::{Origin, Type, Value};
use rustc_hash::FxHashMap;

use self::changes::Changes;
pub(crate) use self::coincidences::Coincidence;
use self::conditions::Checks;
use self::doubt::Doubts;
pub(crate) use self::managed::inherit_create_before_destroy;
use self::redactions::SecretStandIns;
use self::scope::EvalSite;
pub(crate) use self::trace::Tracer;
use self::values::{InstanceId, Values};
use crate::Options;
use crate::assumptions::Assumptions;
use crate::declarations::{DeclarationId, Declarations, Kind};
use crate::graphs::plan::PlanGraph;
use crate::lineage::{Lineage, VertexRange};
use crate::outcome::PlannedChange;
use crate::prior::calls::PriorCalls;
use crate::prior::{PriorObject, PriorState, UnplannedObjects};
use crate::request::PlanRequest;
use crate::types::ProviderTypes;

/// What a walk reads and never changes.
#[derive(Clone, Copy)]
pub(crate) struct WalkContext<'a> {
    pub(crate) declarations: &'a Declarations<'a>,
    pub(crate) graph: &'a PlanGraph,
    pub(crate) files: &'a dyn Files,
    pub(crate) file_reads: &'a FileReads,
    pub(crate) sources: &'a Sources,
    /// The text of the state file. It is empty if there is none.
    pub(crate) state: &'a str,
    pub(crate) types: &'a ProviderTypes,
    pub(crate) assumptions: &'a Assumptions,
    pub(crate) options: &'a Options,
    pub(crate) request: &'a PlanRequest,
    pub(crate) phase: Phase,
    /// After's inputs, which Before uses for the required root variables that it has no value for.
    pub(crate) fallback_inputs: Option<&'a BTreeMap<EcoString, Input>>,
    pub(crate) before_files: Option<&'a dyn Files>,
}

/// The results of a walk.
#[derive(Default)]
pub(crate) struct Walked {
    /// The changes, sorted by address.
    pub(crate) planned: Vec<PlannedChange>,
    pub(crate) reads: Vec<Change>,
    pub(crate) outputs: Vec<OutputChange>,
    pub(crate) checks: Vec<Check>,
    pub(crate) invocations: Vec<Invocation>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// Those that need no Before, such as a delete that rests on a stand-in.
    pub(crate) blind_spots: Vec<BlindSpot>,
    /// Whether an error left a variable, a local, a module's output or a provider without its value.
    pub(crate) lacks_values: bool,
    pub(crate) prevented_destroys: BTreeMap<Address, Span>,
    pub(crate) unmatched_targets: Vec<EcoString>,
    /// For each declaration, whether it took part in the plan.
    pub(crate) selected: Vec<bool>,
    /// The prior state's lineage, with this configuration's declarations added.
    pub(crate) lineage: Lineage,
    /// The objects and outputs that a simulated apply leaves.
    pub(crate) applied: Vec<PriorObject>,
    pub(crate) applied_outputs: BTreeMap<EcoString, Value>,
    pub(crate) values: Values,
    pub(crate) prior_calls: PriorCalls,
    pub(crate) coincidences: Vec<Coincidence>,
    /// How many prior objects were left unplanned in each instance of a closed module.
    pub(crate) unplanned: BTreeMap<ModuleInstance, usize>,
    /// What is left of the budget.
    pub(crate) budget: Budget,
}

/// One side after its walk: its configuration, and the value of each declaration.
pub(crate) struct Evaluated {
    pub(crate) configuration: Configuration,
    pub(crate) types: ProviderTypes,
    pub(crate) values: Values,
    /// What is left of the budget after this side's walk.
    pub(crate) budget: Budget,
}

pub(crate) fn walk(context: WalkContext<'_>, prior: PriorState, budget: Budget) -> Walked {
    let mut walk = Walk::new(context, prior, budget);
    let existing = walk.existing_objects();
    if context.request.mode == Mode::Destroy {
        walk.destroy_all();
    }
    walk.remove_undeclared();
    for &id in context.graph.order() {
        if walk.is_refused() {
            return walk.finish();
        }
        walk.visit(id);
    }
    walk.results.unplanned = walk.settle_closed_objects();
    if context.request.mode == Mode::Normal {
        walk.import_undeclared();
        walk.trigger_actions();
    }
    walk.invoke_actions();
    walk.check_refactorings();
    walk.check_replace_requests();
    if !context.request.filter.is_partial() && context.request.invoke.is_empty() {
        walk.delete_outputs();
    }
    walk.keep_untouched(existing);
    walk.check_targets();
    walk.check_dynamic_contents();
    walk.finish()
}

/// A walk in progress. Its methods are spread over the files of this folder, by topic.
struct Walk<'a> {
    context: WalkContext<'a>,
    prior: UnplannedObjects,
    prior_outputs: BTreeMap<EcoString, Value>,
    /// The prior objects in closed modules. They wait here until the instances of those modules are known.
    closed_objects: Vec<PriorObject>,
    generation: VertexRange,
    /// For each declaration, the `create_before_destroy` that applies to it. It may be in a block that
    /// depends on this one.
    creates_first: Vec<Option<Span>>,
    /// See [`replace_triggers::creates_trigger`].
    creates_trigger: Option<bool>,

    values: Values,
    redacted: SecretStandIns<'a>,
    budget: Budget,
    instance_count: usize,
    /// For each declaration, whether it or something that it waits for has an error.
    failed: Vec<bool>,
    /// The declaration being visited, and whether its errors would only follow from an earlier one.
    current: Option<(DeclarationId, bool)>,
    changing_dependencies: FxHashMap<DeclarationId, Rc<[DeclarationId]>>,

    changes: Changes,
    doubts: Doubts,
    /// Addresses that a target may validly name although they have no change: skipped instances, and the old
    /// addresses of moved ones.
    skipped: Vec<AbsInstance>,
    reads: Vec<(AbsInstance, Change)>,
    checks: Checks,
    /// The results so far. [`Self::finish`] adds those that need sorting or summing up.
    results: Walked,
}

impl<'a> std::ops::Deref for Walk<'a> {
    type Target = WalkContext<'a>;

    fn deref(&self) -> &WalkContext<'a> {
        &self.context
    }
}

impl WalkContext<'_> {
    fn flavor(&self) -> Flavor {
        self.declarations.configuration.flavor
    }

    fn is_simulation(&self) -> bool {
        self.phase == Phase::Apply
    }

    fn plans_changes(&self) -> bool {
        self.request.mode != Mode::RefreshOnly
    }

    fn selection(&self) -> Vec<bool> {
        match self.request.mode {
            Mode::Destroy => {
                self.declarations.iter().map(|(_, it)| !matches!(it.kind, Kind::Check(_))).collect()
            }
            _ if !self.request.invoke.is_empty() => self.needed_to_invoke(),
            _ => self.request.filter.select(self.declarations, self.graph),
        }
    }
}

impl<'a> Walk<'a> {
    fn new(context: WalkContext<'a>, prior: PriorState, budget: Budget) -> Self {
        let PriorState { objects, outputs, mut lineage, calls, tool_version } = prior;
        let (declarations, selected) = (context.declarations, context.selection());
        let skipped = objects.iter().filter_map(|object| object.previous_address.clone()).collect();
        Self {
            context,
            prior: UnplannedObjects::new(objects),
            prior_outputs: outputs,
            closed_objects: Vec::new(),
            generation: lineage.add_configuration(declarations),
            creates_first: inherit_create_before_destroy(declarations, &selected),
            creates_trigger: replace_triggers::creates_trigger(
                declarations.configuration.flavor,
                &tool_version,
            ),
            values: Values::new(declarations.configuration.modules.len()),
            redacted: SecretStandIns::new(context),
            budget,
            instance_count: 0,
            failed: vec![false; declarations.len()],
            current: None,
            changing_dependencies: FxHashMap::default(),
            changes: Changes::default(),
            doubts: Doubts::default(),
            skipped,
            reads: Vec::new(),
            checks: Checks::new(declarations),
            results: Walked { selected, lineage, prior_calls: calls, ..Walked::default() },
        }
    }

    fn visit(&mut self, id: DeclarationId) {
        let declaration = &self.context.declarations[id];
        let is_follow_on = declaration.is_broken
            || self.graph.is_on_cycle(id)
            || declaration.prerequisites().any(|used| self.failed[used.target.index()]);
        self.failed[id.index()] = is_follow_on;
        self.current = Some((id, is_follow_on));
        self.check_statically(id);

        let is_root_variable =
            declaration.module == ModuleId::ROOT && matches!(declaration.kind, Kind::Variable { .. });
        let is_planned = self.results.selected[id.index()] && self.request.mode != Mode::Destroy;
        let instances = if is_planned || is_root_variable {
            self.values.instances_of(declaration.module)
        } else {
            Vec::new()
        };
        let count_before = self.instance_count;
        match declaration.kind {
            Kind::Resource(resource) if is_planned => self.resource(id, resource, &instances),
            _ => {
                for &instance in &instances {
                    if !self.pay_for_value(id, instance) {
                        break;
                    }
                    if let Err(error) = self.evaluate_in(id, instance) {
                        // Nothing can refer to a root output, so its error leaves no expression without a value.
                        self.results.lacks_values |= !declaration.is_root_output();
                        self.report(error);
                    }
                }
            }
        }
        if instances.is_empty() || (declaration.resource().is_some() && self.instance_count == count_before) {
            self.validate(id).unwrap_or_else(|error| self.report(error));
        }
        if is_planned {
            self.checks.conclude(id);
        }
        self.current = None;
    }

    fn evaluate_in(&mut self, id: DeclarationId, instance: InstanceId) -> Result<(), Diagnostic> {
        let declaration = &self.context.declarations[id];
        match declaration.kind {
            Kind::Variable { variable, argument } => self.variable(id, variable, argument, instance)?,
            Kind::Local(local) => {
                let value = self.evaluate(&local.expr, EvalSite::module(instance))?;
                self.values.set(instance, id, variables::concealed_if_named(&local.name, value))
            }
            Kind::Output(output) => self.output(id, output, instance)?,
            Kind::Action(action) => self.action(id, action, instance)?,
            Kind::Check(check) => self.check_block(id, check, instance),
            Kind::Provider(Some(provider)) => self.provider(id, provider, instance)?,
            Kind::ModuleStart { call, child } => self.start_module(id, call, child, instance),
            Kind::ModuleEnd { call, child, .. } => self.end_module(id, call, child, instance),
            Kind::RemoteModule(call) => self.closed_module(id, call, instance)?,
            Kind::Missing if self.declarations.configuration.has_syntax_errors => {
                self.failed[id.index()] = true
            }
            Kind::Missing => {
                let value = self.assumptions.stand_in(&declaration.address, AssumptionKind::Missing, None);
                self.values.set(instance, id, value)
            }
            Kind::Resource(_) | Kind::Provider(None) => {}
        }
        Ok(())
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.pay_for_diagnostic(&diagnostic);
        if let Some((id, is_follow_on)) = self.current {
            self.failed[id.index()] |= diagnostic.is_error();
            if is_follow_on {
                return;
            }
        }
        self.results.diagnostics.push(diagnostic);
    }

    fn finish(mut self) -> Walked {
        if let Some(overdraft) = self.budget.overdraft() {
            self.refuse(overdraft);
        }
        let root = |id| self.values.get(InstanceId::ROOT, id).cloned();
        let (mut variables, mut applied_outputs) = (Vec::new(), BTreeMap::new());
        for (id, declaration) in self.declarations.iter() {
            match (declaration.kind, root(id)) {
                (Kind::Variable { variable, .. }, Some(value)) => {
                    variables.push(Variable { name: variable.name.clone(), value })
                }
                (Kind::Output(output), Some(value)) if !value.is_null() => {
                    drop(applied_outputs.insert(output.name.clone(), value))
                }
                _ => {}
            }
        }

        self.reads.sort_by(|a, b| a.0.cmp(&b.0));
        self.results.outputs.sort_by(|a, b| a.name.cmp(&b.name));
        Walked {
            planned: self.changes.in_order(),
            reads: self.reads.into_iter().map(|(_, read)| read).collect(),
            checks: self.checks.all,
            variables,
            applied_outputs,
            values: self.values,
            budget: self.budget.remainder(),
            ..self.results
        }
    }
}

/// An unknown value whose origin is the whole object at `address`.
fn unknown(ty: Type, address: &str) -> Value {
    Value::unknown(ty, Origin::new(address, ""))
}
