//! What planscope cannot know is assumed, listed, and can be set.

use insta::assert_snapshot;
use planscope_terraform::{Options, VariableArgument};

use crate::support::{plan, plan_with, requiring, state, summary};

#[test]
fn without_a_schema_an_update_may_replace() {
    let files = r#"
        resource "acme_disk" "main" { size = «1|2» }
        resource "acme_server" "main" { disk = acme_disk.main.id }
        «|resource "acme_backup" "new" {}»
        «|output "backup" { value = acme_backup.new.anything }»
        "#;
    assert_snapshot!(summary(&plan(files)), @r"
    Create acme_backup.new
    Update acme_disk.main | may replace by size
    NoOp acme_server.main
    Create output.backup = (known after apply)
    Assumed provider hashicorp/acme for [acme_backup.new, acme_disk.main, acme_server.main]
    Assumed existing objects for [acme_server.main]
    ");
}

#[test]
fn a_required_variable_is_an_error() {
    let files = r#"variable "zones" { type = list(string) }"#;
    assert_snapshot!(summary(&plan(files)), @r#"
    Error at main.tf:1: No value for a required variable: The variable "zones" has no default and was given no value.
      Set it in terraform.tfvars, or pass --var=zones=…
    Assumed var.zones for []
    "#);
}

#[test]
fn a_required_variable_can_be_assumed() {
    let options = Options { assume_variables: true, ..Options::default() };
    let files = r#"
        variable "zones" { type = list(string) }
        resource "terraform_data" "subnet" { count = length(var.zones) }
        "#;
    assert_snapshot!(summary(&plan_with(files, &options)), @r"
    Create subnet[0]
    Create subnet[1]
    Create subnet[2]
    Assumed var.zones for [subnet[0], subnet[1], subnet[2]]
    ");
}

#[test]
fn the_user_can_set_what_is_assumed() {
    let assumed = [("module.vpc".into(), r#"{ zones = ["a"] }"#.into())].into();
    let options = Options { assumed, ..Options::default() };
    let files = r#"
        module "vpc" { source = "acme/vpc/aws" }
        resource "terraform_data" "subnet" { for_each = toset(module.vpc.zones) }
        "#;
    assert_snapshot!(summary(&plan_with(files, &options)), @r#"
    Create subnet["a"]
    Assumed module.vpc for [subnet["a"]]
    "#);
}

#[test]
fn a_stand_in_never_fails_a_condition() {
    let files = r#"
        data "acme_image" "latest" {}
        resource "terraform_data" "server" {
          lifecycle {
            precondition {
              condition = data.acme_image.latest.architecture == "arm64"
              error_message = "It does not hold."
            }
          }
        }
        "#;
    assert_snapshot!(summary(&plan(files)), @r"
    Create server
    Unknown server
    Assumed data.acme_image.latest for [server]
    Assumed provider hashicorp/acme for [data.acme_image.latest]
    ");
}

#[test]
fn a_strict_plan_refuses_assumptions() {
    let options = Options { strict: true, ..Options::default() };
    let files = r#"data "acme_image" "latest" {}"#;
    assert_snapshot!(summary(&plan_with(files, &options)), @r"
    Error at -: Assumption in a strict plan: provider hashicorp/acme: planscope has not measured all of it, so an update of what it does not know may replace.
      Drop --strict to plan all the same.
    Error at main.tf:1: Assumption in a strict plan: data.acme_image.latest: Nothing is fetched, so a stand-in takes the place of its result.
      Give its value with --assume, or drop --strict.
    Assumed data.acme_image.latest for []
    Assumed provider hashicorp/acme for [data.acme_image.latest]
    ");
}

#[test]
fn the_objects_of_a_module_that_is_not_here_are_left_alone() {
    let files = r#"
        module "app" { source = "«./m|acme/app/aws»" }
        #- before/m/main.tf
        resource "terraform_data" "inner" {}
        "#;
    assert_snapshot!(summary(&plan(files)), @r"
    Assumed existing objects for []
    Assumed module.app for []
    ");
}

#[test]
fn a_flag_is_the_change_unless_before_needs_it_too() {
    let flags = ["size", "name"].map(|name| VariableArgument::Value { name: name.into(), text: "2".into() });
    let options = Options { variables: flags.into(), ..Options::default() };
    let files = r#"
        #- both/main.tf
        variable "size" { default = "1" }
        variable "name" {}
        resource "terraform_data" "sized" { input = var.size }
        resource "terraform_data" "named" { input = var.name }
        "#;
    assert_snapshot!(summary(&plan_with(files, &options)), @r"
    NoOp named
    Update sized
    Assumed existing objects for []
    ");
}

#[test]
fn another_major_version_turns_schema_errors_into_warnings() {
    let files = requiring("hashicorp/random", "~> 2.0")
        + r#"resource "random_pet" "name" { dropped = true }
             output "dropped" { value = random_pet.name.dropped }"#;
    assert_snapshot!(summary(&plan(&files)), @r#"
    Create random_pet.name
    Create output.dropped = true
    Warning at main.tf:6: Unsupported argument: This block has no argument "dropped". It may be right for the major version of the provider that you ask for, which planscope does not know, so it cannot tell what a change to it does.
      Check it against your version's documentation, or let planscope measure learn that version.
    Assumed provider hashicorp/random for []
    "#);
}

#[test]
fn an_argument_of_another_major_version_may_replace_when_it_changes() {
    let files = r#"
        resource "aws_eip" "same" { classic = true }
        resource "aws_eip" "edited" { classic = «true|false» }
        resource "aws_instance" "nested" {
          root_block_device { old_name = «1|2» }
          old_block { size = 1 }
        }"#;
    let changes = |state: &str| {
        let fixture = requiring("hashicorp/aws", "~> 3.0") + files + state;
        summary(&plan(&fixture)).lines().take(3).collect::<Vec<_>>().join("\n")
    };
    assert_snapshot!(changes(""), @r#"
    Update aws_eip.edited | may replace by classic
    NoOp aws_eip.same
    Update aws_instance.nested | may replace by ["root_block_device.old_name"]
    "#);
    let object = r#"{"attributes": {"id": "a", "classic": true, "unwritten": 1}}"#;
    assert_snapshot!(changes(&state(&[("aws_eip.same", object), ("aws_eip.edited", object)])), @r"
    Update aws_eip.edited | may replace by classic
    NoOp aws_eip.same
    Create aws_instance.nested
    ");
}

#[test]
fn without_a_schema_a_nested_block_may_have_more_attributes() {
    let files = r#"
        resource "acme_cluster" "main" {
          identity { type = "system" }
        }
        output "type" { value = acme_cluster.main.identity[0].type }
        output "principal" { value = acme_cluster.main.identity[0].principal_id }
        "#;
    assert_snapshot!(summary(&plan(files)), @r#"
    Create acme_cluster.main
    Create output.principal = (known after apply)
    Create output.type = "system"
    Assumed provider hashicorp/acme for [acme_cluster.main]
    "#);
}

#[test]
fn a_loop_through_modules_that_are_not_here_is_only_a_warning() {
    let files = r#"
        module "east" {
          source = "acme/vpn/aws"
          peer   = module.west.gateway
        }
        module "west" {
          source = "acme/vpn/aws"
          peer   = module.east.gateway
        }
        "#;
    let plan = plan(files);
    let summaries: Vec<_> =
        plan.diagnostics.iter().map(|found| (found.is_error(), &*found.summary)).collect();
    assert_eq!(summaries, [(false, "Possible cycle through a module that is not here")]);
    assert_eq!(plan.plan_graph.edges().count(), 1);
}

const EDITED_LOOKUP: &str = r#"
    locals { names = { edited = "«old|new»", same = "base" } }
    data "acme_image" "main" {
      for_each = local.names
      name     = each.value
    }
    resource "terraform_data" "server" {
      for_each = local.names
      input    = data.acme_image.main[each.key].id
    }
    "#;

/// The id that each server has before and after, where the lookup is given as `i-2`.
fn image_ids(before_assumed: &[(&str, Option<&str>)]) -> Vec<[Option<String>; 2]> {
    let options = Options {
        assumed: [("data.acme_image.main".into(), r#"{ id = "i-2" }"#.into())].into(),
        before_assumed: before_assumed
            .iter()
            .map(|(key, text)| ((*key).into(), text.map(Into::into)))
            .collect(),
        ..Options::default()
    };
    let plan = plan_with(EDITED_LOOKUP, &options);
    assert!(plan.diagnostics.is_empty(), "{:?}", plan.diagnostics);
    let given_id = |object: &planscope_value::Value| {
        let id = object.as_attributes()?.get("input")?.as_str()?;
        id.starts_with("i-").then(|| id.to_owned())
    };
    plan.changes.iter().map(|change| [&change.before, &change.after].map(given_id)).collect()
}

#[test]
fn a_value_given_once_does_not_hide_an_edit_to_its_data_source() {
    let id = || Some("i-2".to_owned());
    assert_eq!(image_ids(&[]), [[None, id()], [id(), id()]]);
}

#[test]
fn before_can_have_its_own_value_or_keep_its_stand_in() {
    let ids = |before: Option<&str>| vec![[before.map(String::from), Some("i-2".to_owned())]; 2];
    assert_eq!(image_ids(&[("data.acme_image.main", Some(r#"{ id = "i-1" }"#))]), ids(Some("i-1")));
    assert_eq!(image_ids(&[("data.acme_image.main", Some(r#"{ id = "i-2" }"#))]), ids(Some("i-2")));
    assert_eq!(image_ids(&[("data.acme_image.main", None)]), ids(None));
}

#[test]
fn an_object_given_for_a_resource_may_be_partial_whatever_its_name() {
    let assumed = [("acme_local.a".into(), "{ id = \"x\" }".into())].into();
    let options = Options { assumed, ..Options::default() };
    let plan = plan_with("output \"arn\" { value = acme_local.a.arn }", &options);
    assert!(!plan.has_errors(), "{}", summary(&plan));
}
