//! Compares the sections other than `Resources`, value by value.

use std::collections::{BTreeMap, BTreeSet};

use ecow::EcoString;
use planscope_plan::{Action, Address, CauseKind, Evaluation, OutputChange, Section, StackCause};
use planscope_syntax::Span;
use planscope_value::{Path, Value};

use super::{Comparison, ResourceOutcome};
use crate::context::Context;
use crate::evaluate::ResourceResolver;
use crate::stack::ResolvedStack;

type Entries = BTreeMap<EcoString, (Value, Span)>;

impl Comparison<'_> {
    pub(crate) fn outputs(&self, context: &mut Context<'_>) -> Vec<OutputChange> {
        let deployed = self.deployed;
        let before = deployed
            .stack
            .map(|stack| outputs(stack, &|read, context| deployed.value(read, context), context));
        compared(
            &before.unwrap_or_default(),
            &outputs(self.after, &|read, context| self.value(read, context), context),
        )
    }

    /// The changing resources that each modified output reads, as causes keyed by the output's address.
    pub(crate) fn output_causes(&self, outputs: &[OutputChange]) -> Vec<(Address, StackCause)> {
        let modified = outputs.iter().filter(|output| output.action == Action::Update);
        let outputs =
            modified.filter_map(|it| self.after.reads.get_key_value(&(Section::Outputs, it.name.clone())));
        let causes = outputs.flat_map(|((section, name), reads)| {
            let mut found: Vec<_> = self.changing_resources(reads).into_iter().collect();
            // Certain changes come first, because they explain more than possible ones.
            found.sort_by_key(|(_, (read, evaluation))| {
                (
                    *evaluation == Evaluation::Dynamic,
                    self.outcomes.get(&read.name) == Some(&ResourceOutcome::Modified),
                )
            });
            found.into_iter().map(move |(source, (read, evaluation))| {
                let kind = CauseKind::Source(source, evaluation);
                (section.address(name), StackCause::new(Path::default(), kind, Some(read.span)))
            })
        });
        causes.collect()
    }

    /// Compares the parameters, mappings and conditions.
    pub(crate) fn sections(&self) -> Vec<OutputChange> {
        compared(&self.deployed.stack.map(declarations).unwrap_or_default(), &declarations(self.after))
    }
}

fn outputs(stack: &ResolvedStack, resources: ResourceResolver<'_>, context: &mut Context<'_>) -> Entries {
    let values = stack.template.outputs.iter().filter_map(|(name, output)| {
        Some((name.clone(), (stack.output(name, resources, context)?.0, output.whole)))
    });
    values.collect()
}

fn declarations(stack: &ResolvedStack) -> Entries {
    let scope = &stack.scope;
    let parameters = stack.parameters.iter().filter_map(|(name, span)| {
        Some((Section::Parameters.address(name).into(), (scope.parameters.get(name)?.clone(), *span)))
    });
    let mappings = scope
        .mappings
        .iter()
        .map(|(name, it)| (Section::Mappings.address(name).into(), (it.item.clone(), it.whole)));
    let conditions = stack.template.conditions.iter().filter_map(|(name, condition)| {
        let truth = scope.conditions.get(name)?;
        Some((
            Section::Conditions.address(name).into(),
            (Value::bool(truth.holds).with_marks(&truth.marks), condition.whole),
        ))
    });
    parameters.chain(mappings).chain(conditions).collect()
}

fn compared(before: &Entries, after: &Entries) -> Vec<OutputChange> {
    let names: BTreeSet<&EcoString> = before.keys().chain(after.keys()).collect();
    let changes = names.into_iter().map(|name| {
        let (old, new) = (before.get(name), after.get(name));
        let action = match (old, new) {
            (None, _) => Action::Create,
            (_, None) => Action::Delete,
            (Some((old, _)), Some((new, _))) if old == new => Action::NoOp,
            _ => Action::Update,
        };
        let values = [old, new].map(|side| side.map_or(Value::NULL, |(value, _)| value.clone()));
        let (sensitive, span) =
            (values.iter().any(Value::holds_sensitive), new.or(old).map(|(_, span)| *span));
        OutputChange { sensitive, ..OutputChange::new(name.clone(), action, values, span) }
    });
    changes.collect()
}
