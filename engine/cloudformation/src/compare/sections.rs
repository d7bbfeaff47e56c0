//! Compares the sections other than `Resources`, value by value.

use std::collections::BTreeMap;

use ecow::EcoString;
use planscope_plan::{Action, Address, CauseKind, Evaluation, OutputChange, Section, StackCause};
use planscope_syntax::Span;
use planscope_value::{Path, Value};

use super::{Comparison, ResourceOutcome};
use crate::context::Context;
use crate::evaluate::ResourceResolver;
use crate::sides::paired;
use crate::stack::ResolvedStack;

type Entries = BTreeMap<EcoString, (Value, Span)>;

impl Comparison<'_> {
    pub(crate) fn outputs(&self, context: &mut Context<'_>) -> Vec<OutputChange> {
        let deployed: ResourceResolver<'_> = &|read, context| self.deployed.value(read, context);
        let before = self.deployed.stack.map(|stack| outputs(stack, deployed, context)).unwrap_or_default();
        compared(&before, &outputs(self.after, &|read, context| self.value(read, context), context))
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
                let is_modified = self.outcomes.get(&read.name) == Some(&ResourceOutcome::Modified);
                (*evaluation == Evaluation::Dynamic, is_modified)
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
    let parameters = stack.parsed.parameters.declared.iter().filter_map(|it| {
        Some((Section::Parameters, &it.name.value, scope.parameters.get(&it.name.value)?.clone(), it.whole))
    });
    let mappings =
        scope.mappings.iter().map(|(name, it)| (Section::Mappings, name, it.item.clone(), it.whole));
    let conditions = stack.template.conditions.iter().filter_map(|(name, it)| {
        let truth = scope.conditions.get(name)?;
        Some((Section::Conditions, name, Value::bool(truth.holds).with_marks(&truth.marks), it.whole))
    });
    let all = parameters.chain(mappings).chain(conditions);
    all.map(|(section, name, value, span)| (section.address(name).into(), (value, span))).collect()
}

fn compared(before: &Entries, after: &Entries) -> Vec<OutputChange> {
    let changes = paired([before, after]).map(|(name, [old, new])| {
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
