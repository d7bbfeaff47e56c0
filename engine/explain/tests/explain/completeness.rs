//! Every edge, change and unknown of generated configurations has an explanation.

use planscope_differential::generate;
use planscope_explain::{Explanation, ExplanationStep, cycles, hops};
use planscope_plan::{Action, ChangeId, ChangeReason, EdgeKind, NodeKind, Plan, ValueRef, edge_sentence};
use planscope_terraform::Flavor;
use planscope_value::{Path, Value};

use crate::support::Scenario;

fn for_each_scenario(mut check: impl FnMut(Scenario, u64)) {
    for seed in 0..150 {
        let flavor = if seed % 3 == 0 { Flavor::Terraform } else { Flavor::OpenTofu };
        let case = generate(seed, flavor);
        let before = (seed % 5 != 0).then(|| case.before.files());
        check(Scenario::of(case.after.files(), before, flavor, &case.flags), seed);
    }
}

#[track_caller]
fn assert_is_readable(plan: &Plan, steps: &[ExplanationStep], seed: u64) {
    assert!(steps.iter().any(|step| step.span.is_some()), "seed {seed}: {steps:?}");
    for step in steps {
        let is_sentence = step.text.ends_with('.') && step.text.matches('`').count() % 2 == 0;
        let prose: String = step.text.split('`').step_by(2).collect();
        let has_jargon = ["(expand)", "(close)", "group", "junction", "node", "vertex", "orphan", "deposed"]
            .iter()
            .any(|word| prose.contains(word));
        assert!(is_sentence && !has_jargon && !step.text.contains("``"), "seed {seed}: {}", step.text);
        assert!(step.span.is_none_or(|span| !plan.sources.text(span).is_empty()), "seed {seed}: {step:?}");
    }
}

#[test]
fn every_edge_is_explained() {
    let mut count = 0;
    for_each_scenario(|scenario, seed| {
        let plan = &scenario.plan;
        for graph in [&plan.plan_graph, &plan.apply_graph] {
            for edge in graph.edges() {
                let sentence = edge_sentence(graph, &edge);
                assert!(sentence.ends_with('.') && !sentence.contains("a group"), "seed {seed}: {sentence}");
            }
            // In a path, an edge into or out of plumbing is told as part of the hop that it serves.
            for edge in graph
                .edges()
                .filter(|edge| !matches!(edge.reason.kind, EdgeKind::InstanceOf | EdgeKind::Member))
            {
                let mut path = vec![edge.id];
                if graph.node(edge.to).kind == NodeKind::Junction {
                    path.extend(
                        graph
                            .path_between(&[edge.to], |node| graph.node(node).kind != NodeKind::Junction)
                            .unwrap(),
                    );
                }
                assert_is_readable(plan, &hops(graph, &path, &|_| false), seed);
                count += 1;
            }
        }
        let has_cycle = plan.diagnostics.iter().any(|problem| problem.summary == "Cycle");
        assert!(!has_cycle || cycles(plan).iter().any(|cycle| !cycle.advice.is_empty()), "seed {seed}");
    });
    assert!(count > 3000, "{count}");
}

/// Whether the answer starts at something that the user did, and does not just trail off.
fn starts_at_a_cause(answer: &Explanation) -> bool {
    let mut steps = answer.steps.iter().skip_while(|step| {
        step.text.ends_with("does not touch the object.") || step.text.contains("`import`")
    });
    let first = &steps.next().unwrap().text;
    first.starts_with("You ")
        || ["does not exist yet", "no longer", "now uses", "`check` block", "is written as before", "calls `"]
            .iter()
            .any(|cause| first.contains(cause))
}

#[test]
fn every_change_is_explained() {
    let mut traced = 0;
    for_each_scenario(|scenario, seed| {
        let (plan, explainer) = (&scenario.plan, scenario.explainer());
        for (id, change) in (0..).map(ChangeId).zip(&plan.changes) {
            let answer = explainer.change(id).unwrap();
            assert_is_readable(plan, &answer.steps, seed);
            if !plan.has_errors()
                && (change.action == Action::Update || change.reason == Some(ChangeReason::CannotUpdate))
            {
                assert!(starts_at_a_cause(&answer), "seed {seed}: {}", scenario.read(&[answer]));
                traced += 1;
            }
            if change.action == Action::CreateThenDelete {
                let answer = explainer.create_before_destroy(id).unwrap();
                assert_is_readable(plan, &answer.steps, seed);
                assert!(answer.steps[0].subject.is_some(), "seed {seed}: {}", scenario.read(&[answer]));
            }
        }
        for output in &plan.outputs {
            assert!(!explainer.output(&output.name).unwrap().steps.is_empty(), "seed {seed}");
        }
        explainer.moves().iter().for_each(|it| assert_is_readable(plan, &it.explanation.steps, seed));
    });
    assert!(traced > 100, "{traced}");
}

#[test]
fn without_the_old_source_every_change_starts_at_a_line() {
    let mut traced = 0;
    for_each_scenario(|scenario, seed| {
        let scenario = scenario.without_old_source();
        let (plan, explainer) = (&scenario.plan, scenario.explainer());
        for (id, change) in (0..).map(ChangeId).zip(&plan.changes) {
            let answer = explainer.change(id).unwrap();
            assert_is_readable(plan, &answer.steps, seed);
            let claims_an_edit = answer.steps.iter().any(|step| step.text.starts_with("You changed"));
            assert!(
                answer.steps[0].span.is_some() && !claims_an_edit,
                "seed {seed}: {}",
                scenario.read(&[answer])
            );
            traced += usize::from(change.action == Action::Update && answer.steps.len() > 1);
        }
    });
    assert!(traced > 30, "{traced}");
}

#[test]
fn every_unknown_leads_to_its_origin() {
    let mut count = 0;
    for_each_scenario(|scenario, seed| {
        let (plan, explainer) = (&scenario.plan, scenario.explainer());
        let trace = scenario.trace();
        let changes = plan.changes.iter().map(|change| (change.address.to_string(), &change.after));
        let outputs = plan.outputs.iter().map(|output| (format!("output.{}", output.name), &output.after));
        let named =
            plan.plan_graph.nodes().map(|(_, node)| node).filter(|node| node.address.module().is_empty());
        let locals: Vec<(String, Value)> = (named.filter(|node| node.kind == NodeKind::Local))
            .filter_map(|node| {
                let part = ValueRef::new(node.address.clone(), Path::default());
                Some((node.address.to_string(), trace.definition(&part)?.value?))
            })
            .collect();
        for (address, value) in
            changes.chain(outputs).chain(locals.iter().map(|(name, value)| (name.clone(), value)))
        {
            value.walk(&mut |path, part: &Value| {
                let Some(unknown) = part.as_unknown() else { return true };
                let answer = explainer
                    .unknown(&address, path, None)
                    .unwrap_or_else(|| panic!("seed {seed}: {address} {path}"));
                assert_is_readable(plan, &answer.steps, seed);
                let is_origin = |step: &ExplanationStep| {
                    step.subject.as_deref() == Some(&unknown.origin.address)
                        || step.text.contains("more steps")
                };
                let has_gap = answer
                    .steps
                    .iter()
                    .any(|step| step.text.contains("` depends on `") && step.text.ends_with("either."));
                let is_traced = answer.steps.iter().any(is_origin) && !has_gap;
                assert!(
                    is_traced || plan.has_errors() || plan.is_partial,
                    "seed {seed}: {}",
                    scenario.read(&[answer])
                );
                count += 1;
                false
            });
        }
    });
    assert!(count > 1000, "{count}");
}
