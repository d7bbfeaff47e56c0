use std::collections::BTreeSet;

use planscope_export::{Detail, GraphKind, write_graph_dot};
use planscope_plan::{Address, EdgeKind, EdgeReason, Node, NodeKind, Plan, Suffix};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

type Edges = BTreeSet<(usize, usize)>;

/// The edges that are drawn of a graph whose nodes are named by their numbers.
fn drawn(is_helper: &[bool], edges: &Edges) -> Edges {
    let mut plan = Plan::default();
    let ids: Vec<_> = (is_helper.iter().enumerate())
        .map(|(number, &is_helper)| {
            let kind = if is_helper { NodeKind::Junction } else { NodeKind::Missing };
            plan.plan_graph.add_node(Node::new(&Address::label(number.to_string()), Suffix::None, kind, None))
        })
        .collect();
    for &(from, to) in edges {
        plan.plan_graph.add_edge(ids[from], ids[to], EdgeReason { kind: EdgeKind::Reference, span: None });
    }
    let mut dot = Vec::new();
    write_graph_dot(&plan, GraphKind::Plan, Detail::Resources, &mut dot).unwrap();
    let number = |text: &str| text.split('"').nth(1).unwrap().trim_start_matches("[root] ").parse().unwrap();
    let dot = String::from_utf8(dot).unwrap();
    dot.lines()
        .filter_map(|line| line.split_once(" -> "))
        .map(|(from, to)| (number(from), number(to)))
        .collect()
}

fn order(is_helper: &[bool], edges: &Edges) -> Edges {
    let mut all = edges.clone();
    for middle in 0..is_helper.len() {
        let sources: Vec<usize> = all.iter().filter(|edge| edge.1 == middle).map(|edge| edge.0).collect();
        let targets: Vec<usize> = all.iter().filter(|edge| edge.0 == middle).map(|edge| edge.1).collect();
        all.extend(sources.iter().flat_map(|&from| targets.iter().map(move |&to| (from, to))));
    }
    all.into_iter().filter(|&(from, to)| !is_helper[from] && !is_helper[to]).collect()
}

#[test]
fn a_junction_between_two_groups_stays() {
    let is_helper: Vec<bool> = (0..21).map(|node| node == 10).collect();
    let edges: Edges = (0..10).flat_map(|node| [(node, 10), (10, node + 11)]).collect();
    assert_eq!(drawn(&is_helper, &edges), edges);
}

#[test]
fn a_long_chain_loses_its_helpers_and_its_shortcuts() {
    let is_helper: Vec<bool> = (0..10_001).map(|node| node % 2 == 1).collect();
    let edges = (1..10_001).flat_map(|node| [(node, node - 1), (node, node / 2)]).collect();
    assert_eq!(drawn(&is_helper, &edges), (1..5001).map(|node| (node * 2, node * 2 - 2)).collect());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn thinning_keeps_the_order_and_adds_no_edges(
        is_helper in prop::collection::vec(any::<bool>(), 12),
        edges in prop::collection::btree_set((0..12_usize, 0..12_usize), 0..40),
        is_acyclic in prop::bool::weighted(0.8),
    ) {
        let edges: Edges = edges.into_iter().filter(|(from, to)| !is_acyclic || from > to).collect();
        let drawn = drawn(&is_helper, &edges);
        prop_assert_eq!(order(&is_helper, &drawn), order(&is_helper, &edges));
        prop_assert!(drawn.len() <= edges.len());
    }
}
