use insta::assert_snapshot;
use serde_json::json;

use crate::support::Project;

const CHAIN: &str = r#"
locals { network = terraform_data.network.id }
resource "terraform_data" "network" { triggers_replace = 2 }
module "app" {
  source  = "./app"
  network = local.network
}
#- app/main.tf
variable "network" {}
resource "terraform_data" "server" { input = var.network }
#- before/main.tf
resource "terraform_data" "network" { triggers_replace = 1 }"#;

#[test]
fn the_apply_graph_shows_only_operations() {
    assert_snapshot!(Project::new(CHAIN).output("graph --type=apply --before=before"));
}

#[test]
fn every_edge_has_a_reason_and_a_reference_its_place() {
    let graph = Project::new(CHAIN).json("graph");
    let [nodes, edges] = ["nodes", "edges"].map(|key| graph[key].as_array().unwrap());
    for edge in edges {
        assert!(edge["reasons"][0]["sentence"].is_string(), "{edge}");
        assert!(["from", "to"].iter().all(|end| nodes.iter().any(|node| node["id"] == edge[end])), "{edge}");
    }
    let edge = edges.iter().find(|edge| edge["from"] == "local.network (expand)").unwrap();
    assert_eq!(edge["to"], "terraform_data.network (expand)");
    assert_eq!(edge["reasons"][0]["kind"], "reference");
    assert_eq!(edge["reasons"][0]["range"]["start"], json!({ "line": 1, "column": 20, "byte": 19 }));
}

#[test]
fn quotes_backslashes_and_entities_stay_text() {
    let project =
        Project::new(r#"resource "terraform_data" "a" { for_each = toset(["\" -> \"\\N &lt;\\"]) }"#);
    let dot = project.output("graph --type=apply");
    let node = r#""[root] terraform_data.a[\"\\\" -> \\\"\\\\N &lt;\\\\\"]" [label = "terraform_data.a[\"\\\" -> \\\"\\\\N &amp;lt;\\\\\"]\ncreate""#;
    assert!(dot.contains(node), "{dot}");
}

#[test]
fn a_cycle_is_drawn_and_is_an_error() {
    let project = Project::new("locals {\n  a = local.b\n  b = local.a\n}");
    for kind in ["plan", "apply"] {
        let run = project.run(&format!("graph --type={kind}"));
        assert_eq!(run.code, 1);
        assert_eq!(
            run.stdout.lines().filter(|line| line.contains("->") && line.contains("#cf222e")).count(),
            2
        );
    }
    assert_snapshot!(project.error("graph"));
}

#[test]
fn a_required_variable_stops_a_plan_but_not_a_graph() {
    let project =
        Project::new("variable \"size\" {}\nresource \"terraform_data\" \"a\" { input = var.size }");
    assert!(project.error("plan").contains("size"));
    let run = project.run("graph");
    assert!(run.code == 0 && run.stderr.contains("assumptions about var.size"), "{run}");
}
