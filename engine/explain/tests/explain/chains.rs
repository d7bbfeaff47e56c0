use insta::assert_snapshot;

use crate::support::Scenario;

#[test]
fn a_replacement_leads_back_through_a_local_and_a_module_to_the_edit() {
    let scenario = Scenario::new(
        r#"
module "net" {
  source = "./net"
  cidr   = "«10.0.0.0/16|10.1.0.0/16»"
}
locals { settings = { name = "web", network = module.net.id } }
res server { triggers_replace = local.settings.network }
output "id" { value = res.server.id }
#- net/main.tf
variable "cidr" {}
res vpc { triggers_replace = var.cidr }
output "id" { value = res.vpc.id }"#,
    );
    assert_snapshot!(scenario.why("res.server"));
    assert!(scenario.why("output.id").contains("- You changed the input `cidr` of `module.net`"));
}

#[test]
fn only_the_part_that_is_used_is_followed() {
    let scenario = Scenario::new(
        r#"
variable "big" { default = «false|true» }
locals {
  sizes = { other = «1|2», small = "s", large = "l" }
  teams = { a = { owner = "«ann|amy»" }, b = { owner = "«bob|ben»" } }
  tags  = merge({ env = "dev" }, { team = "«x|y»" })
}
res picked { input = var.big ? local.sizes.large : local.sizes.small }
res team {
  for_each = local.teams
  input    = each.value.owner
}
res tagged { input = local.tags }"#,
    );
    assert_snapshot!(
        ["res.picked", "res.team[\"b\"]", "res.tagged"].map(|address| scenario.why(address)).concat()
    );
}

#[test]
fn a_module_s_depends_on_defers_a_data_source() {
    let scenario = Scenario::new(
        r#"
res config { input = «1|2» }
module "app" {
  source     = "./app"
  depends_on = [res.config]
}
#- app/main.tf
data "acme_zone" "main" { name = "example" }
res record { triggers_replace = data.acme_zone.main.id }"#,
    );
    assert_snapshot!(scenario.why("module.app.res.record"));
}

#[test]
fn each_unknown_has_its_own_origin() {
    let scenario = Scenario::new(
        r#"
res a {}
resource "acme_ip" "b" { count = 2 }
res user { input = { one = res.a.id, two = acme_ip.b[1].address, time = timestamp(), known = 1 } }"#,
    );
    assert_snapshot!(scenario.why("res.user"));
    assert!(scenario.why("res.user.input.known").contains("It is known already: `1`"));
}

#[test]
fn a_value_that_rests_on_a_stand_in_is_not_called_known() {
    let scenario = Scenario::new("data \"acme_zone\" \"a\" {}\nres a { input = data.acme_zone.a.id }");
    assert!(scenario.why("res.a.input").contains("here it is made up"));
}

#[test]
fn an_invalid_count_leads_to_what_it_waits_for() {
    let scenario = Scenario::new("res a {}\nlocals { n = length(res.a.id) }\nres b { count = local.n }");
    assert_snapshot!(scenario.why("res.b"));
}

#[test]
fn instances_that_come_and_go_lead_to_the_collection() {
    let scenario = Scenario::new(
        r#"
variable "users" {}
module "user" {
  source   = "./user"
  for_each = var.users
}
res seat { count = length(var.users) }
#- terraform.tfvars
users = { ann = 1«, bob = 2|» }
#- user/main.tf
res account {}"#,
    );
    assert_snapshot!(scenario.why("res.seat[1]") + &scenario.why("module.user"));
}

#[test]
fn a_trigger_and_a_nested_block_lead_to_their_lines() {
    let scenario = Scenario::new(
        r#"
resource "acme_firewall" "a" {
  rule { port = 80 }
  rule { port = «443|8443» }
}
res b {
  lifecycle { replace_triggered_by = [acme_firewall.a] }
}"#,
    );
    assert_snapshot!(scenario.why("res.b"));
}

#[test]
fn against_a_state_file_nothing_is_called_an_edit() {
    let state = r#"{"version":4,"resources":[{"mode":"managed","type":"terraform_data","name":"a",
        "provider":"provider[\"terraform.io/builtin/terraform\"]","instances":[{"attributes":
        {"id":"1","input":null,"output":null,"triggers_replace":{"value":"old","type":"string"}}}]}]}"#;
    let fixture = "variable \"v\" { default = \"new\" }\nres a { triggers_replace = var.v }";
    assert_snapshot!(Scenario::against_state(fixture, state).why("res.a"));
}

#[test]
fn without_the_old_source_a_chain_still_starts_at_the_edited_line() {
    let scenario = Scenario::new(
        r#"
variable "settings" {}
variable "team" { default = "web" }
locals { name = "${var.team}-${var.settings.env}" }
res named { triggers_replace = "${local.name}-logs" }
res literal { input = "${var.team}-«a|b»" }
res subnet { input = cidrsubnet(var.settings.cidr, 8, 1) }
res node { count = «3|1» }
res balancer { input = res.node[*].id }
#- terraform.tfvars
settings = {
  cidr = "10.«0|1».0.0/16"
  env  = "«dev|prod»"
}"#,
    )
    .without_old_source();
    assert_snapshot!(
        ["res.named", "res.literal", "res.subnet", "res.balancer"].map(|it| scenario.why(it)).concat()
    );
}

#[test]
fn what_a_provider_fills_in_leads_to_the_provider_s_block() {
    let scenario = Scenario::new(
        r#"
locals { region = "eu-west-«1|2»" }
provider "aws" {
  region = "eu-west-1"
  default_tags {
    tags = { Team = "«web|shop»" }
  }
}
provider "aws" {
  alias  = "far"
  region = local.region
}
module "store" { source = "./store" }
resource "aws_sqs_queue" "far" { provider = aws.far }
#- store/main.tf
resource "aws_sqs_queue" "near" {}"#,
    );
    assert_snapshot!(scenario.why("aws_sqs_queue.far") + &scenario.why("module.store"));
}

#[test]
fn a_move_an_import_and_a_removal_lead_to_their_blocks() {
    let scenario = Scenario::new(
        r#"
res «old|new» {}
«res kept {}|res adopted { count = 2 }»
res counted {«| count = 2 »}
«|moved {
  from = res.old
  to   = res.new
}
import {
  to = res.adopted[0]
  id = "a"
}
import {
  to = res.adopted[1]
  id = "b"
}
removed {
  from = res.kept
  lifecycle { destroy = false }
}»"#,
    );
    assert_snapshot!(
        ["res.new", "res.adopted[1]", "res.kept", "res.counted"].map(|it| scenario.why(it)).concat()
    );
}

#[test]
fn a_long_chain_keeps_both_ends() {
    let links: String =
        (1..3000).map(|n| format!("res n{n} {{ triggers_replace = res.n{}.id }}\n", n - 1)).collect();
    let answer = Scenario::new(&format!("res n0 {{ triggers_replace = «1|2» }}\n{links}")).why("res.n2999");
    let lines: Vec<&str> = answer.lines().collect();
    assert_eq!(lines[1], "- You changed `triggers_replace` of `res.n0` from `1` to `2`. (main.tf:1)");
    assert_eq!(lines[21], "- It goes on like this for 8961 more steps.");
    assert!(lines[39].contains("`res.n2999` is replaced"), "{answer}");
}
