//! Cases that the recordings from AWS do not cover. The expected results come from AWS's documentation.

use planscope_cloudformation::Options;
use planscope_plan::Action;

use crate::support::{changes, holding, plan, plan_with, problems, summary};

fn resource(type_name: &str, body: &str) -> String {
    format!("Resources:\n  A: {{Type: AWS::{type_name}, {body}}}\n")
}

#[test]
fn a_conditional_property_makes_references_dynamic() {
    let template = |size| {
        resource("EC2::Instance", &format!("Properties: {{InstanceType: {size}}}"))
            + "  B: {Type: AWS::SNS::Topic, Properties: {TopicName: !Ref A}}"
    };
    assert_eq!(
        changes(&template("t3.small"), &template("t3.large")),
        [
            "A Update Conditional",
            "  InstanceType Conditionally Static DirectModification",
            "B Update Conditional",
            "  TopicName Always Dynamic ResourceReference(\"A\")",
        ]
    );
}

#[test]
fn the_strongest_detail_wins() {
    let template =
        |n| resource("EC2::Instance", &format!("Properties: {{InstanceType: t{n}, ImageId: ami-{n}}}"));
    assert_eq!(changes(&template(1), &template(2))[0], "A CreateThenDelete True ReplaceAndDelete");
}

#[test]
fn a_nested_pointer_is_compared_where_it_points() {
    let template = |config| {
        resource("Batch::ComputeEnvironment", &format!("Properties: {{ComputeResources: {config}}}"))
    };
    let before = template("{MaxvCpus: 1, SpotIamFleetRole: a}");
    assert_eq!(changes(&before, &template("{MaxvCpus: 2, SpotIamFleetRole: a}"))[0], "A Update False");
    let replaced = plan(&before, &template("{MaxvCpus: 1, SpotIamFleetRole: b}"));
    assert_eq!(replaced.changes[0].replace_paths[0].to_string(), "ComputeResources.SpotIamFleetRole");
}

#[test]
fn a_removal_follows_the_deletion_policy() {
    let removed = |type_name, body| changes(&resource(type_name, body), &holding("", "x"))[0].clone();
    assert_eq!(removed("S3::Bucket", "DeletionPolicy: Retain"), "A Forget Retain");
    assert_eq!(removed("S3::Bucket", "DeletionPolicy: RetainExceptOnCreate"), "A Forget Retain");
    assert_eq!(removed("S3::Bucket", "UpdateReplacePolicy: Retain"), "A Delete Delete");
    assert_eq!(removed("EC2::Volume", "DeletionPolicy: Snapshot"), "A Delete Snapshot");
    assert_eq!(removed("RDS::DBCluster", ""), "A Delete Snapshot");
    assert_eq!(removed("RDS::DBInstance", ""), "A Delete Snapshot");
    assert_eq!(removed("RDS::DBInstance", "Properties: {DBClusterIdentifier: c}"), "A Delete Delete");
}

#[test]
fn a_replacement_follows_only_the_update_replace_policy() {
    let replaced = |policy| {
        let template =
            |name| resource("RDS::DBCluster", &format!("{policy}, Properties: {{DatabaseName: {name}}}"));
        changes(&template("a"), &template("b"))[0].clone()
    };
    assert_eq!(replaced("DeletionPolicy: Retain"), "A CreateThenDelete True ReplaceAndDelete");
    assert_eq!(replaced("UpdateReplacePolicy: Retain"), "A CreateThenForget True ReplaceAndRetain");
    assert_eq!(replaced("UpdateReplacePolicy: Snapshot"), "A CreateThenDelete True ReplaceAndSnapshot");
}

#[test]
fn resource_attributes_and_empty_values_count() {
    let before = resource("S3::Bucket", "Properties: {Tags: []}");
    let after = resource("S3::Bucket", "DeletionPolicy: Retain, Properties: {CorsConfiguration: {}}");
    assert_eq!(
        changes(&before, &after),
        [
            "A Update False",
            "  CorsConfiguration Never Static DirectModification",
            "  Tags Never Static DirectModification",
            "  DeletionPolicy Never Static DirectModification",
        ]
    );
}

#[test]
fn another_spelling_of_a_value_is_no_change() {
    let before = r#"{"Resources": {"A": {"Type": "AWS::SQS::Queue", "Properties": {"DelaySeconds": "5", "FifoQueue": "true"}}}}"#;
    let after = resource("SQS::Queue", "Properties: {FifoQueue: yes, DelaySeconds: !Select [0, [5]]}");
    assert!(changes(before, &after).is_empty());
}

#[test]
fn a_branch_that_flips_is_blamed_on_the_conditions_parameter() {
    let template = |stage| {
        "Parameters: {Stage: {Type: String}}\nConditions: {Live: !Equals [!Ref Stage, prod], Also: !Condition Live}\n".to_owned()
            + &resource("SNS::Topic", "Properties: {DisplayName: !If [Also, shop, !Ref AWS::NoValue]}")
            + &format!("#- parameters\nStage: {stage}")
    };
    assert!(changes(&template("dev"), &template("test")).is_empty());
    assert_eq!(
        changes(&template("prod"), &template("dev")),
        [
            "A Update False",
            "  DisplayName Never Dynamic DirectModification",
            "  DisplayName Never Static ParameterReference(\"Stage\")",
        ]
    );
}

#[test]
fn an_attribute_of_a_modified_resource_may_change_unless_values_are_asked_for() {
    let template = |delay| {
        resource("SQS::Queue", &format!("Properties: {{DelaySeconds: {delay}}}"))
            + "  B: {Type: AWS::SNS::Topic, Properties: {DisplayName: !GetAtt A.Arn}}"
    };
    assert_eq!(
        changes(&template(1), &template(2))[3],
        "  DisplayName Never Dynamic ResourceAttribute { resource: \"A\", entity: \"A.Arn\" }"
    );
    let options = Options { property_values: true, ..Options::default() };
    assert_eq!(summary(&plan_with(&template(1), &template(2), &options)).len(), 2);
}

#[test]
fn a_nested_stack_is_updated_with_its_parent() {
    let template =
        |value| holding("", value) + "  N: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: u}}";
    assert!(changes(&template("a"), &template("a")).is_empty());
    assert_eq!(
        changes(&template("a"), &template("b")),
        [
            "N Update False",
            "  Properties Never Dynamic Automatic",
            "R Update Conditional",
            "  V Conditionally Static DirectModification",
        ]
    );
}

#[test]
fn a_replacement_under_the_same_name_is_warned_of() {
    let template = |path| resource("IAM::Role", &format!("Properties: {{RoleName: app, Path: {path}}}"));
    let plan = plan(&template("/a/"), &template("/b/"));
    assert_eq!(problems(&plan), ["warning: A replacement needs a new name @ RoleName: app"]);
}

#[test]
fn every_section_is_compared() {
    let before = holding(
        "Parameters: {P: {Type: String, Default: a}}\nMappings: {M: {k: {v: []}}}\nOutputs: {Gone: {Value: x}, O: {Value: !Ref P}}",
        "x",
    );
    let after = holding(
        "Parameters: {P: {Type: String, Default: b}}\nConditions: {C: !Equals [a, a]}\nOutputs: {O: {Value: !Ref P}}",
        "x",
    );
    let plan = plan(&before, &after);
    let all = plan.stack().unwrap().sections.iter().chain(&plan.outputs);
    assert_eq!(
        all.map(|it| (it.name.as_str(), it.action)).collect::<Vec<_>>(),
        [
            ("Conditions.C", Action::Create),
            ("Mappings.M", Action::Delete),
            ("Parameters.P", Action::Update),
            ("Gone", Action::Delete),
            ("O", Action::Update),
        ]
    );
}

#[test]
fn an_item_of_another_imported_list_is_a_change() {
    let template = |name| holding("", &format!("!Select [2, !Split [',', !ImportValue {name}]]"));
    assert!(changes(&template("a"), &template("a")).is_empty());
    assert_eq!(changes(&template("a"), &template("b"))[0], "R Update Conditional");
}
