//! The order of operations in the apply graph. `a -> b` reads "a waits for b".

use insta::assert_snapshot;
use planscope_plan::Mode;
use planscope_terraform::{Flavor, Options};

use crate::support::{apply_order, plan, plan_with, summary};

#[test]
fn a_replaced_chain_is_destroyed_backwards_and_created_forwards() {
    let files = r#"
        resource "terraform_data" "network" { triggers_replace = «1|2» }
        resource "terraform_data" "subnet" { triggers_replace = terraform_data.network.id }
        resource "terraform_data" "server" { input = terraform_data.subnet.id }
        "#;
    assert_snapshot!(apply_order(&plan(files)), @r"
    network (destroy) -> subnet (destroy)
    network -> network (destroy)
    server -> subnet
    subnet -> network
    ");
}

#[test]
fn create_before_destroy_spreads_to_dependencies() {
    let files = r#"
        resource "terraform_data" "network" { triggers_replace = «1|2» }
        resource "terraform_data" "subnet" {
          triggers_replace = terraform_data.network.id
          lifecycle { create_before_destroy = true }
        }
        resource "terraform_data" "server" { triggers_replace = terraform_data.subnet.id }
        "#;
    assert_snapshot!(apply_order(&plan(files)), @r"
    network (destroy deposed) -> subnet (destroy deposed)
    network -> server (destroy)
    server -> subnet
    subnet (destroy deposed) -> server
    subnet -> network
    ");
}

#[test]
fn order_passes_through_what_does_not_change() {
    let files = r#"
        resource "terraform_data" "first" { input = «1|2» }
        resource "terraform_data" "last" {
          input = «1|2»
          depends_on = [terraform_data.middle]
        }
        resource "terraform_data" "middle" { depends_on = [terraform_data.first] }
        "#;
    assert_snapshot!(apply_order(&plan(files)), @"last -> first");
}

#[test]
fn a_literal_key_waits_for_that_instance_alone() {
    let files = r#"
        resource "terraform_data" "disk" { count = 2 }
        resource "terraform_data" "one" { input = terraform_data.disk[0].id }
        resource "terraform_data" "all" { input = terraform_data.disk[*].id }
        "#;
    assert_snapshot!(apply_order(&plan(files)), @r"
    all -> disk[0]
    all -> disk[1]
    one -> disk[0]
    ");
}

const TWO_MODULE_INSTANCES: &str = r#"
    module "app" {
      source = "./m"
      count = 2
    }
    #- m/main.tf
    resource "terraform_data" "disk" {}
    resource "terraform_data" "server" { input = terraform_data.disk.id }
    "#;

#[test]
fn opentofu_orders_each_module_instance_on_its_own() {
    assert_snapshot!(apply_order(&plan(TWO_MODULE_INSTANCES)), @r"
    module.app[0].server -> module.app[0].disk
    module.app[1].server -> module.app[1].disk
    ");
}

#[test]
fn terraform_orders_across_module_instances() {
    let options = Options { flavor: Some(Flavor::Terraform), ..Options::default() };
    assert_snapshot!(apply_order(&plan_with(TWO_MODULE_INSTANCES, &options)), @r"
    module.app[0].server -> module.app[0].disk
    module.app[0].server -> module.app[1].disk
    module.app[1].server -> module.app[0].disk
    module.app[1].server -> module.app[1].disk
    ");
}

#[test]
fn a_destroy_plan_follows_the_dependencies_of_before() {
    let options = Options { mode: Mode::Destroy, ..Options::default() };
    let files = r#"
        #- both/main.tf
        resource "terraform_data" "network" {}
        locals { network = terraform_data.network.id }
        resource "terraform_data" "server" {
          count = 2
          input = local.network
        }
        "#;
    assert_snapshot!(apply_order(&plan_with(files, &options)), @r"
    network (destroy) -> server[0] (destroy)
    network (destroy) -> server[1] (destroy)
    ");
}

#[test]
fn an_edge_between_providers_is_withdrawn_if_it_closes_a_loop() {
    let files = r#"
        resource "terraform_data" "proxy" { triggers_replace = «1|2» }
        resource "tls_private_key" "key" { algorithm = "«ECDSA|ED25519»" }
        provider "tls" {
          proxy { url = "http://${terraform_data.proxy.id}" }
        }
        "#;
    assert_snapshot!(apply_order(&plan(files)), @r"
    proxy -> proxy (destroy)
    tls_private_key.key (destroy) -> proxy
    tls_private_key.key -> tls_private_key.key (destroy)
    ");
}

#[test]
fn actions_run_around_their_resource_in_the_order_written() {
    let files = r#"
        action "local_command" "drain" {
          config { command = "echo" }
        }
        action "local_command" "notify" {
          config { command = "echo" }
        }
        action "local_command" "audit" {
          config { command = "echo" }
        }
        resource "terraform_data" "server" {
          lifecycle {
            action_trigger {
              events = [before_create]
              actions = [action.local_command.drain]
            }
            action_trigger {
              events = [after_create]
              actions = [action.local_command.notify, action.local_command.audit]
            }
          }
        }
        resource "terraform_data" "dns" { input = terraform_data.server.id }
        "#;
    let plan = plan(files);
    assert_snapshot!(summary(&plan), @r"
    Create dns
    Create server
    Invoke action.local_command.drain | BeforeCreate server
    Invoke action.local_command.notify | AfterCreate server
    Invoke action.local_command.audit | AfterCreate server
    ");
    assert_snapshot!(apply_order(&plan), @r"
    action.local_command.audit triggered by server (apply - after) -> action.local_command.notify triggered by server (apply - after)
    action.local_command.notify triggered by server (apply - after) -> server
    dns -> server
    server -> action.local_command.drain triggered by server (apply - before)
    ");
}
