//! Pictures and reports. The programs that read each format check them in `app/e2e/export-names.test.ts`.

use crate::support::{Project, assert_text, link_in, paths};

const FORMATS: [&str; 5] = ["svg", "mermaid", "dot", "markdown", "html"];

const EDITED: &str = r#"
data "acme_image" "latest" {}
resource "acme_server" "web" {
  size  = "large"
  image = data.acme_image.latest.id
}
resource "terraform_data" "network" {
  triggers_replace = "10.1.0.0/16"
}
resource "terraform_data" "worker" {
  count = 3
  input = terraform_data.network.id
}
resource "terraform_data" "added" {}
output "network" { value = terraform_data.network.id }
#- before/main.tf
data "acme_image" "latest" {}
resource "acme_server" "web" {
  size  = "small"
  image = data.acme_image.latest.id
}
resource "terraform_data" "network" {
  triggers_replace = "10.0.0.0/16"
}
resource "terraform_data" "worker" {
  count = 3
  input = terraform_data.network.id
}
resource "terraform_data" "removed" {}
"#;

const BASE: &str = "PLANSCOPE_BASE_URL=https://example.com/";

#[test]
fn a_comment_has_the_destructive_changes_first_with_their_causes() {
    insta::assert_snapshot!(Project::new(EDITED).output("plan --before=before --format=markdown --no-link"));
}

#[test]
fn every_format_marks_what_is_assumed_and_what_may_replace() {
    let project = Project::new(EDITED);
    for format in FORMATS {
        let text = project.output(&format!("plan --before=before --format={format}")).replace('\u{a0}', " ");
        assert!(text.contains("may replace") && text.contains("assum"), "{format}: {text}");
    }
    let svg = project.output("graph --before=before --format=svg --direction=right --theme=dark");
    assert_text(&svg, &[">Dependencies", "#15171c", "data.acme_image.latest"], &[]);
}

#[test]
fn no_secret_is_in_a_value_a_source_line_or_the_link() {
    let side = |version: &str| {
        format!(
            r#"variable "token" {{ sensitive = true }}
            locals {{ seed = "hunter-seed-{version}" }}
            resource "terraform_data" "a" {{ triggers_replace = var.token }}
            resource "terraform_data" "b" {{ triggers_replace = ["open-{version}", sensitive("hunter-inline")] }}
            resource "local_sensitive_file" "c" {{
              filename = "c"
              content  = "hunter-literal-{version}"
            }}
            resource "terraform_data" "d" {{ triggers_replace = sensitive(upper(local.seed)) }}
            resource "terraform_data" "e" {{ triggers_replace = "plain-{version}" }}"#
        )
    };
    let project = Project::new(&side("new"));
    project.write("terraform.tfvars", "token = \"hunter-token-new\"");
    project.write("before/main.tf", side("old"));
    project.write("before/terraform.tfvars", "token = \"hunter-token-old\"");
    for format in FORMATS {
        let text = project.output(&format!("plan --before=before --format={format}"));
        assert!(!text.to_lowercase().contains("hunter"), "{format}: {text}");
    }
    let report = project.output(&format!("{BASE} plan --before=before --format=html"));
    assert!(report.contains("<pre>resource &quot;terraform_data&quot; &quot;e&quot;"), "{report}");
    let link = link_in(&report).to_json();
    assert_text(&link, &["plain-new"], &["hunter-token", "hunter-inline", "hunter-literal"]);
}

#[test]
fn the_link_goes_to_the_base_and_holds_only_what_was_read() {
    let project =
        Project::new("output \"o\" { value = file(\"read.txt\") }\n#- read.txt\nyes\n#- unread.txt\nno");
    let comment = project.output("PLANSCOPE_BASE_URL=https://plans.example/x/ plan --format=markdown");
    assert!(comment.contains("(<https://plans.example/x/#v1."), "{comment}");
    assert_eq!(paths(&link_in(&comment).workspace.after), ["main.tf", "read.txt"]);
}

#[test]
fn a_large_plan_fits_a_comment_and_says_what_is_left_out() {
    let side = |version: &str| -> String {
        let block = |index: usize| {
            let filler = format!(
                "{:x}",
                (index as u128 + 7).wrapping_pow(99).wrapping_mul(0x9e37_79b9_7f4a_7c15 + index as u128)
            );
            let argument = if index.is_multiple_of(2) { "triggers_replace" } else { "input" };
            format!(
                "resource \"terraform_data\" \"名前_{index}\" {{ {argument} = \"{version} {filler}\" }}\n"
            )
        };
        (0..1500).map(block).collect()
    };
    let project = Project::new(&side("new"));
    project.write("before/main.tf", side("old"));
    let comment = project.output(&format!("{BASE} plan --before=before --format=markdown --unfold"));
    assert!((40_000..=60_000).contains(&comment.len()), "{}", comment.len());
    assert_text(&comment, &["750 resources will be replaced", "The whole diagram has"], &[]);
    assert_text(&comment, &["Left out to fit a comment", "The link is left out"], &[]);
    assert_eq!(comment.matches("<details>").count(), comment.matches("</details>").count());
    assert!(comment.matches("```").count().is_multiple_of(2));
}

#[test]
fn a_plan_with_errors_is_a_comment_about_them() {
    let run = Project::new("resource \"terraform_data\" \"a\" {\n  input = \n}")
        .run("plan --format=markdown --no-link");
    assert_eq!(run.code, 1);
    assert_text(&run.stdout, &["#### Errors", "`main.tf:2`"], &["create", "mermaid"]);
}

#[test]
fn a_change_set_is_exported_in_its_own_words() {
    let template = |name: &str| {
        format!(
            "Parameters:\n  Key: {{ Type: String, NoEcho: true, Default: hunter-{name} }}\nResources:\n  Queue:\n    Type: AWS::SQS::Queue\n    \
             Properties:\n      QueueName: {name}\n      KmsMasterKeyId: !Ref Key\n  Topic{name}:\n    Type: AWS::SNS::Topic\n"
        )
    };
    let project = Project::new("");
    project.write("new.yaml", template("new"));
    project.write("old.yaml", template("old"));
    for format in FORMATS {
        let text = project.output(&format!("changeset new.yaml --before=old.yaml --format={format}"));
        assert!(text.contains("Topicold") && !text.contains("hunter"), "{format}: {text}");
    }
    let comment = project.output(&format!("{BASE} changeset new.yaml --before=old.yaml --format=markdown"));
    assert!(comment.contains("**remove** `Topicold`") && comment.contains("**add** `Topicnew`"), "{comment}");
    assert!(comment.contains("`Replacement: True`") && comment.contains("QueueName: "), "{comment}");
    assert!(!link_in(&comment).to_json().contains("hunter"));
}

#[test]
fn an_imported_plan_is_exported_with_its_caveats_and_without_its_secrets() {
    let project = Project::new(&format!(
        "variable \"key\" {{ sensitive = true }}\nresource \"terraform_data\" \"login\" {{ triggers_replace = var.key }}{EDITED}"
    ));
    let json = project.output("plan --before=before --var=key=hunter-key --format=json");
    assert!(json.contains("hunter-key"));
    project.write("plan.json", json);
    for format in ["svg", "mermaid", "markdown", "html"] {
        let text = project.output(&format!("show plan.json --format={format}"));
        assert!(text.contains("Edges may be missing") && text.contains("login"), "{format}: {text}");
        assert!(!text.contains("hunter"), "{format}: {text}");
    }
    let link = link_in(&project.output(&format!("{BASE} show plan.json --format=markdown"))).to_json();
    assert!(link.contains("resource_changes") && !link.contains("hunter"), "{link}");
}
