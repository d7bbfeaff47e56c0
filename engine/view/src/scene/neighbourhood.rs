//! Narrows a picture to what lies within a few arrows of one thing. Arrows are counted as if nothing were folded.

use planscope_graph::{Direction, NodeId};
use planscope_plan::{Node, OrderGraph};

use super::{Name, without_destroy_suffix};

/// The nodes with this name or address, or else those of the block or module that it names.
pub(super) fn named(graph: &OrderGraph, name: &str) -> Vec<NodeId> {
    let (block, name) = (without_destroy_suffix(name), Name::new(name));
    let plain = name.address.without_keys();
    let tests: [&dyn Fn(&Node) -> bool; 3] = [
        &|node| node.name == name.text || node.address == name.text || name.holds(node),
        &|node| node.address.block_text() == block,
        // The name may come from the other graph.
        &|node| node.address == plain,
    ];
    let found = tests.map(|test| graph.nodes().filter(move |(_, node)| test(node)).map(|(id, _)| id));
    found.into_iter().map(Vec::from_iter).find(|nodes| !nodes.is_empty()).unwrap_or_default()
}

/// Keeps the shown nodes that are no more than `steps` shown nodes before or after `centre`.
pub(super) fn narrow(graph: &OrderGraph, shown: &mut Vec<NodeId>, centre: &[NodeId], steps: u32) {
    let mut is_shown = vec![false; graph.node_bound()];
    shown.iter().for_each(|node| is_shown[node.index()] = true);
    let [before, after] = [Direction::Dependencies, Direction::Dependents].map(|direction| {
        let mut reached = vec![false; graph.node_bound()];
        centre.iter().for_each(|node| reached[node.index()] = true);
        let mut frontier = centre.to_vec();
        for _ in 0..steps.min(shown.len() as u32) {
            let mut pending = std::mem::take(&mut frontier);
            while let Some(node) = pending.pop() {
                let neighbours: Vec<NodeId> = match direction {
                    Direction::Dependencies => graph.waits_for(node).map(|edge| edge.to).collect(),
                    Direction::Dependents => graph.holds_up(node).map(|edge| edge.from).collect(),
                };
                for next in neighbours {
                    if !std::mem::replace(&mut reached[next.index()], true) {
                        if is_shown[next.index()] { &mut frontier } else { &mut pending }.push(next);
                    }
                }
            }
        }
        reached
    });
    shown.retain(|node| before[node.index()] || after[node.index()]);
}
