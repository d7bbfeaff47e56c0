//! What a link leaves out whether or not it looks secret, and what sender and reader are told.

use planscope_protocol::Workspace;
use planscope_protocol::link::Link;

use crate::commits::{committed, git};
use crate::support::{Project, assert_text, paths};

/// The workspace of the link that `line` prints, all of the link as JSON, and what the sender is told.
#[track_caller]
fn shared(project: &Project, line: &str) -> (Workspace, String, String) {
    let run = project.run(&format!("{line} --workspace-file"));
    assert_eq!(run.code, 0, "{run}");
    (Link::from_json(&run.stdout).unwrap().workspace, run.stdout, run.stderr)
}

#[test]
fn a_report_has_a_link_only_if_a_page_is_named() {
    let project = Project::new("resource \"terraform_data\" \"a\" {}");
    for format in ["markdown", "html"] {
        for (environment, flags, has_link) in [
            ("", "", false),
            ("PLANSCOPE_BASE_URL= ", "", false),
            ("PLANSCOPE_BASE_URL=https://example.com/ ", " --no-link", false),
            ("PLANSCOPE_BASE_URL=https://example.com/ ", "", true),
            ("", " --base=https://example.com/", true),
        ] {
            let run = project.run(&format!("{environment}plan --format={format}{flags}"));
            let seen = (
                run.stdout.contains("#v1."),
                run.stderr.contains("can read:") && run.stderr.contains("main.tf"),
            );
            assert_eq!(seen, (has_link, has_link), "{environment}{flags}");
        }
    }
}

#[test]
fn a_value_from_the_environment_becomes_an_assumption() {
    let project = Project::new(
        "variable \"n\" { default = 1 }\nvariable \"a\" {}\nvariable \"b\" {}\nresource \"terraform_data\" \"a\" { count = var.n }",
    );
    let line = "TF_VAR_a=first-one TF_CLI_ARGS_plan=-var=b=second-one";
    let (workspace, json, said) = shared(&project, &format!("{line} link"));
    assert!(!json.contains("-one") && workspace.settings.variables.is_empty(), "{json}");
    assert_eq!(Vec::from_iter(workspace.settings.withheld.variables), ["a", "b"]);
    assert_text(&said, &["the value of var.a comes from the environment"], &["another plan"]);
    assert!(shared(&project, &format!("{line} link --include-secrets")).1.contains("first-one"));

    let report =
        project.run(&format!("{line} TF_VAR_n=3 plan --format=markdown --base=https://example.com/"));
    for told in [report.stdout, report.stderr] {
        assert!(told.contains("plan differs for") && told.contains("terraform_data.a[2]"), "{told}");
    }
}

#[test]
fn what_git_ignores_stays_out_but_installed_modules_may_go() {
    let project = committed(
        r#"
variable "billing" {}
variable "size" {}
module "net" { source = "registry.example.com/example/net/aws" }
resource "terraform_data" "a" { input = [var.billing, var.size, file("note.txt")] }
#- .gitignore
terraform.tfvars
note.txt
local/
.terraform
#- terraform.tfvars
billing = "first-one"
#- size.auto.tfvars
size = "large"
#- note.txt
second-one
#- local/extra.tfvars
billing = "third-one"
#- local/assumed.txt
"data.a.b" = "fourth-one"
#- .terraform/modules/modules.json
{"Modules": [{"Key": "net", "Source": "registry.example.com/example/net/aws", "Dir": ".terraform/modules/net"}]}
#- .terraform/modules/net/main.tf
resource "terraform_data" "b" {}"#,
    );
    let installed = [".terraform/modules/modules.json", ".terraform/modules/net/main.tf"];
    for flags in ["", " --before=git:HEAD", " --var-file=local/extra.tfvars --assume=local/assumed.txt"] {
        let (workspace, json, said) = shared(&project, &format!("link --include-private-modules{flags}"));
        assert!(!json.contains("-one"), "{json}");
        assert_eq!(paths(&workspace.after), [&installed[..], &["main.tf", "size.auto.tfvars"]].concat());
        assert_text(&said, &["terraform.tfvars is kept out of git"], &["another plan"]);
    }
    git(&project, "init --quiet local");
    assert!(!shared(&project, "link --var-file=local/extra.tfvars").1.contains("-one"));
    let elsewhere = Project::new("locals {}\n#- other.tfvars\nbilling = \"fifth-one\"");
    let outside = format!("link --var-file={}", elsewhere.path("other.tfvars").display());
    assert!(!shared(&project, &outside).1.contains("-one"));
    assert!(shared(&project, "link --include-secrets").1.contains("first-one"));
}

#[test]
fn an_ignored_parameter_file_stays_out() {
    let project = committed(
        "locals {}\n#- .gitignore\nvalues.json\n#- values.json\n{\"Name\": \"first-one\"}\n#- stack.yaml
Parameters:\n  Name: {Type: String}\nResources:\n  Queue:\n    Type: AWS::SQS::Queue\n    Properties: {QueueName: !Ref Name}",
    );
    let (workspace, json, _) = shared(&project, "link stack.yaml --parameters=values.json");
    assert!(!json.contains("first-one") && workspace.settings.withheld.variables.contains("Name"), "{json}");
}

#[test]
fn a_file_that_is_only_hashed_or_listed_stays_out_and_the_plan_stays_the_same() {
    let side = |folder: &str, edited: &str| {
        format!(
            "#- {folder}/main.tf
resource \"terraform_data\" \"same\" {{ triggers_replace = [filemd5(\"a.txt\"), fileexists(\"c.txt\")] }}
resource \"terraform_data\" \"edited\" {{ triggers_replace = sha256(file(\"b.txt\")) }}
resource \"terraform_data\" \"listed\" {{ for_each = fileset(\"site\", \"*\") }}
#- {folder}/a.txt\nfirst-one\n#- {folder}/b.txt\n{edited}-one\n#- {folder}/c.txt\nthird-one\n#- {folder}/site/{edited}.html\nfourth-one\n"
        )
    };
    let project = Project::new(&format!("locals {{}}\n{}{}", side("old", "x"), side("new", "y")));
    let (workspace, json, said) = shared(&project, "link new --before=old");
    assert_eq!([paths(&workspace.after), paths(&workspace.before)], [["main.tf"]; 2]);
    assert_text(&json, &[], &["-one"]);
    assert_text(&said, &["b.txt is only hashed"], &["another plan"]);
}

/// A project with `main` in `old/` and `new/`, whose `edited.txt` differs.
fn with_edited_file(main: &str) -> Project {
    let side = |folder: &str| {
        format!(
            "#- {folder}/main.tf\n{main}\n#- {folder}/edited.txt\n{folder}-one\n#- {folder}/same.txt\nsecond-one
#- {folder}/m/main.tf\nvariable \"text\" {{}}\noutput \"hash\" {{ value = sha1(var.text) }}
#- {folder}/r/main.tf\nvariable \"path\" {{}}\noutput \"text\" {{ value = file(var.path) }}\n"
        )
    };
    Project::new(&format!("locals {{}}\n{}{}", side("old"), side("new")))
}

#[test]
fn a_file_stays_out_however_it_gets_into_a_hash() {
    for (hash, blocks) in [
        (r#"md5(templatefile("%F", { a = 1 }))"#, ""),
        (r#"sha1(templatefile("%F", { id = terraform_data.other.id }))"#, ""),
        (r#"sha1(join("", [for name in fileset(".", "%F") : file(name)]))"#, ""),
        (r#"[for n in [1, 2] : base64sha256("${n}${trimspace(file("%F"))}")]"#, ""),
        (r#"sha1(join("", [for name in ["%F", "same.txt"] : md5(chomp(file(name)))]))"#, ""),
        ("sha256(local.%N_upper)", "locals {\n%N = file(\"%F\")\n%N_upper = upper(local.%N)\n}"),
        ("module.%N.hash", "module \"%N\" {\nsource = \"./m\"\ntext = file(\"%F\")\n}"),
        ("md5(module.%N.text)", "module \"%N\" {\nsource = \"./r\"\npath = \"%F\"\n}"),
        ("md5(data.local_file.%N.content)", r#"data "local_file" "%N" { filename = "%F" }"#),
        ("data.local_file.%N.content_md5", r#"data "local_file" "%N" { filename = "%F" }"#),
    ] {
        let resource =
            format!("resource \"terraform_data\" \"%N\" {{ triggers_replace = {hash} }}\n{blocks}\n");
        let [same, edited] =
            ["same", "edited"].map(|name| resource.replace("%F", "%N.txt").replace("%N", name));
        let project = with_edited_file(&format!("{same}{edited}resource \"terraform_data\" \"other\" {{}}"));
        let plan = project.run("plan new --before=old").stdout;
        assert!(plan.contains("1 to add, 0 to change, 1 to destroy"), "{hash}");
        let (_, json, said) = shared(&project, "link new --before=old");
        assert!(!json.contains("-one") && said.contains("edited.txt is only hashed"), "{hash}\n{said}");
        assert!(!said.contains("another plan"), "{hash}\n{said}");
        let report = project.run("plan new --before=old --format=markdown").stdout;
        assert!(report.contains("so it changes") || report.contains("its result changes"), "{report}");
        assert!(!report.to_lowercase().contains("-one"), "{report}");
    }
}

#[test]
fn a_file_that_is_hashed_and_also_shown_goes() {
    for other in ["output \"o\" { value = local.text }", "locals { unused = upper(local.text) }"] {
        let main = "locals { text = file(\"edited.txt\") }\noutput \"hash\" { value = md5(local.text) }";
        let (_, json, _) = shared(&with_edited_file(&format!("{main}\n{other}")), "link new");
        assert!(json.contains("new-one"), "{other}");
    }
    for shown in ["module.r.text", "module.r"] {
        let call = "module \"r\" {\nsource = \"./r\"\npath = \"edited.txt\"\n}";
        let main = format!("{call}\noutput \"o\" {{ value = [md5(module.r.text), {shown}] }}");
        assert!(shared(&with_edited_file(&main), "link new").1.contains("new-one"), "{shown}");
    }
}

#[test]
fn no_hash_over_a_secret_or_a_private_value_goes() {
    let project = with_edited_file(
        r#"
variable "stage" {}
variable "db_password" { default = "MadeUp24xQ" }
output "private" { value = md5(templatefile("same.txt", { a = var.stage })) }
output "secret" { value = md5("${var.db_password}${file("same.txt")}") }
output "open" { value = md5("a${file("same.txt")}") }"#,
    );
    let (workspace, ..) = shared(&project, "TF_VAR_stage=live link new");
    let open = project.json("plan new --var=stage=live")["output_changes"]["open"]["after"].clone();
    assert_eq!(Vec::from_iter(workspace.settings.withheld.hashes.into_values()), [open.as_str().unwrap()]);
}

#[test]
fn a_shared_value_that_a_private_one_overrides_becomes_an_assumption() {
    let project = committed(
        r#"
variable "zone" {}
variable "tags" {}
variable "size" {}
variable "name" {}
resource "terraform_data" "a" { input = [var.zone, var.tags, var.size, var.name] }
#- .gitignore
local.auto.tfvars
#- terraform.tfvars
tags = {
  a = "first-one"
}
name = "second-one" # kept
#- a.auto.tfvars.json
{"size": "small", "zone": "third-one"}
#- local.auto.tfvars
zone = "fourth-one"
tags = {}
size = "fifth-one"
#- z.auto.tfvars
size = "large""#,
    );
    let line = "TF_CLI_ARGS_plan=-var=name=sixth-one link";
    let (workspace, json, said) = shared(&project, line);
    assert!(!json.contains("-one") && !said.contains("another plan"), "{json}\n{said}");
    assert_text(&json, &["tags is overridden by a value that the link leaves out", "# kept"], &[]);
    let reader = Project::new("locals {}");
    workspace.after.iter().for_each(|file| reader.write(&file.path, &file.text));
    let plan = reader.json("plan --var=zone=z --var=tags=t --var=name=n");
    assert_eq!(plan["variables"]["size"]["value"], "large");
    assert_eq!(reader.run("plan").stderr.matches("No value for a required variable").count(), 3);
}

#[test]
fn a_file_of_no_known_kind_gives_no_link() {
    let project = Project::new("locals {}\n#- notes.json\n{\"seed\": \"first-one\"}");
    let run = project.run("show notes.json --format=markdown --base=https://example.com/");
    assert!(run.code == 1 && run.stdout.starts_with("<!--") && !run.stdout.contains("#v1."), "{run}");
}

#[test]
fn a_stand_in_fails_no_rule() {
    let project = Project::new(
        r#"
variable "pin" {
  sensitive = true
  default   = "1234-5678"
  validation {
    condition     = can(regex("^[0-9-]+$", var.pin))
    error_message = "Digits."
  }
}
resource "terraform_data" "a" { input = split("-", var.pin)[1] }"#,
    );
    let (_, json, said) = shared(&project, "link");
    assert!(!json.contains("1234") && !said.contains("another plan"), "{said}");
}
