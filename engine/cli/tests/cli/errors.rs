use insta::assert_snapshot;

use crate::support::Project;

#[test]
fn an_error_quotes_its_line_under_a_path_that_opens() {
    let project =
        Project::new("--- app/main.tf\nvariable \"name\" { default = 1 }\noutput \"o\" { value = var.nmae }");
    assert_snapshot!(project.error("plan app"));
    assert_eq!(project.run("plan app").stdout, "");
}

#[test]
fn an_error_in_before_names_its_folder() {
    let project = Project::new("locals {}\n--- old/main.tf\nlocals { a = }");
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
    assert!(run.code == 1 && run.stdout.contains(r#""errored":true"#), "{}", run.stdout);
}

#[test]
fn an_error_is_a_report_too() {
    let project = Project::new("locals {}\n--- broken.tfstate\n{");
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
            assert!(
                run.stdout.to_lowercase().starts_with(start) && run.stdout.contains(named),
                "{}",
                run.stdout
            );
            assert!(!run.stdout.contains("No changes") && !run.stdout.contains("hunter2"), "{}", run.stdout);
        }
    }
}
