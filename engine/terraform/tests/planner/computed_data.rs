//! Data sources whose result follows from their arguments and from files.

use planscope_terraform::Options;

use crate::support::{plan, plan_edit, requiring, state, summary, unseen};

const FUNCTION: &str = r#"
data "archive_file" "code" {
  type        = "zip"
  source_dir  = "${path.module}/src"
  output_path = "${path.module}/build/code.zip"
  excludes    = ["notes.txt"]
}
resource "terraform_data" "by_attribute" { input = data.archive_file.code.output_base64sha256 }
resource "terraform_data" "by_file" { input = filebase64sha256(data.archive_file.code.output_path) }
#- src/lib/handler.py
print("one")
#- src/notes.txt
draft
#- other.py
unused"#;

fn output(fixture: &str) -> String {
    let plan = plan(fixture);
    assert!(plan.diagnostics.is_empty() && plan.assumptions.is_empty(), "{}", summary(&plan));
    plan.outputs[0].after.as_str().unwrap_or_default().to_owned()
}

#[test]
fn an_archive_changes_exactly_when_a_file_in_it_does() {
    let edited = |old, new| unseen(&plan_edit(FUNCTION, old, new, &Options::default()));
    let both = ["Update by_attribute", "Update by_file"];
    assert_eq!(edited("one", "two"), both);
    assert_eq!(edited("handler.py", "main.py"), both);
    assert_eq!(edited("draft", "final"), [""; 0]);
    assert_eq!(edited("unused", "changed"), [""; 0]);
}

#[test]
fn an_archive_that_cannot_be_compared_with_a_state_is_a_blind_spot_and_no_change() {
    let stored = r#"{"attributes": {"id": "a", "input": {"value": "c2hh", "type": "string"},
        "output": {"value": "c2hh", "type": "string"}}}"#;
    let archive = r#"{"attributes": {"type": "zip", "source_dir": "./src", "output_path": "./build/code.zip",
        "excludes": ["notes.txt"], "source": [], "output_base64sha256": "c2hh"}}"#;
    let state = state(&[("archive_file.code", archive), ("terraform_data.by_attribute", stored)])
        .replacen("managed", "data", 1);
    let unseen = unseen(&plan(&format!("{FUNCTION}{state}")));
    assert!(unseen[0].starts_with("files "), "{unseen:?}");
    assert!(!unseen.iter().any(|line| line.starts_with("Update")), "{unseen:?}");
}

#[test]
fn a_cloud_init_document_is_rendered_as_the_provider_renders_it() {
    let rendered = output(
        r#"data "cloudinit_config" "c" {
          gzip          = false
          base64_encode = false
          part {
            content      = "a\nb"
            filename     = "f.sh"
            content_type = "text/x-shellscript"
          }
          part { content = "x" }
        }
        output "o" { value = data.cloudinit_config.c.rendered }"#,
    );
    assert_eq!(
        rendered,
        "Content-Type: multipart/mixed; boundary=\"MIMEBOUNDARY\"\nMIME-Version: 1.0\r\n\r\n--MIMEBOUNDARY\r\n\
         Content-Disposition: attachment; filename=\"f.sh\"\r\nContent-Transfer-Encoding: 7bit\r\n\
         Content-Type: text/x-shellscript\r\nMime-Version: 1.0\r\n\r\na\nb\r\n--MIMEBOUNDARY\r\n\
         Content-Transfer-Encoding: 7bit\r\nContent-Type: text/plain\r\nMime-Version: 1.0\r\n\r\nx\r\n\
         --MIMEBOUNDARY--\r\n"
    );
}

#[test]
fn a_google_policy_sorts_its_roles_and_members() {
    let policy = output(
        r#"data "google_iam_policy" "p" {
          binding {
            role    = "roles/b"
            members = ["user:z@x.com", "group:a@x.com"]
          }
          binding {
            role    = "roles/a"
            members = ["user:y@x.com"]
          }
        }
        output "o" { value = data.google_iam_policy.p.policy_data }"#,
    );
    assert_eq!(
        policy,
        r#"{"bindings":[{"members":["user:y@x.com"],"role":"roles/a"},{"members":["group:a@x.com","user:z@x.com"],"role":"roles/b"}]}"#
    );
}

#[test]
fn a_provider_function_is_found_by_the_providers_source_and_not_its_local_name() {
    let fixture = r#"terraform {
      required_providers { gcp = { source = "hashicorp/google" } }
    }
    output "o" { value = provider::gcp::region_from_zone("us-central1-a") }"#;
    assert_eq!(output(fixture), "us-central1");
}

#[test]
fn a_changed_file_that_only_the_provider_reads_is_a_blind_spot() {
    let upload = r#"resource "google_storage_bucket_object" "o" {
      bucket = "b"
      name   = "code.zip"
      source = data.archive_file.code.output_path
    }"#;
    let found = unseen(&plan_edit(&format!("{upload}{FUNCTION}"), "one", "two", &Options::default()));
    assert_eq!(found[0], "files google_storage_bucket_object.o");

    let manifests = requiring("alekc/kubectl", "~> 2.0")
        + r#"data "kubectl_path_documents" "all" { pattern = "./manifests/*.yaml" }
        resource "terraform_data" "use" { input = data.kubectl_path_documents.all.documents }
        #- manifests/a.yaml
        kind: «A|B»"#;
    assert_eq!(unseen(&plan(&manifests))[0], "files data.kubectl_path_documents.all");
}

#[test]
fn a_stream_of_manifests_gives_an_instance_for_each() {
    let fixture = requiring("alekc/kubectl", "~> 2.0")
        + r#"data "kubectl_file_documents" "d" { content = file("all.yaml") }
resource "kubectl_manifest" "m" {
  for_each  = data.kubectl_file_documents.d.manifests
  yaml_body = each.value
}
#- all.yaml
---
# Only a comment.
---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a, namespace: web}}
--- # The second.
{apiVersion: v1, kind: ConfigMap, metadata: {name: b}, data: {size: «1|2»}}"#;
    let text = summary(&plan(&fixture));
    assert_eq!(
        text.lines().take(2).collect::<Vec<_>>(),
        [
            r#"Update kubectl_manifest.m["/api/v1/configmaps/b"]"#,
            r#"NoOp kubectl_manifest.m["/apis/networking.k8s.io/v1/namespaces/web/ingresses/a"]"#
        ]
    );
}

#[test]
fn a_manifest_with_a_stand_in_is_replaced_only_for_its_identity() {
    let before = requiring("alekc/kubectl", "~> 2.0")
        + r#"resource "terraform_data" "role" {}
        resource "kubectl_manifest" "m" {
          yaml_body = "{apiVersion: v1, kind: ConfigMap, metadata: {name: first}, data: {role: ${terraform_data.role.id}, size: small}}"
        }"#;
    let first_line = |old, new| {
        summary(&plan_edit(&before, old, new, &Options::default())).lines().next().unwrap().to_owned()
    };
    assert_eq!(first_line("small", "large"), "Update kubectl_manifest.m");
    assert!(first_line("first", "second").ends_with("by name"), "{}", first_line("first", "second"));
}
