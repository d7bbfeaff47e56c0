//! Finds the races that switching off a pass would allow.

use planscope_graph::{Direction, NodeId};
use planscope_plan::{Dialect, NodeKind, OrderGraph};
use rustc_hash::FxHashSet;

use crate::names::{is_work, verb};

const MAX_RACES: usize = 12;
/// A suspect is a node that may have lost an edge. Checking each one costs a walk of the whole graph.
const MAX_SUSPECTS: usize = 100;

/// Two nodes that have lost their order: `then` should wait for `first`, and does not.
pub struct Race {
    pub first: NodeId,
    pub then: NodeId,
    pub sentence: String,
}

/// The races in `reduced`, which is `intact` with some passes switched off, and whether there may be more. With
/// `of_blocks`, the graph is one of declarations and not of operations.
///
/// No order is lost as long as each operation still waits for the operations directly before it. So only such
/// neighbours are compared, and only where an edge is gone.
pub fn find_races(
    intact: &OrderGraph,
    reduced: &OrderGraph,
    of_blocks: bool,
    dialect: Dialect,
) -> (Vec<Race>, bool) {
    let counts = |id: NodeId| match intact.node(id).kind {
        NodeKind::Provider => true,
        NodeKind::Block { .. } => of_blocks,
        _ => is_work(intact.node(id)),
    };
    let kept: FxHashSet<_> = reduced.edges().map(|edge| edge.id).collect();
    let freed = intact.edges().filter(|edge| !kept.contains(&edge.id)).map(|edge| edge.from).collect();
    let suspects = nearest(intact, freed, Direction::Dependents, counts);

    let mut races = Vec::new();
    for &then in suspects.iter().take(MAX_SUSPECTS) {
        let awaited = reduced.reach([then], Direction::Dependencies);
        let waiting = reduced.reach([then], Direction::Dependents);
        let earlier = intact.waits_for(then).map(|edge| edge.to).collect();
        for first in nearest(intact, earlier, Direction::Dependencies, counts) {
            if awaited[first.index()] {
                continue;
            }
            if races.len() == MAX_RACES {
                return (races, true);
            }
            let (late, early) = (intact.node(then), intact.node(first));
            let mood = if waiting[first.index()] { "is now" } else { "may be" };
            let [done_late, done_early] = [late, early].map(|node| verb(node, dialect).participle);
            let sentence =
                format!("`{}` {mood} {done_late} before `{}` is {done_early}.", late.address, early.address);
            races.push(Race { first, then, sentence });
        }
    }
    (races, suspects.len() > MAX_SUSPECTS)
}

/// Walks from the `pending` nodes in `direction`, and gives the first node on each path for which `counts` is true.
fn nearest(
    graph: &OrderGraph,
    mut pending: Vec<NodeId>,
    direction: Direction,
    counts: impl Fn(NodeId) -> bool,
) -> Vec<NodeId> {
    let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
    while let Some(node) = pending.pop() {
        match direction {
            _ if !seen.insert(node) => {}
            _ if counts(node) => found.push(node),
            Direction::Dependencies => pending.extend(graph.waits_for(node).map(|edge| edge.to)),
            Direction::Dependents => pending.extend(graph.holds_up(node).map(|edge| edge.from)),
        }
    }
    found.sort_unstable();
    found
}
