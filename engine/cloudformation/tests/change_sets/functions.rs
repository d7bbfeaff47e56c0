//! The results are those of the examples in AWS's reference for each function.

use planscope_cloudformation::Options;

use crate::support::{after, evaluate, holding, plan_with};

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (expression, expected) in cases {
        assert_eq!(evaluate("", expression), *expected, "{expression}");
    }
}

#[test]
fn strings_and_lists() {
    check(&[
        ("!Join [':', [a, 1, true]]", r#""a:1:true""#),
        ("!Join ['', []]", r#""""#),
        ("!Split ['|', 'a||c|']", r#"["a","","c",""]"#),
        ("!Select ['1', [apples, grapes]]", r#""grapes""#),
        ("!Base64 AWS CloudFormation", r#""QVdTIENsb3VkRm9ybWF0aW9u""#),
        ("!Sub ['${A}-${!A}-${ AWS::Region }-$x-${', {A: 1.10}]", r#""1.10-${A}-us-east-1-$x-${""#),
        ("!GetAZs ''", r#"["us-east-1a","us-east-1b","us-east-1c"]"#),
        ("{Condition: plain}", r#"{"Condition":"plain"}"#),
    ]);
}

#[test]
fn cidr_counts_host_bits() {
    check(&[
        ("!Cidr [192.168.0.0/24, 3, 5]", r#"["192.168.0.0/27","192.168.0.32/27","192.168.0.64/27"]"#),
        ("!Cidr ['2001:db8::/56', 2, 64]", r#"["2001:db8::/64","2001:db8:0:1::/64"]"#),
        ("!Cidr ['::/0', 1, 128]", r#"["::/0"]"#),
    ]);
}

#[test]
fn conditions_choose_and_no_value_drops() {
    let conditions = "Conditions:\n  A: !And [!Condition T, !Not [!Condition F]]\n  T: !Or [!Condition F, !Equals [true, 'true']]\n  F: !Equals [1, 2]";
    for (expression, expected) in [
        ("!If [A, x, y]", r#""x""#),
        ("!If [F, x, !Ref AWS::NoValue]", "absent"),
        ("[a, !Ref AWS::NoValue, {k: !Ref AWS::NoValue}]", r#"["a",{}]"#),
        ("!If [F, !Select [9, []], safe]", r#""safe""#),
    ] {
        assert_eq!(evaluate(conditions, expression), expected, "{expression}");
    }
}

#[test]
fn an_unknown_swallows_the_result_and_keeps_its_origin() {
    check(&[
        ("!Sub 'a-${T.TopicName}'", "after T.TopicName"),
        ("!Join ['', [a, !Ref T]]", "after T"),
        ("{Fn::Base64: !Ref T}", "after T"),
        ("!Select [0, [known, !Ref T]]", r#""known""#),
        ("!Join ['', [a, '{{changeSet:KNOWN_AFTER_APPLY}}']]", r#""a{{changeSet:KNOWN_AFTER_APPLY}}""#),
    ]);
}

#[test]
fn the_region_decides_the_partition() {
    let options =
        Options { region: Some("cn-north-1".into()), account: Some("111".into()), ..Options::default() };
    let plan =
        plan_with("", &holding("", "!Sub ${AWS::Partition} ${AWS::URLSuffix} ${AWS::AccountId}"), &options);
    assert_eq!(after(&plan, "R").get("V").unwrap().as_str(), Some("aws-cn amazonaws.com.cn 111"));
    assert!(plan.assumptions.is_empty());
}
