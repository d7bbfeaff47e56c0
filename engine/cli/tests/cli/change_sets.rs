use planscope_protocol::link::Link;
use serde_json::json;

use crate::support::Project;

const STACK: &str = r#"
--- old.yaml
Parameters:
  Key: {Type: String, NoEcho: true, MinLength: 4, Default: hunter2}
Resources:
  Jobs: {Type: AWS::SQS::Queue, Properties: {QueueName: jobs}}
  Logs: {Type: AWS::S3::Bucket, DeletionPolicy: Retain}
  Url: {Type: AWS::SSM::Parameter, Properties: {Value: !Ref Jobs, Description: !Sub "k=${Key}"}}
--- new.yaml
Parameters:
  Key: {Type: String, NoEcho: true, MinLength: 4}
Resources:
  Jobs: {Type: AWS::SQS::Queue, Properties: {QueueName: work}}
  Url: {Type: AWS::SSM::Parameter, Properties: {Value: !Ref Jobs, Description: !Sub "k=${Key}"}}
--- values.json
[{"ParameterKey": "Key", "ParameterValue": "swordfish"}]
--- short.json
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
    let url = Project::new(STACK)
        .output(&format!("link --include-secrets {UPDATE} --region=eu-west-1 --before-parameter=Key=abcd"));
    let workspace = Link::from_fragment(url.trim().split_once('#').unwrap().1).unwrap().workspace;
    assert!(workspace.is_stack());
    assert_eq!(
        workspace.after.iter().map(|file| &file.path).collect::<Vec<_>>(),
        ["template.yaml", "parameters.json"]
    );
    assert_eq!(workspace.settings.stack.region.as_deref(), Some("eu-west-1"));
    assert_eq!(workspace.settings.stack.before_parameters["Key"], "abcd");
}
