//! Explains dependency cycles hop by hop, and suggests how to break them.

use itertools::Itertools;
use planscope_graph::{Edge, EdgeId};
use planscope_plan::{EdgeKind, EdgeReason, NodeKind, OrderGraph, Plan, StackEdge};

use crate::hops::mention;
use crate::{Explanation, ExplanationStep, Topic, hops};

/// The loops of the plan graph or, if it has none, those that appear only in the apply graph.
pub fn cycles(plan: &Plan) -> Vec<Explanation> {
    let of = |graph: &OrderGraph, ending| -> Vec<_> {
        graph.cycles().into_iter().filter_map(|cycle| describe(graph, cycle, ending)).collect()
    };
    let declared = of(&plan.plan_graph, "");
    if !declared.is_empty() {
        return declared;
    }
    of(
        &plan.apply_graph,
        " Your references alone form no loop. It appears only when the changes are put in order for the apply.",
    )
}

fn describe(graph: &OrderGraph, mut cycle: Vec<EdgeId>, ending: &str) -> Option<Explanation> {
    // Start at a node that the user wrote, so that a hop through a junction is not split between the two ends.
    let priority = |edge: &EdgeId| match graph.node(graph.edge(*edge).from).kind {
        NodeKind::Operation { .. } | NodeKind::Block { .. } => 0,
        NodeKind::Junction => 2,
        _ => 1,
    };
    let start = (0..cycle.len()).min_by_key(|&index| priority(&cycle[index]))?;
    cycle.rotate_left(start);
    let first = mention(graph.node(graph.edge(*cycle.first()?).from), false);
    let mut steps = hops(graph, &cycle, &|_| false);
    steps.push(ExplanationStep::new(
        format!("That leads back to {first}, so nothing in the loop can go first.{ending}"),
        None,
    ));
    let edges: Vec<_> = cycle.iter().map(|&edge| graph.edge(edge)).collect();
    Some(Explanation {
        advice: ways_out(graph, &edges),
        topic: Topic::Obstacle,
        ..Explanation::new(format!("Why is {first} in a cycle?"), steps)
    })
}

fn ways_out(graph: &OrderGraph, edges: &[Edge<'_, EdgeReason>]) -> Vec<ExplanationStep> {
    let advised = edges.iter().filter_map(|edge| {
        way_out(graph, edge).map(|(rank, text)| (rank, ExplanationStep::new(text, edge.reason.span)))
    });
    let mut ways: Vec<_> = advised.unique_by(|(rank, _)| *rank).collect();
    ways.sort_by_key(|(rank, _)| *rank);
    // If the loop has any special kind of edge, that is more likely the mistake than an ordinary reference.
    if ways.len() > 1 {
        ways.retain(|(rank, _)| *rank < PLAIN);
    }
    if ways.iter().all(|(rank, _)| *rank == PLAIN)
        && let Some(way) = way_out_for_lone_block(graph, edges)
    {
        return vec![way];
    }
    if ways.is_empty() {
        ways.push((PLAIN, ExplanationStep::new("Remove any one of these links.", None)));
    }
    ways.into_iter().map(|(_, way)| way).collect()
}

/// The advice for a loop in which a single block reads its own attributes, directly or through locals and modules.
fn way_out_for_lone_block(graph: &OrderGraph, edges: &[Edge<'_, EdgeReason>]) -> Option<ExplanationStep> {
    let is_block =
        |edge: &&Edge<'_, EdgeReason>| matches!(graph.node(edge.from).kind, NodeKind::Block { .. });
    let edge = edges.iter().filter(is_block).exactly_one().ok()?;
    let block = mention(graph.node(edge.from), true);
    let detour = if edges.len() > 1 { ", not even by way of another name" } else { "" };
    let text = format!(
        "{block} cannot use its own attributes{detour}. Move the part that needs them into a second resource, as a \
         security group's rules can be."
    );
    Some(ExplanationStep::new(text, edge.reason.span))
}

/// The rank of the advice that fits any loop.
const PLAIN: usize = 9;

/// The advice for one edge of a loop, with its rank. The lowest rank is the most likely to help.
fn way_out(graph: &OrderGraph, edge: &Edge<'_, EdgeReason>) -> Option<(usize, String)> {
    let (waiting, awaited) = (graph.node(edge.from), graph.node(edge.to));
    let (from, to) = (mention(waiting, true), mention(awaited, true));
    Some(match (edge.reason.kind, &awaited.kind) {
        (EdgeKind::DependsOn, NodeKind::ModuleEnd) => (0, format!(
            "Take {to} out of the `depends_on` of {from}, and refer to the one output that is needed instead. A \
             reference to an output waits only for what that output is made from."
        )),
        (EdgeKind::DependsOn | EdgeKind::Stack(StackEdge::DependsOn), _) => {
            (1, format!("Remove the explicit dependency of {from} on {to}, unless that order really matters."))
        }
        (EdgeKind::ReadAfterGate, _) => (2, format!(
            "Move the `check` block that holds {from} to where nothing waits for it, such as the root module. Or move \
             the data source out of the `check` block, which makes it an ordinary one."
        )),
        (EdgeKind::CreateBeforeDestroy, _) => (3, format!(
            "Apply twice: first the change that stops using the old {from}, and then its removal. Or give \
             everything in the loop the same `create_before_destroy`, and apply that first."
        )),
        (EdgeKind::DependentDestroyedFirst, _) => (4, "The old objects remember what they depended on when they were last \
            applied. Apply the change of dependencies on its own, and the removal or replacement afterwards.".to_owned()),
        (EdgeKind::Provider, _) => (5, format!(
            "A provider cannot be configured from what it manages itself. Give {from} another provider configuration, \
             with an `alias`."
        )),
        (EdgeKind::Reference, NodeKind::ModuleEnd) => {
            (6, format!(
                "Refer to one output of {to}, and not to the module as a whole. If it has instances, pick one by a \
                 literal key: `[*]` or a computed key waits for the whole module too."
            ))
        }
        (EdgeKind::Provisioner, _) => (7, format!("Move the provisioner of {from} to a `terraform_data` block of its own.")),
        (EdgeKind::Condition, _) => (8, format!("Move the condition of {from} to a `check` block, which nothing waits for.")),
        (EdgeKind::Reference | EdgeKind::Repetition, _) if waiting.kind == NodeKind::Local => (PLAIN, format!(
            "Remove one of the references. If two values share a part, put that part in a third that uses neither. A \
             reference counts even in a branch that is not taken, and even if nothing uses {from}."
        )),
        (EdgeKind::Reference | EdgeKind::Repetition | EdgeKind::Stack(_), _) => (PLAIN, "Remove one of the references. If two \
            resources really need each other, move the part that needs the other into a third resource, as a security \
            group's rules can be.".to_owned()),
        _ => return None,
    })
}
