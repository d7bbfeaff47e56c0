//! Finds edits that the change set misses only because of the values of stand-ins.

use std::collections::{BTreeMap, BTreeSet};

use ecow::EcoString;
use planscope_plan::{self as plan, Action, BlindSpot, Plan, Section, StackBlindSpot};
use planscope_syntax::Span;
use planscope_value::Value;

use super::spot;
use crate::compare::{Deployed, may_stay};
use crate::context::Context;
use crate::evaluate::{Dependency, Evaluator, Undecided, generated, unknown};
use crate::sides::paired;
use crate::stack::ResolvedStack;
use crate::template::Expr;

/// Evaluates a stack's expressions while keeping every alternative that a stand-in would choose between.
pub(super) struct Alternatives<'a> {
    stack: &'a ResolvedStack,
    deployed: &'a Deployed<'a>,
    undecided: Undecided,
}

/// A property, an attribute or the condition of a declaration.
struct AlternativeField {
    value: Value,
    stand_in_chose: bool,
    span: Span,
}

type AlternativeFields<'a> = BTreeMap<&'a str, AlternativeField>;

impl<'a> Alternatives<'a> {
    pub(super) fn new(
        stack: &'a ResolvedStack,
        deployed: &'a Deployed<'a>,
        context: &mut Context<'_>,
    ) -> Self {
        let mut alternatives = Self { stack, deployed, undecided: Undecided::new() };
        for name in stack.conditions_in_order() {
            let is_undecided = stack.scope.conditions.get(&name).is_some_and(|it| it.marks.provisional);
            if let Some(condition) = stack.template.conditions.get(&name).filter(|_| is_undecided) {
                let (formula, _) = alternatives.value(&condition.item, &BTreeSet::new(), context);
                alternatives.undecided.insert(name, formula);
            }
        }
        alternatives
    }

    /// The value of `expr`, and whether it holds alternatives. Resources have their deployed values, except that
    /// those in `replaced` are unknown.
    pub(super) fn value(
        &self,
        expr: &Expr,
        replaced: &BTreeSet<&str>,
        context: &mut Context<'_>,
    ) -> (Value, bool) {
        let resources =
            |read: &Dependency, context: &mut Context<'_>| match self.deployed.value(read, context) {
                _ if replaced.contains(read.name.as_str()) => unknown(read, context),
                // An unknown would make the whole string around it unknown, and hide an edit to that.
                value if !value.is_known() => generated(read, "", context),
                value => value,
            };
        let mut evaluator = Evaluator::new(&self.stack.scope, context, &resources);
        evaluator.undecided = Some(&self.undecided);
        (evaluator.value(expr), evaluator.stand_in_chose)
    }

    /// Evaluates a declaration's fields. Empty if it is absent, or if its condition is certainly false.
    fn parts(&self, section: Section, name: &str, context: &mut Context<'_>) -> AlternativeFields<'a> {
        let mut parts = AlternativeFields::new();
        let Some(declared) = self.stack.template.declaration(section, name) else { return parts };
        let formula =
            declared.condition.and_then(|it| Some((self.undecided.get(&it.value)?.clone(), it.span)));
        if formula.is_none() && !self.stack.holds(declared.condition) {
            return parts;
        }
        for (name, (expr, _)) in declared.fields {
            let (value, stand_in_chose) = self.value(expr, &BTreeSet::new(), context);
            parts.insert(name, AlternativeField { value, stand_in_chose, span: expr.span });
        }
        if let Some((value, span)) = formula {
            parts.insert("Condition", AlternativeField { value, stand_in_chose: true, span });
        }
        parts
    }
}

pub(super) fn doubtful_removals([before, after]: [&ResolvedStack; 2]) -> Vec<BlindSpot> {
    let leaving =
        before.order.iter().filter(|name| after.resource(name).is_none() && may_stay(name, before, after));
    let spots = leaving.map(|name| {
        let declared = [after, before].into_iter().find_map(|side| side.template.resources.get(name));
        let span = declared.map(|it| it.item.condition.as_ref().map_or(it.name, |condition| condition.span));
        spot(Section::Resources.address(name), StackBlindSpot::MayBeRemoved, span, [&Value::NULL; 2])
    });
    spots.collect()
}

/// Edits that already show in `plan` and `change_set` are not reported again.
pub(super) fn hidden_edits(
    sides: &[Alternatives<'_>; 2],
    plan: &Plan,
    change_set: &plan::Stack,
    context: &mut Context<'_>,
) -> Vec<BlindSpot> {
    let templates = sides.each_ref().map(|side| &side.stack.template);
    let resources: BTreeSet<&EcoString> = templates.iter().flat_map(|it| it.resources.keys()).collect();
    let outputs: BTreeSet<&EcoString> = templates.iter().flat_map(|it| it.outputs.keys()).collect();
    let mut spots = skipped_loops(sides);
    for name in resources {
        let entry = change_set.entries.get(name.as_str());
        if entry.is_some_and(|entry| entry.before.is_null() || entry.after.is_null()) {
            continue;
        }
        let is_hidden = |key: &str, stand_in_chose: bool| {
            entry.is_none_or(|entry| {
                stand_in_chose
                    && !entry.details.iter().any(|it| it.target() == key || it.attribute.name() == key)
            })
        };
        spots.extend(hidden_edit(sides, Section::Resources, name, is_hidden, context));
    }
    let actions: BTreeMap<&EcoString, Action> = plan.outputs.iter().map(|it| (&it.name, it.action)).collect();
    for name in outputs {
        let action = actions.get(name);
        let is_hidden = |_: &str, stand_in_chose: bool| {
            action.is_none_or(|&action| stand_in_chose && action == Action::NoOp)
        };
        spots.extend(hidden_edit(sides, Section::Outputs, name, is_hidden, context));
    }
    spots
}

/// `is_hidden` says whether the change set misses an edit to a field, given its name and whether it has
/// alternatives.
fn hidden_edit(
    sides: &[Alternatives<'_>; 2],
    section: Section,
    name: &str,
    is_hidden: impl Fn(&str, bool) -> bool,
    context: &mut Context<'_>,
) -> Option<BlindSpot> {
    let parts = sides.each_ref().map(|side| side.parts(section, name, context));
    let is_edited = |&(key, [old, new]): &(&&str, [Option<&AlternativeField>; 2])| {
        // A literal may equal by chance the stand-in that it replaces, as `us-east-1` equals `AWS::Region`.
        let is_chance =
            old.zip(new).is_some_and(|(old, new)| old.value.is_provisional() != new.value.is_provisional());
        (is_chance || old.map(|it| &it.value) != new.map(|it| &it.value))
            && is_hidden(key, is_chance || old.into_iter().chain(new).any(|part| part.stand_in_chose))
    };
    let edited: Vec<_> = paired(parts.each_ref()).filter(is_edited).collect();
    let &(_, [old, new]) = edited.first()?;
    let inputs = [0, 1].map(|side| {
        Value::object(
            edited.iter().filter_map(|&(key, versions)| Some((*key, versions[side]?.value.clone()))),
        )
    });
    let span = new.or(old).map(|part| part.span);
    Some(spot(section.address(name), StackBlindSpot::BehindStandIn, span, inputs.each_ref()))
}

/// Edits to an `Fn::ForEach` that generates nothing only because its list is a stand-in.
fn skipped_loops(sides: &[Alternatives<'_>; 2]) -> Vec<BlindSpot> {
    let skipped = sides.each_ref().map(|side| {
        let lists = side.stack.template.loops.lists.iter();
        BTreeMap::from_iter(lists.filter_map(|(name, it)| Some((name, (it.skipped.as_ref()?, it.span)))))
    });
    let edited = paired(skipped.each_ref()).filter_map(|(name, [old, new])| {
        let inputs = [old, new].map(|side| side.map_or(Value::NULL, |(written, _)| Value::clone(written)));
        let span = new.or(old).map(|(_, span)| *span);
        (inputs[0] != inputs[1]).then(|| {
            spot(Section::Resources.address(name), StackBlindSpot::BehindStandIn, span, inputs.each_ref())
        })
    });
    edited.collect()
}
