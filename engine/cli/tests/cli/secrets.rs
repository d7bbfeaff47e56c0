use insta::assert_snapshot;

use crate::support::{Project, assert_text};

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
        assert!(run.code == code && !run.to_string().contains("hunter2"), "{command}: {run}");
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
#- before/main.tf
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
    let project =
        Project::new("locals {}\n#- cut.json\n{\"version\": 4, \"outputs\": {\"a\": {\"value\": \"hunter2\"");
    assert_hidden(&project, " --state=cut.json", 1);
}

#[test]
fn a_report_hides_the_likely_secrets_that_its_link_leaves_out() {
    let project = Project::new(
        r#"
resource "terraform_data" "a" {
  triggers_replace = { DB_PASSWORD = "hunter2", url = "https://bob:hunter2-b@host", size = "large" }
}
#- before/main.tf
resource "terraform_data" "a" {
  triggers_replace = { DB_PASSWORD = "hunter2a", size = "small" }
}"#,
    );
    for format in ["markdown", "html"] {
        let report = project.run(&format!("plan --before=before --format={format}")).stdout;
        assert_text(&report, &["large", "(likely secret)"], &["hunter2"]);
    }
}

#[test]
fn the_text_hides_what_is_read_under_the_name_of_a_secret() {
    let project = Project::new(
        r#"
locals { db = { password = "hunter2-a" } }
resource "terraform_data" "a" {
  triggers_replace = [upper(local.db.password), yamldecode(file("a.yaml"))["token"], templatefile("a.sh", { api_key = "hunter2-c" })]
}
resource "other_variable" "b" {
  value     = "hunter2-d"
  sensitive = true
}
#- a.yaml
token: hunter2-b
#- a.sh
run ${api_key}"#,
    );
    for line in ["plan", "eval local.db.password", "eval local.db"] {
        assert!(!project.output(line).to_lowercase().contains("hunter2"), "{line}");
    }
}

#[test]
fn the_hash_of_a_secret_in_a_state_is_hidden_too() {
    let hash = "f3bbbd66a63d4bf1747940578ec3d0103530e21d";
    let project = Project::new(&format!(
        r#"locals {{}}
#- state.json
{{"version": 4, "lineage": "l", "serial": 1, "resources": [{{"mode": "managed", "type": "local_sensitive_file", "name": "a",
  "provider": "provider[\"registry.opentofu.org/hashicorp/local\"]",
  "instances": [{{"attributes": {{"id": "{hash}", "content": "hunter2", "content_sha1": "{hash}", "filename": "shown.txt"}}}}]}}]}}"#
    ));
    for line in ["plan --state=state.json", "show state.json", "link --state=state.json --workspace-file"] {
        let said = project.output(line);
        assert!(said.contains("shown.txt") && !said.contains(hash), "{line}: {said}");
    }
}

/// A secret in each place from which a provider, a function or an error could pass it on.
fn derived(secret: &str) -> String {
    format!(
        r#"
variable "word" {{
  default   = "{secret}"
  sensitive = true
}}
provider "aws" {{
  region = "eu-west-1"
  default_tags {{ tags = {{ owner = var.word }} }}
}}
data "aws_iam_policy_document" "p" {{
  statement {{ resources = ["arn:aws:s3:::${{var.word}}"] }}
}}
resource "aws_iam_policy" "p" {{ policy = data.aws_iam_policy_document.p.json }}
resource "aws_s3_bucket" "b" {{
  bucket = var.word
  tags   = {{ note = upper(var.word) }}
}}
resource "terraform_data" "copy" {{ input = {{ inner = var.word }} }}
resource "terraform_data" "user" {{
  triggers_replace = [terraform_data.copy.output, aws_s3_bucket.b.id, aws_s3_bucket.b.arn, aws_s3_bucket.b.tags_all]
}}
resource "null_resource" "n" {{ triggers = {{ policy = aws_iam_policy.p.policy }} }}
output "arn" {{ value = aws_s3_bucket.b.arn }}
"#
    )
}

#[test]
fn what_a_provider_derives_from_a_secret_is_masked_too() {
    let project =
        Project::new(&format!("{}#- before/main.tf{}", derived("hunter2-new"), derived("hunter2-old")));
    project.write("plan.json", project.output("plan --before=before --format=json"));
    let pictures = ["text", "jsonl", "markdown", "html", "svg", "mermaid", "dot"];
    let plans = pictures.iter().flat_map(|format| {
        ["plan", "plan --before=before", "plan --before=before --destroy", "show plan.json"]
            .map(|command| format!("{command} --format={format}"))
    });
    let subjects = ["aws_s3_bucket.b", "aws_iam_policy.p", "terraform_data.user", "null_resource.n"];
    let questions = subjects.map(|subject| format!("why {subject} --before=before"));
    let values = ["aws_s3_bucket.b", "terraform_data.user", "data.aws_iam_policy_document.p.json"];
    for line in plans.chain(questions).chain(values.map(|value| format!("eval {value}"))) {
        let run = project.run(&line);
        assert!(run.code == 0 && !run.to_string().to_lowercase().contains("hunter2"), "{line}: {run}");
    }
}

#[test]
fn no_error_quotes_what_was_computed_from_a_secret() {
    for value in [
        "tonumber(var.word)",
        "{ a = 1 }[var.word]",
        "cidrsubnet(var.word, 1, 1)",
        "file(var.word)",
        "jsondecode(var.word)",
        "regex(\"(${var.word}\", \"a\")",
        "lookup({}, var.word)",
        "{ for it in [1, 2] : var.word => it }",
        "var.word + 1",
        "templatestring(local.template, {})",
    ] {
        let project = Project::new(&format!(
            "variable \"word\" {{ sensitive = true }}\nlocals {{\n  template = \"$${{${{var.word}}}}\"\n  a = {value}\n}}"
        ));
        assert_hidden(&project, " -var word=hunter2", 1);
    }
}

#[test]
fn a_map_of_passwords_hides_a_random_value_under_any_key() {
    let project = Project::new(
        r#"
variable "db_passwords" {
  default = { app_user = "MadeUp24xQ", reporting_role = "MadeUp25xQ", vault = "MadeUp26xQ", secret_name = "Shown2024Name", user = "shown" }
}
resource "terraform_data" "a" { input = var.db_passwords }"#,
    );
    for command in ["plan", "link --workspace-file"] {
        assert_text(&project.run(command).stdout, &["Shown2024Name", "shown"], &["MadeUp"]);
    }
}
