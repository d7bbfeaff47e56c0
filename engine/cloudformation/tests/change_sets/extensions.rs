use crate::support::{after, changes, evaluate, faults, holding, plan};

const TRANSFORM: &str = "Transform: AWS::LanguageExtensions";

const LOOPS: &str = "
Transform: AWS::LanguageExtensions
Parameters:
  Names: {Type: CommaDelimitedList}
Resources:
  Fn::ForEach::Topics:
    - Name
    - !Ref Names
    - Topic&{Name}:
        Type: AWS::SNS::Topic
        Properties: {TopicName: !Ref Name}
      Fn::ForEach::Queues:
        - N
        - ['1']
        - Queue&{Name}${N}:
            Type: Custom::Queue
            Properties:
              Label: !Sub ${Name}/${N}/${AWS::Region}
              Topic: {Ref: !Sub 'Topic&{Name}'}
              Name: !GetAtt [!Sub 'Topic&{Name}', TopicName]
#- parameters
Names: ";

#[test]
fn loops_nest_and_expand_before_the_comparison() {
    let (before, grown) = (format!("{LOOPS}a-1,b"), format!("{LOOPS}a-1,c"));
    assert_eq!(
        changes(&before, &grown),
        ["Queueb1 Delete Delete", "Queuec1 Create", "Topicb Delete Delete", "Topicc Create"]
    );
    assert_eq!(
        after(&plan(&before, &grown), "Queuea11").to_json().to_string(),
        r#"{"Label":"a-1/1/us-east-1","Name":"a-1","Topic":"<Topica1>"}"#
    );
}

#[test]
fn a_loop_may_not_give_a_name_twice_or_grow_without_bound() {
    assert_eq!(faults(&format!("{LOOPS}a,a"))[0], "Invalid Fn::ForEach @ Topic&{Name}");
    let nested = (0..12)
        .fold("{}".to_owned(), |inner, n| format!("{{Fn::ForEach::L: [V{n}, [a,b,c,d,e,f,g,h], {inner}]}}"));
    assert!(faults(&holding(TRANSFORM, &nested))[0].starts_with("Fn::ForEach expands too far"));
}

#[test]
fn the_transform_adds_functions() {
    assert_eq!(evaluate(TRANSFORM, "{Fn::Length: [a, !Ref T]}"), r#""2""#);
    assert_eq!(
        evaluate(TRANSFORM, "{Fn::ToJsonString: {a: [1, true, !Join ['', [2]]]}}"),
        r#""{\"a\":[1,true,\"2\"]}""#
    );
    let mapping = format!("{TRANSFORM}\nMappings: {{M: {{a: {{b: c}}}}}}");
    assert_eq!(evaluate(&mapping, "!FindInMap [M, x, b, {DefaultValue: d}]"), r#""d""#);
    assert_eq!(faults(&holding("", "{Fn::Length: []}")), ["Language extensions are off @ {Fn::Length: []}"]);
}
