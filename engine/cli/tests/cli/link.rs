use planscope_protocol::link::{Link, digest};
use planscope_protocol::{File, Mode};

use crate::support::Project;

fn paths(files: &[File]) -> Vec<&str> {
    files.iter().map(|file| file.path.as_str()).collect()
}

#[test]
fn a_link_holds_what_planning_read_and_nothing_else() {
    let project = Project::new(
        r#"
variable "a" {}
variable "b" {}
variable "c" {}
module "app" { source = "./app" }
output "o" { value = file("motd.txt") }
--- app/main.tf
locals {}
--- motd.txt
hello
--- prod.tfvars
b = "file"
--- notes.txt
private
--- unused/main.tf
locals {}
--- before/main.tf
locals {}"#,
    );
    let run = project.run(
        "TF_VAR_a=env TF_VAR_b=overridden TF_VAR_other=private link --before=before -var c=flag \
         -var-file=prod.tfvars -destroy --base=https://example.com/planscope/",
    );
    assert!(run.code == 0 && run.stderr.contains("every file and value"), "{}", run.stderr);
    let fragment = run.stdout.strip_prefix("https://example.com/planscope/#").unwrap();
    let Link { workspace, fingerprint, .. } = Link::from_fragment(fragment).unwrap();
    assert_eq!(fingerprint.unwrap().digest, digest([]));
    assert_eq!(paths(&workspace.after), ["app/main.tf", "main.tf", "motd.txt", "zz001-prod.auto.tfvars"]);
    assert_eq!(workspace.before[0].text, "locals {}\n");
    assert_eq!(workspace.settings.mode, Mode::Destroy);
    let variables = [("a".to_owned(), "env".to_owned()), ("c".to_owned(), "flag".to_owned())];
    assert_eq!(workspace.settings.variables, variables.into());
}
