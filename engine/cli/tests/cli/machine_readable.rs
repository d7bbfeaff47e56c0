use insta::assert_snapshot;
use serde_json::json;

use crate::support::Project;

pub(crate) const ACTIONS: &str = r#"
action "local_command" "notify" {
  config { command = "echo" }
}
resource "terraform_data" "server" {
  lifecycle {
    action_trigger {
      events  = [after_create]
      actions = [action.local_command.notify]
    }
  }
}"#;

#[test]
fn the_document_splits_values_into_known_unknown_and_sensitive() {
    let project = Project::new(
        r#"
module "app" {
  source   = "./app"
  for_each = toset(["a.module.b"])
}
output "o" { value = { big = 1e30 + 1 > 0, id = module.app["a.module.b"].id } }
#- app/main.tf
resource "terraform_data" "a" { input = ["plain", sensitive("marked"), timestamp()] }
output "id" { value = terraform_data.a.id }"#,
    );
    assert_snapshot!(format!("{:#}", project.json("plan")));
}

#[test]
fn the_document_keeps_every_digit() {
    let document = Project::new(r#"output "o" { value = 1e30 + 1 }"#).output("plan --format=json");
    assert!(document.contains(r#""after":1000000000000000000000000000001"#), "{document}");
}

#[test]
fn an_update_in_doubt_says_so_under_its_own_key() {
    let project = Project::new(
        "resource \"acme_disk\" \"a\" { size = 2 }\n#- before/main.tf\nresource \"acme_disk\" \"a\" { size = 1 }",
    );
    let change = &project.json("plan --before=before")["resource_changes"][0];
    assert_eq!(change["change"]["actions"], json!(["update"]));
    assert_eq!(change["planscope"]["may_replace"], json!([{ "path": ["size"], "doubt": "no_pack" }]));
}

#[test]
fn the_log_has_invocations() {
    assert_snapshot!(Project::new(ACTIONS).output("plan -json"));
}

#[test]
fn the_log_opens_and_closes_ephemeral_resources_as_each_tool_does() {
    let project = Project::new(
        r#"
ephemeral "random_password" "a" { length = 8 }
resource "terraform_data" "a" {
  provisioner "local-exec" { command = ephemeral.random_password.a.result }
}"#,
    );
    assert_snapshot!(
        project.output("plan -json --flavor=opentofu") + &project.output("plan -json --flavor=terraform")
    );
}

#[test]
fn the_log_has_diagnostics_with_their_source() {
    let run = Project::new("output \"o\" {\n  value = \"é${var.missing}\"\n}").run("plan --format=jsonl");
    assert_eq!((run.code, run.stderr.as_str()), (1, ""));
    assert_snapshot!(run.stdout);
}

#[test]
fn the_log_has_the_failure_of_a_command_too() {
    let run = Project::new("").run("plan -json --state=absent");
    assert!(run.code == 1 && run.stdout.contains(r#""summary":"Cannot read absent""#), "{run}");
}

#[test]
fn an_import_by_identity_has_no_id() {
    let project = Project::new(
        r#"
import {
  to       = aws_s3_bucket.logs
  identity = { bucket = "logs" }
}
resource "aws_s3_bucket" "logs" { bucket = "logs" }"#,
    );
    let planned = project.json("plan --flavor=terraform");
    project.write("plan.json", planned.to_string());
    for plan in [planned, project.json("show plan.json")] {
        assert_eq!(
            plan["resource_changes"][0]["change"]["importing"],
            json!({ "identity": { "bucket": "logs" } })
        );
    }
}
