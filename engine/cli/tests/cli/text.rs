use insta::assert_snapshot;

use crate::support::{Project, assert_text};

#[test]
fn each_action_has_its_sign_and_its_reason() {
    let project = Project::new(
        r#"
resource "terraform_data" "created" { input = terraform_data.replaced.id }
resource "terraform_data" "updated" { input = "new" }
resource "terraform_data" "replaced" { triggers_replace = 2 }
resource "terraform_data" "follower" {
  lifecycle {
    create_before_destroy = true
    replace_triggered_by  = [terraform_data.updated]
  }
}
resource "terraform_data" "renamed" {}
moved {
  from = terraform_data.named
  to   = terraform_data.renamed
}
removed {
  from = terraform_data.forgotten
  lifecycle { destroy = false }
}
output "kept" { value = 1 }
output "new" { value = terraform_data.created.id }
#- before/main.tf
resource "terraform_data" "updated" { input = "old" }
resource "terraform_data" "replaced" { triggers_replace = 1 }
resource "terraform_data" "follower" {}
resource "terraform_data" "named" {}
resource "terraform_data" "forgotten" {}
resource "terraform_data" "gone" {}
output "kept" { value = 1 }
output "old" { value = ["a"] }"#,
    );
    assert_snapshot!(project.output("plan --before=before"));
}

#[test]
fn nested_values_show_what_changes_and_a_little_around_it() {
    let project = Project::new(
        r#"
output "o" {
  value = {
    list = ["a", "b", "c", "X", "e", "f", "g"], set = toset(["a", "b", "d"]), map = tomap({ a = 1, c = 3 })
    text = "one\n2\nthree\n", policy = jsonencode({ Action = ["get", "put"], Effect = "Allow" })
    rules = [{ port = 443, open = true }], shape = ["s"], "odd name" = null, same = 1
  }
}
#- before/main.tf
output "o" {
  value = {
    list = ["a", "b", "c", "d", "e", "f", "g"], set = toset(["a", "b", "c"]), map = tomap({ a = 1, b = 2 })
    text = "one\ntwo\nthree\n", policy = jsonencode({ Action = ["get"], Effect = "Allow" })
    rules = [{ port = 80, open = true }], shape = "s", "odd name" = 1, same = 1
  }
}"#,
    );
    assert_snapshot!(project.output("plan --before=before"));
}

#[test]
fn what_is_assumed_or_in_doubt_says_so() {
    let project = Project::new(
        r#"
data "acme_image" "base" {}
resource "acme_server" "web" {
  size = "large"
  disk { gigabytes = 20 }
}
resource "acme_server" "new" { image = data.acme_image.base.id }
#- before/main.tf
resource "acme_server" "web" {
  size = "small"
  disk { gigabytes = 10 }
}"#,
    );
    assert_snapshot!(project.output("plan --before=before"));
}

#[test]
fn checks_have_a_status_and_a_message() {
    let check = |name, condition| {
        format!(
            "check \"{name}\" {{\n assert {{\n condition = {condition}\n error_message = \"No {name}.\"\n}}\n}}\n"
        )
    };
    let checks = [
        check("luck", "terraform_data.a.id == \"x\""),
        check("name", "terraform_data.a.input == \"a\""),
        check("size", "terraform_data.a.input == \"b\""),
    ];
    let project =
        Project::new(&format!("resource \"terraform_data\" \"a\" {{ input = \"a\" }}\n{}", checks.concat()));
    assert_snapshot!(project.output("plan"));
}

#[test]
fn actions_stand_beside_the_change_that_triggers_them() {
    assert_snapshot!(Project::new(crate::machine_readable::ACTIONS).output("plan"));
}

#[test]
fn control_codes_never_reach_the_terminal() {
    let project = Project::new(
        "resource \"terraform_data\" \"a\" {\n  for_each = toset([\"\\u001b[2J\"])\n  \
         input = { \"\\u009b\" = \"one\\n\\u001b]0;two\\u0007\\rthree\", b = \"\\u202e\" }\n}",
    );
    let is_obeyed =
        |character: char| character != '\n' && (character.is_control() || character == '\u{202e}');
    let text = project.output("CLICOLOR_FORCE=1 plan --no-color");
    assert!(text.contains(r"\u001b]0;two\u0007\u000dthree") && !text.contains(is_obeyed), "{text:?}");

    project.write("main.tf", "output \"o\" { value = file(\"\\u001b[2J\") } # \x1b[2J\n");
    let coloured = project.error("CLICOLOR_FORCE=1 plan");
    assert!(coloured.contains("\x1b[") && !coloured.contains("\x1b[2J"), "{coloured:?}");
}

#[test]
fn colour_follows_the_environment() {
    let project = Project::new(r#"resource "terraform_data" "a" {}"#);
    assert!(project.output("CLICOLOR_FORCE=1 plan").contains("\x1b[32m+\x1b[0m"));
    assert!(!project.output("CLICOLOR_FORCE=1 NO_COLOR=1 plan").contains('\x1b'));
    assert!(!project.output("plan").contains('\x1b'));
}

#[test]
fn blocks_of_an_unknown_number_are_shown_as_a_block() {
    let project = Project::new(
        r#"
resource "tls_cert_request" "a" {
  private_key_pem = timestamp()
  dynamic "subject" {
    for_each = split(",", timestamp())
    content { common_name = subject.value }
  }
}"#,
    );
    let text = project.output("plan");
    assert!(text.contains("\n      + subject (known after apply)"), "{text}");
}

#[test]
fn an_ephemeral_resource_is_listed_as_opened_and_closed() {
    let text = Project::new("ephemeral \"random_password\" \"a\" { length = 8 }").output("plan");
    assert!(text.contains("and then closed:\n  ephemeral.random_password.a\n"), "{text}");
}

#[test]
fn no_command_passes_a_control_code_on() {
    let project = Project::new(
        r#"
locals { codes = "\u001b]0;title\u0007\u009b2J\r\u202e" }
resource "terraform_data" "a" {
  for_each = toset([local.codes])
  input    = { (local.codes) = "${local.codes}\nsecond line" }
}
output "o" { value = local.codes }
check "c" {
  assert {
    condition     = local.codes == ""
    error_message = local.codes
  }
}
#- template.json
{"Description": "\u001b[2J", "Resources": {"A": {"Type": "AWS::SNS::Topic", "Properties": {"TopicName": "\u001b[2J\u009b"}}}}"#,
    );
    project.write("\x1b[2J.tf", "locals { unused = 1 } # \x07\n");
    project.write("plan.json", project.output("plan --format=json"));
    let formats = ["text", "json", "jsonl", "markdown", "html", "svg", "mermaid", "dot"];
    let commands = ["plan", "show plan.json", "changeset template.json"];
    let printed = formats.iter().flat_map(|format| commands.map(|it| format!("{it} --format={format}")));
    let others =
        ["graph", "graph --type=apply --format=json", "why terraform_data.a", "eval local.codes", "link"];
    for line in printed.chain(others.map(String::from)).chain(["show \x1b[2J".to_owned()]) {
        let said = project.run(&line).to_string();
        let is_code = |it: char| (it.is_control() && !matches!(it, '\n' | '\t')) || it == '\u{202e}';
        assert!(!said.is_empty() && !said.contains(is_code), "{line}: {said:?}");
    }
}

#[test]
fn a_changed_element_of_a_document_keeps_the_key_that_names_it() {
    let project = Project::edited(
        r#"resource "terraform_data" "json" {
          input = jsonencode([{ name = "LEVEL", value = "info" }, { name = "POOL", note = "kept", value = "«2|20»" }])
        }
        resource "terraform_data" "yaml" {
          input = "env:\n- name: ZONE\n  a: 1\n  b: 2\n  c: 3\n  d: 4\n  e: 5\n  value: «north|south»\n"
        }"#,
    );
    assert_text(&project.output("plan --before=before"), &["\"POOL\"", "name: ZONE"], &[]);
}

#[test]
fn a_plan_across_two_versions_of_a_provider_names_both() {
    let project = Project::edited(
        r#"terraform {
          required_providers { aws = { version = "~> «5|6».0" } }
        }
        resource "aws_sqs_queue" "a" {}"#,
    );
    for format in ["text", "markdown"] {
        let report = project.output(&format!("plan --before=before --format={format}"));
        assert_text(&report, &["hashicorp/aws", "from version 5 to 6"], &[]);
    }
}
