//! Finds `count` instances that change only because the items of a list moved up or down.

use planscope_plan::{Action, Change, InstanceKey, Plan};

use crate::values::differences;
use crate::{Explanation, ExplanationStep, Topic};

/// How many items may have been removed or inserted at once.
const MAX_SHIFT: usize = 8;

/// One explanation for each counted block whose instances take over their neighbours' settings.
pub fn index_shifts(plan: &Plan) -> Vec<Explanation> {
    let counted: Vec<&Change> = (plan.changes.iter())
        .filter(|change| change.deposed.is_none() && matches!(change.address.key(), InstanceKey::Int(_)))
        .collect();
    counted.chunk_by(|a, b| a.address.block_text() == b.address.block_text()).filter_map(shift).collect()
}

fn shift(instances: &[&Change]) -> Option<Explanation> {
    // If no instance is added or removed, matching values are more likely a coincidence or a deliberate swap.
    let verb = match instances.last()?.action {
        Action::Delete => "removed from",
        Action::Create => "inserted into",
        _ => return None,
    };
    let is_removal = instances.last()?.action == Action::Delete;
    let shifted: Vec<(&Change, &Change)> = (0..instances.len())
        .filter_map(|index| {
            let neighbour = |distance| {
                instances.get(if is_removal { index + distance } else { index.checked_sub(distance)? })
            };
            Some((
                instances[index],
                predecessor(instances[index], (1..=MAX_SHIFT).filter_map(neighbour).copied())?,
            ))
        })
        .collect();
    let &(first, source) = shifted.first()?;
    let block = first.address.block_text();
    let changing = shifted.iter().filter(|(change, _)| change.action != Action::Create).count();
    let outcome = if first.action.is_replace() { "replaced" } else { "updated" };
    let others =
        if changing > 1 { format!(" The same happens to {} more.", changing - 1) } else { String::new() };
    let steps = vec![
        ExplanationStep::of(
            first,
            format!(
                "`{}` is {outcome} to get the settings that `{}` has now.{others}",
                first.address, source.address
            ),
        ),
        ExplanationStep::of(
            first,
            format!(
                "It looks as if an item was {verb} a list, somewhere before its end. `count` knows instances by \
                 position alone, so every later item lands on another instance."
            ),
        ),
    ];
    let advice = "Use `for_each` with a name for each item, so that one can come or go without touching the others. Make \
                  that switch first, with `moved` blocks, and change the list afterwards.";
    let explanation = Explanation::new(format!("Did you mean to shift the instances of `{block}`?"), steps);
    Some(Explanation {
        advice: vec![ExplanationStep::new(advice, None)],
        topic: Topic::LikelyMistake,
        ..explanation
    })
}

/// Finds a neighbour whose old values are, for the most part, the new values of `change`.
fn predecessor<'a>(change: &Change, mut neighbours: impl Iterator<Item = &'a Change>) -> Option<&'a Change> {
    if change.action != Action::Update && !change.action.is_replace() {
        return None;
    }
    let mut places = differences(Some(&change.before), Some(&change.after));
    places.retain(|path| {
        change.after.at(path).is_some_and(|value| value.is_wholly_known() && !value.is_null())
    });
    // Some settings, such as a name made from `count.index`, stay with the position.
    let matches =
        |other: &Change| places.iter().filter(|path| other.before.at(path) == change.after.at(path)).count();
    neighbours.find(|other| matches(other) * 2 > places.len())
}
