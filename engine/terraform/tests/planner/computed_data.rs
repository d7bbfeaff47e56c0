//! Data sources whose result follows from their arguments and from files.

use planscope_terraform::Options;

use crate::support::{plan, plan_edit, state, summary, unseen};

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
    plan.outputs[0].after.as_str().unwrap().to_owned()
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
    let state = state(&[("terraform_data.by_attribute", stored), ("terraform_data.by_file", stored)]);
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
