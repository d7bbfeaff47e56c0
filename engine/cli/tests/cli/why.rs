use insta::assert_snapshot;

use crate::support::Project;

const PROJECT: &str = r#"
resource "terraform_data" "network" { triggers_replace = 2 }
resource "terraform_data" "server" { input = terraform_data.network.id }
#- before/main.tf
resource "terraform_data" "network" { triggers_replace = 1 }
resource "terraform_data" "server" { input = terraform_data.network.id }"#;

#[test]
fn why_takes_one_address_or_two() {
    let project = Project::new(PROJECT);
    let one = project.output("why terraform_data.server --before=before");
    assert_snapshot!(one + &project.output("why terraform_data.network terraform_data.server"));
}

#[test]
fn the_folder_may_follow_either() {
    let project = Project::new(PROJECT);
    assert!(project.output("why terraform_data.server before").contains("main.tf:2)"));
    assert!(project.output("why terraform_data.server terraform_data.network before").contains("(before"));
    assert!(project.error("why terraform_data.server ./missing").contains("missing"));
}

#[test]
fn a_wrong_address_gets_a_suggestion() {
    let said = Project::new(PROJECT).error("why terraform_data.servr");
    assert!(said.contains("Did you mean \"terraform_data.server\"?"), "{said}");
}

#[test]
fn a_cycle_is_explained_and_is_an_error() {
    let run = Project::new("locals {\n  a = local.b\n  b = local.a\n}").run("why local.a");
    assert!(run.code == 1 && run.stdout.starts_with("Why is `local.a` in a cycle?"), "{run}");
}

#[test]
fn a_template_is_explained_too() {
    let project = Project::new(
        "\n\n#- t.yaml\nResources:\n  Topic:\n    Type: AWS::SNS::Topic\n  Queue:\n    Type: AWS::SQS::Queue\n    DependsOn: Topic",
    );
    assert!(project.output("why Queue t.yaml").contains("The stack is new"));
    assert!(project.output("why Queue Topic t.yaml").contains("`Queue` names `Topic` in DependsOn"));
}

#[test]
fn eval_prints_the_value_alone_and_masks_a_secret() {
    let project = Project::new("variable \"pin\" { sensitive = true }\nvariable \"n\" { default = 2 }");
    assert_eq!(project.output("eval [var.n*2,var.pin] --var=pin=1234"), "[4, (sensitive value)]\n");
    assert!(project.error("eval var.m").contains("var.m is not declared"));
}

#[test]
fn an_order_that_cannot_be_known_is_not_claimed() {
    let project = Project::new(PROJECT);
    let both = "why terraform_data.server terraform_data.network";
    project.write("plan.txt", project.output("plan --before=before"));
    assert!(project.output(&format!("{both} ./plan.txt")).contains("does not say what waits for what"));

    project
        .write("main.tf", PROJECT.split("---").next().unwrap().replace("= 2", "= terraform_data.server.id"));
    assert!(project.run(both).stdout.contains("Errors leave nothing to apply"));
}

#[test]
fn a_plan_and_its_report_point_at_a_likely_rename() {
    let project = Project::new(
        "resource \"terraform_data\" \"new\" {}\n#- old/main.tf\nresource \"terraform_data\" \"old\" {}",
    );
    assert!(project.run("plan --before=old").stderr.contains("`planscope why` about terraform_data.old."));
    let report = project.output("plan --before=old --format=markdown");
    assert!(report.contains("`terraform_data.new` looks like this object at a new address"), "{report}");
}
