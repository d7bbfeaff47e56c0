//! `--before=git:REF`.

use std::process::Command;

use serde_json::{Value as Json, json};

use crate::support::Project;

fn committed(fixture: &str) -> Project {
    let project = Project::new(fixture);
    git(&project, "init --quiet");
    commit(&project);
    project
}

fn commit(project: &Project) {
    git(project, "add --all");
    git(project, "-c user.name=a -c user.email=a@example.com commit --quiet --message=m");
}

fn git(project: &Project, line: &str) {
    let mut git = Command::new("git");
    git.current_dir(project.path("")).env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
    assert!(git.args(line.split(' ')).status().is_ok_and(|status| status.success()), "git {line}");
}

/// The first action of each resource, in the order of their addresses.
fn actions(project: &Project, line: &str) -> Json {
    let plan = project.json(line);
    plan["resource_changes"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|it| it["change"]["actions"][0].clone())
        .collect()
}

const MODULE: &str = "variable \"v\" {}\nresource \"terraform_data\" \"a\" { input = var.v }";

#[test]
fn a_subfolder_is_compared_with_the_modules_above_it() {
    let project = committed(&format!(
        r#"
--- envs/prod/main.tf
variable "size" {{ default = 1 }}
module "m" {{
  source = "../../modules/m"
  v      = var.size
}}
resource "terraform_data" "b" {{ input = file("note.txt") }}
--- envs/prod/note.txt
same
--- vars/prod.tfvars
size = 2
--- modules/m/main.tf
{MODULE}"#
    ));
    let line = "plan envs/prod --before=git:HEAD --var-file=vars/prod.tfvars";
    assert_eq!(actions(&project, line), json!(["no-op", "no-op"]));
    project.write("vars/prod.tfvars", "size = 3");
    let changes = project.json(line)["resource_changes"].take();
    let updated =
        changes.as_array().unwrap().iter().find(|it| it["change"]["actions"][0] == "update").unwrap();
    assert_eq!(updated["change"]["before"]["input"], 2);

    project.write("modules/m/new.tf", "resource \"terraform_data\" \"c\" {}");
    commit(&project);
    let summary = project.output("--chdir=envs/prod plan --before=git:HEAD~1");
    assert!(summary.contains("1 to add, 0 to change, 0 to destroy"), "{summary}");
}

#[test]
fn what_git_ignores_serves_both_sides_and_what_is_only_new_does_not() {
    let project = committed(
        "variable \"v\" { default = 1 }\nresource \"terraform_data\" \"a\" { input = var.v }\n--- .gitignore\n*.tfvars",
    );
    project.write("terraform.tfvars", "v = 2");
    project.write("new.tf", "resource \"terraform_data\" \"b\" {}");
    assert_eq!(actions(&project, "plan --before=git:HEAD"), json!(["no-op", "create"]));
}

#[test]
#[cfg(unix)]
fn links_and_line_endings_are_as_a_checkout_has_them() {
    let project = Project::new(
        "\n--- .gitattributes\n*.txt eol=crlf\n--- shared/a.tf\nresource \"terraform_data\" \"a\" { input = file(\"a.txt\") }",
    );
    project.write("root/a.txt", "one\r\n");
    std::os::unix::fs::symlink("../shared/a.tf", project.path("root/a.tf")).unwrap();
    git(&project, "init --quiet");
    commit(&project);
    assert_eq!(actions(&project, "plan root --before=git:HEAD"), json!(["no-op"]));
}

#[test]
fn a_template_is_compared_with_its_parameters() {
    let template = "Parameters:\n  Name: {Type: String}\nResources:\n  Q:\n    Type: AWS::SQS::Queue\n    Properties: {QueueName: !Ref Name}";
    let project = committed(&format!("\n--- cfn/t.yaml\n{template}\n--- cfn/p.json\n{{\"Name\": \"a\"}}"));
    let line = "changeset cfn/t.yaml --parameters=cfn/p.json --before=git:HEAD";
    assert_eq!(project.json(line)["Changes"], json!([]));
    project.write("cfn/p.json", r#"{"Name": "b"}"#);
    assert_eq!(project.json(line)["Changes"][0]["ResourceChange"]["Replacement"], "True");
    project.write("cfn/new.yaml", template);
    assert_eq!(
        project.json(&line.replace("t.yaml", "new.yaml"))["Changes"][0]["ResourceChange"]["Action"],
        "Add"
    );
}

#[test]
fn a_new_folder_a_wrong_name_and_no_repository_each_say_so() {
    let project = committed("locals {}");
    project.write("new/main.tf", "resource \"terraform_data\" \"a\" {}");
    let run = project.run("plan new --before=git:HEAD");
    assert!(run.stdout.contains("1 to add") && run.stderr.contains("HEAD does not have"), "{}", run.stderr);
    assert!(project.error("plan --before=git:mian").contains("no \"mian\""));
    assert!(Project::new("locals {}").error("plan --before=git:HEAD").contains("a folder in a repository"));
}
