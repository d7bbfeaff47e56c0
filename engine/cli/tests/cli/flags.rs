use std::fs;
use std::process::Stdio;

use serde_json::json;

use crate::support::Project;

const ECHO: &str = "variable \"x\" {}\noutput \"o\" { value = var.x }";

const STATE: &str = r#"{"version": 4, "terraform_version": "1.11.5", "serial": 1, "lineage": "l", "outputs": {},
"resources": [{"mode": "managed", "type": "terraform_data", "name": "a",
"provider": "provider[\"terraform.io/builtin/terraform\"]", "instances": [{"schema_version": 0,
"attributes": {"id": "1", "input": null, "output": null, "triggers_replace": null}}]}]}"#;

fn applied() -> Project {
    Project::new(&format!("resource \"terraform_data\" \"a\" {{}}\n#- terraform.tfstate\n{STATE}"))
}

#[test]
fn the_last_flag_wins_and_the_environment_loses() {
    let project = Project::new(&format!("{ECHO}\n#- x.tfvars\nx = \"file\""));
    assert_eq!(project.planned("TF_VAR_x=env plan"), "env");
    assert_eq!(project.planned("TF_VAR_x=env plan --var=x=flag --var-file=x.tfvars"), "file");
    assert_eq!(project.planned("plan -var-file x.tfvars -var x=-a=b"), "-a=b");
}

#[test]
fn paths_are_relative_to_the_current_folder() {
    let project =
        Project::new(&format!("#- app/main.tf\n{ECHO}\n#- app/x.tfvars\nx = 1\n#- x.tfvars\nx = 2"));
    assert_eq!(project.planned("plan app --var-file=x.tfvars"), 2);
    assert_eq!(project.planned("-chdir=app plan --var-file=x.tfvars"), 1);
    assert_eq!(project.planned("-chdir=app plan --var-file=../x.tfvars"), 2);
}

#[test]
fn the_workspace_comes_from_the_flag_the_environment_or_the_folder() {
    let project =
        Project::new("output \"o\" { value = terraform.workspace }\n#- .terraform/environment\nselected");
    assert_eq!(project.planned("plan"), "selected");
    assert_eq!(project.planned("TF_WORKSPACE=env plan"), "env");
    assert_eq!(project.planned("TF_WORKSPACE=env plan --workspace=flag"), "flag");
}

#[test]
fn habits_from_the_real_tools_are_harmless() {
    let project = applied();
    let habits = "plan -no-color -input=false -refresh=false -lock=false -parallelism=4 -compact-warnings";
    assert_eq!(project.output(habits), project.output("plan"));
    assert!(project.error("plan -out=tfplan").contains("saves no plan"));
}

#[test]
fn a_detailed_exit_code_is_two_only_for_changes() {
    let project = applied();
    let code = |flags| project.run(&format!("plan -detailed-exitcode --state=terraform.tfstate{flags}")).code;
    assert_eq!(
        [code(""), code(" -destroy"), code(" -replace=terraform_data.a"), code(" --nonsense")],
        [0, 2, 2, 1]
    );
}

#[test]
fn a_state_file_in_the_folder_is_passed_over_with_a_note() {
    let run = applied().run("plan");
    assert!(run.stdout.contains("1 to add") && run.stderr.contains("--state=terraform.tfstate"), "{run}");
}

#[test]
fn a_state_file_from_powershell_reads_like_any_other() {
    let project = applied();
    let text = format!("\u{feff}{}", STATE.replace('\n', "\r\n"));
    project.write("saved", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    assert!(project.output("plan --state=saved").starts_with("No changes."));
}

#[test]
fn assumptions_are_set_from_either_form_and_satisfy_strict() {
    let project = Project::new(
        r#"
module "net" { source = "acme/net/aws" }
output "o" { value = module.net.ids }
#- lines
# From the last apply.
"module.net" = {
  ids = ["a", "$${b}"]
}
#- object.json
{"module.net": {"ids": ["a", "${b}"]}}
#- broken
"module.net" = 1
"other" = = 2"#,
    );
    assert!(project.error("plan --strict").contains("module.net"));
    assert_eq!(project.planned("plan --strict --assume=lines"), json!(["a", "${b}"]));
    assert_eq!(project.planned("plan --strict --assume=object.json"), json!(["a", "${b}"]));
    assert!(project.error("plan --assume=broken").contains("broken:2"));
}

#[test]
fn generated_blocks_go_to_a_new_file_only() {
    let project = Project::new("import {\n  to = terraform_data.a\n  id = \"7\"\n}");
    assert!(project.output("plan -generate-config-out=new.tf").contains("config will be generated"));
    let written = fs::read_to_string(project.path("new.tf")).unwrap();
    assert!(project.output("plan").contains("1 to import, 0 to add, 0 to change"), "{written}");

    assert!(project.error("plan -generate-config-out=new.tf").contains("exists already"));
    assert_eq!(fs::read_to_string(project.path("new.tf")).unwrap(), written);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let project = Project::new(r#"resource "terraform_data" "a" { count = 2000 }"#);
    for line in ["plan", "plan --format=json", "plan -json", "graph --type=apply", "graph --type=apply -json"]
    {
        let mut child = project.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{line}");
    }
}

#[test]
fn an_empty_state_file_gets_a_warning() {
    let project = applied();
    project.write("pulled", "");
    let run = project.run("plan --state=pulled");
    assert!(run.stdout.contains("1 to add") && run.stderr.contains("pulled is empty"), "{run}");
}
