use insta::assert_snapshot;
use planscope_explain::cycles;

use crate::support::Scenario;

const REPLACED: &str = r#"
res image { triggers_replace = «1|2» }
locals { image = res.image.id }
res server {
  triggers_replace = local.image
  lifecycle { create_before_destroy = true }
}
res other {«| input = 1 »}"#;

#[test]
fn two_replacements_wait_for_each_other_in_both_directions() {
    let scenario = Scenario::new(REPLACED);
    let order = |one, other| scenario.read(&scenario.explainer().order(one, other).unwrap());
    assert_snapshot!(
        [
            order("terraform_data.server", "terraform_data.image"),
            order("terraform_data.server", "terraform_data.other"),
            order("local.image", "terraform_data.server"),
        ]
        .concat()
    );
}

#[test]
fn create_before_destroy_names_whom_it_comes_from() {
    assert_snapshot!(Scenario::new(REPLACED).why("res.image"));
}

#[test]
fn the_shortest_loop_is_told() {
    let scenario = Scenario::new(
        "res a { input = res.b.id }\nres b { input = res.c.id }\nres c { input = [res.a.id, res.b.id] }",
    );
    assert_snapshot!(scenario.read(&cycles(&scenario.plan)));
}

#[test]
fn a_loop_through_a_check_appears_only_when_applying() {
    let scenario = Scenario::new(
        r#"
module "monitor" { source = "./monitor" }
res shop { depends_on = [module.monitor] }
#- monitor/main.tf
check "up" {
  data "acme_status" "now" {}
  assert {
    condition     = data.acme_status.now.id != ""
    error_message = "Down."
  }
}"#,
    );
    assert!(scenario.plan.plan_graph.cycles().is_empty());
    assert_snapshot!(scenario.read(&cycles(&scenario.plan)));
}

#[test]
fn a_late_destroy_names_whom_its_setting_came_from() {
    let scenario = Scenario::new(
        "«res image {}\nres server {\ninput = res.image.id\nlifecycle { create_before_destroy = true }\n}|»",
    );
    let answer = scenario.why("res.image");
    assert!(
        answer.contains("inherited from `res.server`") && answer.contains("(before main.tf:4)"),
        "{answer}"
    );
    assert!(!scenario.why("res.server").contains("inherited"));
}
