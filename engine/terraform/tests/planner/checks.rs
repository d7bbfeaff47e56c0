//! Check blocks and their gate.

use insta::assert_snapshot;
use planscope_plan::Mode;
use planscope_terraform::Options;

use crate::support::{apply_order, plan, plan_with, summary};

#[test]
fn the_gate_waits_for_the_last_changes_and_not_for_destroys() {
    let plan = plan(
        r#"
        #- before/main.tf
        resource "terraform_data" "gone" {}
        #- main.tf
        resource "terraform_data" "network" {}
        resource "terraform_data" "server" { input = terraform_data.network.id }
        resource "terraform_data" "bucket" {}
        check "health" {
          data "local_file" "status" { filename = "main.tf" }
          assert {
            condition = data.local_file.status.content != ""
            error_message = "It does not hold."
          }
        }
        "#,
    );
    assert_snapshot!(summary(&plan), @"");
    assert_snapshot!(apply_order(&plan), @"");
}

#[test]
fn one_gate_serves_all_modules_even_with_no_resources() {
    let plan = plan(
        r#"
        module "app" {
          source = "./m"
          count = 2
        }
        #- m/main.tf
        check "health" {
          data "local_file" "status" { filename = "main.tf" }
          assert {
            condition = data.local_file.status.content != ""
            error_message = "It does not hold."
          }
        }
        "#,
    );
    assert_snapshot!(apply_order(&plan), @"");
}

#[test]
fn there_is_no_gate_without_a_nested_read() {
    let plan = plan(
        r#"
        resource "terraform_data" "server" {}
        data "local_file" "plain" {
          filename = "main.tf"
          depends_on = [terraform_data.server]
        }
        check "health" {
          assert {
            condition = data.local_file.plain.content != ""
            error_message = "It does not hold."
          }
        }
        "#,
    );
    assert_snapshot!(summary(&plan), @"");
    assert_snapshot!(apply_order(&plan), @"");
}

#[test]
fn there_is_no_gate_in_destroy_mode() {
    let options = Options { mode: Mode::Destroy, ..Options::default() };
    let plan = plan_with(
        r#"
        #- both/main.tf
        resource "terraform_data" "network" {}
        resource "terraform_data" "server" { input = terraform_data.network.id }
        check "health" {
          data "local_file" "status" { filename = "main.tf" }
          assert {
            condition = data.local_file.status.content != ""
            error_message = "It does not hold."
          }
        }
        "#,
        &options,
    );
    assert_snapshot!(summary(&plan), @"");
    assert_snapshot!(apply_order(&plan), @"");
}

#[test]
fn a_failed_assertion_or_read_is_a_warning() {
    let plan = plan(
        r#"
        resource "terraform_data" "server" { input = 1 }
        check "size" {
          assert {
            condition = terraform_data.server.input == 2
            error_message = "It does not hold."
          }
        }
        check "health" {
          data "local_file" "status" { filename = "missing.txt" }
          assert {
            condition = data.local_file.status.content != ""
            error_message = "It does not hold."
          }
        }
        "#,
    );
    assert_snapshot!(summary(&plan), @"");
}

#[test]
fn a_nested_data_source_is_visible_only_in_its_check() {
    let plan = plan(
        r#"
        check "health" {
          data "local_file" "status" { filename = "main.tf" }
          assert {
            condition = data.local_file.status.content != ""
            error_message = "It does not hold."
          }
        }
        output "status" { value = data.local_file.status.content }
        "#,
    );
    assert_snapshot!(summary(&plan), @"");
}

#[test]
fn waiting_for_a_module_with_a_nested_read_is_a_cycle() {
    let plan = plan(
        r#"
        module "app" { source = "./m" }
        resource "terraform_data" "server" { depends_on = [module.app] }
        #- m/main.tf
        check "health" {
          data "local_file" "status" { filename = "main.tf" }
          assert {
            condition = data.local_file.status.content != ""
            error_message = "It does not hold."
          }
        }
        "#,
    );
    assert_snapshot!(summary(&plan), @"");
}
