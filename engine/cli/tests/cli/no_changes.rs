//! What each format says of a plan that has no changes.

use crate::support::Project;

const EDITED: &str = r#"
resource "terraform_data" "idle" {}
resource "terraform_data" "web" { input = 2 }
#- before/main.tf
resource "terraform_data" "idle" {}
resource "terraform_data" "web" { input = 1 }
"#;

#[track_caller]
fn check(flags: &str, heading: &str, sentence: &str) {
    let project = Project::new(EDITED);
    for format in ["text", "markdown", "html"] {
        let output = project.output(&format!("plan {flags} --format={format} --detailed-exitcode"));
        let words = output.replace("<code>", "").replace("</code>", "").replace('`', "");
        assert!(words.contains(&format!("{heading}.")) && words.contains(sentence), "{format}: {words}");
    }
}

#[test]
fn only_a_full_plan_says_that_all_matches() {
    check("--before=.", "No changes", "What exists already matches the configuration.");
    check("--before=. --target=terraform_data.web", "No changes", "A full plan would change nothing either.");
    check("--destroy", "No changes", "There is nothing to destroy.");
}

#[test]
fn an_option_that_hides_a_change_names_it() {
    for (flag, heading, subject) in [
        ("--target=terraform_data.idle", "No changes to what is targeted", "Targeting"),
        ("--exclude=terraform_data.web", "No changes outside what is excluded", "Excluding"),
        ("--refresh-only", "No changes in a refresh-only plan", "Refresh-only mode"),
    ] {
        let sentence = format!("{subject} leaves out a change to terraform_data.web.");
        check(&format!("--before=before {flag}"), heading, &sentence);
    }
}

#[test]
fn a_mistyped_target_is_named() {
    check(
        "--before=before --target=terraform_data.wbe",
        "Nothing matched",
        "No resource instance is at terraform_data.wbe. Targeting leaves out a change to terraform_data.web.",
    );
}
