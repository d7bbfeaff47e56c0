//! Targets, variables and the choice of flavor.

use planscope_plan::{Action, Tool};
use planscope_terraform::{Options, VariableArgument};

use crate::support::{plan, plan_with, summary};

const ESTATE: &str = r#"
resource "terraform_data" "queue" { count = 2 }
module "net" {
  source = "./net"
  count  = 1
}
module "closed" { source = "example/closed/aws" }
#- net/main.tf
resource "terraform_data" "subnet" {}"#;

#[test]
fn an_address_that_matches_nothing_is_named() {
    let complaint = |options: Options| {
        let plan = plan_with(ESTATE, &options);
        let found = plan.diagnostics.iter().find(|it| it.summary.ends_with("matches nothing"));
        found.map(|it| format!("{} {}", it.detail, it.hint.as_deref().unwrap_or_default()))
    };
    let both = |address: &str| {
        let list = vec![address.to_owned()];
        [
            Options { targets: list.clone(), ..Options::default() },
            Options { excludes: list, ..Options::default() },
        ]
        .map(complaint)
    };
    for wrong in ["terraform_data.qeueu", "terraform_data.queue[2]", "module.nte", "module.net[1]"] {
        assert!(both(wrong).iter().all(|it| it.as_ref().is_some_and(|it| it.contains(wrong))), "{wrong}");
    }
    assert!(both("terraform_data.qeueu")[0].as_ref().unwrap().ends_with("\"terraform_data.queue\"?"));
    for right in [
        "terraform_data.queue",
        "terraform_data.queue[1]",
        "module.net",
        "module.net[0].terraform_data.subnet",
        "module.closed",
        "module.closed.aws_vpc.any",
    ] {
        assert_eq!(both(right), [None, None], "{right}");
    }
}

#[test]
fn a_required_variable_that_neither_side_has_is_an_error_and_no_change() {
    let plan = plan(
        "#- both/main.tf\nvariable \"v\" {}\nresource \"terraform_data\" \"a\" { triggers_replace = \"x-${var.v}\" }",
    );
    assert_eq!(plan.diagnostics[0].summary, "No value for a required variable");
    assert_eq!(plan.changes[0].action, Action::NoOp, "{}", summary(&plan));
}

#[test]
fn a_flag_for_both_sides_may_name_a_variable_that_is_new() {
    let fixture = "variable \"new\" {}\n#- before/main.tf\nlocals {}";
    let flag = vec![VariableArgument::Value { name: "new".into(), text: "1".into() }];
    let shared = Options { variables: flag.clone(), before_variables: flag, ..Options::default() };
    assert!(!plan_with(fixture, &shared).has_errors());
    let only_before = Options { variables: Vec::new(), assume_variables: true, ..shared };
    assert!(
        summary(&plan_with(fixture, &only_before)).contains("Before's root module has no variable \"new\"")
    );
}

#[test]
fn the_flavor_follows_the_surest_clue() {
    let lock = |host| format!("\n#- .terraform.lock.hcl\nprovider \"{host}/hashicorp/null\" {{}}");
    let state = |version: &str, host: &str| {
        format!(
            r#"
#- state.json
{{"version": 4, "terraform_version": "{version}", "resources": [{{"mode": "managed", "type": "terraform_data",
  "name": "a", "provider": "provider[\"{host}/builtin/terraform\"]", "instances": []}}]}}"#
        )
    };
    let requiring = |constraint| format!("\n#- v.tf\nterraform {{ required_version = \"{constraint}\" }}");
    let (hashicorp, opentofu) = ("registry.terraform.io", "registry.opentofu.org");
    for (clues, tool) in [
        (lock(hashicorp), Tool::Terraform),
        (lock(opentofu) + &state("1.5.7", hashicorp), Tool::OpenTofu),
        (state("1.9.0", hashicorp), Tool::Terraform),
        (state("1.9.0", "terraform.io"), Tool::OpenTofu),
        (state("1.5.7", "terraform.io"), Tool::Terraform),
        (state("1.14.0", "terraform.io"), Tool::Terraform),
        (state("1.14.0", opentofu), Tool::OpenTofu),
        (requiring("~> 1.5.0"), Tool::Terraform),
        (requiring(">= 1.14"), Tool::Terraform),
        (requiring(">= 1.13"), Tool::OpenTofu),
        ("\nresource \"terraform_data\" \"a\" {\nstore { input = 1 }\n}".into(), Tool::Terraform),
        (
            "\nmodule \"m\" { source = \"./m\" }\n#- m/a.tf\nimport {\nto = a_b.c\nid = 1\n}".into(),
            Tool::Terraform,
        ),
        (requiring(">= 1.3"), Tool::OpenTofu),
        (requiring("< 1.6").replace("v.tf", "before/v.tf"), Tool::Terraform),
        (lock(hashicorp) + "\n#- e.tf\nterraform {\nencryption {}\n}", Tool::OpenTofu),
    ] {
        assert_eq!(plan(&format!("locals {{}}{clues}")).tool(), tool, "{clues}");
    }
}

#[test]
fn a_configuration_of_which_nothing_is_left_needs_no_provider_blocks() {
    let plan = plan(
        r#"# Nothing.
#- before/main.tf
provider "null" { alias = "other" }
resource "null_resource" "a" { provider = null.other }"#,
    );
    assert_eq!((plan.changes[0].action, plan.has_errors()), (Action::Delete, false), "{}", summary(&plan));
}

#[test]
fn an_error_that_both_sides_have_is_no_change() {
    let plan = plan(
        "#- both/main.tf\nlocals { v = 1 + \"x\" }\nresource \"terraform_data\" \"a\" { triggers_replace = local.v }\n\
         resource \"terraform_data\" \"b\" { triggers_replace = terraform_data.a.id }",
    );
    assert!(
        plan.has_errors() && plan.changes.iter().all(|it| it.action == Action::NoOp),
        "{}",
        summary(&plan)
    );
}
