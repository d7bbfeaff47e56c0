//! Tests the comparison itself: it must report real differences, and no others.

use planscope_differential::{Answer, Facts};
use serde_json::json;

fn facts(action: &str, edges: &[(&str, &str)]) -> Facts {
    let changes = ["t.a", "t.b[\"k\"]", "t.c"]
        .map(|address| json!({ "address": address, "change": { "actions": [action] } }));
    let apply_graph =
        edges.iter().map(|(from, to)| format!("\t{from:?} -> {to:?} [tooltip = \"why\"]\n")).collect();
    Facts::new(&Answer::Planned {
        plan: json!({ "resource_changes": changes }),
        apply_graph,
        plan_graph: String::new(),
    })
}

const CHAIN: [(&str, &str); 2] = [("t.c", "t.b[\"k\"]"), ("t.b[\"k\"]", "t.a")];

#[test]
fn helper_nodes_and_implied_edges_make_no_difference() {
    let longer =
        [CHAIN[0], ("[root] t.b[\"k\"]", "local.x (expand)"), ("local.x (expand)", "t.a"), ("t.c", "t.a")];
    assert_eq!(facts("create", &CHAIN), facts("create", &longer));
}

#[test]
fn a_missing_edge_another_action_and_a_refusal_each_differ() {
    let expected = facts("create", &CHAIN);
    let first = |found: Facts| expected.differences(&found)[0].to_string().lines().next().unwrap().to_owned();
    assert_eq!(first(facts("create", &CHAIN[..1])), "apply order of t.b[\"k\"]");
    assert_eq!(first(facts("update", &CHAIN)), "action of t.a");
    assert_eq!(first(Facts::new(&Answer::Refused(vec!["Cycle".into()]))), "error");
}
