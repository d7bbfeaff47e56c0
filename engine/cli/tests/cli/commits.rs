//! `--before=git:REF`.

use std::process::Command;

use serde_json::{Value as Json, json};

use crate::support::Project;

pub(crate) fn committed(fixture: &str) -> Project {
    let project = Project::new(fixture);
    init(&project);
    project
}

/// Makes the project a repository, with all its files in the first commit.
fn init(project: &Project) {
    git(project, "init --quiet");
    commit(project);
}

fn commit(project: &Project) {
    git(project, "add --all");
    git(project, "-c user.name=a -c user.email=a@example.com commit --quiet --message=m");
}

pub(crate) fn git(project: &Project, line: &str) {
    let mut git = Command::new("git");
    git.current_dir(project.path("")).env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
    assert!(git.args(line.split(' ')).status().is_ok_and(|status| status.success()), "git {line}");
}

/// The first action of each resource, in the order of their addresses.
pub(crate) fn actions(project: &Project, line: &str) -> Json {
    let plan = project.json(line);
    let changes = plan["resource_changes"].as_array().into_iter().flatten();
    changes.map(|it| it["change"]["actions"][0].clone()).collect()
}

const MODULE: &str = "variable \"v\" {}\nresource \"terraform_data\" \"a\" { input = var.v }";

#[test]
fn a_subfolder_is_compared_with_the_modules_above_it() {
    let project = committed(&format!(
        r#"
#- envs/prod/main.tf
variable "size" {{ default = 1 }}
module "m" {{
  source = "../../modules/m"
  v      = var.size
}}
resource "terraform_data" "b" {{ input = file("note.txt") }}
#- envs/prod/note.txt
same
#- vars/prod.tfvars
size = 2
#- modules/m/main.tf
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
        "variable \"v\" { default = 1 }\nresource \"terraform_data\" \"a\" { input = var.v }\n#- .gitignore\n*.tfvars",
    );
    project.write("terraform.tfvars", "v = 2");
    project.write("new.tf", "resource \"terraform_data\" \"b\" {}");
    assert_eq!(actions(&project, "plan --before=git:HEAD"), json!(["no-op", "create"]));
}

#[test]
#[cfg(unix)]
fn links_and_line_endings_are_as_a_checkout_has_them() {
    let project = Project::new(
        "\n#- .gitattributes\n*.txt eol=crlf\n#- shared/a.tf\nresource \"terraform_data\" \"a\" { input = file(\"a.txt\") }",
    );
    project.write("root/a.txt", "one\r\n");
    std::os::unix::fs::symlink("../shared/a.tf", project.path("root/a.tf")).unwrap();
    init(&project);
    assert_eq!(actions(&project, "plan root --before=git:HEAD"), json!(["no-op"]));
}

#[test]
fn a_template_is_compared_with_its_parameters() {
    let template = "Parameters:\n  Name: {Type: String}\nResources:\n  Q:\n    Type: AWS::SQS::Queue\n    Properties: {QueueName: !Ref Name}";
    let project = committed(&format!("\n#- cfn/t.yaml\n{template}\n#- cfn/p.json\n{{\"Name\": \"a\"}}"));
    let line = "changeset cfn/t.yaml --parameters=cfn/p.json --before=git:HEAD";
    assert_eq!(project.json(line)["Changes"], json!([]));
    project.write("cfn/p.json", r#"{"Name": "b"}"#);
    assert_eq!(project.json(line)["Changes"][0]["ResourceChange"]["Replacement"], "True");
    git(&project, "mv cfn stacks");
    let renamed = project.json(&line.replace("cfn/", "stacks/"));
    assert_eq!(renamed["Changes"][0]["ResourceChange"]["Action"], "Modify");
    git(&project, "mv stacks cfn");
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
    assert!(run.stdout.contains("1 to add") && run.stderr.contains("HEAD does not have"), "{run}");
    assert!(project.error("plan --before=git:mian").contains("no \"mian\""));
    assert!(Project::new("locals {}").error("plan --before=git:HEAD").contains("a folder in a repository"));
}

const STAGED: &str =
    "variable \"stage\" { default = \"dev\" }\nresource \"terraform_data\" \"a\" { input = var.stage }";

#[test]
fn flags_serve_both_sides_unless_before_has_its_own() {
    let project = committed(STAGED);
    project.write("new.tf", "variable \"added\" {}");
    let line = "plan --before=git:HEAD --var=stage=prod --var=added=1";
    assert_eq!(actions(&project, line), json!(["no-op"]));
    let changed = project.json(&format!("{line} --before-var=stage=test"));
    assert_eq!(changed["resource_changes"][0]["change"]["before"]["input"], "test");
    project.write("old.tfvars", "stage = \"test\"");
    assert_eq!(actions(&project, &format!("{line} --before-var-file=old.tfvars")), json!(["update"]));
}

#[test]
fn a_deleted_module_is_destroyed() {
    let project = committed(&format!(
        "\n#- infra/main.tf\n{STAGED}\nprovider \"null\" {{ alias = \"b\" }}\n\
         resource \"null_resource\" \"b\" {{ provider = null.b }}\n#- infra/prod.tfvars\nstage = \"prod\""
    ));
    let line = "plan infra --before=git:HEAD --var-file=infra/prod.tfvars";
    for removal in ["rm --quiet infra/main.tf", "rm --quiet -r infra"] {
        git(&project, removal);
        assert_eq!(actions(&project, line), json!(["delete", "delete"]));
        assert_eq!(project.json(line)["resource_changes"][1]["change"]["before"]["input"], "prod");
    }
    assert!(project.error("plan infar --before=git:HEAD").contains("Cannot read infar"));
}

#[test]
fn a_renamed_folder_is_compared_with_its_old_place() {
    let root = |modules: &str| {
        format!(
            "variable \"v\" {{}}\nmodule \"m\" {{\n  source = \"{modules}/m\"\n  v = var.v\n}}\n\
             resource \"terraform_data\" \"b\" {{ input = file(\"${{path.module}}/note.txt\") }}"
        )
    };
    let project = committed(&format!(
        "\n#- .gitignore\n*.tfvars\n#- infra/main.tf\n{}\n#- infra/note.txt\none\n\
         #- infra/terraform.tfvars\nv = 1\n#- modules/m/main.tf\n{MODULE}\n#- envs/README\nEnvironments",
        root("../modules")
    ));
    git(&project, "mv infra envs/prod");
    project.write("envs/prod/main.tf", root("../../modules") + "\n");
    for folder in ["envs/prod", "infra"] {
        assert_eq!(actions(&project, &format!("plan {folder} --before=git:HEAD")), json!(["no-op", "no-op"]));
    }
    project.write("envs/prod/note.txt", "two");
    commit(&project);
    assert_eq!(actions(&project, "plan envs/prod --before=git:HEAD~1"), json!(["update", "no-op"]));
}

#[test]
fn folders_with_equal_files_keep_their_own_past() {
    let environment =
        |name| format!("\n#- {name}/main.tf\n{STAGED}\n#- {name}/terraform.tfvars\nstage = \"{name}\"");
    let project = committed(&(environment("a") + &environment("b")));
    git(&project, "mv a y");
    git(&project, "mv b x");
    for folder in ["x", "y"] {
        assert_eq!(actions(&project, &format!("plan {folder} --before=git:HEAD")), json!(["no-op"]));
    }
}

#[test]
fn one_short_file_in_common_is_no_rename() {
    let project = committed(&format!("\n#- old/main.tf\n{STAGED}\n#- old/versions.tf\nterraform {{}}"));
    git(&project, "mv old new");
    project.write("new/main.tf", "resource \"null_resource\" \"unrelated\" {}");
    assert_eq!(actions(&project, "plan new --before=git:HEAD"), json!(["create"]));
    assert_eq!(actions(&project, "plan old --before=git:HEAD"), json!(["delete"]));
}

#[test]
fn an_edit_shows_only_itself_whatever_git_does_to_line_ends() {
    let text = |input| {
        format!(
            "resource \"terraform_data\" \"a\" {{\n  input = [<<END\n$Id$\nEND\n  , file(\"boot.sh\")]\n}}\n\
             resource \"terraform_data\" \"b\" {{ input = {input} }}\n"
        )
    };
    for (autocrlf, attributes, end) in [
        ("true", "", "\n"),
        ("true", "", "\r\n"),
        ("input", "", "\r\n"),
        ("false", "* text eol=crlf", "\n"),
        ("false", "* text eol=lf", "\r\n"),
        ("false", "* ident", "\n"),
    ] {
        let project = Project::new(&format!("\n#- .gitattributes\n{attributes}"));
        project.write("main.tf", text(1).replace('\n', end));
        project.write("boot.sh", format!("one{end}two\n"));
        git(&project, "init --quiet");
        git(&project, &format!("config core.autocrlf {autocrlf}"));
        git(&project, "config core.safecrlf false");
        commit(&project);
        assert_eq!(actions(&project, "plan --before=git:HEAD"), json!(["no-op", "no-op"]), "{attributes}");
        project.write("main.tf", text(2).replace('\n', end));
        assert_eq!(actions(&project, "plan --before=git:HEAD"), json!(["no-op", "update"]), "{attributes}");
    }
}

#[test]
fn new_line_ends_are_a_change_where_git_keeps_them() {
    let project = committed("resource \"terraform_data\" \"a\" { input = file(\"a.txt\") }\n#- a.txt\none");
    project.write("a.txt", "one\r\n");
    assert_eq!(actions(&project, "plan --before=git:HEAD"), json!(["update"]));
}

#[test]
#[cfg(unix)]
fn a_filter_makes_no_change_whether_or_not_it_has_run() {
    let project = Project::new(
        "resource \"terraform_data\" \"a\" { input = file(\"a.txt\") }\n#- .gitattributes\n*.txt filter=f\n#- a.txt\nstored",
    );
    init(&project);
    let config = std::fs::read_to_string(project.path(".git/config")).unwrap();
    project.write(".git/config", config + "[filter \"f\"]\nclean = tr A-Z a-z\nsmudge = tr a-z A-Z\n");
    for on_disk in ["stored\n", "STORED\n"] {
        project.write("a.txt", on_disk);
        assert_eq!(actions(&project, "plan --before=git:HEAD"), json!(["no-op"]));
    }
    project.write("a.txt", "EDITED\n");
    assert_eq!(
        project.json("plan --before=git:HEAD")["resource_changes"][0]["change"]["before"]["input"],
        "STORED\n"
    );
}

#[test]
#[cfg(unix)]
fn listings_have_ignored_and_linked_folders_on_both_sides() {
    let project = Project::new(
        "resource \"terraform_data\" \"a\" { input = fileset(\"site\", \"**\") }\n#- .gitignore\ndist/\n*.zip\n\
         #- site/dist/app.js\n1\n#- site/build/app.zip\n2\n#- shared/logo.svg\n3",
    );
    std::os::unix::fs::symlink("../shared", project.path("site/shared")).unwrap();
    init(&project);
    assert_eq!(actions(&project, "plan --before=git:HEAD"), json!(["no-op"]));
}

#[test]
fn a_submodule_is_read_at_the_commit_that_it_had() {
    let project =
        Project::new(&format!("module \"m\" {{\n source = \"./m\"\n v = 1\n}}\n#- m/main.tf\n{MODULE}"));
    let commit_inner = || {
        git(&project, "-C m add --all");
        git(&project, "-C m -c user.name=a -c user.email=a@example.com commit --quiet --message=m");
    };
    git(&project, "-C m init --quiet");
    commit_inner();
    git(&project, "init --quiet");
    git(&project, "add --all --no-warn-embedded-repo");
    commit(&project);
    project.write("m/new.tf", "resource \"terraform_data\" \"b\" {}");
    commit_inner();
    assert_eq!(actions(&project, "plan --before=git:HEAD"), json!(["no-op", "create"]));
}
