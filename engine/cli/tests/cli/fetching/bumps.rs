//! A new version explains itself.

use insta::assert_snapshot;
use serde_json::{Value as Json, json};

use super::hosts::{Server, World};
use super::registries::call;
use crate::support::assert_text;

/// Publishes both sides of `fixture` as 1.0.0 and 2.0.0, and calls them from `old` and `root`.
fn bump(fixture: &str) -> (World, Server) {
    let (world, sides) = (World::new(&call("2.0.0")), planscope_fixture::sides(fixture));
    for (tag, files) in [("v1.0.0", sides.before), ("v2.0.0", sides.after)] {
        world.publish(
            "net",
            tag,
            &String::from_iter(files.iter().map(|(path, text)| format!("#- {path}\n{text}\n"))),
        );
    }
    world.project.write("old/main.tf", call("1.0.0"));
    let registry = world.public_registry(&["1.0.0", "2.0.0"]);
    (world, registry)
}

#[test]
fn each_chain_starts_at_the_version_and_leads_to_the_line_that_changed() {
    let (world, _registry) = bump(
        r#"variable "size" { default = «"small"|"large"» }
resource "terraform_data" "disk" { triggers_replace = var.size }
resource "terraform_data" "«dropped|added»" { input = "«a|b»" }
resource "terraform_data" "«old|new»" {}
resource "terraform_data" "same" { triggers_replace = path.module }
module "key" { source = "github.com/acme/key?ref=«v1.0.0|v1.1.0»" }
«|moved {
  from = terraform_data.old
  to   = terraform_data.new
}»"#,
    );
    world.publish("key", "v1.0.0", "resource \"terraform_data\" \"key\" { input = 1 }");
    world.publish("key", "v1.1.0", "resource \"terraform_data\" \"key\" { input = 2 }");
    assert_snapshot!(world.run("why module.m root --before=old --fetch").stdout);
}

#[test]
fn inputs_that_were_removed_or_became_required_are_named() {
    let (world, _registry) = bump(
        r#"variable "«name|label»" { default = "" }
variable "zone" {« default = "a" |»}
variable "«unused|spare»" { default = "" }
output "«id|ids»" { value = 1 }"#,
    );
    for (folder, version) in [("old", "1.0.0"), ("root", "2.0.0")] {
        world.project.write(&format!("{folder}/main.tf"), call(version).replace('}', "  name = \"x\"\n}"));
    }
    let run = world.run("plan root --before=old --fetch --format=json");
    let errors = [r#""name" was removed: 1.0.0 has it, and 2.0.0 does not"#, r#""zone" became required"#];
    assert_text(&run.stderr, &errors, &[]);
    let bump = &serde_json::from_str::<Json>(&run.stdout).unwrap()["planscope"]["module_bumps"][0];
    let lists = ["removed_inputs", "required_inputs", "removed_outputs"].map(|key| &bump[key]);
    assert_eq!(json!(lists), json!([["name", "unused"], ["zone"], ["id"]]));

    world.project.write("root/main.tf", call("2.0.0").replace('}', "  zone = \"a\"\n}"));
    let lines = ["module.m goes from 1.0.0 to 2.0.0. # main.tf:3", "removes the inputs name and unused."];
    assert_text(&world.run("plan root --before=old").stdout, &lines, &[]);
}

#[test]
fn a_call_that_is_renamed_too_is_still_a_bump() {
    let (world, _registry) = bump(r#"resource "terraform_data" "a" { input = «1|2» }"#);
    let moved = "moved {\n  from = module.m\n  to = module.k\n}";
    world.project.write("root/main.tf", call("2.0.0").replace("\"m\"", "\"k\"") + moved);
    let run = world.run("why module.k.terraform_data.a --chdir root --before=../old --fetch");
    assert_text(
        &run.to_string(),
        &["`module.k` from `1.0.0` to `2.0.0`", "The new version changed `input`"],
        &[],
    );
}

#[test]
fn each_format_names_the_bump_and_says_when_the_old_version_is_assumed() {
    let (world, _registry) = bump(r#"variable "«name|label»" { default = "" }"#);
    world.project.write("old/main.tf", call("~> 1.0"));
    for format in ["text", "markdown", "html"] {
        let run = world.run(&format!("plan root --before=old --fetch --format={format}"));
        assert_text(&run.stdout, &["goes from", "applied with another version", "removes the input"], &[]);
    }
    let why = world.run("why module.m root --before=old").stdout;
    assert_text(&why, &["from `~> 1.0`, taken to be `1.0.0`, to `2.0.0`"], &[]);
}

#[test]
fn a_version_that_changes_nothing_is_no_blind_spot() {
    let (world, _registry) = bump(
        r#"variable "region" { default = null }
data "aws_region" "here" {«| region = var.region »}
resource "terraform_data" "a" { input = data.aws_region.here.name }"#,
    );
    assert_text(&world.run("plan root --before=old --fetch").stdout, &["No changes"], &["Not seen"]);
}

#[test]
fn an_old_version_may_use_what_the_provider_has_dropped_since() {
    let (world, _registry) = bump(r#"resource "aws_eip" "a" { «vpc = true|domain = "vpc"» }"#);
    assert_eq!(world.run("plan root --before=old --fetch").code, 0);
    assert_eq!(world.run("plan old --before=root --fetch").code, 1);
}

#[test]
fn a_version_that_is_out_of_reach_is_a_blind_spot() {
    let (world, _registry) = bump(r#"resource "terraform_data" "a" { input = «1|2» }"#);
    world.git("net", "tag -d v1.0.0");
    let run = world.run("plan root --before=old --fetch --detailed-exitcode");
    assert_text(&run.to_string(), &["Not seen", "Module not fetched", "old/main.tf:1"], &["will be created"]);
    assert_eq!(run.code, 2);
}
