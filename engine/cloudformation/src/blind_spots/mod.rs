//! Finds the edits whose effects are not in the change set.

mod declarations;
mod local_files;
mod macros;
mod stand_ins;

use std::collections::{BTreeMap, BTreeSet};

use ecow::EcoString;
use planscope_plan::{
    self as plan, Action, Address, BlindSpot, BlindSpotKind, Plan, Section, StackBlindSpot, Unexpanded,
};
use planscope_syntax::{Files, Span};
use planscope_value::Value;

use self::stand_ins::Alternatives;
use crate::compare::Deployed;
use crate::context::Context;
use crate::stack::ResolvedStack;
use crate::template::unexpanded;

/// `sides` and `files` are those of Before and After. `plan` and `change_set` hold the changes that were found.
pub(crate) fn find(
    sides: [&ResolvedStack; 2],
    files: Option<[&dyn Files; 2]>,
    deployed: &Deployed<'_>,
    plan: &Plan,
    change_set: &plan::Stack,
    context: &mut Context<'_>,
) -> Vec<BlindSpot> {
    // These checks evaluate parts that AWS may never reach, so their errors and assumptions go to a copy.
    let scratch = &mut context.clone();
    let alternatives = sides.map(|side| Alternatives::new(side, deployed, scratch));
    let mut spots = stand_ins::doubtful_removals(sides);
    spots.extend(expansions(plan, change_set));
    spots.extend(macros::edited_inputs(sides, &change_set.sections));
    spots.extend(macros::edited_serverless_inputs(sides, &alternatives, plan, scratch));
    spots.extend(macros::edited_rotations(plan));
    spots.extend(stand_ins::hidden_edits(&alternatives, plan, change_set, scratch));
    let mut reported = BTreeSet::new();
    spots.retain(|spot| reported.insert(spot.address.clone()));
    spots.extend(local_files::edited(sides, files, context));

    let readers = readers(sides[1]);
    let masked = sides[0].parsed.parameters.masked(&sides[1].parsed.parameters).filter_map(|parameter| {
        let address = Section::Parameters.address(&parameter.name.value);
        let (kind, span) = (StackBlindSpot::MaskedParameter, Some(parameter.name.span));
        readers.contains_key(&address).then(|| spot(address, kind, span, [&Value::NULL; 2]))
    });
    spots.extend(masked);
    for spot in &mut spots {
        spot.dependents = readers.get(&spot.address).into_iter().flatten().cloned().collect();
    }
    spots
}

/// Marks the resources that have no change of their own but read a declaration with a blind spot.
pub(crate) fn mark_dependents(plan: &mut Plan) {
    let pairs =
        plan.blind_spots.iter().rev().flat_map(|spot| spot.dependents.iter().map(|it| (it, &spot.block)));
    let blocks: BTreeMap<&Address, &Address> = pairs.collect();
    for change in plan.changes.iter_mut().filter(|change| change.action == Action::NoOp) {
        change.may_change_with = blocks.get(&change.address).map(|&block| block.clone());
    }
}

/// A blind spot for each nested stack, module and SAM resource that is added, removed or given other inputs.
fn expansions<'a>(plan: &'a Plan, change_set: &'a plan::Stack) -> impl Iterator<Item = BlindSpot> + 'a {
    plan.changes.iter().filter_map(|change| {
        let (kind, action) = (unexpanded(change.address.type_name())?, change.action);
        let entry = change_set.entries.get(&change.address)?;
        let differs = match (action, kind) {
            (Action::NoOp | Action::Forget, _) => false,
            // SAM and modules pass a resource's policies and metadata on to what they generate. A nested stack does
            // not.
            (_, Unexpanded::NestedStack) => entry.before.get("Properties") != entry.after.get("Properties"),
            _ => entry.before != entry.after,
        };
        let edit = entry.details.iter().find_map(|detail| detail.span);
        let span = edit.or(change.block.as_ref().map(|block| block.header));
        let kind = StackBlindSpot::Unexpanded { kind, action };
        differs.then(|| spot(change.address.clone(), kind, span, [&change.before, &change.after]))
    })
}

/// For each address, the declarations that read it. Every SAM resource counts as a reader of `Globals`.
fn readers(stack: &ResolvedStack) -> BTreeMap<Address, BTreeSet<Address>> {
    let mut readers = BTreeMap::<_, BTreeSet<_>>::new();
    for ((section, reader), reads) in &stack.reads {
        let values = reads.iter().filter(|it| it.edge != plan::StackEdge::DependsOn);
        for read in values {
            readers.entry(read.section.address(&read.name)).or_default().insert(section.address(reader));
        }
    }
    let is_serverless = |name: &&EcoString| {
        stack.resource(name).is_some_and(|it| unexpanded(&it.type_name.value) == Some(Unexpanded::Serverless))
    };
    let serverless = stack.order.iter().filter(is_serverless).map(|it| Section::Resources.address(it));
    readers.entry(Address::label("Globals")).or_default().extend(serverless);
    readers
}

fn spot(address: Address, kind: StackBlindSpot, span: Option<Span>, inputs: [&Value; 2]) -> BlindSpot {
    let [before, after] = inputs.map(|input| match input.as_attributes() {
        None if !input.is_null() => Value::object([("Value", without_assumptions(input))]),
        _ => without_assumptions(input),
    });
    BlindSpot { before, after, ..BlindSpot::new(address, BlindSpotKind::Stack(kind), span) }
}

/// Drops every mark but secrecy, because the value may name assumptions that the plan does not list.
fn without_assumptions(value: &Value) -> Value {
    value.map_children(&mut |_, part| without_assumptions(part)).replace_marks(value.marks().only_secrecy())
}
