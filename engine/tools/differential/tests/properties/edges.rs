use planscope_differential::{Flags, Planner};
use planscope_graph::Direction;
use planscope_plan::{EdgeKind, NodeKind, Operation};
use planscope_syntax::MemoryFiles;
use planscope_terraform::{Flavor, Prior};

use crate::samples::{Sample, samples};

#[test]
fn every_create_and_update_comes_before_every_nested_read() {
    let mut pairs = 0;
    for Sample { name, plan, .. } in &samples() {
        let graph = &plan.apply_graph;
        let operations = |wanted: &'static [Operation]| {
            graph.nodes().filter(|(_, node)| matches!(node.kind, NodeKind::Operation { operation, .. } if wanted.contains(&operation)))
        };
        // The generator names a nested data source after its check: c1, c2 and so on.
        for (id, read) in
            operations(&[Operation::Read]).filter(|(_, node)| node.address.contains("null_data_source.c"))
        {
            let upstream = graph.reach([id], Direction::Dependencies);
            for (id, change) in operations(&[Operation::Create, Operation::Update]) {
                assert!(upstream[id.index()], "{name}: {} does not wait for {}", read.name, change.name);
                pairs += 1;
            }
        }
    }
    assert!(pairs > 50, "only {pairs} pairs were tested");
}

#[test]
fn every_edge_that_comes_from_source_text_has_a_span() {
    for Sample { name, plan, .. } in &samples() {
        for graph in [&plan.plan_graph, &plan.apply_graph] {
            for edge in graph.edges() {
                let (from, to) = (graph.node(edge.from), graph.node(edge.to));
                // Edges to a junction's members, or to a provider with no block, have no source text.
                let is_implied = edge.reason.kind == EdgeKind::Member
                    || (to.kind == NodeKind::Provider && to.span.is_none());
                assert!(
                    is_implied || edge.reason.span.is_some(),
                    "{name}: {} -> {} ({:?})",
                    from.name,
                    to.name,
                    edge.reason.kind
                );
            }
        }
    }
}

#[test]
fn a_chain_has_edges_in_proportion_to_its_length() {
    assert_linear(|size, revision, lifecycle| {
        let link = |number| {
            format!(
                "resource \"terraform_data\" \"r{number}\" {{\ntriggers_replace = terraform_data.r{}.id\n{lifecycle}\n}}\n",
                number - 1
            )
        };
        let rest: String = (1..size).map(link).collect();
        format!("resource \"terraform_data\" \"r0\" {{ triggers_replace = {revision} }}\n{rest}")
    });
}

#[test]
fn two_counted_blocks_have_edges_in_proportion_to_their_count() {
    assert_linear(|size, revision, lifecycle| {
        let block = |name, trigger: &str| {
            format!(
                "resource \"terraform_data\" \"{name}\" {{\ncount = {size}\ntriggers_replace = {trigger}\n{lifecycle}\n}}\n"
            )
        };
        block("a", &revision.to_string()) + &block("b", "terraform_data.a[count.index].id")
    });
}

/// Checks that edges grow linearly. It plans replacing a whole configuration at two sizes, with and without
/// `create_before_destroy`.
fn assert_linear(write: fn(usize, u32, &str) -> String) {
    for flavor in [Flavor::OpenTofu, Flavor::Terraform] {
        for lifecycle in ["", "lifecycle { create_before_destroy = true }"] {
            let edges = |size| {
                let [before, after] = [1, 2]
                    .map(|revision| MemoryFiles::from_iter([("main.tf", write(size, revision, lifecycle))]));
                let plan = Planner::new(flavor).plan(&after, Prior::Before(&before), &Flags::default());
                assert!(!plan.has_errors() && plan.totals().remove >= size, "{:?}", plan.diagnostics);
                plan.apply_graph.edges().count()
            };
            let (small, large) = (edges(50), edges(200));
            assert!(
                large < small * 5,
                "{flavor:?} {lifecycle}: {small} edges became {large} at four times the size"
            );
        }
    }
}
