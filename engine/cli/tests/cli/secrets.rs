use insta::assert_snapshot;

use crate::support::Project;

const VARIABLES: &str = r#"
variable "pin" {
  type      = number
  sensitive = true
}
variable "size" {
  type    = number
  default = 1
}"#;

/// Fails if any output that is meant to be masked holds the word.
#[track_caller]
fn assert_hidden(project: &Project, flags: &str, code: i32) {
    for command in ["plan", "plan -json", "graph", "graph --type=apply --format=json"] {
        let run = project.run(&format!("{command}{flags}"));
        let said = run.stdout + &run.stderr;
        assert!(run.code == code && !said.contains("hunter2"), "{command}: {said}");
    }
}

#[test]
fn sensitive_values_are_masked_even_where_only_one_side_is() {
    let project = Project::new(
        r#"
resource "terraform_data" "a" {
  triggers_replace = { gains = sensitive("hunter2"), loses = "hunter2", changes = sensitive("hunter2b") }
}
output "o" {
  value     = ["hunter2"]
  sensitive = true
}
--- before/main.tf
resource "terraform_data" "a" {
  triggers_replace = { gains = "hunter2", loses = sensitive("hunter2"), changes = sensitive("hunter2a") }
}"#,
    );
    assert_hidden(&project, " --before=before", 0);
    assert_snapshot!(project.output("plan --before=before"));
}

#[test]
fn no_excerpt_of_a_variables_file_holds_a_secret() {
    for (path, text) in [
        ("terraform.tfvars", "pin = \"hunter2\""),
        ("terraform.tfvars", "pin = \"hunter2"),
        ("terraform.tfvars", "pin = <<EOT\nhunter2\nEOT\n"),
        ("terraform.tfvars", "pin = hunter2"),
        ("terraform.tfvars", "pin = \"a\" hunter2"),
        ("terraform.tfvars", "pni = \"hunter2\"\npin = []"),
        ("terraform.tfvars", "size = [\npin = \"hunter2\""),
        ("terraform.tfvars.json", r#"{"size": "x", "pin": "hunter2"}"#),
        ("terraform.tfvars.json", r#"{"size": 1 "pin": "hunter2"}"#),
    ] {
        let project = Project::new(VARIABLES);
        project.write(path, text);
        assert_hidden(&project, "", 1);
    }
    assert_hidden(&Project::new(VARIABLES), " -var pin=hunter2", 1);
}

#[test]
fn a_value_that_is_no_secret_is_quoted() {
    let project = Project::new(VARIABLES);
    project.write("terraform.tfvars.json", r#"{"size": "large", "pin": 1234}"#);
    assert!(project.error("plan").contains(r#"{"size": "large", "pin": ****}"#));
}

#[test]
fn no_excerpt_holds_a_secret_default_or_a_piece_of_state() {
    for default in ["\"hunter2\"", "\"hunter2"] {
        let text =
            format!("variable \"pin\" {{\n  type = number\n  default = {default}\n  sensitive = true\n}}");
        assert_hidden(&Project::new(&text), "", 1);
    }
    let project = Project::new(
        "locals {}\n--- cut.json\n{\"version\": 4, \"outputs\": {\"a\": {\"value\": \"hunter2\"",
    );
    assert_hidden(&project, " --state=cut.json", 1);
}
