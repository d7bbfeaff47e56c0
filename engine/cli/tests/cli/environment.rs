//! Which side takes a flag, and the flags and folders that the environment names.

use serde_json::{Value as Json, json};

use crate::commits::{actions, committed};
use crate::support::Project;

const STAGED: &str = r#"variable "stage" { default = "dev" }
resource "terraform_data" "a" { input = var.stage }
output "o" { value = var.stage }"#;

#[test]
fn flags_serve_both_sides_if_the_plan_reads_the_same_from_each() {
    let project = Project::new(&format!(
        "\n#- new/main.tf\n{STAGED}\n#- old/main.tf\n{STAGED}\n#- new/README.md\nNot read.\n#- prod.tfvars\nstage = \"prod\""
    ));
    for flag in ["--var=stage=prod", "--var-file=prod.tfvars"] {
        assert_eq!(actions(&project, &format!("plan new --before=old {flag}")), json!(["no-op"]));
        assert_eq!(
            actions(&project, &format!("plan new --before=new {flag} --before-var=stage=dev")),
            json!(["update"])
        );
    }
    project.write("old/more.tf", "locals {}");
    let run = project.run("plan new --before=old --var=stage=prod");
    assert!(run.stdout.contains("1 to change") && run.stderr.contains("--before-var"), "{run}");
}

#[test]
fn a_link_gives_each_side_its_values() {
    let project = committed(&format!("{STAGED}\n#- prod.tfvars\nstage = \"prod\""));
    let linked = |setting: &str, flags: &str| {
        let file = project.output(&format!("{setting}link --workspace-file --before=git:HEAD{flags}"));
        serde_json::from_str::<Json>(&file).unwrap().to_string()
    };
    assert_eq!(linked("", " --var=stage=live").matches(r#"{"stage":"live"}"#).count(), 2);
    assert_eq!(linked("TF_VAR_stage=live ", " --include-secrets").matches(r#"{"stage":"live"}"#).count(), 2);
    assert_eq!(linked("", " --var-file=prod.tfvars").matches("[\"prod.tfvars\"]").count(), 2);
    assert_eq!(linked("", " --before-var-file=prod.tfvars").matches("[\"prod.tfvars\"]").count(), 1);
}

#[test]
fn flags_from_the_environment_come_before_the_command_line() {
    let project =
        Project::new(&format!("\n#- infra/main.tf\n{STAGED}\n#- infra/my prod.tfvars\nstage = \"file\""));
    let run = |general: &str, of_plan: &str, flags: &str| {
        let mut command =
            project.command(&format!("TF_CLI_ARGS_apply=-var=x=1 plan infra --format=json{flags}"));
        Project::finish(command.env("TF_CLI_ARGS", general).env("TF_CLI_ARGS_plan", of_plan))
    };
    let planned = |general, of_plan, flags| {
        let mut plan: Json = serde_json::from_str(&run(general, of_plan, flags).stdout).unwrap();
        plan["output_changes"]["o"]["after"].take()
    };
    let from_file = "-out tfplan -lock-timeout=5m -var-file 'my prod.tfvars' -json";
    assert_eq!(planned("-no-color", from_file, ""), "file");
    assert_eq!(planned("-var \"stage=a b\"", from_file, ""), "a b");
    assert_eq!(planned("-var=stage=general", from_file, " --var=stage=flag"), "flag");
    assert_eq!(run("", "-detailed-exitcode", "").code, 2);
    assert!(run("", "-var 'stage=", "").stderr.contains("Invalid TF_CLI_ARGS_plan"));
    let targeted = project.run("TF_CLI_ARGS_plan=-target=terraform_data.b plan infra");
    assert!(targeted.stderr.contains("matches nothing"), "{targeted}");
}

#[test]
fn the_data_folder_has_the_workspace_and_the_installed_modules() {
    let project = committed("\n#- infra/main.tf\nmodule \"m\" { source = \"example/m/null\" }");
    project.write("infra/data/environment", "prod");
    project.write(
        "infra/data/modules/m/main.tf",
        "resource \"terraform_data\" \"a\" { input = terraform.workspace }",
    );
    project.write(
        "infra/data/modules/modules.json",
        r#"{"Modules": [{"Key": "m", "Source": "registry.opentofu.org/example/m/null", "Dir": "data/modules/m"}]}"#,
    );
    for folder in ["data".to_owned(), project.path("infra/data").display().to_string()] {
        let change = project.json(&format!("TF_DATA_DIR={folder} plan infra"))["resource_changes"][0].take();
        assert_eq!(change["change"]["after"]["input"], "prod");
    }
    assert_eq!(actions(&project, "TF_DATA_DIR=data plan infra --before=git:HEAD"), json!(["no-op"]));
}
