//! Sorts a report's changes by how drastic they are, joins like instances, and finds their causes.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use planscope_explain::{Explainer, ExplanationStep};

use planscope_plan::{Address, ChangeId, Plan};
use planscope_protocol::{Category, Change, DiffKind};
use planscope_view::{SourceMap, notable_assumptions, severity};
use rustc_hash::FxHashMap;

use super::quotes::SourceQuotes;
use crate::{Cause, ChangeGroup};

/// Fewer like instances than this are listed one by one.
const MIN_GROUPED: usize = 3;

/// The most steps of causes that a report traces. Tracing takes time in proportion to a chain's length, so tracing
/// every change of one long chain would be quadratic. Changes past the budget get only their one-line reason.
const STEP_BUDGET: usize = 2_000;
/// An explanation with this many steps was cut short, and may have cost far more than it shows.
const CUT_CHAIN: usize = 40;

/// `ids` are those of the first `changes`. The rest are the invocations of the plan, in order.
pub(super) fn of(
    plan: &Plan,
    explainer: &Explainer<'_>,
    source_map: &SourceMap,
    changes: &[Change],
    ids: &[ChangeId],
    quotes: Option<&SourceQuotes<'_, '_>>,
) -> Vec<ChangeGroup> {
    let id_of = |index: usize| ids.get(index).copied();
    let mut budget = STEP_BUDGET;
    let moves = if plan.capabilities().has_moved_blocks { explainer.moves() } else { &[] };
    let moved: FxHashMap<&str, &str> =
        moves.iter().flat_map(|it| &it.pairs).map(|(old, new)| (old.as_str(), new.as_str())).collect();

    let group = |members: Vec<usize>| {
        let first = &changes[members[0]];
        // A create needs no explanation.
        let wanted = id_of(members[0]).filter(|_| first.action.category() != Category::Create);
        let id = wanted.filter(|_| budget > 0);
        let steps: Vec<ExplanationStep> =
            id.and_then(|id| explainer.change(id)).map(|it| it.steps).unwrap_or_default();
        budget = budget.saturating_sub(if steps.len() >= CUT_CHAIN { STEP_BUDGET / 8 } else { steps.len() });
        let sources = quotes.map(|quotes| quotes.of(&steps)).unwrap_or_default();
        let sources = sources.into_iter().chain(std::iter::repeat(None));
        let causes = steps
            .into_iter()
            .zip(sources)
            .map(|(step, source)| Cause { reason: source_map.reason(step.text, step.span), source });
        let causes = causes.chain(moved.get(first.address.as_str()).map(|new| {
            let text =
                format!("`{new}` looks like this object at a new address. A `moved` block would keep it.");
            Cause { reason: source_map.reason(text, None), source: None }
        }));
        let planned = members.iter().filter_map(|&index| plan.change(id_of(index)?));
        let behind: Vec<_> = planned.flat_map(|change| plan.assumptions_behind(change)).collect();
        let assumed: BTreeSet<&str> = notable_assumptions(plan, &behind).map(|it| it.key.as_str()).collect();
        ChangeGroup {
            causes: causes.collect(),
            is_untraced: id != wanted,
            assumed: assumed.into_iter().map(String::from).collect(),
            members,
        }
    };
    let blocks = ids
        .iter()
        .filter_map(|&id| plan.change(id))
        .map(|it| (it.address.without_keys(), it.deposed.as_deref()));
    let actions = plan.invocations.iter().map(|run| (run.action.without_keys(), None));
    alike(changes, blocks.chain(actions)).into_iter().map(group).collect()
}

/// Instances of one block are alike if they have the same action for the same reason, in the same attributes.
/// `blocks` has the block of each change, and its deposed key if it has one.
fn alike<'a>(
    changes: &[Change],
    blocks: impl Iterator<Item = (Address, Option<&'a str>)>,
) -> Vec<Vec<usize>> {
    let mut by_likeness: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, (change, block)) in changes.iter().zip(blocks).enumerate() {
        let changed = change.diff.iter().filter(|line| line.depth == 0 && line.kind != DiffKind::Unchanged);
        let attributes: Vec<&str> = changed.map(|line| line.name.as_str()).collect();
        let likeness = (block, change.action, change.lacks_only_a_pack, &change.reason, attributes);
        by_likeness.entry(likeness).or_default().push(index);
    }
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for members in by_likeness.into_values() {
        match members.len() {
            MIN_GROUPED.. => groups.push(members),
            _ => groups.extend(members.into_iter().map(|index| vec![index])),
        }
    }
    groups.sort_by_key(|members| (Reverse(severity(changes[members[0]].action)), members[0]));
    groups
}
