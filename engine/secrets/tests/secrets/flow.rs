//! A secret is found by tracing back from where it is used. All names here are neutral, so no rule about names finds it.

use crate::support::{check, redact};

#[test]
fn through_variables_locals_and_modules() {
    check(&[
        (
            "main.tf",
            r#"
variable "a" { default = "‹one›" }
variable "b" {}
variable "size" {}
locals {
  both = { left = var.a, right = "open" }
  far  = try(local.both.left, "‹two›")
}
provider "acme" { pin = module.m.out }
module "m" {
  source = "./m"
  x      = lower(var.b)
  y      = "‹three›"
}
resource "acme_vault" "v" {
  count   = 0
  payload = var.size == "large" ? local.far : null
}"#,
        ),
        (
            "m/main.tf",
            r#"
variable "x" { sensitive = true }
variable "y" {}
output "out" { value = var.y }"#,
        ),
        ("terraform.tfvars", "b = \"‹four›\"\nsize = \"large\"\nbb = \"‹typo›\"\n"),
        ("-var a", "‹five›"),
    ]);
}

#[test]
fn through_each_loops_and_dynamic_blocks() {
    check(&[(
        "main.tf",
        r#"
variable "users" {
  default = { a = { role = "admin", word = "‹one›" }, b = { role = "guest", word = "‹two›" } }
}
locals {
  rules = [{ port = 80, s = "‹three›" }]
  list  = [for it in local.more : { v = it.w, n = it.n }]
  more  = [{ w = "‹four›", n = "name" }]
}
resource "acme_vault" "v" {
  for_each = var.users
  payload  = lookup(each.value, "word", local.list[0].v)
  role     = each.value.role
  dynamic "rule" {
    for_each = local.rules
    content {
      seal = rule.value.s
      port = rule.value.port
    }
  }
}"#,
    )]);
}

#[test]
fn into_files_and_templates() {
    check(&[
        (
            "main.tf",
            r#"
resource "acme_vault" "whole" { payload = trimspace(file("a.txt")) }
resource "acme_vault" "part" { payload = yamldecode(file("b.yaml")).billing }
resource "acme_vault" "text" { payload = templatefile("c.tftpl", { v = "‹one›" }) }
resource "acme_host" "h" {
  script = templatefile("d.sh", { p = "‹two›", mode = "fast" })
  url    = "https://me:${local.word}@${local.host}/"
  motd   = file("e.txt")
}
locals {
  word = "‹three›"
  host = "db"
}"#,
        ),
        ("a.txt", "‹four›\n"),
        ("b.yaml", "billing: ‹five›\nsize: large\n"),
        ("c.tftpl", "‹six› ${v}\n"),
        ("d.sh", "export DB_PASSWORD=${p} MODE=${mode}\n"),
        ("e.txt", "hello\n"),
    ]);
}

#[test]
fn through_a_configuration_in_json() {
    check(&[
        (
            "main.tf.json",
            r#"{"variable": {"a": {"default": "‹one›"}, "b": {"sensitive": true}},
"resource": {"acme_vault": {"v": {"rule": [{"seal": "${var.a}", "name": "open"}]}}}}"#,
        ),
        ("terraform.tfvars.json", r#"{"b": {"k": "‹two›"}}"#),
    ]);
}

#[test]
fn a_plain_name_that_the_plan_shows_elsewhere_is_no_secret() {
    check(&[(
        "main.tf",
        r#"
variable "stage" { default = "prod" }
variable "word" { default = "‹hunter›" }
resource "acme_host" "h" {
  count = var.word != "" ? 1 : 0
  name  = "app-${var.stage}"
  zone  = "zone-a"
}
resource "acme_vault" "v" { payload = jsonencode({ a = var.stage, b = var.word, c = acme_host.h[0].zone }) }"#,
    )]);
}

#[test]
fn a_file_that_is_decoded_must_parse() {
    let result = redact(&[
        ("main.tf", r#"locals { a = yamldecode(file("a.yaml")) }"#),
        ("a.yaml", "billing: [ one\n"),
    ]);
    assert_eq!((result.texts[1].as_str(), &result.unparsed[..]), ("billing: [ ***\n", &[1][..]));
}

#[test]
fn locals_that_double_at_each_step_cost_no_more_than_their_text() {
    let steps = (0..300).map(|n| format!("l{n} = merge(local.l{m}.a, local.l{m}.b)\n", m = n + 1));
    let text = format!(
        "locals {{\n{}l300 = \"‹one›\"\n}}\nprovider \"acme\" {{ pin = local.l0 }}",
        steps.collect::<String>()
    );
    check(&[("main.tf", &text)]);
}

#[test]
fn a_typo_that_still_parses_does_not_cut_the_way() {
    check(&[
        (
            "main.tf",
            r#"
variable "seed" {}
locals {
  word = "‹one›"
  mark = sensitve("‹two›")
}
resource "acme_vault" "a" { paylaod = "‹three›" }
resource "acme_vault" "b" { payload = [locals.word, var.sed] }
module "m" {
  source = "./m"
  sed    = "‹Xk29dLq0›"
  size   = "large"
}"#,
        ),
        ("m/main.tf", "variable \"seed\" { sensitive = true }\nvariable \"size\" {}\n"),
        ("terraform.tfvars", "seed = \"‹four›\"\n# seed = \"‹Former-Word1›\"\n"),
    ]);
    for text in ["variable \"a\" {\n  defualt = \"one\"\n}\n", "varaible \"a\" {\n  default = \"one\"\n}\n"] {
        assert_eq!(redact(&[("main.tf", text)]).unparsed, [0]);
    }
}

#[test]
fn a_key_of_an_instance_and_a_plain_setting_stay() {
    check(&[
        (
            "main.tf",
            r#"
resource "acme_vault" "a" {
  for_each      = toset(["orders"])
  payload       = each.value
  authorization = "AWS_IAM"
  secret        = "jobs-data"
  client_secret = "‹Xk29dLq0›"
  settings      = { DB_PASSWORD = "@Microsoft.KeyVault(VaultName=${local.vault};SecretName=db)" }
}
locals { vault = "ShopVault1" }
resource "acme_vault" "b" {
  for_each = { for row in csvdecode(file("users.csv")) : row.name => row }
  payload  = each.value.word
}"#,
        ),
        ("users.csv", "name,word\nann,‹one›\nbob,‹two›\n"),
    ]);
}
