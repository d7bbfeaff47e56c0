//! Plans files that are written as one string, in the format of `planscope_fixture`, and shows the plan as text.

use std::collections::BTreeSet;
use std::fmt::Write;

use planscope_fixture::Sides;
use planscope_graph::NodeId;
use planscope_plan::{Node, NodeKind, OrderGraph, Plan};
use planscope_providers::Catalog;
use planscope_syntax::{MemoryFiles, Span};
use planscope_terraform::{Inputs, Options, Prior};

pub(crate) fn plan(fixture: &str) -> Plan {
    plan_with(fixture, &Options::default())
}

/// A file `state.json` in the fixture is the prior state.
pub(crate) fn plan_with(fixture: &str, options: &Options) -> Plan {
    let Sides { before, after } = planscope_fixture::sides(fixture);
    let state = after.iter().find(|(path, _)| path == "state.json").cloned();
    let before = (!before.is_empty()).then(|| MemoryFiles::from_iter(before));
    let after = MemoryFiles::from_iter(after);
    let prior = match (&state, &before) {
        (Some((path, text)), _) => Prior::State { path, text },
        (None, Some(before)) => Prior::Before(before),
        (None, None) => Prior::Nothing,
    };
    planscope_terraform::plan(&Inputs { files: &after, prior, catalog: &Catalog::embedded(), options })
}

/// The file `state.json` of a fixture. Each resource is an address, and its instances as JSON.
pub(crate) fn state(resources: &[(&str, &str)]) -> String {
    let resource = |(address, instances): &(&str, &str)| {
        let (rest, name) = address.rsplit_once('.').unwrap_or_default();
        let (module, ty) = rest.rsplit_once('.').unwrap_or(("", rest));
        let provider = match ty.split_once('_') {
            Some(("terraform", _)) | None => "terraform.io/builtin/terraform".into(),
            Some((provider, _)) => format!("registry.opentofu.org/hashicorp/{provider}"),
        };
        format!(
            r#"{{"module": "{module}", "mode": "managed", "type": "{ty}", "name": "{name}",
                 "provider": "provider[\"{provider}\"]", "instances": [{instances}]}}"#
        )
    };
    let resources: Vec<String> = resources.iter().map(resource).collect();
    format!("\n#- state.json\n{{\"version\": 4, \"resources\": [{}]}}", resources.join(","))
}

/// A `terraform` block of five lines that requires this version of a provider, such as `hashicorp/aws`.
pub(crate) fn requiring(source: &str, version: &str) -> String {
    let (_, name) = source.split_once('/').unwrap_or_default();
    let entry = format!(r#"{name} = {{ source = "{source}", version = "{version}" }}"#);
    format!("terraform {{\n required_providers {{\n {entry}\n }}\n}}\n")
}

/// Each change, output and check on a line, then the diagnostics and assumptions.
pub(crate) fn summary(plan: &Plan) -> String {
    let mut text = String::new();
    for change in &plan.changes {
        let mut words = vec![format!("{:?} {}", change.action, change.address)];
        words.extend(change.deposed.iter().map(|key| format!("deposed {key}")));
        words.extend(change.previous_address.iter().map(|previous| format!("from {previous}")));
        words.extend(change.importing.iter().map(|import| format!("importing {}", import.id)));
        words.extend(change.reason.iter().map(|reason| reason.sentence()));
        words.extend(change.replace_paths.iter().map(|path| format!("forced by {path}")));
        words.extend(change.may_replace.iter().map(|doubt| format!("may replace by {}", doubt.path)));
        words.extend(change.is_ghost.then(|| "ghost".into()));
        let _ = writeln!(text, "{}", words.join(" | "));
    }
    for output in &plan.outputs {
        let _ = writeln!(text, "{:?} output.{} = {}", output.action, output.name, output.after);
    }
    for invocation in &plan.invocations {
        let trigger = invocation.trigger.as_ref().map(|by| format!("{:?} {}", by.event, by.resource));
        let _ = writeln!(text, "Invoke {} | {}", invocation.action, trigger.as_deref().unwrap_or("directly"));
    }
    for check in &plan.checks {
        let _ = writeln!(text, "{:?} {}", check.status, check.address);
    }
    for diagnostic in &plan.diagnostics {
        let (place, hint) = (place(plan, diagnostic.span), diagnostic.hint.as_deref().unwrap_or("-"));
        let _ = writeln!(
            text,
            "{:?} at {place}: {}: {}\n  {hint}",
            diagnostic.severity, diagnostic.summary, diagnostic.detail
        );
    }
    for assumption in &plan.assumptions {
        let _ = writeln!(text, "Assumed {} for [{}]", assumption.key, assumption.dependents.join(", "));
    }
    text.replace("terraform_data.", "")
}

pub(crate) fn place(plan: &Plan, span: Option<Span>) -> String {
    let place = |span: Span| {
        plan.sources.get(span.file).map(|file| format!("{}:{}", file.path, file.position(span.start).line))
    };
    span.and_then(place).unwrap_or_else(|| "-".into())
}

/// Which operations wait for which, once helper nodes and implied edges are removed.
pub(crate) fn apply_order(plan: &Plan) -> String {
    assert!(!plan.has_errors(), "{}", summary(plan));
    let is_kept = |node: &Node| {
        matches!(node.kind, NodeKind::Operation { .. } | NodeKind::CheckGate | NodeKind::Invocation(_))
    };
    let graph = &plan.apply_graph;
    let mut lines = BTreeSet::new();
    for (id, node) in graph.nodes().filter(|(_, node)| is_kept(node)) {
        let awaited: Vec<NodeId> =
            behind(graph, id).into_iter().filter(|&other| is_kept(graph.node(other))).collect();
        let implied: BTreeSet<NodeId> = awaited.iter().flat_map(|&other| behind(graph, other)).collect();
        let direct = awaited.iter().filter(|other| !implied.contains(other));
        lines.extend(direct.map(|&other| format!("{} -> {}\n", node.name, graph.node(other).name)));
    }
    lines.into_iter().collect::<String>().replace("terraform_data.", "").replace(" 00000000", "")
}

fn behind(graph: &OrderGraph, node: NodeId) -> Vec<NodeId> {
    let reached =
        graph.reach(graph.waits_for(node).map(|edge| edge.to), planscope_graph::Direction::Dependencies);
    graph.nodes().map(|(id, _)| id).filter(|id| reached[id.index()]).collect()
}

/// Plans an edit. Before is the fixture `before`, and After is the same with `old` replaced by `new`.
pub(crate) fn plan_edit(before: &str, old: &str, new: &str, options: &Options) -> Plan {
    assert!(before.contains(old), "{old} is not in the fixture");
    let before_side = format!("#- main.tf\n{before}").replace("#- ", "#- before/");
    plan_with(&format!("{}\n{before_side}", before.replace(old, new)), options)
}

/// Each blind spot with its kind, then each instance that changes or may change with one.
pub(crate) fn unseen(plan: &Plan) -> Vec<String> {
    assert!(!plan.has_errors(), "{}", summary(plan));
    let spots = plan.blind_spots.iter().map(|spot| format!("{} {}", spot.kind.name(), spot.address));
    let changes = plan.changes.iter().filter_map(|change| match (&change.may_change_with, change.action) {
        (Some(_), _) => Some(format!("MayChange {}", change.address)),
        (None, planscope_plan::Action::NoOp) => None,
        (None, action) => Some(format!("{action:?} {}", change.address)),
    });
    spots.chain(changes).map(|line| line.replace("terraform_data.", "")).collect()
}
