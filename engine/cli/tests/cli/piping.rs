use crate::support::Project;

const FILES: &str = r#"
variable "x" { default = "unset" }
resource "terraform_data" "a" { input = var.x }
#- other.tf
resource "terraform_data" "other" {}
#- piped/main.json
{"resource": {"terraform_data": {"j": {}}}}
#- piped/values
x = "lines"
#- piped/values.json
{"x": "object"}
#- piped/state
{"version": 4, "serial": 1, "lineage": "l", "resources": [{"mode": "managed", "type": "terraform_data", "name": "gone",
"provider": "provider[\"terraform.io/builtin/terraform\"]", "instances": [{"attributes": {"id": "1"}}]}]}
#- piped/template
Resources:
  Queue:
    Type: AWS::SQS::Queue
#- piped/broken
resource "terraform_data" "a" {
  input = var.missing
}
#- piped/empty
"#;

#[test]
fn a_dash_reads_standard_input_in_the_place_of_any_file() {
    let project = Project::new(FILES);
    for (file, line, expected) in [
        ("main.tf", "plan -", "1 to add"),
        ("piped/main.json", "plan -", "terraform_data.j will be created"),
        ("main.tf", "eval var.x -", "unset"),
        ("main.tf", "why terraform_data.a -", "stdin.tf:2"),
        ("main.tf", "plan --before=-", "1 to add, 0 to change, 0 to destroy"),
        ("piped/values", "eval var.x --var-file=-", "lines"),
        ("piped/values.json", "eval var.x --var-file -", "object"),
        ("piped/state", "plan --state=-", "terraform_data.gone will be destroyed"),
        ("piped/state", "graph -", "terraform_data.gone"),
        ("piped/template", "changeset -", "Add Queue"),
        ("piped/template", "graph -", "Queue"),
    ] {
        let run = project.pipe(file, line);
        assert!(run.code == 0 && run.stdout.contains(expected), "{line} < {file}: {run}");
    }
}

#[test]
fn a_pipe_that_cannot_serve_says_why() {
    let project = Project::new(FILES);
    project.write("piped/empty", "");
    for (file, line, expected) in [
        ("piped/broken", "plan -", "stdin.tf:2"),
        ("piped/empty", "plan - --before=.", "is empty"),
        ("main.tf", "plan - --state=-", "named twice"),
        ("main.tf", "plan - --before=git:HEAD", "Standard input has none"),
        ("piped/template", "changeset - --before=git:HEAD", "Standard input has none"),
        ("piped/template", "plan -", "planscope changeset -"),
    ] {
        let run = project.pipe(file, line);
        assert!(run.code == 1 && run.stderr.contains(expected), "{line} < {file}: {}", run.stderr);
    }
}
