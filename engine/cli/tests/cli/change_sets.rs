use planscope_protocol::Workspace;
use serde_json::json;

use crate::commits::{committed, git};
use crate::support::{Project, link_in, paths};

const STACK: &str = r#"
#- old.yaml
Parameters:
  Key: {Type: String, NoEcho: true, MinLength: 4, Default: hunter2}
Resources:
  Jobs: {Type: AWS::SQS::Queue, Properties: {QueueName: jobs}}
  Logs: {Type: AWS::S3::Bucket, DeletionPolicy: Retain}
  Url: {Type: AWS::SSM::Parameter, Properties: {Value: !Ref Jobs, Description: !Sub "k=${Key}"}}
#- new.yaml
Parameters:
  Key: {Type: String, NoEcho: true, MinLength: 4}
Resources:
  Jobs: {Type: AWS::SQS::Queue, Properties: {QueueName: work}}
  Url: {Type: AWS::SSM::Parameter, Properties: {Value: !Ref Jobs, Description: !Sub "k=${Key}"}}
#- values.json
[{"ParameterKey": "Key", "ParameterValue": "swordfish"}]
#- short.json
{"Key": "xyz"}
"#;
const UPDATE: &str = "new.yaml --before=old.yaml --parameters=file://values.json";

#[test]
fn the_text_explains_each_change() {
    insta::assert_snapshot!(Project::new(STACK).output(&format!("changeset {UPDATE}")));
}

#[test]
fn the_json_is_that_of_describe_change_set() {
    let project = Project::new(STACK);
    let answer = project.json(&format!("changeset {UPDATE} --include-property-values"));
    let change = |index: usize| &answer["Changes"][index]["ResourceChange"];
    assert_eq!((&change(1)["Action"], &change(1)["PolicyAction"]), (&json!("Remove"), &json!("Retain")));
    assert_eq!(
        change(2)["AfterContext"],
        r#"{"Properties":{"Description":"****","Value":"{{changeSet:KNOWN_AFTER_APPLY}}"}}"#
    );
    assert_eq!(answer["Parameters"], json!([{"ParameterKey": "Key", "ParameterValue": "****"}]));
    let same = project.json("changeset old.yaml --before=old.yaml");
    assert_eq!((&same["Status"], &same["Changes"]), (&json!("FAILED"), &json!([])));
    assert_eq!(project.run(&format!("changeset {UPDATE} --detailed-exitcode")).code, 2);
}

#[test]
fn only_changeset_refuses_a_parameter_with_no_value() {
    let project = Project::new(STACK);
    assert!(project.error("changeset new.yaml").contains("new.yaml:2:3"));
    assert!(project.output("graph new.yaml").contains(r#""[root] Url" -> "[root] Jobs""#));
    assert!(project.error("plan new.yaml").contains("planscope changeset new.yaml"));
    assert!(project.error("graph new.yaml --destroy").contains("A flag for Terraform"));
}

#[test]
fn an_excerpt_hides_a_secret() {
    let message = Project::new(STACK).error("changeset old.yaml --parameters=short.json");
    assert!(message.contains(r#"{"Key": "***"}"#) && message.contains("Default: *******"), "{message}");
}

#[test]
fn a_link_holds_both_sides_and_the_settings() {
    let arguments = format!("--include-secrets {UPDATE} --region=eu-west-1 --before-parameter=Key=abcd");
    let workspace = linked(&Project::new(STACK), &arguments);
    assert!(workspace.is_stack());
    assert_eq!(paths(&workspace.after), ["template.yaml", "parameters.json"]);
    assert_eq!(workspace.settings.stack.region.as_deref(), Some("eu-west-1"));
    assert_eq!(workspace.settings.stack.before_parameters["Key"], "abcd");
}

const STAGED: &str = r#"
#- stack.yaml
Parameters:
  Stage: {Type: String, Default: dev}
Resources:
  Jobs: {Type: AWS::SQS::Queue, Properties: {QueueName: !Ref Stage}}
  Code: {Type: AWS::Lambda::Function, Properties: {Code: src}}
#- src/main.py
pass
#- .gitignore
cache/
"#;

#[test]
fn parameters_serve_both_sides_unless_before_has_its_own() {
    let project = committed(STAGED);
    project.write("prod.json", r#"{"Stage": "prod"}"#);
    project.write(
        "copy.yaml",
        format!("# A copy\n{}", std::fs::read_to_string(project.path("stack.yaml")).unwrap()),
    );
    for before in ["git:HEAD", "copy.yaml"] {
        for values in ["--parameter=Stage=prod", "--parameters=prod.json"] {
            let line = format!("changeset stack.yaml --before={before} {values} --detailed-exitcode");
            assert_eq!(project.run(&line).code, 0, "{line}");
            assert_eq!(project.run(&format!("{line} --before-parameter=Stage=dev")).code, 2, "{line}");
        }
    }
    let settings = linked(&project, "stack.yaml --before=git:HEAD --parameter=Stage=prod").settings;
    assert_eq!(settings.stack.before_parameters["Stage"], "prod");
}

#[test]
fn packaged_code_that_differs_from_the_commit_is_a_blind_spot() {
    let project = committed(STAGED);
    let spots = || project.json("changeset stack.yaml --before=git:HEAD")["Planscope"]["BlindSpots"].take();
    project.write("src/cache/main.pyc", "ignored");
    assert_eq!(spots(), json!([]));
    project.write("src/util/new.py", "pass");
    assert_eq!((&spots()[0]["address"], &spots()[0]["kind"]), (&json!("Code"), &json!("local_file")));
    assert_eq!(
        linked(&project, "stack.yaml --before=git:HEAD").settings.stack.edited_files,
        ["src".into()].into()
    );
}

#[test]
fn a_template_that_moved_with_its_code_has_no_blind_spot() {
    let project = committed(STAGED);
    project.write("app/.keep", "");
    git(&project, "mv stack.yaml src app");
    assert!(project.output("changeset app/stack.yaml --before=git:HEAD").contains("No changes"));
}

fn linked(project: &Project, arguments: &str) -> Workspace {
    link_in(&project.output(&format!("link {arguments}"))).workspace
}
