//! Which action each instance gets, and why.

use insta::assert_snapshot;
use planscope_plan::Mode;
use planscope_terraform::Options;

use crate::support::{apply_order, plan, plan_with, state, summary};

#[test]
fn an_edit_updates_or_replaces_and_the_unknown_id_spreads() {
    let files = r#"
        resource "terraform_data" "disk" { triggers_replace = «1|2» }
        resource "terraform_data" "label" { input = "«a|b»" }
        resource "terraform_data" "«gone|new»" {}
        resource "terraform_data" "server" { input = terraform_data.disk.id }
        resource "terraform_data" "same" { input = terraform_data.label.id }
        output "disk" { value = terraform_data.disk.id }
        "#;
    assert_snapshot!(summary(&plan(files)), @r"
    DeleteThenCreate disk | The provider cannot make this change in place. | forced by triggers_replace
    Delete gone | Its block is no longer in the configuration.
    Update label
    Create new
    NoOp same
    Update server
    Update output.disk = (known after apply)
    Assumed existing objects for [same]
    ");
}

#[test]
fn each_delete_has_its_reason() {
    let files = r#"
        resource "terraform_data" "counted" { count = «2|1» }
        resource "terraform_data" "keyed" { for_each = toset(«["a", "b"]|["a"]») }
        resource "terraform_data" "switched" { «count = 1|for_each = toset([])» }
        resource "terraform_data" "disabled" {
          «|lifecycle { enabled = false }»
        }
        module "app" {
          source = "./m"
          count = «2|1»
        }
        #- m/main.tf
        resource "terraform_data" "inner" {}
        "#;
    assert_snapshot!(summary(&plan(files)), @r#"
    NoOp counted[0]
    Delete counted[1] | Its index is beyond the new count.
    Delete disabled | Its block is no longer enabled.
    NoOp keyed["a"]
    Delete keyed["b"] | Its key is no longer in for_each.
    Delete switched[0] | Its key no longer fits the block's count or for_each.
    NoOp module.app[0].inner
    Delete module.app[1].inner | The module instance that held it is gone.
    Assumed existing objects for []
    "#);
}

#[test]
fn a_change_of_sensitivity_alone_is_an_update() {
    let files = r#"resource "terraform_data" "secret" { input = «"x"|sensitive("x")» }"#;
    assert_snapshot!(summary(&plan(files)), @r"
    Update secret
    Assumed existing objects for []
    ");
}

#[test]
fn ignored_parts_keep_their_prior_values() {
    let files = r#"
        resource "terraform_data" "key" {
          input = tomap({ a = 1, b = «1|2» })
          «|lifecycle { ignore_changes = [input["b"]] }»
        }
        resource "terraform_data" "all" {
          triggers_replace = «1|2»
          «|lifecycle { ignore_changes = all }»
        }
        resource "terraform_data" "other" {
          input = tomap({ a = «1|2», b = «1|2» })
          «|lifecycle { ignore_changes = [input["b"]] }»
        }
        "#;
    assert_snapshot!(summary(&plan(files)), @r"
    NoOp all
    NoOp key
    Update other
    Assumed existing objects for []
    ");
}

#[test]
fn a_trigger_fires_on_a_change_of_what_it_names() {
    let options = Options { replace: vec!["terraform_data.asked".into()], ..Options::default() };
    let files = r#"
        resource "terraform_data" "source" { input = «1|2» }
        resource "terraform_data" "on_input" {
          lifecycle { replace_triggered_by = [terraform_data.source.input] }
        }
        resource "terraform_data" "on_id" {
          lifecycle { replace_triggered_by = [terraform_data.source.id] }
        }
        resource "terraform_data" "asked" {}
        "#;
    assert_snapshot!(summary(&plan_with(files, &options)), @r"
    DeleteThenCreate asked | You asked for it to be replaced.
    NoOp on_id
    DeleteThenCreate on_input | source changes, and replace_triggered_by names it.
    Update source
    Assumed existing objects for []
    ");
}

#[test]
fn a_data_source_waits_for_a_direct_reference_but_not_through_a_local() {
    let files = r#"
        resource "terraform_data" "name" { input = "main.tf" }
        locals { name = terraform_data.name.input }
        data "local_file" "direct" { filename = terraform_data.name.input }
        data "local_file" "through_local" { filename = local.name }
        data "local_file" "unknown" { filename = terraform_data.name.output }
        "#;
    assert_snapshot!(summary(&plan(files)), @r"
    Read data.local_file.direct | It depends on name, which has yet to change.
    Read data.local_file.unknown | Its arguments are not known until apply.
    Create name
    ");
}

#[test]
fn tainted_and_deposed_objects_come_from_a_state_file() {
    let objects = r#"{"status": "tainted", "attributes": {"id": "new"}},
                     {"deposed": "0000beef", "attributes": {"id": "old"}}"#;
    let state = state(&[("terraform_data.server", objects)]);
    let plan = plan(&format!(r#"resource "terraform_data" "server" {{}}{state}"#));
    assert_snapshot!(summary(&plan), @r"
    DeleteThenCreate server | It is tainted, so it must be replaced.
    Delete server | deposed 0000beef
    ");
    assert_snapshot!(apply_order(&plan), @r"
    server (destroy deposed 0000beef) -> server
    server -> server (destroy)
    ");
}

#[test]
fn a_refresh_changes_outputs_only() {
    let options = Options { mode: Mode::RefreshOnly, ..Options::default() };
    let files = r#"
        resource "terraform_data" "server" { input = «1|2» }
        «|output "input" { value = terraform_data.server.input }»
        "#;
    assert_snapshot!(summary(&plan_with(files, &options)), @r"
    Create output.input = 1
    Assumed existing objects for []
    ");
}

#[test]
fn a_target_takes_its_dependencies_and_their_outputs() {
    let options = Options { targets: vec!["terraform_data.subnet".into()], ..Options::default() };
    let files = r#"
        resource "terraform_data" "network" {}
        resource "terraform_data" "subnet" { input = terraform_data.network.id }
        resource "terraform_data" "server" { input = terraform_data.subnet.id }
        output "subnet" { value = terraform_data.subnet.id }
        output "server" { value = terraform_data.server.id }
        "#;
    assert_snapshot!(summary(&plan_with(files, &options)), @r"
    Create network
    Create subnet
    Create output.subnet = (known after apply)
    Warning at -: Partial plan: Some resources are left out, so this plan may not show all that the configuration calls for.
      -
    ");
}

#[test]
fn an_exclusion_drops_its_dependents() {
    let options = Options { excludes: vec!["terraform_data.subnet".into()], ..Options::default() };
    let files = r#"
        resource "terraform_data" "network" {}
        resource "terraform_data" "subnet" { input = terraform_data.network.id }
        resource "terraform_data" "server" { input = terraform_data.subnet.id }
        "#;
    assert_snapshot!(summary(&plan_with(files, &options)), @r"
    Create network
    Warning at -: Partial plan: Some resources are left out, so this plan may not show all that the configuration calls for.
      -
    ");
}

#[test]
fn cloud_rules_that_probing_cannot_see() {
    let files = r#"
        resource "azurerm_resource_group" "same" {
          name     = "shop"
          location = "«westeurope|West Europe»"
        }
        resource "aws_instance" "arm" {
          ami           = "ami-1"
          instance_type = "«t3.micro|t4g.micro»"
        }
        resource "aws_elasticache_replication_group" "old" {
          replication_group_id       = "cache"
          description                = "cache"
          engine_version             = "6.2"
          transit_encryption_enabled = «false|true»
        }
        "#;
    assert_snapshot!(summary(&plan(files)), @r"
    Update aws_elasticache_replication_group.old | may replace by transit_encryption_enabled
    Update aws_instance.arm | may replace by instance_type
    NoOp azurerm_resource_group.same
    Assumed existing objects for []
    ");
}

#[test]
fn a_dynamic_block_over_a_secret_marks_only_what_uses_it() {
    let files = r#"
        resource "tls_cert_request" "a" {
          private_key_pem = "key"
          dynamic "subject" {
            for_each = sensitive(["shop"])
            content { common_name = subject.value }
          }
        }"#;
    let plan = plan(files);
    let paths: Vec<String> =
        plan.changes[0].after.sensitive_paths().iter().map(ToString::to_string).collect();
    assert_eq!(paths, ["private_key_pem", "subject[0].common_name"]);
}
