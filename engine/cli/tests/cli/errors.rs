use insta::assert_snapshot;

use crate::support::{Project, assert_text};

#[test]
fn an_error_quotes_its_line_under_a_path_that_opens() {
    let project =
        Project::new("#- app/main.tf\nvariable \"name\" { default = 1 }\noutput \"o\" { value = var.nmae }");
    assert_snapshot!(project.error("plan app"));
    assert_eq!(project.run("plan app").stdout, "");
}

#[test]
fn an_error_in_before_names_its_folder() {
    let project = Project::new("locals {}\n#- old/main.tf\nlocals { a = }");
    assert!(project.error("plan --before=old").contains("old/main.tf:1:"));
}

#[test]
fn a_fault_of_many_instances_is_told_a_few_times() {
    let project =
        Project::new("resource \"terraform_data\" \"a\" {\n  count = 50\n  input = [][count.index]\n}");
    let said = project.error("plan");
    assert!((1..=3).contains(&said.matches("error:").count()), "{said}");
}

#[test]
fn a_wrong_path_or_flag_gets_a_next_step() {
    let project = Project::new("locals {}");
    assert!(project.error("plan main.tf").contains("name the folder"));
    assert!(project.error("plan absent").contains("Cannot read absent"));
    assert!(project.error("plan --var-file=absent").contains("relative to the current folder"));
    assert!(project.error("plan -var x").contains("NAME=VALUE"));
    assert!(project.error("plan -tagret=a.b").contains("--target"));
}

#[test]
fn the_document_of_a_failed_plan_says_that_it_failed() {
    let run = Project::new("output \"o\" { value = var.missing }").run("plan --format=json");
    assert!(run.code == 1 && run.stdout.contains(r#""errored":true"#), "{run}");
}

#[test]
fn an_error_is_a_report_too() {
    let project = Project::new("locals {}\n#- broken.tfstate\n{");
    for (line, named) in [
        ("plan --before=git:trunk", "git"),
        ("plan absent", "absent"),
        ("plan --var-file=absent.tfvars", "absent.tfvars"),
        ("plan --state=broken.tfstate", "broken.tfstate"),
        ("plan --flavor=pulumi", "pulumi"),
        ("plan . --var name hunter2", "too many"),
        ("changeset absent.yaml", "absent.yaml"),
        ("show absent.json", "absent.json"),
    ] {
        for (format, start) in
            [("--format=markdown", "<!-- planscope -->"), ("-format html", "<!doctype html>")]
        {
            let run = project.run(&format!("{line} {format}"));
            assert_eq!(run.code, 1, "{line}");
            assert!(run.stdout.to_lowercase().starts_with(start), "{run}");
            assert_text(&run.stdout, &[named], &["No changes", "hunter2"]);
        }
    }
}

#[test]
fn an_undeclared_name_is_one_error_for_both_sides_until_it_has_a_value() {
    let project = Project::new(
        "resource \"terraform_data\" \"a\" { input = local.size }\n#- given\n\"local.size\" = 2",
    );
    assert_eq!(project.error("plan --before=.").matches("local.size is not declared").count(), 1);
    assert!(project.output("plan --before=. --assume=given").starts_with("No changes."));
}

#[test]
fn the_advice_for_a_block_that_refers_to_itself_leads_to_a_plan() {
    let block = |name: &str, body: &str| format!("resource \"terraform_data\" \"{name}\" {{\n{body}\n}}\n");
    let condition = |kind: &str, subject: &str| {
        block(
            "a",
            &format!(
                "lifecycle {{\n{kind} {{\ncondition = {subject}.id != \"\"\nerror_message = \"No.\"\n}}\n}}"
            ),
        )
    };
    let cases = [
        (
            block("a", "input = 1\ntriggers_replace = terraform_data.a.input"),
            "put that expression in a local",
            "locals { one = 1 }\n".to_owned()
                + &block("a", "input = local.one\ntriggers_replace = local.one"),
        ),
        (
            block("a", "input = terraform_data.a.id"),
            "into a second block",
            block("a", "") + &block("b", "input = terraform_data.a.id"),
        ),
        (
            condition("precondition", "terraform_data.a"),
            "Make this a postcondition",
            condition("postcondition", "self"),
        ),
    ];
    for (wrong, advice, mended) in cases {
        let error = Project::new(&wrong).error("plan");
        assert!(error.contains(advice), "{error}");
        assert!(Project::new(&mended).output("plan").contains("terraform_data.a will be created"));
    }
}
