//! Bad input gives one clear error, and all that can still be planned.

use insta::assert_snapshot;

use crate::support::{plan, summary};

#[test]
fn a_cycle_names_its_members_in_order() {
    let plan = plan(
        r#"
        resource "terraform_data" "web" { input = local.database }
        locals { database = terraform_data.database.id }
        resource "terraform_data" "database" { input = terraform_data.web.id }
        "#,
    );
    assert_snapshot!(summary(&plan), @"");
}

#[test]
fn an_undeclared_name_gets_a_suggestion_and_a_stand_in() {
    let plan = plan(
        r#"
        variable "region" { default = "eu" }
        resource "terraform_data" "server" { input = var.regoin }
        "#,
    );
    assert_snapshot!(summary(&plan), @"");
}

#[test]
fn a_syntax_error_has_no_followers() {
    let plan = plan(
        r#"
        resource "terraform_data" "server" { input = terraform_data.network.id }
        resource "terraform_data" "network" { input = [1 2] }
        "#,
    );
    assert_snapshot!(summary(&plan), @"");
}

#[test]
fn an_unknown_count_leaves_one_ghost_and_no_echo() {
    let plan = plan(
        r#"
        resource "terraform_data" "source" {}
        resource "terraform_data" "server" { count = length(terraform_data.source.id) }
        resource "terraform_data" "user" { count = length(terraform_data.server) }
        "#,
    );
    assert_snapshot!(summary(&plan), @"");
}

#[test]
fn a_block_with_no_instances_is_still_checked() {
    let plan = plan(
        r#"
        resource "terraform_data" "source" {}
        resource "terraform_data" "none" {
          count = 0
          input = terraform_data.source.outptu
        }
        resource "terraform_data" "wrong" {
          count = 0
          input = "a" + 1
        }
        "#,
    );
    assert_snapshot!(summary(&plan), @"");
}

#[test]
fn arguments_are_checked_against_the_schema() {
    let plan = plan(
        r#"
        resource "random_integer" "port" {
          mni = 1
          max = 9
        }
        resource "random_intger" "typo" {}
        "#,
    );
    assert_snapshot!(summary(&plan), @"");
}

#[test]
fn prevent_destroy_refuses_a_replacement() {
    let plan = plan(
        r#"
        #- before/main.tf
        resource "terraform_data" "database" { triggers_replace = 1 }
        #- main.tf
        resource "terraform_data" "database" {
          triggers_replace = 2
          lifecycle { prevent_destroy = true }
        }
        "#,
    );
    assert_snapshot!(summary(&plan), @"");
}

#[test]
fn a_failed_condition_never_shows_a_sensitive_message() {
    let plan = plan(
        r#"
        variable "token" {
          default = "hunter2"
          sensitive = true
          validation {
            condition = length(var.token) > 9
            error_message = "${var.token} is too short."
          }
        }
        "#,
    );
    assert_snapshot!(summary(&plan), @"");
}

#[test]
fn a_huge_count_is_refused() {
    let plan = plan(
        r#"
        resource "terraform_data" "many" { count = 1e9 }
        "#,
    );
    assert_snapshot!(summary(&plan), @"");
}
