//! Providers without a pack: `--schemas` and `measure`.

use serde_json::json;

use crate::support::{Project, assert_text, link_in};

const EDIT: &str = r#"
resource "acme_box" "a" {
  size = «1|2»
  pin  = "«first-word|second-word»"
}
output "o" { value = acme_box.a.note }"#;

fn with_schemas(fixture: &str) -> Project {
    let project = Project::edited(fixture);
    let attributes = json!({
        "id": {"type": "string", "computed": true},
        "size": {"type": "number", "required": true},
        "note": {"type": "string", "optional": true},
        "pin": {"type": "string", "optional": true, "sensitive": true},
    });
    let block = json!({"block": {"attributes": attributes}});
    let provider = json!({"resource_schemas": {"acme_box": block, "acme_unused": block}});
    let schemas = json!({"format_version": "1.0", "provider_schemas": {"registry.opentofu.org/hashicorp/acme": provider}});
    project.write("all.json", schemas.to_string());
    project
}

#[test]
fn schemas_give_types_and_secrets_but_no_verdicts() {
    let project = with_schemas(EDIT);
    let text = project.output("plan --before=before --schemas=all.json");
    assert_text(&text, &["1 -> 2", "may"], &["first-word", "second-word"]);
    let error = with_schemas(&EDIT.replace("size", "sise")).error("plan --schemas=all.json");
    assert_text(&error, &["main.tf:2", "sise", "size"], &[]);
}

#[test]
fn a_link_holds_only_the_schemas_in_use() {
    let link = link_in(&with_schemas(EDIT).output("link --before=before --schemas=all.json"));
    let text = format!("{link:?}");
    assert_text(&text, &["planscope.schemas.json"], &["acme_unused", "first-word", "second-word"]);
}

#[test]
fn a_file_that_holds_no_schemas_is_refused_with_the_command_that_makes_one() {
    let project = with_schemas(EDIT);
    project.write("all.json", "{\"version\": 4}");
    assert_text(&project.error("plan --schemas=all.json"), &["all.json", "providers schema -json"], &[]);
}

#[test]
fn a_type_that_cannot_be_read_is_planned_as_one_without_a_schema() {
    let project = with_schemas(EDIT);
    project.write("all.json", r#"{"format_version":"1.0","provider_schemas":{"hashicorp/acme":{"resource_schemas":{"acme_box":3}}}}"#);
    assert_text(&project.output("plan --schemas=all.json"), &["1 to add", "provider hashicorp/acme"], &[]);
}

#[cfg(target_os = "linux")]
mod measuring {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn install(project: &Project, source: &str, binary: &[u8]) {
        let architecture = if cfg!(target_arch = "aarch64") { "arm64" } else { "amd64" };
        let (_, name) = source.split_once('/').unwrap();
        let path = format!(
            ".terraform/providers/registry.opentofu.org/{source}/5.7.0/linux_{architecture}/terraform-provider-{name}"
        );
        project.write(&path, binary);
        fs::set_permissions(project.path(&path), fs::Permissions::from_mode(0o755)).unwrap();
    }

    #[test]
    fn without_a_binary_it_asks_for_init() {
        assert_text(&Project::edited(EDIT).error("measure"), &["hashicorp/acme", "init"], &[]);
    }

    #[test]
    fn a_plan_never_starts_a_binary_that_was_not_measured() {
        let project = Project::edited(EDIT);
        install(&project, "hashicorp/acme", b"#!/bin/sh\nexit 1\n");
        assert_text(&project.run("plan --before=before").to_string(), &["may"], &["Measuring"]);
        assert_text(&project.error("measure"), &["Measuring", "could not be measured", "--schemas"], &[]);
        assert_text(&project.run("plan --before=before").to_string(), &["may"], &["Measuring"]);
    }

    #[test]
    #[ignore = "needs the binary of keycloak/keycloak in $KEYCLOAK_PROVIDER"]
    fn keycloak_gets_verdicts_and_its_pack_is_made_again_for_a_new_type() {
        let project = Project::edited(
            r#"terraform {
              required_providers { keycloak = { source = "keycloak/keycloak" } }
            }
            resource "keycloak_realm" "r" {
              realm        = "shop"
              display_name = "«Shop|Store»"
            }
            resource "keycloak_group" "g" {
              realm_id = "«one|two»"
              name     = "a"
            }"#,
        );
        let mut binary = fs::read(std::env::var("KEYCLOAK_PROVIDER").unwrap()).unwrap();
        install(&project, "keycloak/keycloak", &binary);
        let plan = || project.run("plan --before=before").to_string();
        assert_text(&plan(), &["may", "2 to change"], &["Measuring"]);
        assert_text(&project.output("measure"), &["2 resource types"], &[]);
        assert_text(&plan(), &["1 to add, 1 to change, 1 to destroy"], &["may", "Measuring"]);

        project.write("role.tf", "resource \"keycloak_role\" \"x\" {\n realm_id = \"a\"\n name = \"b\"\n}");
        assert_text(&plan(), &["Measuring", "2 to add"], &[]);
        assert_text(&plan(), &["2 to add"], &["Measuring"]);

        binary.push(0);
        install(&project, "keycloak/keycloak", &binary);
        assert_text(&plan(), &["not the binary that was measured"], &["Measuring"]);
    }
}
