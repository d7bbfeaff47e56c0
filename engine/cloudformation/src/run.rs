//! Runs every phase, from two templates to a plan.

use planscope_plan::{
    self as plan, AssumptionKind, FrontEnd, Plan, ProviderUse, STACK_PROVIDER, Section, Variable,
};
use planscope_syntax::{Diagnostic, Files, Side};

use crate::compare::{Comparison, Deployed};
use crate::context::Context;
use crate::decode::ParsedTemplate;
use crate::graphs::{self, cycles};
use crate::stack::ResolvedStack;
use crate::{Inputs, blind_spots, causes, parameters};

/// The change set that takes a stack from Before to After. Problems are in the plan's diagnostics.
pub fn plan(inputs: &Inputs<'_>) -> Plan {
    let mut context = Context::new(inputs.options, inputs.schemas);
    let mut plan = Plan::default();
    let mut stack = plan::Stack {
        is_update: inputs.before.is_some(),
        has_property_values: inputs.options.property_values,
        ..plan::Stack::default()
    };
    let before = inputs.before.and_then(|before| ParsedTemplate::read(&before, Side::Before, &mut context));
    if let Some(after) = ParsedTemplate::read(&inputs.after, Side::After, &mut context) {
        stack.parameters = parameters::form(before.as_ref().map(|it| &it.parameters), &after.parameters);
        if !context.has_syntax_errors {
            let (before, after) = resolve(before, after, &mut context);
            plan.is_fully_evaluated = !context.diagnostics.iter().any(Diagnostic::is_error);
            let files = inputs.before.and_then(|before| Some([before.files?, inputs.after.files?]));
            compare(before.as_ref(), &after, files, &mut plan, &mut stack, &mut context);
        }
    }
    let version = Some(inputs.schemas.date.clone());
    plan.providers = vec![ProviderUse {
        source: STACK_PROVIDER.into(),
        version,
        has_schema: true,
        ..ProviderUse::default()
    }];
    list_dependents(&plan, &mut context);
    if inputs.options.strict {
        // Stand-ins for deployed ids are allowed: they are equal on both sides, so no verdict depends on them.
        let refused = context.assumptions.iter().filter(|it| it.kind != AssumptionKind::Existing);
        context.diagnostics.extend(refused.filter_map(|it| it.strict_error("Assumption in strict mode")));
    }
    let Context { sources, diagnostics, assumptions, has_syntax_errors, .. } = context;
    let mut plan = Plan {
        sources,
        diagnostics,
        assumptions,
        has_syntax_errors,
        front_end: FrontEnd::CloudFormation(stack),
        ..plan
    };
    plan.drop_repeats_in_before();
    plan
}

fn resolve(
    before: Option<ParsedTemplate>,
    after: ParsedTemplate,
    context: &mut Context<'_>,
) -> (Option<ResolvedStack>, ResolvedStack) {
    let before = before.map(|before| {
        let values = before.parameters.resolve_before(&after.parameters, context);
        ResolvedStack::new(before, values, context)
    });
    let previous = before.as_ref().map(|it| (&it.parsed.parameters, &it.scope.parameters));
    let values = after.parameters.resolve_after(previous, context);
    (before, ResolvedStack::new(after, values, context))
}

fn compare(
    before: Option<&ResolvedStack>,
    after: &ResolvedStack,
    files: Option<[&dyn Files; 2]>,
    plan: &mut Plan,
    stack: &mut plan::Stack,
    context: &mut Context<'_>,
) {
    let variables = after.scope.parameters.iter();
    plan.variables =
        variables.map(|(name, value)| Variable { name: name.clone(), value: value.clone() }).collect();
    let resources = after.template.resources.iter();
    stack.types = resources
        .map(|(name, it)| (Section::Resources.address(name), it.item.type_name.value.clone()))
        .collect();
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
    let output_causes = comparison.output_causes(&plan.outputs);
    for (change, entry) in comparison.changes.into_values() {
        stack.entries.insert(change.address.clone(), entry);
        plan.changes.push(change);
    }
    stack.causes =
        before.map(|before| causes::find(before, after, &deployed, plan, context)).unwrap_or_default();
    causes::set_loop_reasons(plan, &stack.causes);
    for (address, cause) in output_causes {
        stack.causes.entry(address).or_default().push(cause);
    }
    plan.plan_graph = graphs::dependencies(before, after, &plan.changes);
    plan.apply_graph = graphs::apply::build(before, after, &plan.changes);
    if let Some(before) = before {
        plan.blind_spots = blind_spots::find([before, after], files, &deployed, plan, stack, context);
        blind_spots::mark_dependents(plan);
    }
}

fn list_dependents(plan: &Plan, context: &mut Context<'_>) {
    let resources = plan.changes.iter().map(|change| (change.address.clone(), change.assumptions.clone()));
    let outputs = (plan.outputs.iter()).map(|output| {
        (Section::Outputs.address(&output.name), output.after.deep_marks().assumptions().to_vec())
    });
    for (address, ids) in resources.chain(outputs) {
        for id in ids {
            if let Some(assumption) = context.assumptions.get_mut(id.0 as usize) {
                assumption.dependents.push(address.clone());
            }
        }
    }
}
