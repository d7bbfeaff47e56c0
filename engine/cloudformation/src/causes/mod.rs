//! Finds what makes each declaration differ between the templates: an edit, or something that it reads.
//!
//! Each cause goes back only one declaration. The `explain` crate joins them into chains.

mod expressions;

use std::collections::{BTreeMap, BTreeSet};

use ecow::EcoString;
use planscope_plan::{Action, Address, CauseKind, ChangeReason, Plan, Section, StackCause, StackReason};
use planscope_syntax::json::Text;
use planscope_value::{Path, PathStep, Value};

use self::expressions::{CauseTracer, ValuePosition};
use crate::compare::Deployed;
use crate::context::Context;
use crate::parameters::ValueSource;
use crate::stack::ResolvedStack;

pub(crate) type Causes = BTreeMap<Address, Vec<StackCause>>;

pub(crate) fn find(
    before: &ResolvedStack,
    after: &ResolvedStack,
    deployed: &Deployed<'_>,
    plan: &Plan,
    context: &Context<'_>,
) -> Causes {
    let mut tracer = CauseTracer::new(before, after, deployed, context);
    let mut causes = Causes::new();
    let mut add = |section: Section, name: &str, found: Vec<StackCause>| {
        causes.extend((!found.is_empty()).then(|| (section.address(name), found)));
    };
    for name in after.scope.parameters.keys() {
        add(Section::Parameters, name, Vec::from_iter(parameter(name, before, after)));
    }
    for name in after.scope.mappings.keys() {
        add(Section::Mappings, name, entries(name, before, after));
    }
    for (name, new) in &after.template.conditions {
        if let Some(old) = before.template.conditions.get(name).filter(|_| tracer.flips(name)) {
            tracer.compare(&old.item, &new.item, &ValuePosition::default());
            add(Section::Conditions, name, tracer.take());
        }
    }
    let resources = plan.changes.iter().map(|it| (Section::Resources, it.address.text(), it.action));
    let outputs = plan.outputs.iter().map(|it| (Section::Outputs, &it.name, it.action));
    for (section, name, _) in resources.chain(outputs).filter(|&(.., action)| action != Action::NoOp) {
        let found = match [before, after].map(|side| side.template.declaration(section, name)) {
            [Some(old), Some(new)] if before.holds(old.condition) == after.holds(new.condition) => {
                tracer.members([old.fields, new.fields], [old.whole, new.whole], &ValuePosition::default());
                tracer.take()
            }
            [Some(old), Some(new)] => vec![presence(old.condition, new.condition)],
            _ if section == Section::Outputs => continue,
            [Some(_), None] => Vec::from_iter(loop_item(name, [before, after], after, &tracer)),
            [None, _] => Vec::from_iter(loop_item(name, [after, before], after, &tracer)),
        };
        add(section, name, found);
    }
    causes
}

/// Corrects the reason of each resource that is added or removed by a loop's list, and not by an edit of its own.
pub(crate) fn set_loop_reasons(plan: &mut Plan, causes: &Causes) {
    for change in &mut plan.changes {
        let first = causes.get(&change.address).and_then(|causes| causes.first());
        if let Some(CauseKind::Loop { name, item, .. }) = first.map(|cause| cause.kind.clone()) {
            let is_added = change.action == Action::Create;
            change.reason = Some(ChangeReason::Stack(StackReason::Looped { name, item, is_added }));
        }
    }
}

fn parameter(name: &EcoString, before: &ResolvedStack, after: &ResolvedStack) -> Option<StackCause> {
    let [old, new] = [before, after].map(|side| side.scope.parameters.get(name));
    let (source, span) = (old != new).then(|| after.parsed.parameters.source(name))??;
    let (kind, path) = match (before.parsed.parameters.source(name), source) {
        (_, ValueSource::Given) => (CauseKind::Given, Path::default()),
        (_, ValueSource::Missing) => (CauseKind::Assumed, Path::default()),
        (None, ValueSource::Default) => (CauseKind::Edit, Path::default()),
        (Some((ValueSource::Given, _)), ValueSource::Default) => (CauseKind::Defaulted, Path::default()),
        (Some(_), ValueSource::Default) => (CauseKind::Edit, Path::attribute("Default")),
    };
    Some(StackCause { path, before: or_null(old), after: or_null(new), kind, span: Some(span) })
}

/// Each entry of a mapping that was edited.
fn entries(name: &EcoString, before: &ResolvedStack, after: &ResolvedStack) -> Vec<StackCause> {
    let [old, new] = [before, after].map(|side| side.mapping_entries.get(name));
    let all: BTreeSet<&[EcoString; 2]> = old.into_iter().chain(new).flat_map(BTreeMap::keys).collect();
    let edited = all.into_iter().filter_map(|keys| {
        let [before, after] = [before, after].map(|side| or_null(side.entry(name, &keys[0], &keys[1])));
        let span = [new, old].into_iter().find_map(|side| side?.get(keys).copied());
        let path = keys.iter().cloned().map(PathStep::Attribute).collect();
        (before != after).then_some(StackCause { path, before, after, kind: CauseKind::Edit, span })
    });
    edited.collect()
}

/// Why something that both templates declare is in only one stack.
fn presence(old: Option<&Text>, new: Option<&Text>) -> StackCause {
    let span = new.or(old).map(|condition| condition.span);
    match (old, new) {
        (Some(old), Some(new)) if old.value == new.value => {
            StackCause::new(Path::default(), CauseKind::Condition(new.value.clone()), span)
        }
        _ => {
            let [before, after] = [old, new].map(|it| it.map_or(Value::NULL, |it| it.value.clone().into()));
            StackCause { path: Path::attribute("Condition"), before, after, kind: CauseKind::Edit, span }
        }
    }
}

/// The loop item that generates the resource in `having`, and that the same loop in `lacking` does not have.
fn loop_item(
    name: &str,
    [having, lacking]: [&ResolvedStack; 2],
    after: &ResolvedStack,
    tracer: &CauseTracer<'_>,
) -> Option<StackCause> {
    having.template.loops.resources.get(name)?.iter().find_map(|(name, item)| {
        lacking.template.loops.lists.get(name).filter(|list| !list.items.contains(item))?;
        let list = after.template.loops.lists.get(name)?;
        let parameter = list.parameters.iter().find(|it| tracer.has_new_value(it)).cloned();
        let kind = CauseKind::Loop { name: name.clone(), item: item.clone(), parameter };
        Some(StackCause::new(Path::default(), kind, Some(list.span)))
    })
}

fn or_null(value: Option<&Value>) -> Value {
    value.cloned().unwrap_or(Value::NULL)
}
