//! The `configuration` of plan JSON. The expected shapes are those of OpenTofu 1.11 and Terraform 1.15.

use serde_json::json;

use crate::support::Project;

const CONFIGURATION: &str = r#"
terraform {
  required_providers {
    random = { source = "hashicorp/random", version = "<9, >=3.0" }
  }
}
provider "random" { alias = "b" }
variable "size" {
  type    = number
  default = null
}
resource "random_pet" "a" {
  count     = 2
  separator = 1 + 2
  prefix    = upper("x")
}
resource "aws_security_group" "g" {
  ingress {
    from_port = 22
    to_port   = 22
    protocol  = "tcp"
  }
  timeouts { create = "1m" }
  depends_on = [module.m]
}
module "m" {
  source    = "./m"
  providers = { random = random.b }
  name      = random_pet.a[0].id
}
output "o" { value = module.m.o }
#- m/main.tf
variable "name" {}
resource "random_pet" "inner" {}
resource "time_static" "t" {}
output "o" { value = var.name }
"#;

#[test]
fn expressions_are_constants_or_references_with_their_prefixes() {
    let root = Project::new(CONFIGURATION).json("plan")["configuration"]["root_module"].take();
    let [group, pet] = [&root["resources"][0], &root["resources"][1]];
    assert_eq!(pet["expressions"], json!({ "prefix": {}, "separator": { "constant_value": 3 } }));
    assert_eq!(pet["count_expression"], json!({ "constant_value": 2 }));
    assert_eq!(group["depends_on"], json!(["module.m"]));
    assert_eq!(group["expressions"]["timeouts"], json!({ "create": { "constant_value": "1m" } }));
    let rule = &group["expressions"]["ingress"]["constant_value"][0];
    assert_eq!((&rule["to_port"], rule.get("cidr_blocks")), (&json!(22), Some(&json!(null))));
    assert_eq!(
        root["module_calls"]["m"]["expressions"]["name"]["references"],
        json!(["random_pet.a[0].id", "random_pet.a[0]", "random_pet.a"])
    );
    assert_eq!(root["outputs"]["o"]["expression"]["references"], json!(["module.m.o", "module.m"]));
}

#[test]
fn a_module_shares_the_providers_that_its_parent_has() {
    let configuration = Project::new(CONFIGURATION).json("plan")["configuration"].take();
    let providers = configuration["provider_config"].as_object().unwrap();
    assert_eq!(providers.keys().collect::<Vec<_>>(), ["aws", "module.m:time", "random", "random.b"]);
    assert_eq!(providers["random.b"]["version_constraint"], ">= 3.0.0, < 9.0.0");
    let inner = &configuration["root_module"]["module_calls"]["m"]["module"]["resources"];
    assert_eq!(
        [&inner[0]["provider_config_key"], &inner[1]["provider_config_key"]],
        ["random.b", "module.m:time"]
    );
}

#[test]
fn only_opentofu_gives_the_type_of_a_variable() {
    let variables = |flavor| {
        Project::new(CONFIGURATION).json(&format!("plan --flavor={flavor}"))["configuration"]["root_module"]["variables"].take()
    };
    assert_eq!(variables("opentofu"), json!({ "size": { "type": "number", "default": null } }));
    assert_eq!(variables("terraform"), json!({ "size": { "default": null } }));
}
