//! Rules that the comparison on random configurations brought to light. Each expected value is the real tool's.

use planscope_plan::{Mode, Plan};
use planscope_terraform::{Flavor, Options};

use crate::support::{apply_order, plan_with, state};

fn options(flavor: Flavor) -> Options {
    Options { flavor: Some(flavor), ..Options::default() }
}

fn opentofu(files: &str) -> Plan {
    plan_with(files, &options(Flavor::OpenTofu))
}

fn terraform(files: &str) -> Plan {
    plan_with(files, &options(Flavor::Terraform))
}

fn targeting(addresses: &[&str]) -> Options {
    Options { targets: addresses.iter().map(ToString::to_string).collect(), ..options(Flavor::OpenTofu) }
}

fn excluding(address: &str) -> Options {
    Options { excludes: vec![address.into()], ..options(Flavor::OpenTofu) }
}

fn actions(plan: &Plan) -> Vec<String> {
    assert!(!plan.has_errors(), "{:?}", plan.diagnostics);
    let lines = plan.changes.iter().map(|change| {
        let mut words = vec![format!("{:?} {}", change.action, change.address)];
        words.extend(change.previous_address.iter().map(|previous| format!("from {previous}")));
        let reason = change.reason.iter().map(|reason| format!("{reason:?}"));
        words.extend(reason.filter_map(|reason| reason.split(' ').next().map(String::from)));
        words.join(" ").replace("terraform_data.", "")
    });
    let mut lines: Vec<String> = lines.collect();
    lines.sort();
    lines
}

fn order(plan: &Plan) -> Vec<String> {
    let mut lines: Vec<String> = apply_order(plan).lines().map(String::from).collect();
    lines.sort();
    lines
}

#[test]
fn a_deferred_data_source_moves_like_a_resource() {
    let files = r#"
        #- before/main.tf
        data "null_data_source" "d" {}
        #- main.tf
        resource "terraform_data" "a" {}
        data "null_data_source" "d" {
          count = 1
          depends_on = [terraform_data.a]
        }
        "#;
    assert_eq!(
        actions(&opentofu(files)),
        ["Create a", "Read data.null_data_source.d[0] from data.null_data_source.d DependencyPending"]
    );
}

#[test]
fn a_trigger_that_fires_is_reported_on_a_create() {
    let files = r#"
        resource "terraform_data" "a" { input = «1|2» }
        «|resource "terraform_data" "b" {
          lifecycle { replace_triggered_by = [terraform_data.a] }
        }»
        "#;
    assert_eq!(actions(&opentofu(files)), ["Create b Triggered", "Update a"]);
}

#[test]
fn a_modules_depends_on_defers_a_read_for_all_behind_it() {
    let files = r#"
        resource "terraform_data" "a" { input = «1|2» }
        resource "terraform_data" "b" { depends_on = [terraform_data.a] }
        module "m" {
          source = "./m"
          depends_on = [terraform_data.b]
        }
        #- m/main.tf
        data "null_data_source" "d" {}
        "#;
    assert_eq!(
        actions(&opentofu(files)),
        ["NoOp b", "Read module.m.data.null_data_source.d DependencyPending", "Update a"]
    );
}

#[test]
fn a_key_in_a_modules_depends_on_defers_a_read_only_in_terraform() {
    let files = r#"
        resource "terraform_data" "a" { count = 1 }
        module "m" {
          source = "./m"
          depends_on = [terraform_data.a[0]]
        }
        #- m/main.tf
        data "null_data_source" "d" {}
        "#;
    assert_eq!(actions(&opentofu(files)), ["Create a[0]"]);
    assert_eq!(
        actions(&terraform(files)),
        ["Create a[0]", "Read module.m.data.null_data_source.d DependencyPending"]
    );
}

#[test]
fn removing_count_from_a_module_moves_it_only_in_opentofu() {
    let files = r#"
        module "m" {
          source = "./m"
          «count = 1|»
        }
        #- m/main.tf
        resource "terraform_data" "a" {}
        "#;
    assert_eq!(actions(&opentofu(files)), ["NoOp module.m.a from module.m[0].a"]);
    assert_eq!(actions(&terraform(files)), ["Create module.m.a", "Delete module.m[0].a NoModule"]);
}

#[test]
fn a_move_into_a_module_comes_before_that_modules_move() {
    let files = r#"
        #- before/main.tf
        resource "terraform_data" "b" {}
        module "m" { source = "./m" }
        #- main.tf
        module "n" { source = "./m" }
        moved {
          from = module.m
          to = module.n
        }
        moved {
          from = terraform_data.b
          to = module.m.terraform_data.b
        }
        #- both/m/main.tf
        resource "terraform_data" "a" {}
        #- m/main.tf
        resource "terraform_data" "b" {}
        "#;
    assert_eq!(actions(&opentofu(files)), ["NoOp module.n.a from module.m.a", "NoOp module.n.b from b"]);
}

#[test]
fn create_before_destroy_does_not_spread_from_outside_the_targets() {
    let files = r#"
        resource "terraform_data" "a" { triggers_replace = «1|2» }
        «|resource "terraform_data" "b" {
          input = terraform_data.a.id
          lifecycle { create_before_destroy = true }
        }»
        "#;
    let plan = plan_with(files, &targeting(&["terraform_data.a"]));
    assert_eq!(actions(&plan), ["DeleteThenCreate a CannotUpdate"]);
}

#[test]
fn a_block_without_instances_leaves_no_create_before_destroy_in_the_state() {
    let files = r#"
        #- before/main.tf
        resource "terraform_data" "a" {}
        resource "terraform_data" "b" { input = terraform_data.a.id }
        resource "terraform_data" "none" {
          count = 0
          input = terraform_data.a.id
          lifecycle { create_before_destroy = true }
        }
        #- main.tf
        resource "terraform_data" "b" {}
        "#;
    assert_eq!(order(&opentofu(files)), ["b -> a (destroy)"]);
}

#[test]
fn an_unused_module_variable_orders_nothing_in_opentofu() {
    let files = r#"
        resource "terraform_data" "a" {}
        module "m" {
          source = "./m"
          unused = terraform_data.a.id
        }
        resource "terraform_data" "b" { depends_on = [module.m] }
        #- m/main.tf
        variable "unused" {}
        "#;
    assert_eq!(order(&opentofu(files)), [] as [&str; 0]);
    assert_eq!(order(&terraform(files)), ["b -> a"]);
}

#[test]
fn a_target_applies_only_the_instances_that_it_waits_for() {
    let files = r#"
        resource "terraform_data" "root" {}
        resource "terraform_data" "a" {
          count = 2
          input = terraform_data.root.id
        }
        resource "terraform_data" "b" { input = terraform_data.a[0].id }
        "#;
    let plan = plan_with(files, &targeting(&["terraform_data.b"]));
    assert_eq!(order(&plan), ["a[0] -> root", "b -> a[0]"]);
    assert!(plan.diagnostics.iter().any(|warning| warning.summary == "Planned but not applied"));
}

#[test]
fn excluding_an_instance_drops_the_nested_reads() {
    let files = r#"
        resource "terraform_data" "root" {}
        resource "terraform_data" "a" {
          count = 2
          input = terraform_data.root.id
        }
        check "c" {
          data "null_data_source" "d" {}
          assert {
            condition = data.null_data_source.d.id != ""
            error_message = "No id."
          }
        }
        "#;
    let plan = plan_with(files, &excluding("terraform_data.a[1]"));
    assert_eq!(order(&plan), ["a[0] -> root"]);
    assert!(plan.diagnostics.iter().any(|warning| warning.summary == "Planned but not applied"));
}

#[test]
fn a_module_without_a_key_is_independent_of_its_keyed_instances() {
    let files = r#"
        module "m" {
          source = "./m"
          «|for_each = toset(["k"])»
        }
        #- m/main.tf
        resource "terraform_data" "a" {}
        resource "terraform_data" "b" { input = terraform_data.a.id }
        "#;
    assert_eq!(
        order(&opentofu(files)),
        ["module.m.a (destroy) -> module.m.b (destroy)", "module.m[\"k\"].b -> module.m[\"k\"].a"]
    );
}

#[test]
fn terraform_does_not_put_a_forget_off_for_create_before_destroy() {
    let files = r#"
        #- before/main.tf
        resource "terraform_data" "a" { input = 1 }
        resource "terraform_data" "b" {
          input = terraform_data.a.id
          lifecycle { create_before_destroy = true }
        }
        #- main.tf
        resource "terraform_data" "a" { input = 2 }
        removed {
          from = terraform_data.b
          lifecycle { destroy = false }
        }
        "#;
    assert_eq!(order(&terraform(files)), ["a -> b (forget)"]);
}

#[test]
fn opentofu_forgets_between_the_start_and_the_end_of_a_module() {
    let files = r#"
        #- before/main.tf
        module "m" { source = "./m" }
        #- before/m/main.tf
        resource "terraform_data" "old" {}
        #- main.tf
        resource "terraform_data" "a" {}
        module "m" {
          source = "./m"
          depends_on = [terraform_data.a]
        }
        resource "terraform_data" "b" { depends_on = [module.m] }
        #- m/main.tf
        removed {
          from = terraform_data.old
          lifecycle { destroy = false }
        }
        "#;
    assert_eq!(order(&opentofu(files)), ["b -> module.m.old (forget)", "module.m.old (forget) -> a"]);
}

#[test]
fn the_end_of_a_module_waits_for_every_instance_in_it() {
    let files = r#"
        module "m" { source = "./m" }
        resource "terraform_data" "b" { depends_on = [module.m] }
        #- m/main.tf
        resource "terraform_data" "a" { count = 2 }
        "#;
    assert_eq!(order(&opentofu(files)), ["b -> module.m.a[0]", "b -> module.m.a[1]"]);
}

#[test]
fn a_nested_read_made_while_planning_holds_no_destroy_back() {
    let files = r#"
        resource "terraform_data" "a" {
          triggers_replace = «1|2»
          lifecycle { create_before_destroy = true }
        }
        locals { known = terraform_data.a.triggers_replace }
        check "c" {
          data "null_data_source" "d" { inputs = { known = local.known } }
          assert {
            condition = data.null_data_source.d.id != ""
            error_message = "No id."
          }
        }
        "#;
    assert_eq!(
        order(&opentofu(files)),
        ["(execute checks) -> a", "a (destroy deposed) -> a", "data.null_data_source.d -> (execute checks)"]
    );
}

#[test]
fn an_output_of_a_module_that_is_off_falls_back_at_once() {
    let files = r#"
        module "m" {
          source = "./m"
          lifecycle { enabled = false }
        }
        data "null_data_source" "d" { inputs = { value = try(module.m.out, "off") } }
        resource "terraform_data" "a" {}
        #- m/main.tf
        resource "terraform_data" "inner" {}
        output "out" { value = terraform_data.inner.id }
        "#;
    assert_eq!(actions(&opentofu(files)), ["Create a"]);
}

#[test]
fn a_targeted_destroy_spares_the_other_instances_of_a_module() {
    let files = r#"
        #- both/main.tf
        module "m" {
          source = "./m"
          count = 2
        }
        #- both/m/main.tf
        resource "terraform_data" "a" {}
        resource "terraform_data" "b" { input = terraform_data.a.id }
        "#;
    let plan =
        plan_with(files, &Options { mode: Mode::Destroy, ..targeting(&["module.m[1].terraform_data.a"]) });
    assert_eq!(actions(&plan), ["Delete module.m[1].a", "Delete module.m[1].b"]);
}

#[test]
fn an_excluded_data_source_spares_nothing_from_a_destroy() {
    let files = r#"
        #- both/main.tf
        resource "terraform_data" "a" {}
        data "null_data_source" "d" { inputs = { id = terraform_data.a.id } }
        "#;
    let plan = plan_with(files, &Options { mode: Mode::Destroy, ..excluding("data.null_data_source.d") });
    assert_eq!(actions(&plan), ["Delete a"]);
}

#[test]
fn references_still_see_a_surplus_instance_that_is_not_targeted() {
    let files = r#"
        resource "terraform_data" "a" { count = «2|1» }
        resource "terraform_data" "b" { input = length(terraform_data.a) }
        "#;
    let plan = plan_with(files, &targeting(&["terraform_data.a[0]", "terraform_data.b"]));
    assert_eq!(actions(&plan), ["NoOp a[0]", "NoOp b"]);
}

#[test]
fn a_trigger_outranks_a_taint_as_the_reason() {
    let files = r#"
        resource "terraform_data" "a" {}
        resource "terraform_data" "b" {
          lifecycle { replace_triggered_by = [terraform_data.a] }
        }
        "#;
    let tainted = |id| format!(r#"{{ "status": "tainted", "attributes": {{ "id": "{id}" }} }}"#);
    let state = state(&[("terraform_data.a", &tainted(1)), ("terraform_data.b", &tainted(2))]);
    let plan = opentofu(&format!("{files}{state}"));
    assert_eq!(actions(&plan), ["DeleteThenCreate a Tainted", "DeleteThenCreate b Triggered"]);
}
