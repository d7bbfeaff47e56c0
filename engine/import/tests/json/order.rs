use planscope_plan::{Action, EdgeKind, Plan};
use serde_json::{Value as Json, json};

use crate::support::{MODULE, PLAN, ROOT, caveats, change, entry, plan_of, problems, read, read_with, waits};

const SERVER: &str = "module.server.terraform_data.this";

/// The file and the text of each reference that makes an edge from the block.
fn references<'a>(plan: &'a Plan, block: &str) -> Vec<(&'a str, &'a str)> {
    let graph = &plan.plan_graph;
    let edges = graph
        .edges()
        .filter(|it| it.reason.kind == EdgeKind::Reference && graph.node(it.from).address == block);
    let spans = edges.map(|edge| edge.reason.span.unwrap());
    spans.map(|span| (plan.sources.get(span.file).unwrap().path.as_str(), plan.sources.text(span))).collect()
}

fn block(name: &str, references: &[&str]) -> Json {
    json!({ "mode": "managed", "type": "a_b", "name": name, "expressions": { "x": { "references": references } } })
}

fn object(name: &str, depends_on: &[&str]) -> Json {
    json!({ "mode": "managed", "type": "a_b", "name": name, "depends_on": depends_on })
}

#[test]
fn the_order_is_rebuilt_from_the_configuration_and_the_state() {
    let plan = read(PLAN);
    let graph = &plan.apply_graph;
    assert!(waits(graph, "terraform_data.dns[1]", SERVER));
    assert!(waits(graph, &format!("{SERVER} (destroy)"), "terraform_data.dns[0] (destroy)"));
    assert!(waits(graph, "data.local_file.status", "(execute checks)"));
    assert!(waits(graph, "(execute checks)", "local_file.settings"));
    assert_eq!(references(&plan, "terraform_data.dns"), [("pasted", "module.server.id")]);
}

#[test]
fn the_source_adds_the_edge_through_a_local() {
    let alone = read(PLAN);
    assert!(!waits(&alone.apply_graph, "terraform_data.monitor", SERVER));
    assert_eq!(caveats(&alone), ["edges_may_be_missing"]);

    let plan = read_with(PLAN, &[ROOT, MODULE]);
    assert!(waits(&plan.apply_graph, "terraform_data.monitor", SERVER));
    assert_eq!(references(&plan, "terraform_data.monitor"), [("main.tf", "local.server_id")]);
    let header = change(&plan, SERVER).block.as_ref().unwrap().header;
    assert_eq!(plan.sources.text(header), r#"resource "terraform_data" "this""#);
    assert!(caveats(&plan).is_empty() && plan.diagnostics.is_empty());
}

#[test]
fn the_plan_stands_in_for_a_module_that_the_source_lacks() {
    let plan = read_with(PLAN, &[ROOT]);
    assert!(waits(&plan.apply_graph, "terraform_data.monitor", SERVER));
    assert_eq!(
        plan.imported().unwrap().caveats[0].sentence.as_str(),
        "Edges may be missing within module.server, whose source files are not here."
    );
}

#[test]
fn a_source_that_does_not_fit_is_not_used() {
    for (text, problem) in [
        (r#"resource "a_b" "c" {}"#, "The plan changes data.local_file.status, which they do not declare."),
        ("resource {", "One of them has an error."),
    ] {
        let plan = read_with(PLAN, &[("main.tf", text)]);
        assert_eq!(problems(&plan), [format!("The source files are not used: {problem}")]);
        assert_eq!(caveats(&plan), ["edges_may_be_missing"]);
    }
}

#[test]
fn a_source_without_its_locals_says_so() {
    let root = ROOT.1.replace("server_id = module.server.id", "");
    let plan = read_with(PLAN, &[("main.tf", &root), MODULE]);
    assert_eq!(caveats(&plan), ["source_is_partial"]);
}

#[test]
fn a_literal_key_waits_for_that_instance_alone() {
    let changes = ["a_b.base[0]", "a_b.base[1]", "a_b.one", "a_b.all"].map(|it| entry(it, &["create"]));
    let one = ["a_b.base[0].id", "a_b.base[0]", "a_b.base"];
    let blocks = [block("base", &[]), block("one", &one), block("all", &[&one[..], &["a_b.base"]].concat())];
    let plan = plan_of(
        json!({ "resource_changes": changes, "configuration": { "root_module": { "resources": blocks } } }),
    );
    assert!(waits(&plan.apply_graph, "a_b.one", "a_b.base[0]"));
    assert!(!waits(&plan.apply_graph, "a_b.one", "a_b.base[1]"));
    assert!(waits(&plan.apply_graph, "a_b.all", "a_b.base[1]"));
}

#[test]
fn what_an_object_that_is_created_first_depended_on_goes_late_too() {
    let mut deposed = entry("a_b.web", &["delete"]);
    deposed["deposed"] = json!("0a1b2c3d");
    let plan = plan_of(json!({
        "resource_changes": [entry("a_b.web", &["create", "delete"]), deposed, entry("a_b.disk", &["delete"])],
        "prior_state": { "values": { "root_module": { "resources": [object("web", &["a_b.disk"]), object("disk", &[])] } } },
        "configuration": { "root_module": { "resources": [block("web", &[])] } },
    }));
    assert_eq!(problems(&plan), [""; 0]);
    assert!(waits(&plan.apply_graph, "a_b.disk (destroy)", "a_b.web"));
    assert!(waits(&plan.apply_graph, "a_b.web (destroy deposed 0a1b2c3d)", "a_b.web"));
}

#[test]
fn a_resource_in_a_module_waits_for_what_its_aliased_provider_needs() {
    let mut inner = block("inner", &[]);
    inner["provider_config_key"] = json!("a.west");
    let plan = plan_of(json!({
        "resource_changes": [entry("a_b.cluster", &["create"]), entry("module.m.a_b.inner", &["create"])],
        "configuration": {
            "provider_config": { "a.west": {
                "name": "a",
                "alias": "west",
                "full_name": "example.com/acme/a",
                "expressions": { "host": { "references": ["a_b.cluster"] } },
            }},
            "root_module": {
                "resources": [block("cluster", &[])],
                "module_calls": { "m": { "module": { "resources": [inner] } } },
            },
        },
    }));
    assert!(waits(&plan.apply_graph, "module.m.a_b.inner", "a_b.cluster"));
}

#[test]
fn the_source_gives_a_log_its_order() {
    let line = |name: &str| {
        let change = json!({ "resource": { "addr": format!("a_b.{name}") }, "action": "replace" });
        json!({ "@level": "info", "@message": "", "@module": "tofu.ui", "type": "planned_change", "change": change })
    };
    let source = "resource \"a_b\" \"base\" {}\n\
                  resource \"a_b\" \"top\" {\n  x = a_b.base.id\n  lifecycle { create_before_destroy = true }\n}";
    let changes = json!({ "add": 2, "remove": 2, "operation": "plan" });
    let summary = json!({ "@level": "info", "@message": "", "type": "change_summary", "changes": changes });
    let plan = read_with(&format!("{}\n{}\n{summary}\n", line("base"), line("top")), &[("main.tf", source)]);
    assert!(waits(&plan.apply_graph, "a_b.top", "a_b.base"));
    assert_eq!(change(&plan, "a_b.base").action, Action::CreateThenDelete);
    assert_eq!(caveats(&plan), ["destroy_order", "no_values"]);
}
