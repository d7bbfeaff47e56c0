//! Transitive reduction of the links between cards.

use planscope_graph::Graph;

use super::Link;

/// Reachability is worked out for this many targets at a time, which keeps memory linear.
const WORDS: usize = 32;
const BATCH: usize = WORDS * 64;

/// The links that no longer way implies. Every link within a loop stays.
pub(crate) fn essential(card_count: usize, links: &[Link]) -> Vec<Link> {
    let component = components(card_count, links);
    let mut by_waiter: Vec<(usize, usize, usize)> = (links.iter().enumerate())
        .map(|(index, link)| (component[link.then], component[link.first], index))
        .filter(|(then, first, _)| then != first)
        .collect();
    by_waiter.sort_unstable();

    let mut implied = vec![false; links.len()];
    for start in (0..card_count).step_by(BATCH) {
        let bit =
            |target: usize| (target - start < BATCH).then(|| ((target - start) / 64, 1_u64 << (target % 64)));
        let mut reach = vec![[0_u64; WORDS]; card_count - start];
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
    links.iter().zip(implied).filter(|&(_, implied)| !implied).map(|(&link, _)| link).collect()
}

/// Each card's strongly connected component, numbered after all that it waits for.
pub(super) fn components(card_count: usize, links: &[Link]) -> Vec<usize> {
    let mut graph = Graph::<(), ()>::default();
    let nodes: Vec<_> = (0..card_count).map(|_| graph.add_node(())).collect();
    for link in links {
        graph.add_edge(nodes[link.then], nodes[link.first], ());
    }
    let mut numbers = vec![0; card_count];
    for (number, component) in graph.components().into_iter().enumerate() {
        component.into_iter().for_each(|node| numbers[node.index()] = number);
    }
    numbers
}
