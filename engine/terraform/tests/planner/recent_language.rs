//! What OpenTofu 1.12 and 1.13 and Terraform 1.16 added. The expectations come from their changelogs.

use planscope_eval::Flavor;
use planscope_terraform::Options;

use crate::support::{plan_edit, plan_with, summary, unseen};

fn as_tool(flavor: Flavor) -> Options {
    Options { flavor: Some(flavor), ..Options::default() }
}

#[test]
fn only_opentofu_computes_prevent_destroy() {
    let before = r#"variable "protect" { default = true }
        resource "terraform_data" "db" {
          triggers_replace = 1
          lifecycle { prevent_destroy = var.protect }
        }"#;
    let replace = |before: &str, flavor| plan_edit(before, "= 1", "= 2", &as_tool(flavor));
    let unprotected = before.replace("true", "false");
    assert!(summary(&replace(before, Flavor::OpenTofu)).contains("prevent_destroy"));
    assert_eq!(unseen(&replace(&unprotected, Flavor::OpenTofu)), ["DeleteThenCreate db"]);
    assert!(replace(&unprotected, Flavor::Terraform).has_errors());
}

#[test]
fn only_opentofu_remembers_destroy_false_once_the_block_is_gone() {
    let block = "resource \"terraform_data\" \"db\" {\n lifecycle { destroy = false }\n}";
    let removal = |flavor| unseen(&plan_edit(&format!("locals {{}}\n{block}"), block, "", &as_tool(flavor)));
    assert_eq!(removal(Flavor::OpenTofu), ["Forget db"]);
    assert_eq!(removal(Flavor::Terraform), ["Delete db"]);
}

#[test]
fn only_terraform_imports_in_a_module() {
    let fixture = r#"module "app" {
          source   = "./app"
          for_each = toset(["a", "b"])
          name     = each.key
        }
        #- app/main.tf
        variable "name" {}
        import {
          to = terraform_data.seed
          id = "seed-${var.name}"
        }
        resource "terraform_data" "seed" {}"#;
    assert_eq!(
        summary(&plan_with(fixture, &as_tool(Flavor::Terraform))),
        "NoOp module.app[\"a\"].seed | importing seed-a\nNoOp module.app[\"b\"].seed | importing seed-b\n"
    );
    assert!(plan_with(fixture, &as_tool(Flavor::OpenTofu)).has_errors());
}

#[test]
fn a_store_with_a_version_changes_only_with_that() {
    let before = "resource \"terraform_data\" \"a\" {\n store {\n input = \"north\"\n version = 1\n}\n}";
    let edited = |old, new| unseen(&plan_edit(before, old, new, &Options::default()));
    assert_eq!(edited("north", "south"), [""; 0]);
    assert_eq!(edited("= 1", "= 2"), ["Update a"]);
}

#[test]
fn an_action_reads_its_caller() {
    let fixture = r#"action "local_command" "say" {
          config { command = caller.input }
        }
        resource "terraform_data" "site" {
          input = "shop"
          lifecycle {
            action_trigger {
              events  = [after_create]
              actions = [action.local_command.say]
            }
          }
        }"#;
    let plan = plan_with(fixture, &Options::default());
    assert!(!plan.has_errors(), "{}", summary(&plan));
    assert_eq!(plan.invocations[0].config.get("command").and_then(|it| it.as_str()), Some("shop"));
}
