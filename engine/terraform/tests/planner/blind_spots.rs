//! Edits whose effect planscope cannot see. Those to the call of a closed module are in `closed_modules.rs`.

use planscope_terraform::Options;

use crate::support::{plan_edit, requiring, unseen};

fn edited(before: &str, old: &str, new: &str) -> Vec<String> {
    unseen(&plan_edit(before, old, new, &Options { assume_variables: true, ..Options::default() }))
}

const NOTHING: [&str; 0] = [];

const BOX: &str = "resource \"acme_box\" \"a\" {}\n";
const EMPTY_QUEUE: &str = r#"resource "aws_sqs_queue" "a" {}"#;

#[test]
fn another_major_version_is_one_unless_a_pack_knows_both() {
    let bump = |old, new| edited(&(requiring("acme/acme", old) + BOX), old, new);
    for (old, new) in [
        ("~> 1.4", "~> 2.0"),
        ("1.4.0", "2.0.0"),
        ("~> 1.4", ">= 1.4"),
        (">= 2.0", ">= 3.0"),
        ("0.9.0", "1.0.0"),
    ] {
        assert_eq!(bump(old, new), ["provider_version acme/acme"], "{new}");
    }
    for (old, new) in [("~> 1.4", "~> 1.9"), ("1.4.0", ">= 1.4, < 2.0"), (">= 2.0", ">= 2.5")] {
        assert_eq!(bump(old, new), NOTHING, "{new}");
    }
    let bump = |old, new| edited(&(requiring("hashicorp/aws", old) + EMPTY_QUEUE), old, new);
    assert_eq!(bump("~> 3.0", "~> 4.0"), ["provider_version hashicorp/aws"]);
    assert_eq!(bump("~> 5.0", "~> 6.0"), NOTHING);
    assert_eq!(bump(">= 5.0", ">= 6.0"), NOTHING);
}

#[test]
fn the_lock_file_decides_the_version() {
    let locked = requiring("acme/acme", ">= 1.0")
        + BOX
        + "#- .terraform.lock.hcl\nprovider \"registry.opentofu.org/acme/acme\" {\n version = \"1.7.0\"\n}";
    assert_eq!(edited(&locked, "1.7.0", "2.1.0"), ["provider_version acme/acme"]);
    assert_eq!(edited(&locked, "1.7.0", "1.8.0"), NOTHING);
}

const QUEUE: &str = r#"
provider "aws" {
  profile     = "dev"
  max_retries = 3
  default_tags { tags = { team = "a" } }
}
provider "aws" {
  alias   = "audit"
  profile = "audit"
}
resource "aws_sqs_queue" "jobs" { name = "jobs" }
resource "aws_sqs_queue" "logs" { provider = aws.audit }
"#;

#[test]
fn a_provider_argument_is_one_unless_it_is_planned_or_harmless() {
    let spot = r#"provider_configuration provider["registry.opentofu.org/hashicorp/aws"]"#;
    assert_eq!(edited(QUEUE, "\"dev\"", "\"prod\""), [spot]);
    assert_eq!(edited(QUEUE, "= 3", "= 5"), NOTHING);
    assert_eq!(edited(QUEUE, "\"a\"", "\"b\""), ["Update aws_sqs_queue.jobs"]);
    assert_eq!(
        edited(QUEUE, "name = \"jobs\"", "\nname = \"jobs\"\nprovider = aws.audit\n"),
        ["provider_configuration aws_sqs_queue.jobs"]
    );

    let closed = QUEUE.split("resource").next().unwrap().to_owned() + "module \"m\" { source = \"a/b/aws\" }";
    assert_eq!(edited(&closed, "\"a\"", "\"b\""), [spot]);
}

#[test]
fn a_backend_that_moves_is_one() {
    let before = "terraform {\n backend \"s3\" {\n key = \"dev\"\n encrypt = false\n }\n}\nresource \"terraform_data\" \"a\" {}";
    assert_eq!(edited(before, "dev", "prod"), ["backend terraform.backend"]);
    assert_eq!(edited(before, "false", "true"), NOTHING);
}

#[test]
fn a_data_source_that_asks_for_something_else_is_one_if_a_user_seems_unchanged() {
    let before = r#"
        data "acme_image" "base" { family = "debian" }
        resource "terraform_data" "server" { input = data.acme_image.base.id }"#;
    assert_eq!(edited(before, "debian", "fedora"), ["data_source data.acme_image.base", "MayChange server"]);
    assert_eq!(edited(&before.replace("data.acme_image.base.id", "1"), "debian", "fedora"), NOTHING);
    let ignoring = before
        .replace("{ input", "{\nlifecycle { ignore_changes = [input] }\ninput")
        .replace("id }", "id\n}");
    assert_eq!(edited(&ignoring, "debian", "fedora"), NOTHING);

    let remote = r#"
        data "terraform_remote_state" "net" {
          backend = "s3"
          config  = { key = "dev" }
        }
        resource "terraform_data" "server" { input = data.terraform_remote_state.net.outputs.vpc }"#;
    assert_eq!(
        edited(remote, "dev", "prod"),
        ["data_source data.terraform_remote_state.net", "MayChange server"]
    );
}

fn using(expression: &str) -> String {
    format!(
        "module \"m\" {{ source = \"a/b/aws\" }}\nlocals {{ spare = \"old\" }}\n\
         resource \"terraform_data\" \"a\" {{ input = {expression} }}\n#- note.tftpl\n%{{ if on }}x%{{ else }}first%{{ endif }}"
    )
}

#[test]
fn an_edit_that_a_stand_in_hides_is_one() {
    let edits = [
        (r#"module.m.on ? "x" : "first""#, "first", "second"),
        (r#"module.m.on ? "x" : local.spare"#, "old", "new"),
        (r#"module.m.tier == "first" ? 1 : 2"#, "first", "second"),
        (r#"lookup({ a = "first" }, module.m.key, "x")"#, "first", "second"),
        (r#"try(module.m.name, "first")"#, "first", "second"),
        (r#"[for name in ["first"] : name if !module.m.on]"#, "first", "second"),
        (r#"templatefile("note.tftpl", { on = module.m.on })"#, "first", "second"),
        ("!module.m.first", "first", "second"),
    ];
    for (expression, old, new) in edits {
        assert_eq!(edited(&using(expression), old, new), ["behind_stand_in a"], "{expression}");
    }
    let in_local = using("local.spare").replace("\"old\"", r#"module.m.on ? "x" : "old""#);
    assert_eq!(edited(&in_local, "old", "new"), ["behind_stand_in local.spare", "MayChange a"]);
}

#[test]
fn an_edit_that_shows_or_changes_nothing_is_none() {
    let choice = r#"module.m.on ? "first" : "y""#;
    let before = using(choice);
    assert_eq!(edited(&before, "first", "second"), ["Update a"]);
    assert_eq!(edited(&before, " ? ", "  /* why */ ? "), NOTHING);
    let through_local = format!("local.new }}\nlocals {{ new = {choice} }}");
    assert_eq!(edited(&before, &format!("{choice} }}"), &through_local), NOTHING);
    let template = r#""${module.m.id}-a""#;
    assert_eq!(edited(&using(template), template, r#"format("%s-a", module.m.id)"#), NOTHING);
}

#[test]
fn a_new_instance_leaves_the_others_in_no_doubt() {
    let before = r#"
        module "m" { source = "a/b/aws" }
        locals { names = toset(concat(["a"], module.m.names)) }
        data "acme_policy" "p" { for_each = local.names }
        resource "terraform_data" "r" {
          for_each = local.names
          input    = data.acme_policy.p[each.key].json
        }"#;
    assert_eq!(edited(before, r#"["a"]"#, r#"["a", "b"]"#), [r#"Create r["b"]"#]);
    let names = "concat([], module.m.names)";
    let joined = using(r#"join(",", local.spare)"#).replace("\"old\"", names);
    assert_eq!(edited(&joined, names, &format!("distinct({names})"))[0], "behind_stand_in local.spare");
}

#[test]
fn an_edit_to_a_block_that_a_stand_in_leaves_out_is_one() {
    let left_out = "variable \"skip\" { type = bool }\nresource \"terraform_data\" \"a\" {\n count = var.skip ? 0 : 1\n input = \"first\"\n}\n";
    assert_eq!(edited(left_out, "first", "second"), ["behind_stand_in a"]);
    assert_eq!(edited(left_out, "\"a\"", "\"b\""), ["behind_stand_in a", "behind_stand_in b"]);
    assert_eq!(edited(&left_out.replace("var.skip", "true"), "first", "second"), NOTHING);

    let module = "variable \"skip\" { type = bool }\nmodule \"m\" {\n source = \"./m\"\n count = var.skip ? 0 : 1\n}\n\
                  #- m/main.tf\nresource \"terraform_data\" \"a\" { input = \"first\" }";
    assert_eq!(edited(module, "first", "second"), ["behind_stand_in module.m"]);
}

#[test]
fn a_file_that_only_the_unseen_reads_is_one() {
    let source = "\n#- src/app.py\nprint(1)\n#- notes.md\nprint(3)";
    let module = format!(
        "module \"f\" {{\n source = \"a/b/aws\"\n source_path = \"src\"\n name = \"notes.md\"\n}}{source}"
    );
    assert_eq!(edited(&module, "print(1)", "print(2)"), ["files module.f"]);
    assert_eq!(edited(&module, "print(3)", "print(4)"), NOTHING);
    let archive = format!(
        "data \"acme_zip\" \"code\" {{ source_dir = \"${{path.module}}/src\" }}\n\
         resource \"terraform_data\" \"f\" {{ input = data.acme_zip.code.hash }}{source}"
    );
    assert_eq!(edited(&archive, "print(1)", "print(2)"), ["files data.acme_zip.code", "MayChange f"]);
}

#[test]
fn a_version_in_a_provider_block_counts() {
    let before = "provider \"aws\" { version = \"~> 3.0\" }\nresource \"aws_sqs_queue\" \"a\" {}";
    assert_eq!(edited(before, "3.0", "4.0"), ["provider_version hashicorp/aws"]);
}

const NETWORKS: &str = r#"
provider "aws" { alias = "other" }
data "aws_vpc" "a" { id = "a" }
data "aws_vpc" "b" { id = "b" }
data "aws_caller_identity" "own" {}
data "aws_caller_identity" "other" { provider = aws.other }
resource "aws_subnet" "a" { vpc_id = "v" }
resource "aws_subnet" "b" { vpc_id = "v" }
locals { range = data.aws_vpc.a.cidr_block }
"#;

#[test]
fn stand_ins_that_are_equal_by_chance_hide_no_edit() {
    let edit = |old: &str, new: &str| {
        let user = |value| format!("resource \"terraform_data\" \"r\" {{ input = {value} }}");
        edited(&(NETWORKS.to_owned() + &user(old)), &user(old), &user(new))
    };
    let edits = [
        ("local.range", "data.aws_vpc.b.cidr_block"),
        (r#""10.0.0.0/16""#, "local.range"),
        ("data.aws_vpc.a.tags", "data.aws_vpc.b.tags"),
        (r#"jsonencode(merge(data.aws_vpc.a.tags, { a = "x" }))"#, r#"jsonencode({ a = "x" })"#),
        ("data.aws_caller_identity.own.account_id", "data.aws_caller_identity.other.account_id"),
        ("aws_subnet.a.availability_zone", "aws_subnet.b.availability_zone"),
    ];
    for (old, new) in edits {
        assert_eq!(edit(old, new), ["behind_stand_in r"], "{new}");
    }
    assert_eq!(edit("local.range", "data.aws_vpc.a.cidr_block"), NOTHING);
}

#[test]
fn a_function_of_a_stand_in_is_not_sure_to_differ_from_it() {
    let before = "module \"m\" { source = \"a/b/aws\" }\nresource \"terraform_data\" \"a\" { triggers_replace = module.m.name }";
    assert_eq!(edited(before, "module.m.name", r#"replace(module.m.name, ".", "-")"#), ["Update a"]);
    assert_eq!(edited(before, "module.m.name", r#""${module.m.name}-b""#), ["DeleteThenCreate a"]);
}

#[test]
fn nothing_in_a_block_that_is_left_out_escapes() {
    let before = r#"
        variable "skip" { type = bool }
        provider "aws" { alias = "west" }
        resource "aws_sqs_queue" "a" {
          count  = var.skip ? 0 : 1
          name   = "first"
          policy = file("policy.json")
          tags   = { made = timestamp() }
        }
        #- policy.json
        {"Version": "1"}"#;
    for (old, new) in [("first", "second"), ("\"1\"", "\"2\""), ("name  ", "provider = aws.west\nname")] {
        assert_eq!(edited(before, old, new), ["behind_stand_in aws_sqs_queue.a"], "{new}");
    }
    assert_eq!(edited(before, "name  ", "# A comment.\nname"), NOTHING);
}

#[test]
fn an_entry_that_a_stand_in_filters_out_is_one_in_any_instance() {
    let before = r#"
        data "aws_region" "here" {}
        locals { sizes = { for index in range(80) : index => index == 79 ? "first" : "same" } }
        resource "terraform_data" "a" {
          for_each = local.sizes
          input    = [for size in [each.value] : size if size == data.aws_region.here.name]
        }"#;
    assert_eq!(edited(before, "first", "second"), ["behind_stand_in a"]);
}

#[test]
fn vendored_files_hide_no_edit_beside_them() {
    let vendored: String = (0..6_000).map(|number| format!("\n#- src/vendor/{number}.py\npass")).collect();
    let before = format!(
        "module \"f\" {{\n source = \"a/b/aws\"\n source_path = \"src\"\n}}\n#- src/app/main.py\nprint(1){vendored}"
    );
    assert_eq!(edited(&before, "print(1)", "print(2)"), ["files module.f"]);
}
