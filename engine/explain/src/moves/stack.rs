//! Finds a removal and an addition that look like one resource under a new logical id.

use std::collections::BTreeMap;

use itertools::Itertools;
use planscope_plan::{Action, Change, ChangeReason, Plan, Stack, StackReason};
use planscope_value::Value;

use super::Move;
use crate::values::agrees;
use crate::{Explanation, ExplanationStep, Topic};

/// For these types, a new logical id is the usual way to ask for a new resource.
const RENAMED_ON_PURPOSE: [&str; 3] =
    ["AWS::ApiGateway::Deployment", "AWS::ApiGatewayV2::Deployment", "AWS::Lambda::Version"];
/// A type with more candidates than a stack may have resources is skipped.
const MAX_CANDIDATES: usize = 500;

pub(super) fn renames(plan: &Plan, stack: &Stack) -> Vec<Move> {
    let mut by_type: BTreeMap<&str, [Vec<(&Change, &Value)>; 2]> = BTreeMap::new();
    // A resource that a condition or a loop adds or removes has a cause, so it is no accident.
    for change in plan.changes.iter().filter(|change| !stack.causes.contains_key(&change.address)) {
        let Some(entry) = stack.entries.get(&change.address) else { continue };
        let (side, resource) = match change.reason {
            Some(ChangeReason::Stack(StackReason::Removed)) => (0, &entry.before),
            Some(ChangeReason::Stack(StackReason::Added)) => (1, &entry.after),
            _ => continue,
        };
        by_type.entry(change.address.type_name()).or_default()[side]
            .extend(resource.get("Properties").map(|it| (change, it)));
    }
    by_type.retain(|type_name, [old, new]| {
        !RENAMED_ON_PURPOSE.contains(type_name) && old.len().max(new.len()) <= MAX_CANDIDATES
    });
    let is_alike = |old: &Value, new: &Value| old.size() == new.size() && agrees(old, new);
    let mut moves = Vec::new();
    for [removed, added] in by_type.into_values() {
        for &(old, properties) in &removed {
            // Among several that look alike, any pairing would be a guess.
            let new = added.iter().filter(|(_, new)| is_alike(properties, new)).exactly_one().ok();
            let new = new.filter(|(_, new)| {
                removed.iter().filter(|(_, old)| is_alike(old, new)).exactly_one().is_ok()
            });
            moves.extend(new.map(|&(new, _)| suggest(old, new, stack)));
        }
    }
    moves
}

fn suggest(old: &Change, new: &Change, stack: &Stack) -> Move {
    let (from, to) = (&old.address, &new.address);
    let outcome = if old.action == Action::Forget { "leaves the stack" } else { "is deleted" };
    let mut steps = vec![
        ExplanationStep::of(old, format!("`{from}` {outcome}.")),
        ExplanationStep::of(
            new,
            format!("`{to}` is added, with the same type and properties as far as they are known."),
        ),
        ExplanationStep::new(
            "That looks like a rename. A stack knows a resource only by its logical id, so a new id means a new resource.",
            None,
        ),
    ];
    if stack.entries.get(from).is_some_and(|entry| entry.physical_id.is_some()) {
        steps.push(ExplanationStep::of(
            new,
            "It asks for the name that the old one still holds, so creating it is likely to fail.",
        ));
    }
    let is_from_cdk =
        new.after.get("Metadata").is_some_and(|metadata| metadata.get("aws:cdk:path").is_some());
    let keep = match is_from_cdk {
        true => format!(
            "To keep what exists, put the construct back under its old path, or call `overrideLogicalId(\"{from}\")` on its resource."
        ),
        false => format!("To keep what exists, give it back the logical id `{from}`."),
    };
    let advice = vec![
        ExplanationStep::of(new, keep),
        ExplanationStep::new(
            "Or rename it with a stack refactor, `aws cloudformation create-stack-refactor`, before this update.",
            None,
        ),
    ];
    let explanation = Explanation::new(format!("Did you mean to remove `{from}`?"), steps);
    Move {
        pairs: vec![(from.clone(), to.clone())],
        explanation: Explanation { advice, topic: Topic::LikelyMistake, ..explanation },
    }
}
