use planscope_graph::Direction;
use planscope_import::{Graphs, read_output};
use planscope_plan::{Change, OrderGraph, Plan};
use planscope_syntax::MemoryFiles;
use planscope_workspace::{File, Side};
use serde_json::{Value as Json, json};

pub(crate) const PLAN: &str = include_str!("samples/plan.json");
pub(crate) const SHOWN_STATE: &str = include_str!("samples/state.json");
pub(crate) const STATE: &str = include_str!("samples/site.tfstate");
pub(crate) const ROOT: (&str, &str) = ("main.tf", include_str!("samples/source/main.tf"));
pub(crate) const MODULE: (&str, &str) =
    ("modules/server/main.tf", include_str!("samples/source/modules/server/main.tf"));

pub(crate) fn read(text: &str) -> Plan {
    read_output(Side::After, File::new("pasted", text), Graphs::Build { source: None })
}

pub(crate) fn read_with(text: &str, source: &[(&str, &str)]) -> Plan {
    let files: MemoryFiles = source.iter().copied().collect();
    read_output(Side::After, File::new("pasted", text), Graphs::Build { source: Some(&files) })
}

/// A plan with these top-level members.
pub(crate) fn plan_of(mut members: Json) -> Plan {
    let document = members.as_object_mut().unwrap();
    document.entry("format_version").or_insert(json!("1.2"));
    document.insert("planned_values".into(), json!({}));
    let plan = read(&format!(r#"{{"terraform_version":"1.15.5",{}"#, &members.to_string()[1..]));
    assert!(!plan.has_errors(), "{:?}", plan.diagnostics);
    plan
}

pub(crate) fn entry(address: &str, actions: &[&str]) -> Json {
    json!({ "address": address, "change": { "actions": actions } })
}

pub(crate) fn change<'a>(plan: &'a Plan, address: &str) -> &'a Change {
    plan.changes.iter().find(|change| change.address.text() == address).unwrap()
}

pub(crate) fn caveats(plan: &Plan) -> Vec<&str> {
    plan.imported().into_iter().flat_map(|it| &it.caveats).map(|caveat| caveat.kind.name()).collect()
}

pub(crate) fn problems(plan: &Plan) -> Vec<String> {
    plan.diagnostics.iter().map(|it| format!("{}: {}", it.summary, it.detail)).collect()
}

pub(crate) fn waits(graph: &OrderGraph, later: &str, earlier: &str) -> bool {
    let node = |name: &str| graph.nodes().find(|(_, node)| node.name == name).unwrap().0;
    graph.reach([node(later)], Direction::Dependencies)[node(earlier).index()]
}
