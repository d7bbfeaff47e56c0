use std::sync::Arc;

use planscope_address::ConfigResource;
use planscope_config::{Callee, LoadOptions, VersionConstraint, load};
use planscope_eval::Flavor;
use planscope_syntax::{MemoryFiles, Side, Sources};

use crate::fixture::Loaded;

#[test]
fn a_folder_that_is_called_twice_is_read_once() {
    let loaded = Loaded::valid(
        "module \"a\" { source = \"./m\" }\nmodule \"b\" { source = \"./x/../m/\" }\n#- m/main.tf\n",
    );
    let [_, a, b] = loaded.configuration.modules.as_slice() else { panic!() };
    assert!(Arc::ptr_eq(&a.module, &b.module));
    assert_eq!((b.path.to_string().as_str(), b.folder.as_str()), ("module.b", "m"));
}

#[test]
fn sources_may_use_variables_and_locals_through_several_modules() {
    let fixture = r#"
variable "kind" { default = "wrong" }
module "outer" {
  source = "./outer"
  kind   = var.kind
  late   = a.b.id
}
#- terraform.tfvars
kind = "inner"
#- outer/main.tf
variable "kind" {}
variable "late" {}
locals { source = "../${var.kind}" }
module "inner" { source = local.source }
#- inner/main.tf
"#;
    assert_eq!(Loaded::valid(fixture).configuration.modules[2].folder, "inner");
    assert_eq!(Loaded::new(fixture, Flavor::Terraform).summaries(), ["Value not known before planning"]);
    let constant =
        fixture.replace("{ default = \"wrong\" }", "{}").replace("\"kind\" {}", "\"kind\" { const = true }");
    assert_eq!(Loaded::new(&constant, Flavor::Terraform).report(), "");
}

#[test]
fn a_remote_module_is_read_only_if_the_download_still_fits() {
    let load = |version: &str| {
        let fixture = r#"module "vpc" {
  source  = "acme/vpc/aws"
  version = "VERSION"
}
module "git" { source = "git@example.com:acme/x.git" }
#- .terraform/modules/modules.json
{"Modules": [{"Key": "vpc", "Source": "example.com/acme/vpc/aws", "Version": "5.1.0", "Dir": ".terraform/modules/vpc"}]}
#- .terraform/modules/vpc/main.tf
"#;
        Loaded::new(&fixture.replace("VERSION", version), Flavor::OpenTofu)
    };
    let current = load("~> 5.0");
    assert_eq!(current.report(), "");
    assert_eq!(current.configuration.modules[1].folder, ".terraform/modules/vpc");
    assert!(matches!(current.configuration.root().callees["git"], Callee::Remote(_)));
    let outdated = load("~> 6.0");
    assert_eq!(outdated.summaries(), ["Outdated module"]);
    assert!(matches!(outdated.configuration.root().callees["vpc"], Callee::Remote(_)));
}

#[test]
fn attached_files_stand_for_a_remote_module() {
    let fixture = r#"module "cluster" { source = "acme/cluster/aws" }
#- attached/cluster/main.tf
module "key" { source = "acme/key/aws" }
#- attached/cluster.key/main.tf
"#;
    let loaded = Loaded::new(fixture, Flavor::OpenTofu);
    let folders: Vec<&str> = loaded.configuration.modules.iter().map(|node| node.folder.as_str()).collect();
    assert_eq!(folders, ["", "attached/cluster", "attached/cluster.key"]);
}

#[test]
fn line_ends_that_change_the_meaning_get_a_warning() {
    let summaries = |text: &str| {
        let files: MemoryFiles = [("main.tf", text)].into_iter().collect();
        let (_, found) = load(&files, Side::After, &mut Sources::default(), &LoadOptions::default());
        found.into_iter().map(|diagnostic| diagnostic.summary).collect::<Vec<_>>()
    };
    assert_eq!(
        summaries("locals {\r\n  a = <<-EOT\r\n  x\r\n  EOT\r\n}\r\n"),
        ["Heredoc with Windows line ends"]
    );
    assert!(summaries("locals {\r\n  a = \"<<x\"\r\n}\r\n").is_empty());
    assert_eq!(summaries("# Title\rlocals {\r  a = 1\r}\r"), ["Lines that end in CR"]);
    assert!(summaries("locals {}\r\n").is_empty());
}

#[test]
fn version_constraints() {
    let allowed = |text| {
        let constraint = VersionConstraint::parse(text).unwrap();
        let versions = ["1.1.9", "1.2.0", "1.2.5", "1.3.0", "2.0.0"];
        String::from_iter(versions.map(|it| if constraint.allows(it) { 'y' } else { '-' }))
    };
    assert_eq!(
        ["~> 1.2", "~> 1.2.0", "v1.2", "> 1.1.9, != 1.3, <= 2"].map(allowed),
        ["-yyy-", "-yy--", "-y---", "-yy-y"]
    );
    assert_eq!(VersionConstraint::parse("latest"), None);
}

#[test]
fn modules_that_double_at_each_level_meet_the_limit() {
    let calls = |level| {
        format!("module \"a\" {{ source = \"../{level}\" }}\nmodule \"b\" {{ source = \"../{level}\" }}\n")
    };
    let levels: String = (0..40).map(|level| format!("#- {level}/main.tf\n{}", calls(level + 1))).collect();
    let loaded = Loaded::new(&format!("module \"a\" {{ source = \"./0\" }}\n{levels}"), Flavor::OpenTofu);
    assert_eq!(loaded.summaries(), ["Configuration too large"]);
}

#[test]
fn providers_are_passed_or_inherited() {
    let loaded = Loaded::valid(
        r#"
provider "a" {
  alias    = "each"
  for_each = var.regions
}
module "m" {
  source    = "./m"
  providers = { a = a.each["eu"] }
}
#- m/main.tf
module "n" { source = "./n" }
provider "own" { setting = 1 }
#- m/n/main.tf
resource "a_x" "r" {}
resource "b_x" "r" {}
resource "own_x" "r" {}
"#,
    );
    let resolved = |name: &str| {
        let address: ConfigResource = format!("module.m.module.n.{name}.r").parse().unwrap();
        let module = loaded.configuration.find(&address.module).unwrap().id;
        let reference = &loaded.configuration.resource(&address).unwrap().provider;
        let found = loaded.configuration.resolve_provider(module, reference).unwrap();
        let key = found.key.map_or("", |(_, key)| loaded.text(key.span));
        format!("{} {key}", found.address).replace("registry.opentofu.org/hashicorp/", "")
    };
    assert_eq!(resolved("a_x"), r#"provider["a"].each ["eu"]"#);
    assert_eq!(resolved("b_x"), r#"provider["b"] "#);
    assert_eq!(resolved("own_x"), r#"module.m.provider["own"] "#);
}

#[test]
fn a_source_may_use_the_workspace() {
    let options =
        LoadOptions { environment: vec![("TF_WORKSPACE".into(), "prod".into())], ..LoadOptions::default() };
    let loaded =
        Loaded::with("module \"m\" { source = \"./${terraform.workspace}\" }\n#- prod/main.tf\n", &options);
    assert_eq!(loaded.configuration.modules[1].folder, "prod");
}
