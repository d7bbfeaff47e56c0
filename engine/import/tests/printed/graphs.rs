use insta::assert_snapshot;
use planscope_plan::NodeKind;

use crate::support::*;

const RESOURCES: &str = include_str!("samples/resources.dot");

#[test]
fn the_newer_style_has_resources_and_each_edge_has_its_line() {
    let plan = read(RESOURCES);
    let graph = &plan.plan_graph;
    assert_eq!((graph.nodes().count(), edges(graph).len()), (9, 3));
    let last = graph.edges().last().unwrap();
    assert_eq!(graph.node(last.from).address.module(), "module.app");
    assert_eq!(
        plan.sources.text(last.reason.span.unwrap()),
        r#""module.app.terraform_data.web" -> "local_file.note""#
    );
}

#[test]
fn the_older_style_has_every_kind_of_node() {
    let plan = read(PLAN_GRAPH);
    let nodes = plan
        .plan_graph
        .nodes()
        .map(|(_, node)| format!("{} in \"{}\": {:?}\n", node.name, node.address.module(), node.kind));
    assert_snapshot!(nodes.collect::<String>());
}

#[test]
fn an_apply_graph_shows_instances_in_place_of_their_blocks() {
    let plan = read(include_str!("samples/apply.dot"));
    let blocks = plan.plan_graph.nodes().filter(|(_, node)| matches!(node.kind, NodeKind::Block { .. }));
    let names: Vec<&str> = blocks.map(|(_, node)| node.name.as_str()).collect();
    assert_eq!(names.len(), 12, "{names:?}");
    assert!(
        names.contains(&"terraform_data.swap (destroy)")
            && names.contains(&r#"module.app["a b"].terraform_data.web[1]"#)
    );
}

#[test]
fn a_graph_that_is_cut_short_says_where() {
    let plan = read(&RESOURCES[..RESOURCES.rfind("local_file").unwrap()]);
    assert_eq!((problems(&plan), edges(&plan.plan_graph).len()), (vec![(19, "The graph is cut short")], 2));
}

/// The expected edges are those that Graphviz finds.
#[test]
fn the_whole_grammar_of_dot_is_read() {
    let plan = read(
        "Strict DiGraph g\n{ NODE [label=<a ] \" <b>c</b>>]; rank = -1; \"lone\"\n\
         a:p:n -> {b \"c\"} -> subgraph s {d} {\"e\"} noise\n\
         f, g -> \"h\" + \"i\" -> \"j\\\nk\", l }",
    );
    let expected = ["a -> b", "a -> c", "b -> d", "c -> d", "f -> hi", "g -> hi", "hi -> jk", "hi -> l"];
    assert_eq!((edges(&plan.plan_graph), problems(&plan)), (expected.map(String::from).to_vec(), vec![]));
    assert_eq!(plan.plan_graph.nodes().count(), 11);
}
