//! A stand-in never makes a replacement certain.

use crate::support::{changes, plan, problems, summary};

/// The `Replacement` of a subscription whose create-only `TopicArn` goes from `old` to `new`.
fn replacement(old: &str, new: &str) -> String {
    let template = |value| {
        format!(
            "Mappings: {{M: {{us-east-1: {{a: a, b: b}}}}}}\nResources:\n  A: {{Type: AWS::SNS::Topic}}\n  \
             B: {{Type: AWS::SNS::Topic}}\n  S:\n    Type: AWS::SNS::Subscription\n    Properties:\n      TopicArn: {value}"
        )
    };
    let plan = plan(&template(old), &template(new));
    assert_eq!(problems(&plan), [""; 0]);
    plan.stack().unwrap().entries["S"].replacement().to_owned()
}

#[test]
fn another_way_to_what_may_be_the_same_value_may_replace() {
    for (old, new) in [
        ("!Ref A", "!GetAtt A.TopicArn"),
        ("arn:aws:sns:eu-west-1:1:a", "!Ref A"),
        ("arn:aws:sns:eu-west-1:1:a", "!Sub arn:aws:sns:${AWS::Region}:1:a"),
        ("!ImportValue one", "!ImportValue other"),
        ("'{{resolve:ssm:/a}}'", "'{{resolve:ssm:/b}}'"),
        ("!GetAtt A.DisplayName", "!GetAtt B.DisplayName"),
        ("!FindInMap [M, !Ref AWS::Region, a]", "!FindInMap [M, !Ref AWS::Region, b]"),
    ] {
        assert_eq!(replacement(old, new), "Conditional", "{old} to {new}");
    }
}

#[test]
fn what_differs_whatever_the_stand_ins_are_replaces() {
    for (old, new) in [
        ("a", "b"),
        ("!Ref A", "!Ref B"),
        ("!Sub ${AWS::StackName}-a", "!Sub ${AWS::StackName}-b"),
        ("[a, !Ref A]", "[b, !GetAtt A.TopicArn]"),
        ("!Ref AWS::NoValue", "!ImportValue one"),
        ("!Select [0, !GetAZs '']", "!Select [1, !GetAZs '']"),
    ] {
        assert_eq!(replacement(old, new), "True", "{old} to {new}");
    }
}

#[test]
fn a_mapping_need_not_have_the_region_that_is_assumed() {
    let template = "Mappings: {M: {eu-west-1: {Name: a}}}\nResources:\n  \
                    Q: {Type: AWS::SQS::Queue, Properties: {QueueName: !FindInMap [M, !Ref AWS::Region, Name]}}";
    assert!(changes(template, template).is_empty());
}

#[test]
fn only_some_types_have_snapshots() {
    let removal = |type_name| {
        let kept = "Resources:\n  T: {Type: AWS::SNS::Topic}\n";
        plan(&format!("{kept}  R: {{Type: {type_name}, DeletionPolicy: Snapshot}}"), kept)
    };
    assert_eq!(summary(&removal("AWS::EC2::Volume")), ["R Delete Snapshot"]);
    let bucket = removal("AWS::S3::Bucket");
    assert_eq!(summary(&bucket), ["R Delete Delete"]);
    assert_eq!(problems(&bucket), ["warning: A type with no snapshots @ DeletionPolicy: Snapshot"]);
}
