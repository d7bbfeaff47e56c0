use planscope_protocol::link::{Link, digest};
use planscope_protocol::{Action, Mode};

use crate::support::{Project, paths};

#[test]
fn a_link_holds_what_planning_read_and_nothing_else() {
    let project = Project::new(
        r#"
variable "a" {}
variable "b" {}
variable "c" {}
module "app" { source = "./app" }
output "o" { value = file("motd.txt") }
#- app/main.tf
locals {}
#- motd.txt
hello
#- prod.tfvars
b = "file"
#- notes.txt
private
#- unused/main.tf
locals {}
#- before/main.tf
locals {}"#,
    );
    let run = project.run(
        "TF_VAR_a=env TF_VAR_b=overridden TF_VAR_other=private link --before=before -var c=flag \
         -var-file=prod.tfvars -destroy --base=https://example.com/planscope/",
    );
    assert!(run.code == 0 && run.stderr.contains("Anyone who has it can read"), "{run}");
    let fragment = run.stdout.strip_prefix("https://example.com/planscope/#").unwrap();
    let Link { workspace, fingerprint, .. } = Link::from_fragment(fragment).unwrap();
    assert_eq!(fingerprint.unwrap().digest, digest([]));
    assert_eq!(paths(&workspace.after), ["app/main.tf", "main.tf", "motd.txt", "prod.tfvars"]);
    assert_eq!(workspace.before[0].text, "locals {}\n");
    assert_eq!(workspace.settings.mode, Mode::Destroy);
    assert_eq!(workspace.settings.variable_files, ["prod.tfvars"]);
    let variables = [("c".to_owned(), "flag".to_owned())];
    assert_eq!(workspace.settings.variables, variables.into());
}

#[test]
fn variable_files_keep_their_order_and_reveal_no_place_on_disk() {
    let project = Project::new(
        r#"#- live/main.tf
variable "n" {}
variable "pin" { sensitive = true }
resource "terraform_data" "a" { count = var.n }
#- live/z.vars
n   = 1
pin = "Hunter-2222"
#- shared/a.tfvars
n = 2"#,
    );
    let run = project.run("link live --workspace-file --var-file=live/z.vars --var-file=shared/a.tfvars");
    assert!(!run.stdout.contains("Hunter-2222") && !run.stderr.contains("another plan"), "{run}");
    let Link { workspace, .. } = Link::from_json(&run.stdout).unwrap();
    assert_eq!(workspace.settings.variable_files, ["z.vars", "var-files/a.tfvars"]);
    assert_eq!(paths(&workspace.after), ["var-files/a.tfvars", "main.tf", "z.vars"]);
}

const SECRETS: &str = r#"
variable "pin" { sensitive = true }
resource "local_sensitive_file" "a" {
  filename = "a"
  content  = "only-the-provider-knows"
}
resource "terraform_data" "b" { input = "https://bob:${var.pin}@example.com" }
#- terraform.tfstate
{"version": 4, "lineage": "l", "serial": 1, "resources": [{"mode": "managed", "type": "terraform_data", "name": "b",
  "provider": "provider[\"terraform.io/builtin/terraform\"]", "instances": [{"schema_version": 0,
  "attributes": {"id": "1", "input": {"value": "https://bob:Hunter-2222@example.com", "type": "string"},
    "output": {"value": "https://bob:Hunter-2222@example.com", "type": "string"}, "triggers_replace": null},
  "sensitive_attributes": [[{"type": "get_attr", "value": "input"}]]}]}]}"#;

#[test]
fn likely_secrets_are_left_out_and_the_plan_stays_the_same() {
    let project = Project::new(SECRETS);
    let line = "link --state=terraform.tfstate --var=pin=Hunter-2222 --workspace-file";
    let run = project.run(line);
    assert!(run.stderr.contains("pin, declared sensitive"), "{run}");
    for secret in ["Hunter", "provider-knows"] {
        assert!(!run.stdout.contains(secret) && !run.stderr.contains(secret), "{run}");
        assert!(project.output(&format!("{line} --include-secrets")).contains(secret));
    }

    let link = Link::from_json(&run.stdout).unwrap();
    assert_eq!(link.left_out, 3);
    let copy = Project::new("");
    let files = link.workspace.after.iter().chain(&link.workspace.before);
    files.for_each(|file| copy.write(&file.path, &file.text));
    let again = copy.output(&line.replace("Hunter-2222", &link.workspace.settings.variables["pin"]));
    assert_eq!(Link::from_json(&again).unwrap().fingerprint, link.fingerprint);
    assert_eq!(link.fingerprint.unwrap().digest, digest([("local_sensitive_file.a", Action::Create)]));
}

#[cfg(unix)]
#[test]
fn a_link_and_a_report_tell_of_each_file_from_outside_the_folder() {
    let project = Project::new(
        r#"
#- root/main.tf
module "net" { source = "../net" }
output "o" { value = [file("own.txt"), file("linked.txt")] }
#- root/own.txt
own
#- net/main.tf
locals {}
#- elsewhere.txt
private"#,
    );
    std::os::unix::fs::symlink(project.path("elsewhere.txt"), project.path("root/linked.txt")).unwrap();
    for line in ["link root", "plan root --format=html --base=https://example.com/"] {
        let said = project.run(line).stderr;
        let warning = said.split("warning: ").find(|it| it.starts_with("Files from outside root")).unwrap();
        let listed = ["../net/main.tf", "linked.txt", "own.txt"].map(|path| warning.contains(path));
        assert_eq!(listed, [true, true, false], "{line}: {said}");
    }
    assert!(!project.run("link net").stderr.contains("outside"));
}
