//! Check blocks and their gate.

use insta::assert_snapshot;
use planscope_plan::Mode;
use planscope_terraform::Options;

use crate::support::{apply_order, plan, plan_with, summary};

/// A check with a nested data source.
const HEALTH: &str = r#"
    check "health" {
      data "local_file" "status" { filename = "main.tf" }
      assert {
        condition = data.local_file.status.content != ""
        error_message = "It does not hold."
      }
    }
"#;

#[test]
fn the_gate_waits_for_the_last_changes_and_not_for_destroys() {
    let files = r#"
        #- before/main.tf
        resource "terraform_data" "gone" {}
        #- main.tf
        resource "terraform_data" "network" {}
        resource "terraform_data" "server" { input = terraform_data.network.id }
        resource "terraform_data" "bucket" {}
        "#;
    let plan = plan(&[files, HEALTH].concat());
    assert_snapshot!(summary(&plan), @r"
    Read data.local_file.status | It is nested in a check, so it is read again after the changes.
    Create bucket
    Delete gone | Its block is no longer in the configuration.
    Create network
    Create server
    Pass check.health
    Assumed existing objects for []
    ");
    assert_snapshot!(apply_order(&plan), @r"
    (execute checks) -> bucket
    (execute checks) -> server
    data.local_file.status -> (execute checks)
    server -> network
    ");
}

#[test]
fn one_gate_serves_all_modules_even_with_no_resources() {
    let files = r#"
        module "app" {
          source = "./m"
          count = 2
        }
        #- m/main.tf
        "#;
    assert_snapshot!(apply_order(&plan(&[files, HEALTH].concat())), @r"
    module.app[0].data.local_file.status -> (execute checks)
    module.app[1].data.local_file.status -> (execute checks)
    ");
}

#[test]
fn there_is_no_gate_without_a_nested_read() {
    let files = r#"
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
        "#;
    let plan = plan(files);
    assert_snapshot!(summary(&plan), @r"
    Read data.local_file.plain | It depends on server, which has yet to change.
    Create server
    Unknown check.health
    ");
    assert_snapshot!(apply_order(&plan), @"data.local_file.plain -> server");
}

#[test]
fn there_is_no_gate_in_destroy_mode() {
    let options = Options { mode: Mode::Destroy, ..Options::default() };
    let files = r#"
        #- both/main.tf
        resource "terraform_data" "network" {}
        resource "terraform_data" "server" { input = terraform_data.network.id }
        "#;
    let plan = plan_with(&[files, HEALTH].concat(), &options);
    assert_snapshot!(summary(&plan), @r"
    Delete network
    Delete server
    Unknown check.health
    Assumed existing objects for []
    ");
    assert_snapshot!(apply_order(&plan), @"network (destroy) -> server (destroy)");
}

#[test]
fn a_failed_assertion_or_read_is_a_warning() {
    let files = r#"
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
        "#;
    assert_snapshot!(summary(&plan(files)), @r"
    Read data.local_file.status | It is nested in a check, so it is read again after the changes.
    Create server
    Fail check.health
    Fail check.size
    Warning at main.tf:4: Check failed: It does not hold.
      -
    Warning at main.tf:9: File not found: The workspace does not have missing.txt.
      Add the file, or depend on the resource that writes it.
    ");
}

#[test]
fn a_nested_data_source_is_visible_only_in_its_check() {
    let files = HEALTH.to_owned() + r#"output "status" { value = data.local_file.status.content }"#;
    assert_snapshot!(summary(&plan(&files)), @r#"
    Read data.local_file.status | It is nested in a check, so it is read again after the changes.
    Create output.status = (known after apply)
    Pass check.health
    Error at main.tf:8: Reference to a data source inside a check: data.local_file.status is nested in check "health", and only that check can use it.
      Move the data block out of the check to use it elsewhere.
    "#);
}

#[test]
fn waiting_for_a_module_with_a_nested_read_is_a_cycle() {
    let files = r#"
        module "app" { source = "./m" }
        resource "terraform_data" "server" { depends_on = [module.app] }
        #- m/main.tf
        "#;
    assert_snapshot!(summary(&plan(&[files, HEALTH].concat())), @r"
    Create server
    Read module.app.data.local_file.status | It is nested in a check, so it is read again after the changes.
    Pass module.app.check.health
    Error at main.tf:2: Cycle: Each of these waits for the next, so none can go first: server → module.app → module.app.data.local_file.status → (execute checks) → server.
      A data source in a check is read after every change, so no change may wait for it. Depend on the module's outputs and not on the whole module, or move the check out of it.
    ");
}
