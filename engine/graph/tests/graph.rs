use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use planscope_graph::{Direction, Event, Graph, NodeId, PassLabel, Stage};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn graph(size: usize, edges: &[(usize, usize)]) -> (Graph<usize, ()>, Vec<NodeId>) {
    let mut graph = Graph::default();
    graph.begin_pass(PassLabel { name: "test", rule: "" });
    let nodes: Vec<NodeId> = (0..size).map(|index| graph.add_node(index)).collect();
    for &(from, to) in edges {
        graph.add_edge(nodes[from], nodes[to], ());
    }
    (graph, nodes)
}

#[test]
fn a_cycle_is_the_shortest_loop_in_order() {
    let (graph, _) = graph(5, &[(0, 1), (1, 2), (2, 3), (3, 0), (1, 3), (4, 4)]);
    let loops: Vec<Vec<usize>> = (graph.cycles().iter())
        .map(|cycle| cycle.iter().map(|&edge| *graph.node(graph.edge(edge).from)).collect())
        .collect();
    assert_eq!(loops, [vec![0, 1, 3], vec![4]]);
}

#[test]
fn a_long_chain_needs_no_stack() {
    let edges: Vec<_> = (1..200_000).map(|index| (index, index - 1)).collect();
    let (graph, nodes) = graph(200_000, &edges);
    assert_eq!(graph.components().concat(), nodes);
}

/// The start time of each node. Each node takes as long as its number, so node 0 takes no time.
fn starts(size: usize, edges: &[(usize, usize)], slots: usize) -> Vec<(usize, u64)> {
    let (graph, _) = graph(size, edges);
    let slots = NonZeroUsize::new(slots).unwrap_or(NonZeroUsize::MIN);
    let events = graph.schedule(slots, |node| *graph.node(node) as u32);
    let started = events.iter().filter(|event| event.stage == Stage::Started);
    started.map(|event| (*graph.node(event.node), event.time)).collect()
}

#[test]
fn a_schedule_fills_its_slots_and_spends_none_on_a_helper() {
    let edges = [(0, 1), (4, 0)];
    assert_eq!(starts(5, &edges, 1), [(1, 0), (0, 1), (2, 1), (3, 3), (4, 6)]);
    assert_eq!(starts(5, &edges, 2), [(1, 0), (2, 0), (0, 1), (3, 1), (4, 2)]);
    assert_eq!(starts(5, &edges, 10), [(1, 0), (2, 0), (3, 0), (0, 1), (4, 1)]);
}

#[test]
fn a_schedule_never_starts_what_waits_for_a_cycle() {
    assert_eq!(starts(5, &[(1, 2), (2, 1), (3, 2)], 10), [(0, 0), (4, 0)]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn components_follow_what_they_wait_for(edges in prop::collection::vec((0..9usize, 0..9usize), 0..16)) {
        let (graph, _) = graph(9, &edges);
        let components = graph.components();
        let place = |node| components.iter().position(|component| component.contains(&node));
        for edge in graph.edges() {
            let loops = graph.reach([edge.to], Direction::Dependencies)[edge.from.index()];
            let ordered = if loops { place(edge.to) == place(edge.from) } else { place(edge.to) < place(edge.from) };
            prop_assert!(ordered);
        }
    }

    #[test]
    fn replaying_the_journal_gives_the_graph(edges in prop::collection::vec((0..6usize, 0..6usize), 2..12)) {
        let (mut graph, nodes) = graph(6, &edges);
        let first = graph.edges().next().unwrap().id;
        graph.reverse_edge(first, ());
        graph.remove_node(nodes[0]);
        let mut replayed = BTreeSet::new();
        for event in graph.passes().iter().flat_map(|pass| &pass.events) {
            match *event {
                Event::EdgeAdded(edge) => prop_assert!(replayed.insert(edge)),
                Event::EdgeRemoved(edge) => prop_assert!(replayed.remove(&edge)),
                Event::EdgeReversed { old, new } => prop_assert!(replayed.remove(&old) && replayed.insert(new)),
                Event::NodeAdded(_) | Event::NodeRemoved(_) => {}
            }
        }
        prop_assert_eq!(replayed, graph.edges().map(|edge| edge.id).collect());
    }
}
