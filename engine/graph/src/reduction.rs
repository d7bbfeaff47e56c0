//! Transitive reduction, for graphs whose nodes are plain numbers.

use crate::Graph;

/// Reachability is computed for this many words of target bits at a time, which keeps memory linear.
const WORDS: usize = 32;
const BATCH: usize = WORDS * 64;

/// For each edge `(from, to)`, whether a longer path also leads from `from` to `to`. An edge inside a loop never
/// counts as implied.
pub fn implied_edges(node_count: usize, edges: &[(usize, usize)]) -> Vec<bool> {
    let component = component_numbers(node_count, edges.iter().copied());
    let mut by_waiter: Vec<(usize, usize, usize)> = (edges.iter().enumerate())
        .map(|(index, &(then, first))| (component[then], component[first], index))
        .filter(|(then, first, _)| then != first)
        .collect();
    by_waiter.sort_unstable();

    let mut implied = vec![false; edges.len()];
    for start in (0..node_count).step_by(BATCH) {
        let bit =
            |target: usize| (target - start < BATCH).then(|| ((target - start) / 64, 1_u64 << (target % 64)));
        let mut reach = vec![[0_u64; WORDS]; node_count - start];
        for waits in by_waiter.chunk_by(|a, b| a.0 == b.0).filter(|waits| waits[0].0 >= start) {
            let waits = &waits[waits.partition_point(|wait| wait.1 < start)..];
            let mut beyond = [0; WORDS];
            for &(_, first, _) in waits {
                beyond.iter_mut().zip(&reach[first - start]).for_each(|(word, other)| *word |= other);
            }
            let mut all = beyond;
            for &(then, first, index) in waits {
                if let Some((word, mask)) = bit(first) {
                    implied[index] = beyond[word] & mask != 0;
                    all[word] |= mask;
                }
                reach[then - start] = all;
            }
        }
    }
    implied
}

/// The number of each node's strongly connected component. A component has a higher number than all that it waits
/// for.
pub fn component_numbers(node_count: usize, edges: impl Iterator<Item = (usize, usize)>) -> Vec<usize> {
    let mut graph = Graph::<(), ()>::default();
    let nodes: Vec<_> = (0..node_count).map(|_| graph.add_node(())).collect();
    for (then, first) in edges {
        graph.add_edge(nodes[then], nodes[first], ());
    }
    let mut numbers = vec![0; node_count];
    for (number, component) in graph.components().into_iter().enumerate() {
        component.into_iter().for_each(|node| numbers[node.index()] = number);
    }
    numbers
}
