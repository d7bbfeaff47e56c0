use planscope_cloudformation::Options;
use planscope_plan::Action;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{blind_spots, changes, holding, plan, plan_with, summary};

/// Topics that each refer only to earlier ones.
fn resources() -> impl Strategy<Value = Vec<String>> {
    let value = |n: usize, kind: u8, target: usize| match (kind, n) {
        (0, _) | (_, 0) => format!("v{}", target % 2),
        (1, _) => format!("!Ref R{}", target % n),
        _ => format!("!GetAtt R{}.DisplayName", target % n),
    };
    prop::collection::vec((any::<bool>(), 0..3u8, 0..8usize), 1..7).prop_map(move |all| {
        let lines = all.into_iter().enumerate().map(|(n, (is_name, kind, target))| {
            let property = if is_name { "TopicName" } else { "DisplayName" };
            format!(
                "  R{n}: {{Type: AWS::SNS::Topic, Properties: {{{property}: {}}}}}\n",
                value(n, kind, target)
            )
        });
        lines.collect()
    })
}

fn template<'a>(lines: impl Iterator<Item = &'a String>) -> String {
    lines.fold("Resources:\n".to_owned(), |text, line| text + line)
}

fn expression() -> impl Strategy<Value = String> {
    let leaf = select(vec![
        "T",
        "0",
        "'-1'",
        "''",
        "a.b",
        "'${T}${'",
        "10.0.0.0/8",
        "[]",
        "{}",
        "AWS::NoValue",
        "null",
    ]);
    let names = [
        "Ref",
        "Fn::GetAtt",
        "Fn::Sub",
        "Fn::Select",
        "Fn::Split",
        "Fn::Join",
        "Fn::Cidr",
        "Fn::FindInMap",
        "Fn::If",
        "Fn::ForEach::X",
        "Fn::Length",
    ];
    leaf.prop_map(String::from).prop_recursive(4, 24, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 1..4).prop_map(|items| format!("[{}]", items.join(", "))),
            (select(names.to_vec()), inner).prop_map(|(name, argument)| format!("{{{name}: {argument}}}")),
        ]
    })
}

/// A template with stand-ins, transforms and resources that are not expanded, and then its parameter file.
/// `@` marks the places where a value may be edited.
fn deployment() -> impl Strategy<Value = String> {
    let transform = select(vec!["", ", Repeat", ", {Name: AWS::Include, Parameters: {Location: part.yaml}}"]);
    let values = select(vec![
        "{}",
        "{Stage: prod, Key: hunter2}",
        "[{ParameterKey: Stage, UsePreviousValue: true}, {ParameterKey: Image, UsePreviousValue: true}]",
        "[{ParameterKey: Key, ParameterValue: '****'}, {ParameterKey: Image, ParameterValue: /i, ResolvedValue: a}]",
    ]);
    let leaf = select(vec![
        "v@",
        "!Ref Stage",
        "!Ref Key",
        "!Ref Image",
        "!Ref T",
        "!GetAtt T.TopicArn",
        "!Sub '${AWS::StackName}-@'",
        "!ImportValue shared@",
        "'{{resolve:ssm:/k}}'",
        "!FindInMap [M, !Ref AWS::Region, Name]",
        "!FindInMap [M, !Ref Stage, Name]",
        "!Select [1, !Ref Zones]",
        "{Fn::Transform: {Name: Upper, Parameters: {Text: t@}}}",
    ]);
    let value = leaf.prop_map(String::from).prop_recursive(2, 6, 2, |inner| {
        (select(vec!["Prod", "Either"]), inner.clone(), inner)
            .prop_map(|(condition, yes, no)| format!("!If [{condition}, {yes}, {no}]"))
    });
    let kind = select(vec![
        ("AWS::SQS::Queue", "QueueName"),
        ("AWS::CloudFormation::Stack", "TemplateURL"),
        ("AWS::Serverless::Function", "CodeUri"),
        ("Acme::Web::Site::MODULE", "Name"),
        ("Acme::Web::Page", "Name"),
    ]);
    let condition = select(vec!["", "Condition: Prod, ", "Condition: Either, "]);
    let resources = prop::collection::vec((kind, condition, value.clone()), 1..5);
    (transform, values, resources, value).prop_map(|(transform, values, resources, global)| {
        let resources = resources.into_iter().enumerate().map(|(n, ((type_name, property), condition, value))| {
            format!("  R{n}: {{Type: {type_name}, {condition}Properties: {{{property}: {value}}}}}\n")
        });
        format!(
            "Transform: [AWS::Serverless-2016-10-31{transform}]\n{DECLARATIONS}Globals: {{Function: {{Handler: {global}}}}}\n\
             Resources:\n  T: {{Type: AWS::SNS::Topic}}\n{}#- parameters\n{values}",
            resources.collect::<String>()
        )
    })
}

const DECLARATIONS: &str = "\
Parameters:
  Stage: {Type: String, AllowedValues: [dev, prod]}
  Key: {Type: String, NoEcho: true}
  Zones: {Type: CommaDelimitedList}
  Image: {Type: 'AWS::SSM::Parameter::Value<String>', Default: /i}
Mappings:
  M: {us-east-1: {Name: e}, prod: {Name: p@}}
Conditions:
  Prod: !Equals [!Ref Stage, prod]
  Either: !Or [!Condition Prod, !Equals [!Ref Image, a]]
";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn the_order_of_resources_changes_nothing(before in resources(), after in resources()) {
        let (old, new, reversed) = (template(before.iter()), template(after.iter()), template(after.iter().rev()));
        prop_assert!(changes(&new, &reversed).is_empty());
        prop_assert_eq!(changes(&old, &new), changes(&old, &reversed));
        prop_assert!(plan(&old, &new).apply_graph.cycles().is_empty());
    }

    #[test]
    fn a_template_against_itself_gives_nothing(deployment in deployment(), property_values: bool) {
        let template = deployment.replace('@', "");
        let options = Options { property_values, assume_parameters: true, ..Options::default() };
        let plan = plan_with(&template, &template, &options);
        prop_assert_eq!((summary(&plan), blind_spots(&plan)), (vec![], vec![]));
    }

    #[test]
    fn an_edit_that_shows_with_real_values_never_vanishes(deployment in deployment(), place: prop::sample::Index) {
        let places: Vec<usize> = deployment.match_indices('@').map(|(place, _)| place).collect();
        let (start, end) = deployment.split_at(*place.get(&places));
        let [before, after] = ["", "x"].map(|edit| format!("{start}{edit}{end}").replace('@', ""));
        let is_noticed = |assumed: &[(&str, &str)]| {
            let assumed = assumed.iter().map(|&(key, text)| (key.into(), text.into())).collect();
            let plan = plan_with(&before, &after, &Options { assumed, assume_parameters: true, ..Options::default() });
            !plan.blind_spots.is_empty() || plan.changes.iter().any(|change| change.action != Action::NoOp)
        };
        prop_assert!(is_noticed(&[]) || !is_noticed(&[("Parameters.Stage", "prod")]));
    }

    #[test]
    fn any_expression_is_planned_or_blamed(expression in expression(), property_values: bool) {
        let template = holding("Transform: AWS::LanguageExtensions", &expression);
        let plan = plan_with(&template, &template, &Options { property_values, ..Options::default() });
        prop_assert!(plan.diagnostics.iter().all(|problem| problem.span.is_some()));
        prop_assert!(plan.has_errors() || plan.totals().change == 0);
    }
}
