//! The whole way from two templates to a plan.

use ecow::{EcoString, eco_format};
use planscope_plan::{self as plan, AssumptionKind, Plan, ProviderUse, Tool, Variable};
use planscope_syntax::{Diagnostic, Files, Side};

use crate::blind_spots::{self, Version};
use crate::causes;
use crate::compare::{Comparison, Deployed, PROVIDER};
use crate::context::Context;
use crate::evaluate::Section;
use crate::graphs::{self, cycles};
use crate::parameters::{self, GivenValues, Parameters};
use crate::stack::Stack;
use crate::template::Outline;
use crate::{Deployment, Inputs};

/// The change set that takes a stack from Before to After. Problems are in the plan's diagnostics.
pub fn plan(inputs: &Inputs<'_>) -> Plan {
    let mut context = Context::new(inputs.options, inputs.schemas);
    let mut plan = Plan { tool: Tool::CloudFormation, ..Plan::default() };
    let mut stack = plan::Stack {
        is_update: inputs.before.is_some(),
        has_property_values: inputs.options.property_values,
        ..plan::Stack::default()
    };
    let before = inputs.before.as_ref().and_then(|before| read(before, Side::Before, &mut context));
    if let Some(after) = read(&inputs.after, Side::After, &mut context) {
        stack.parameters = parameters::form(before.as_ref().map(Submitted::parameters), after.parameters());
        if !context.has_syntax_errors {
            let (old, new) = evaluate(before.as_ref(), &after, &mut context);
            plan.is_fully_evaluated = !context.diagnostics.iter().any(Diagnostic::is_error);
            let before = before.as_ref().zip(old.as_ref()).map(|(before, old)| before.version(old));
            compare(before, after.version(&new), &mut plan, &mut stack, &mut context);
        }
    }
    let version = Some(inputs.schemas.date.clone());
    plan.providers = vec![ProviderUse { source: PROVIDER.into(), version, has_schema: true }];
    list_dependents(&plan, &mut context);
    if inputs.options.strict {
        refuse_assumptions(&mut context);
    }
    let Context { sources, diagnostics, assumptions, has_syntax_errors, .. } = context;
    let mut plan = Plan { sources, diagnostics, assumptions, has_syntax_errors, stack: Some(stack), ..plan };
    plan.drop_repeats_in_before();
    plan
}

/// One side's files, parsed.
struct Submitted<'a> {
    outline: Outline,
    given: GivenValues,
    files: Option<&'a dyn Files>,
}

impl Submitted<'_> {
    fn version<'a>(&'a self, stack: &'a Stack) -> Version<'a> {
        Version { outline: &self.outline, parameters: self.parameters(), stack, files: self.files }
    }

    fn parameters(&self) -> Parameters<'_> {
        Parameters { declared: &self.outline.parameters, given: &self.given }
    }
}

fn read<'a>(deployment: &Deployment<'a>, side: Side, context: &mut Context<'_>) -> Option<Submitted<'a>> {
    let outline = Outline::read(deployment.template, side, context)?;
    let given = GivenValues::read(deployment, side, &outline.parameters, context);
    Some(Submitted { outline, given, files: deployment.files })
}

fn evaluate(
    before: Option<&Submitted<'_>>,
    after: &Submitted<'_>,
    context: &mut Context<'_>,
) -> (Option<Stack>, Stack) {
    let given_before = before.map(Submitted::parameters);
    let before = before.map(|before| {
        let values = before.parameters().resolve_before(after.parameters(), context);
        Stack::new(&before.outline, values, before.parameters().sources(), context)
    });
    let previous = given_before.zip(before.as_ref().map(|it| &it.scope.parameters));
    let values = after.parameters().resolve_after(previous, context);
    (before, Stack::new(&after.outline, values, after.parameters().sources(), context))
}

fn compare(
    old: Option<Version<'_>>,
    new: Version<'_>,
    plan: &mut Plan,
    stack: &mut plan::Stack,
    context: &mut Context<'_>,
) {
    let (before, after) = (old.map(|old| old.stack), new.stack);
    let variables = after.scope.parameters.iter();
    plan.variables =
        variables.map(|(name, value)| Variable { name: name.clone(), value: value.clone() }).collect();
    let resources = after.template.resources.iter();
    stack.types = resources.map(|(name, it)| (name.clone(), it.item.type_name.value.clone())).collect();
    plan.plan_graph = graphs::dependencies(None, after, &[]);
    let old_cycles = before.map(|before| cycles::report(&graphs::dependencies(None, before, &[])));
    let loops: Vec<Diagnostic> =
        old_cycles.into_iter().flatten().chain(cycles::report(&plan.plan_graph)).collect();
    if !loops.is_empty() {
        return loops.into_iter().for_each(|error| context.report_certain(error));
    }
    let deployed = before.map(|before| Deployed::new(before, context)).unwrap_or_default();
    let comparison = Comparison::new(&deployed, after, context);
    plan.outputs = comparison.outputs(context);
    stack.sections = comparison.sections();
    let borrowed = comparison.output_causes(&plan.outputs);
    for (name, (change, entry)) in comparison.changes {
        plan.changes.push(change);
        stack.entries.insert(name, entry);
    }
    stack.causes =
        before.map(|before| causes::find(before, after, &deployed, plan, context)).unwrap_or_default();
    causes::blame_loops(plan, &stack.causes);
    for (address, cause) in borrowed {
        stack.causes.entry(address).or_default().push(cause);
    }
    plan.plan_graph = graphs::dependencies(before, after, &plan.changes);
    plan.apply_graph = graphs::apply::build(before, after, &plan.changes);
    if let Some(old) = old {
        plan.blind_spots = blind_spots::find([old, new], &deployed, plan, stack, context);
        blind_spots::mark_dependents(plan);
    }
}

fn list_dependents(plan: &Plan, context: &mut Context<'_>) {
    let resources =
        plan.changes.iter().map(|change| (change.address.text.clone(), change.assumptions.clone()));
    let outputs = (plan.outputs.iter()).map(|output| {
        (Section::Outputs.address(&output.name), output.after.deep_marks().assumptions().to_vec())
    });
    for (address, ids) in resources.chain(outputs) {
        for id in ids {
            if let Some(assumption) = context.assumptions.get_mut(id.0 as usize) {
                assumption.dependents.push(EcoString::clone(&address));
            }
        }
    }
}

/// The stand-ins for deployed ids are equal on both sides, so no verdict rests on them.
fn refuse_assumptions(context: &mut Context<'_>) {
    let made_up =
        context.assumptions.iter().filter(|it| !it.set_by_user && it.kind != AssumptionKind::Existing);
    let errors = made_up.map(|assumption| {
        let detail = eco_format!("{}: {}", assumption.key, assumption.sentence());
        Diagnostic::error("Assumption in strict mode", detail).at(assumption.span)
    });
    context.diagnostics.extend(errors);
}
