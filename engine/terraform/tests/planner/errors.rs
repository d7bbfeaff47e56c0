//! Bad input gives one clear error, and all that can still be planned.

use insta::assert_snapshot;

use crate::support::{place, plan, summary};

#[test]
fn a_cycle_names_its_members_in_order() {
    let files = r#"
        resource "terraform_data" "web" { input = local.database }
        locals { database = terraform_data.database.id }
        resource "terraform_data" "database" { input = terraform_data.web.id }
        "#;
    assert_snapshot!(summary(&plan(files)), @r"
    Create database
    Create web
    Error at main.tf:2: Cycle: Each of these waits for the next, so none can go first: local.database → database → web → local.database.
      Remove one of these references, or move the part that needs the other into a block of its own.
    ");
}

#[test]
fn an_undeclared_name_gets_a_suggestion_and_a_stand_in() {
    let files = r#"
        variable "region" { default = "eu" }
        resource "terraform_data" "server" { input = var.regoin }
        "#;
    assert_snapshot!(summary(&plan(files)), @r#"
    Create server
    Error at main.tf:2: Reference to an undeclared variable: var.regoin is not declared in the root module.
      Did you mean "var.region"?
    Assumed var.regoin for [server]
    "#);
}

#[test]
fn a_missing_file_of_variables_is_one_error() {
    let uses = r#"resource "terraform_data" "server" { input = [var.a, var.b, var.c, var.d, var.e, var.a] }"#;
    let errors = |text: &str| summary(&plan(text)).lines().filter(|line| line.starts_with("Error")).count();
    assert_eq!(errors(uses), 1);
    assert!(summary(&plan(uses)).contains(
        "The file that declares the variables is missing: There are references to 5 variables in the root module, \
         such as var.a, but it declares none.\n  Add it. It is usually called variables.tf."
    ));
    assert_eq!(errors(&uses.replace("var.", "local.")), 1);
    assert_eq!(errors(&uses.replace("var.e", "1")), 5);
    assert_eq!(errors(&format!("variable \"other\" {{ default = 1 }}\n{uses}")), 6);
}

#[test]
fn a_syntax_error_has_no_followers() {
    let files = r#"
        resource "terraform_data" "server" { input = terraform_data.network.id }
        resource "terraform_data" "network" { input = [1 2] }
        "#;
    assert_snapshot!(summary(&plan(files)), @r#"
    Create network
    Create server
    Error at main.tf:2: Missing comma or closing bracket: Expected "," or "]", but found a number.
      -
    "#);
}

#[test]
fn an_unknown_count_leaves_one_ghost_and_no_echo() {
    let files = r#"
        resource "terraform_data" "source" {}
        resource "terraform_data" "server" { count = length(terraform_data.source.id) }
        resource "terraform_data" "user" { count = length(terraform_data.server) }
        "#;
    assert_snapshot!(summary(&plan(files)), @r"
    Create server | ghost
    Create source
    Create user | ghost
    Error at main.tf:2: Invalid count: count decides which instances to plan, but it depends on source.id, which is known only after apply.
      Base it on something that is known now, such as a variable, or apply that first with --target.
    ");
}

#[test]
fn a_block_with_no_instances_is_still_checked() {
    let files = r#"
        resource "terraform_data" "source" {}
        resource "terraform_data" "none" {
          count = 0
          input = terraform_data.source.outptu
        }
        resource "terraform_data" "wrong" {
          count = 0
          input = "a" + 1
        }
        "#;
    assert_snapshot!(summary(&plan(files)), @r#"
    Create source
    Error at main.tf:4: Unsupported attribute: terraform_data has no attribute "outptu".
      Did you mean "output"?
    Error at main.tf:8: Invalid operand: This operand does not fit: a number is required, but this string does not hold a decimal number in range.
      Use length() for the size of a collection, and "${a}${b}" to join strings.
    "#);
}

#[test]
fn arguments_are_checked_against_the_schema() {
    let files = r#"
        resource "random_integer" "port" {
          mni = 1
          max = 9
        }
        resource "random_intger" "typo" {}
        "#;
    assert_snapshot!(summary(&plan(files)), @r#"
    Create random_integer.port
    Create random_intger.typo
    Error at main.tf:1: Missing required argument: This block needs "min".
      Add min = ….
    Error at main.tf:2: Unsupported argument: This block has no argument "mni".
      Did you mean "min"?
    Error at main.tf:5: Unknown resource type: The provider random 3.9.0 has no resource type "random_intger".
      Did you mean "random_integer"?
    "#);
}

#[test]
fn prevent_destroy_refuses_a_replacement() {
    let files = r#"
        resource "terraform_data" "database" {
          triggers_replace = «1|2»
          «|lifecycle { prevent_destroy = true }»
        }
        "#;
    assert_snapshot!(summary(&plan(files)), @r"
    DeleteThenCreate database | The provider cannot make this change in place. | forced by triggers_replace
    Error at main.tf:1: Instance cannot be destroyed: database would be destroyed, but its block sets prevent_destroy.
      Undo the change that destroys or replaces it, or remove prevent_destroy.
    Assumed existing objects for []
    ");
}

#[test]
fn a_failed_condition_never_shows_a_sensitive_message() {
    let files = r#"
        variable "token" {
          default = "hunter2"
          sensitive = true
          validation {
            condition = length(var.token) > 9
            error_message = "${var.token} is too short."
          }
        }
        "#;
    assert_snapshot!(summary(&plan(files)), @r"
    Fail var.token
    Error at main.tf:1: Invalid value for variable: The error message is not shown, as it holds a sensitive value.
      -
    ");
}

#[test]
fn a_huge_count_is_refused() {
    let files = r#"resource "terraform_data" "many" { count = 1e9 }"#;
    assert_snapshot!(summary(&plan(files)), @r"
    Create many | ghost
    Error at main.tf:1: Too many instances: planscope plans at most 200,000 instances of resources and modules.
      Try a smaller count or for_each.
    ");
}

#[test]
fn a_value_without_its_quotes_is_not_also_missing() {
    let plan = plan("variable \"region\" {}\n#- terraform.tfvars\nregion = north");
    let places: Vec<_> = plan.diagnostics.iter().map(|found| place(&plan, found.span)).collect();
    assert_eq!(places, ["terraform.tfvars:1"]);
}

#[test]
fn only_null_may_be_written_for_what_the_provider_sets() {
    let errors =
        |value: &str| plan(&format!("resource \"random_pet\" \"a\" {{ id = {value} }}")).diagnostics.len();
    assert_eq!([errors("null"), errors("\"name\"")], [0, 1]);
}

#[test]
fn each_mistake_in_a_provisioner_is_reported_once() {
    let files = r#"
        resource "terraform_data" "a" {
          provisioner "local-exec" { comand = "x" }
          provisioner "chef" {}
          provisioner "local-exec" { command = upper() }
        }
        "#;
    let plan = plan(files);
    let places: Vec<_> = plan.diagnostics.iter().map(|it| place(&plan, it.span)).collect();
    assert_eq!(places, ["main.tf:2", "main.tf:2", "main.tf:3", "main.tf:4"]);
}

#[test]
fn an_undeclared_name_in_a_dynamic_block_counts_only_once_that_has_an_element() {
    let has_errors = |for_each: &str| {
        let files = format!(
            r#"resource "terraform_data" "later" {{}}
            resource "aws_launch_template" "a" {{
              dynamic "license_specification" {{
                for_each = {for_each}
                content {{ license_configuration_arn = misspelt.value.arn }}
              }}
            }}"#
        );
        plan(&files).has_errors()
    };
    assert_eq!(["[]", "split(\",\", terraform_data.later.id)", "[1]"].map(has_errors), [false, false, true]);
}
