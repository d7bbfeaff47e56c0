//! What planscope cannot know is assumed, listed, and can be set.

use insta::assert_snapshot;
use planscope_terraform::{Options, VariableArgument};

use crate::support::{plan, plan_with, summary};

#[test]
fn without_a_schema_an_update_may_replace() {
    let plan = plan(
        r#"
        #- before/main.tf
        resource "acme_disk" "main" { size = 1 }
        #- main.tf
        resource "acme_disk" "main" { size = 2 }
        resource "acme_backup" "new" {}
        #- both/main.tf
        resource "acme_server" "main" { disk = acme_disk.main.id }
        #- main.tf
        output "backup" { value = acme_backup.new.anything }
        "#,
    );
    assert_snapshot!(summary(&plan), @"");
}

#[test]
fn a_required_variable_is_an_error() {
    let plan = plan(
        r#"
        variable "zones" { type = list(string) }
        "#,
    );
    assert_snapshot!(summary(&plan), @"");
}

#[test]
fn a_required_variable_can_be_assumed() {
    let options = Options { assume_variables: true, ..Options::default() };
    let plan = plan_with(
        r#"
        variable "zones" { type = list(string) }
        resource "terraform_data" "subnet" { count = length(var.zones) }
        "#,
        &options,
    );
    assert_snapshot!(summary(&plan), @"");
}

#[test]
fn the_user_can_set_what_is_assumed() {
    let options = Options {
        assumed: [("module.vpc".into(), r#"{ zones = ["a"] }"#.into())].into(),
        ..Options::default()
    };
    let plan = plan_with(
        r#"
        module "vpc" { source = "acme/vpc/aws" }
        resource "terraform_data" "subnet" { for_each = toset(module.vpc.zones) }
        "#,
        &options,
    );
    assert_snapshot!(summary(&plan), @"");
}

#[test]
fn a_stand_in_never_fails_a_condition() {
    let plan = plan(
        r#"
        data "acme_image" "latest" {}
        resource "terraform_data" "server" {
          lifecycle {
            precondition {
              condition = data.acme_image.latest.architecture == "arm64"
              error_message = "It does not hold."
            }
          }
        }
        "#,
    );
    assert_snapshot!(summary(&plan), @"");
}

#[test]
fn a_strict_plan_refuses_assumptions() {
    let options = Options { strict: true, ..Options::default() };
    let plan = plan_with(
        r#"
        data "acme_image" "latest" {}
        "#,
        &options,
    );
    assert_snapshot!(summary(&plan), @"");
}

#[test]
fn the_objects_of_a_module_that_is_not_here_are_left_alone() {
    let plan = plan(
        r#"
        #- before/main.tf
        module "app" { source = "./m" }
        #- before/m/main.tf
        resource "terraform_data" "inner" {}
        #- main.tf
        module "app" { source = "acme/app/aws" }
        "#,
    );
    assert_snapshot!(summary(&plan), @"");
}

#[test]
fn a_flag_is_the_change_unless_before_needs_it_too() {
    let options = Options {
        variables: ["size", "name"]
            .map(|name| VariableArgument::Value { name: name.into(), text: "2".into() })
            .into(),
        ..Options::default()
    };
    let plan = plan_with(
        r#"
        #- both/main.tf
        variable "size" { default = "1" }
        variable "name" {}
        resource "terraform_data" "sized" { input = var.size }
        resource "terraform_data" "named" { input = var.name }
        "#,
        &options,
    );
    assert_snapshot!(summary(&plan), @"");
}

#[test]
fn another_major_version_turns_schema_errors_into_warnings() {
    let plan = plan(
        r#"
        terraform {
          required_providers {
            random = { source = "hashicorp/random", version = "~> 2.0" }
          }
        }
        resource "random_pet" "name" { dropped = true }
        "#,
    );
    assert_snapshot!(summary(&plan), @"");
}
