//! A secret that is a key of `for_each` shows in no address.

use super::generate::MARKER;
use super::{BASE, assert_no_leak, assert_no_output_leaks, state_of};
use crate::support::Project;

/// Each gives the keys and the blocks that they need. `%L` is a list of secrets.
const SOURCES: [(&str, &str); 6] = [
    ("toset(var.tokens)", "variable \"tokens\" { default = %L }"),
    ("toset(local.api_keys)", "locals { api_keys = %L }"),
    ("{ for it in local.passwords : \"user:${it}\" => it }", "locals { passwords = %L }"),
    ("toset([for it in local.passwords : upper(it)])", "locals { passwords = %L }"),
    ("toset(local.config.db.passwords)", "locals { config = { db = { passwords = %L } } }"),
    ("toset([for it in %L : \"postgres://app:${it}@db/shop\"])", ""),
];

const USES: &str = r#"
resource "terraform_data" "a" {
  for_each         = %K
  triggers_replace = ["%V", each.key]
}
resource "terraform_data" "later" { triggers_replace = { for key, it in terraform_data.a : key => it.id } }
module "m" {
  for_each = %K
  source   = "./m"
}
module "closed" {
  for_each = %K
  source   = "example/db/aws"
  size     = "%V"
}
data "acme_user" "u" { for_each = %K }
output "ids" { value = { for key, it in data.acme_user.u : key => it.id } }
"#;

const MODULE: &str = "resource \"terraform_data\" \"b\" {}\ncheck \"c\" {\nassert {\ncondition = path.module == \"\"\nerror_message = \"No.\"\n}\n}";

/// From `old/` to `new/`, one secret stays, one goes and one comes.
fn project(keys: &str, blocks: &str) -> Project {
    let project = Project::new("");
    for folder in ["old", "new"] {
        let list = format!("[\"{MARKER}_*&<1>\", \"{MARKER}2{folder}\"]");
        let main = format!("{blocks}{USES}").replace("%K", keys).replace("%L", &list).replace("%V", folder);
        project.write(&format!("{folder}/main.tf"), main);
        project.write(&format!("{folder}/m/main.tf"), MODULE);
    }
    project
}

/// The state of `old/`, in which only the keys hold the secrets.
fn state_with_keys(project: &Project) -> String {
    let mut plan = project.json("plan old");
    let changes = plan["resource_changes"].as_array_mut().unwrap();
    changes.retain(|it| it["name"] != "later" && it["mode"] == "managed");
    changes.iter_mut().for_each(|it| it["change"]["after"] = serde_json::json!({}));
    state_of(&plan).to_string()
}

#[test]
fn in_any_output() {
    for (number, (keys, blocks)) in (0..).zip(SOURCES) {
        let project = project(keys, blocks);
        let inputs = "new --before=old";
        assert_no_output_leaks(&project, number, "plan", inputs);
        let drawings = [
            "graph",
            "graph --format=json",
            "graph --format=mermaid --unfold",
            "graph --format=svg --unfold",
        ];
        let questions =
            ["why terraform_data.later", "why terraform_data.a", "why terraform_data.b", "eval module.m"];
        for command in drawings.into_iter().chain(questions) {
            assert_no_leak(&project, number, &format!("{command} {inputs}"));
        }
        let text = project.run(&format!("plan {inputs}")).stdout;
        for label in 1..=3 {
            assert!(text.contains(&format!("terraform_data.a[\"(likely secret {label})\"]")), "{text}");
        }
    }
}

#[test]
fn from_a_state_in_any_mode() {
    for (number, (keys, blocks)) in (0..).zip(&SOURCES[..3]) {
        let project = project(keys, blocks);
        project.write("state.json", state_with_keys(&project));
        for mode in ["", " --destroy", " --target=terraform_data.a"] {
            assert_no_output_leaks(&project, number, "plan", &format!("new --state=state.json{mode}"));
        }
    }
}

#[test]
fn from_a_list_that_is_now_empty() {
    let project = project(SOURCES[0].0, SOURCES[0].1);
    project.write("state.json", state_with_keys(&project));
    project.write("new/terraform.tfvars", "tokens = []");
    assert_no_output_leaks(&project, 0, "plan", "new --state=state.json");
}

#[test]
fn in_the_name_of_a_stand_in() {
    for tail in [1, 100].map(|count| "x1".repeat(count)) {
        let project = Project::new("");
        for folder in ["old", "new"] {
            let main = format!(
                r#"
variable "tokens" {{ default = ["{MARKER}{folder}{tail}"] }}
resource "acme_thing" "a" {{ for_each = toset(var.tokens) }}
resource "aws_s3_bucket" "a" {{ for_each = toset(var.tokens) }}
data "acme_user" "a" {{ for_each = toset(var.tokens) }}
data "aws_vpc" "a" {{ for_each = toset(var.tokens) }}
resource "terraform_data" "b" {{
  input = [values(acme_thing.a)[0].id, upper(values(data.acme_user.a)[0].name), aws_s3_bucket.a, data.aws_vpc.a]
}}"#
            );
            project.write(&format!("{folder}/main.tf"), main);
        }
        assert_no_output_leaks(&project, 0, "plan", "new --before=old");
    }
}

#[test]
fn a_word_in_a_list_of_passwords() {
    for password in ["sunshine", "correct-horse-battery"] {
        let project = Project::new(&format!(
            "variable \"passwords\" {{ default = [\"{password}\"] }}
resource \"terraform_data\" \"a\" {{ for_each = toset(var.passwords) }}
output \"ids\" {{ value = {{ for key, it in terraform_data.a : key => 1 }} }}"
        ));
        project.write("state.json", state_of(&project.json("plan")).to_string());
        for command in
            ["plan", "plan --format=jsonl", "plan --format=markdown", "graph", "link --workspace-file"]
        {
            let run = project.run(&format!("{command} --state=state.json"));
            assert!(!run.stdout.contains(password) && !run.stderr.contains("another plan"), "{run}");
        }
    }
}

#[test]
fn where_a_flag_or_a_block_names_the_instance() {
    for secret in [format!("{MARKER}1"), "hunter2".to_owned()] {
        let project = Project::new(&format!(
            r#"
variable "tokens" {{ default = ["{secret}"] }}
resource "terraform_data" "a" {{ for_each = toset(var.tokens) }}
resource "terraform_data" "b" {{ input = terraform_data.a["{secret}"].id }}
moved {{
  from = terraform_data.old["{secret}"]
  to   = terraform_data.a["{secret}"]
}}"#
        ));
        let target = format!("--target=terraform_data.b --target=terraform_data.a[\"{secret}\"]");
        let (link, text) =
            (project.run(&format!("link {target} --workspace-file")), project.run(&format!("plan {target}")));
        assert!(
            link.stdout.contains(r#"terraform_data.a[\"RedactedSecret01\"]"#)
                && !link.stderr.contains("another plan")
        );
        assert!(![link.stdout, link.stderr, text.stdout].concat().contains(&secret), "{secret}");
        assert_no_leak(&project, 0, &format!("plan {target} --format=markdown {BASE}"));
    }
}

#[test]
fn the_names_of_secrets_show() {
    let project = Project::new(
        r#"
variable "passwords" { default = { service1 = "MadeUp24xQ", "ann@example.com" = "MadeUp25xQ" } }
variable "tokens" { default = ["deploy", "read-only"] }
resource "aws_secretsmanager_secret_version" "a" {
  for_each      = { for name, it in var.passwords : name => it if it != "" }
  secret_id     = each.key
  secret_string = jsonencode({ user = each.key, password = each.value })
}
resource "terraform_data" "b" { for_each = toset(var.tokens) }"#,
    );
    let text = project.run("plan").stdout;
    for key in ["service1", "ann@example.com", "deploy", "read-only"] {
        assert!(text.contains(&format!("[\"{key}\"]")), "{text}");
    }
}

#[test]
fn in_an_imported_address_of_any_shape() {
    let token = format!("ghp_{}", "A1b2C3".repeat(6));
    for shape in [
        r#"a_b.c["%T"]"#,
        r#"a_b.c["%T"] (deposed object 1234abcd)"#,
        r#"a_b.c["%T\x1b"]"#,
        r#"a_b.c["a\"]:%T"] (destroy)"#,
        r#"module.m["%T"].a_b.c[*]"#,
        r#"module.m[*].a_b.c["%T"]"#,
        r#"a_b.c["%T"#,
    ] {
        let address = shape.replace("%T", &token);
        let diagnostic = serde_json::json!({"severity": "error", "summary": "It failed", "address": address});
        let log = serde_json::json!({
            "@level": "error", "@message": "Error: It failed", "@module": "terraform.ui",
            "type": "diagnostic", "diagnostic": diagnostic,
        });
        let project = Project::new("");
        project.write("log", log.to_string());
        project.write(
            "graph",
            format!("digraph {{\n\"[root] root\" -> {address:?}\n{address:?} -> \"a_b.d\"\n}}\n"),
        );
        for line in ["show log", "show log --format=html", "graph graph --format=json"] {
            let said = project.run(line).to_string();
            assert!(said.contains("likely secret") && !said.contains(&token), "{shape}, {line}:\n{said}");
        }
    }
}
