use crate::support::{evaluate, faults, holding, plan, problems};

#[test]
fn a_fault_gives_one_error_at_its_place() {
    let sections = "Mappings: {M: {a: {b: c}}}";
    for (expression, expected) in [
        ("!Ref Nope", "Unresolved reference @ !Ref Nope"),
        ("!Sub |\n        é ${T}\n        ${Nope.Arn}", "Unresolved reference @ ${Nope.Arn}"),
        ("!Join ['', [!FindInMap [M, x, b]]]", "Missing mapping key @ !FindInMap [M, x, b]"),
        ("!If [Nope, a, b]", "Unresolved condition @ Nope"),
        ("!Select [2, [a]]", "Fn::Select is out of range @ !Select [2, [a]]"),
        ("!Cidr [10.0.0.0/24, 3, 7]", "Invalid Fn::Cidr @ !Cidr [10.0.0.0/24, 3, 7]"),
        ("!GetAtt T", "Invalid Fn::GetAtt @ !GetAtt T"),
        ("!Joim [a, []]", "Unknown function @ !Joim"),
        ("!Sub ['${L}', {L: [a]}]", "Invalid Fn::Sub @ !Sub ['${L}', {L: [a]}]"),
        ("!Ref R", "Circular dependency @ !Ref R"),
        ("{Fn::GetAZs: null}", "warning: Null value @ {Fn::GetAZs: null}"),
        ("{Ref: T, Note: x}", "warning: Not a function call @ Ref"),
        ("null", "Null value @ null"),
        ("x\n    DeletionPolicy: Keep", "Invalid policy @ DeletionPolicy: Keep"),
        ("x\n    Propertys: {}", "Unknown key @ Propertys"),
        ("x\n      V: y", "warning: Repeated key @ V"),
    ] {
        assert_eq!(faults(&holding(sections, expression)), [expected]);
    }
}

#[test]
fn a_near_name_is_suggested() {
    let template = "Resources:\n  Queue: {Type: AWS::SQS::Queu}\n  T: {Type: AWS::SNS::Topic, Properties: {TopicNme: !Ref Queeu}}";
    let hints: Vec<_> = plan("", template).diagnostics.into_iter().filter_map(|it| it.hint).collect();
    assert_eq!(
        hints,
        ["AWS::SQS::Queue", "TopicName", "Queue"].map(|name| format!("Did you mean \"{name}\"?"))
    );
}

#[test]
fn a_cycle_labels_each_hop() {
    let plan = plan(
        "",
        "Resources:\n  A: {Type: AWS::SNS::Topic, DependsOn: B}\n  B: {Type: Custom::B, Metadata: !Sub '${A}'}",
    );
    let labels: Vec<&str> = plan.diagnostics[0].labels.iter().map(|label| label.message.as_str()).collect();
    assert_eq!(labels, ["A names B in DependsOn.", "B names A in Fn::Sub."]);
    let conditions = holding("Conditions: {A: !Not [!Condition B], B: !Not [!Condition A]}", "x");
    assert_eq!(faults(&conditions), ["Circular dependency @ B"]);
}

#[test]
fn only_a_taken_branch_needs_its_resource() {
    let template = |value| {
        holding("Conditions: {Never: !Equals [a, b]}", value)
            + "  Off: {Type: AWS::SNS::Topic, Condition: Never}"
    };
    assert!(faults(&template("!If [Never, !Ref Off, x]")).is_empty());
    assert_eq!(faults(&template("!Ref Off")), ["Reference to a resource that is not created @ !Ref Off"]);
}

#[test]
fn a_resource_keeps_its_type() {
    let plan = plan("Resources: {A: {Type: AWS::SNS::Topic}}", "Resources: {A: {Type: AWS::SQS::Queue}}");
    assert_eq!(problems(&plan), ["Changed resource type @ AWS::SQS::Queue"]);
}

#[test]
fn a_value_that_doubles_is_stopped() {
    let doubled = (0..40).fold("x".to_owned(), |inner, _| format!("!Sub ['${{A}}${{A}}', {{A: {inner}}}]"));
    assert!(faults(&holding("", &doubled))[0].starts_with("Value too large"));
}

#[test]
fn what_copying_leaves_behind_is_named() {
    let hint = |text: &str| plan("", text).diagnostics[0].hint.clone().unwrap();
    assert!(hint("```yaml\nResources: {}\n```").contains("Markdown"));
    assert!(hint("// note\n{\n  \"Resources\": {}\n}").contains("comment"));
    assert!(hint("Resources:\u{a0}\n  A: {}").contains("non-breaking"));
}

#[test]
fn no_declaration_may_be_named_like_a_pseudo_parameter() {
    for section in [
        "Parameters: {AWS::Region: {Type: String, Default: a}}",
        "Mappings: {AWS::Region: {a: {b: c}}}",
        "Conditions: {AWS::Region: !Equals [a, b]}",
        "Outputs: {AWS::Region: {Value: a}}",
    ] {
        assert_eq!(faults(&holding(section, "x")), ["Invalid logical id @ AWS::Region"]);
    }
}

#[test]
fn what_is_not_yet_a_template_gets_one_error_that_says_so() {
    assert_eq!(
        faults("Resources:\n  Net: {Type: !Rain::Module vpc.yaml}\nOutputs: {Id: {Value: !Ref NetVpc}}"),
        ["Template needs packaging @ !Rain::Module"]
    );
    assert_eq!(
        faults(&holding("", "{Rain::Embed: a.py}")),
        ["warning: Template needs packaging @ Rain::Embed"]
    );
    assert_eq!(faults("id: 1\nfragment: {Resources: {}}"), ["Not a template @ fragment"]);
    assert_eq!(
        faults("TemplateBody: \"Resources:\\n\"\nStagesAvailable: []"),
        ["Not a template @ TemplateBody"]
    );
}

#[test]
fn outputs_types_and_attributes_are_checked() {
    let with = |sections: &str, value: &str| faults(&holding(sections, value));
    assert_eq!(with("Outputs: {O: {Value: [a]}}", "x"), ["Invalid output @ [a]"]);
    assert_eq!(with("Outputs: {O: {Value: a, Export: name}}", "x"), ["Invalid Export @ name"]);
    assert_eq!(with("", "!GetAtt T.Arn"), ["warning: Unknown attribute @ !GetAtt T.Arn"]);
    assert!(with("", "[!GetAtt T.TopicArn, !GetAtt T.TopicName]").is_empty());
    assert_eq!(faults("Resources: {A: {Type: AWS::Bucket}}"), ["Invalid resource type @ AWS::Bucket"]);
}

#[test]
fn a_template_over_the_quota_is_warned_of() {
    let topics =
        |count| (0..count).map(|n| format!("  T{n}: {{Type: AWS::SNS::Topic}}\n")).collect::<String>();
    let with = |count| faults(&format!("Resources:\n{}", topics(count)));
    assert!(with(500).is_empty());
    assert_eq!(with(501), ["warning: Over a stack's quota @ Resources"]);
}

#[test]
fn yaml_is_read_as_aws_reads_it() {
    assert_eq!(evaluate("", "[012345670123, '012345670123']"), r#"["1402433619","012345670123"]"#);
    let warnings = |value| faults(&holding("", value));
    assert_eq!(warnings("0755"), ["warning: Text that YAML reads as another number @ 0755"]);
    assert_eq!(warnings("[&a x, *a, *a]"), ["warning: YAML alias or merge @ *a"]);
    assert_eq!(warnings("!!binary aGk="), ["warning: Unsupported YAML tag @ !!binary aGk="]);
}
