use planscope_cloudformation::Options;
use planscope_plan::Plan;
use planscope_syntax::Side;

use crate::support::{after, faults, holding, plan, plan_with, problems, summary};

fn keys(plan: &Plan) -> Vec<String> {
    plan.assumptions.iter().map(|it| format!("{} -> {}", it.key, it.dependents.join(" "))).collect()
}

#[test]
fn what_aws_looks_up_is_assumed_and_causes_no_change() {
    let sections = "Parameters: {Image: {Type: AWS::SSM::Parameter::Value<String>, Default: /ami}}";
    let template =
        holding(sections, "[!Ref Image, !Select [3, !Split [',', !ImportValue ids]], '{{resolve:ssm:/k}}']");
    let plan = plan(&template, &template);
    assert!(summary(&plan).is_empty());
    assert_eq!(keys(&plan), ["ssm:/ami -> R", "import:ids -> R", "{{resolve:ssm:/k}} -> R"]);
}

#[test]
fn the_user_can_set_an_assumption_and_strict_mode_demands_it() {
    let template = holding("", "!ImportValue vpc");
    let strict = Options { strict: true, ..Options::default() };
    assert_eq!(
        problems(&plan_with("", &template, &strict)),
        ["Assumption in strict mode @ !ImportValue vpc"]
    );
    let options = Options { assumed: [("import:vpc".into(), "\"vpc-1\"".into())].into(), ..strict };
    assert_eq!(after(&plan_with("", &template, &options), "R").get("V").unwrap().as_str(), Some("vpc-1"));
}

#[test]
fn a_stand_in_parameter_causes_no_error() {
    let sections =
        "Parameters: {P: {Type: String}}\nMappings: {M: {a: {b: c}}}\nConditions: {On: !Equals [!Ref P, a]}";
    let template = holding(sections, "[!FindInMap [M, !Ref P, b], !Cidr [!Ref P, 2, 8], !Ref Maybe]")
        + "  Maybe: {Type: AWS::SNS::Topic, Condition: 'On'}";
    let plan = plan_with("", &template, &Options { assume_parameters: true, ..Options::default() });
    assert_eq!(problems(&plan), ["warning: Reference to a resource that is not created @ !Ref Maybe"]);
    assert_eq!(keys(&plan), ["Parameters.P -> R"]);
}

#[test]
fn sam_is_drawn_as_written() {
    let template = |name| {
        holding("Transform: AWS::Serverless-2016-10-31\nGlobals: {}", name)
            + "  Api: {Type: AWS::Serverless::Function}"
    };
    let expanded = plan("", &template("!GetAtt ApiRole.Arn"));
    assert_eq!(summary(&expanded), ["Api Create", "R Create", "T Create"]);
    assert_eq!(keys(&expanded), ["Transform AWS::Serverless-2016-10-31 -> ", "ApiRole -> R", "Api -> Api"]);
    assert_eq!(faults(&template("!Ref Typo")), ["Unresolved reference @ !Ref Typo"]);
}

#[test]
fn under_a_macro_no_fault_is_certain() {
    let plan = plan("", &holding("Transform: Count", "!Ref Added\n    Count: 3"));
    assert_eq!(problems(&plan), ["warning: Unknown key @ Count"]);
}

#[test]
fn an_assumption_of_both_sides_points_into_after() {
    let template = holding("", "!ImportValue shared");
    let plan = plan(&template, &template);
    let source = plan.sources.get(plan.assumptions[0].span.unwrap().file).unwrap();
    assert_eq!(source.side, Side::After);
}

#[test]
fn before_can_have_its_own_value_or_keep_its_stand_in() {
    let template = "Resources:\n  Q: {Type: AWS::SQS::Queue, Properties: {QueueName: !ImportValue name}}";
    let first_line = |before: Option<Option<&str>>| {
        let options = Options {
            assumed: [("import:name".into(), "new".into())].into(),
            before_assumed: before.iter().map(|own| ("import:name".into(), own.map(Into::into))).collect(),
            ..Options::default()
        };
        summary(&plan_with(template, template, &options)).into_iter().next()
    };
    assert_eq!(first_line(None), None);
    assert_eq!(first_line(Some(Some("old"))).unwrap(), "Q CreateThenDelete True ReplaceAndDelete");
    assert_eq!(first_line(Some(None)).unwrap(), "Q Update Conditional");
}
