//! What a link leaves out is an assumption for its reader, and never an error.

use planscope_plan::{Action, Plan};
use planscope_syntax::WithheldFiles;
use planscope_terraform::{Options, VariableArgument, Withheld};

use crate::support::{plan_with, summary};

/// The keys of the assumptions that stand for something that the link left out.
fn left_out(plan: &Plan) -> Vec<&str> {
    assert!(plan.diagnostics.is_empty(), "{}", summary(plan));
    let told = plan.assumptions.iter().filter(|it| it.explanation().contains("out of the link"));
    told.map(|it| it.key.as_str()).collect()
}

fn outputs(plan: &Plan) -> Vec<String> {
    plan.outputs.iter().map(|output| output.after.to_json().to_string()).collect()
}

fn variables(names: &[&str]) -> Options {
    let variables = names.iter().map(|name| name.to_string()).collect();
    Options { withheld: Withheld { variables, ..Withheld::default() }, ..Options::default() }
}

fn files(paths: &[&str]) -> WithheldFiles {
    let digests = [("filemd5".into(), "aa".into()), ("sha1(file)".into(), "bb".into())];
    paths.iter().map(|path| (path, digests.clone().into())).collect()
}

fn without_files(paths: &[&str]) -> Options {
    let withheld = Withheld { files: files(paths), before_files: files(paths), ..Withheld::default() };
    Options { withheld, ..Options::default() }
}

const SIZED: &str = r#"
    #- both/main.tf
    variable "size" { default = "small" }
    resource "terraform_data" "a" { triggers_replace = var.size }
    output "size" { value = var.size }
"#;

#[test]
fn a_withheld_variable_is_assumed_on_both_sides_despite_its_default() {
    let plan = plan_with(SIZED, &variables(&["size", "undeclared"]));
    assert_eq!(left_out(&plan), ["var.size"]);
    assert_eq!((outputs(&plan), plan.changes[0].action), (vec![r#""var.size""#.into()], Action::NoOp));
    assert_eq!(left_out(&plan_with(r#"variable "size" {}"#, &variables(&["size"]))), ["var.size"]);
}

#[test]
fn the_readers_value_for_a_withheld_variable_serves_both_sides() {
    let flag = VariableArgument::Value { name: "size".into(), text: "large".into() };
    let assumed = [("var.size".into(), r#""large""#.into())].into();
    for plan in [
        plan_with(SIZED, &Options { variables: vec![flag], ..variables(&["size"]) }),
        plan_with(SIZED, &Options { assumed, ..variables(&["size"]) }),
        plan_with(&format!("{SIZED}#- terraform.tfvars\nsize = \"large\""), &variables(&["size"])),
    ] {
        assert_eq!(left_out(&plan), [""; 0]);
        assert_eq!((outputs(&plan), plan.changes[0].action), (vec![r#""large""#.into()], Action::NoOp));
    }
}

#[test]
fn a_withheld_file_exists_and_has_its_digests() {
    let fixture = r#"
        output "a" { value = [fileexists("keys/a.pem"), fileexists("keys/z.pem"), fileset(".", "**/*.pem")] }
        output "b" { value = [filemd5("keys/a.pem"), sha1(file("./keys/a.pem"))] }
        #- keys/b.pem"#;
    let plan = plan_with(fixture, &without_files(&["keys/a.pem", "old/c.pem"]));
    assert_eq!(outputs(&plan), [r#"[true,false,["keys/a.pem","keys/b.pem","old/c.pem"]]"#, r#"["aa","bb"]"#]);
    assert!(plan.assumptions.is_empty() && plan.outputs.iter().all(|it| it.after.deep_marks().is_exact()));
    let mut read: Vec<_> = plan.file_reads.iter().map(|read| &read.path).collect();
    read.dedup();
    assert_eq!(read, ["keys/a.pem", "keys/b.pem", "old/c.pem"]);
}

#[test]
fn any_other_use_of_a_withheld_file_is_an_assumption() {
    for expression in [
        r#"file("a.json")"#,
        r#"jsondecode(file("a.json")).users[0].name"#,
        r#"filesha256("a.json")"#,
        r#"md5(file("a.json"))"#,
        r#"templatefile("a.json", { id = terraform_data.b.id })"#,
    ] {
        let fixture = format!(
            "#- both/main.tf
             resource \"terraform_data\" \"a\" {{ triggers_replace = {expression} }}
             resource \"terraform_data\" \"b\" {{}}"
        );
        let plan = plan_with(&fixture, &without_files(&["a.json"]));
        assert_eq!(left_out(&plan), ["file a.json"], "{expression}");
        assert!(!plan.has_changes(), "{expression}");
    }
}

#[test]
fn a_data_source_that_reads_a_withheld_file_is_an_assumption() {
    let fixture = r#"
        data "local_file" "a" { filename = "a.json" }
        data "terraform_remote_state" "b" {
          backend = "local"
          config  = { path = "b.tfstate" }
        }"#;
    let plan = plan_with(fixture, &without_files(&["a.json", "b.tfstate"]));
    assert_eq!(left_out(&plan), ["data.terraform_remote_state.b", "file a.json", "data.local_file.a"]);
}

#[test]
fn a_file_that_the_reader_adds_wins() {
    let fixture = "output \"a\" { value = [file(\"a\"), filemd5(\"a\"), fileset(\".\", \"a\")] }\n#- a\nb";
    let plan = plan_with(fixture, &without_files(&["a"]));
    assert_eq!(outputs(&plan), [r#"["b\n","3b5d5c3712955042212316173ccf37be",["a"]]"#]);
    assert!(plan.assumptions.is_empty());
}

#[test]
fn a_file_that_only_before_had_is_still_missed_in_after() {
    let withheld = Withheld { before_files: files(&["a"]), ..Withheld::default() };
    let plan =
        plan_with("#- both/main.tf\nlocals { a = file(\"a\") }", &Options { withheld, ..Options::default() });
    assert_eq!(plan.diagnostics.iter().map(|it| &it.summary).collect::<Vec<_>>(), ["No such file"]);
}

#[test]
fn what_reads_a_file_that_is_known_by_its_digest_changes_with_it() {
    let main = r#"
        #- both/main.tf
        resource "terraform_data" "md5" { input = filemd5("src/logo.png") }
        resource "terraform_data" "bytes" { input = filebase64("src/logo.png") }
        resource "terraform_data" "zip" { input = data.archive_file.a.output_md5 }
        resource "terraform_data" "read" { input = data.local_file.a.content_base64 }
        data "local_file" "a" { filename = "src/logo.png" }
        data "archive_file" "a" {
          type        = "zip"
          source_dir  = "src"
          output_path = "a.zip"
        }
        module "closed" {
          source = "acme/site/aws"
          path   = "src"
        }
    "#;
    let logo = |digest: &str| {
        [("src/logo.png", [("filesha256".into(), digest.into())].into())].into_iter().collect()
    };
    for (digest, action, blind_spots) in [("aa", Action::NoOp, 0), ("bb", Action::Update, 1)] {
        let withheld = Withheld { before_files: logo("aa"), files: logo(digest), ..Withheld::default() };
        let plan = plan_with(main, &Options { withheld, ..Options::default() });
        assert_eq!(
            Vec::from_iter(plan.changes.iter().map(|it| it.action)),
            [action; 4],
            "{}",
            summary(&plan)
        );
        assert_eq!(plan.blind_spots.len(), blind_spots);
    }
}
