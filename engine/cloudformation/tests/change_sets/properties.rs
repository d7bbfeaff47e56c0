use planscope_cloudformation::Options;
use proptest::prelude::*;

use crate::support::{changes, holding, plan, plan_with};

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
    let leaf = prop::sample::select(
        &["T", "0", "'-1'", "''", "a.b", "'${T}${'", "10.0.0.0/8", "[]", "{}", "AWS::NoValue", "null"][..],
    );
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
            (prop::sample::select(names.to_vec()), inner)
                .prop_map(|(name, argument)| format!("{{{name}: {argument}}}")),
        ]
    })
}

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
    fn any_expression_is_planned_or_blamed(expression in expression(), property_values: bool) {
        let template = holding("Transform: AWS::LanguageExtensions", &expression);
        let plan = plan_with(&template, &template, &Options { property_values, ..Options::default() });
        prop_assert!(plan.diagnostics.iter().all(|problem| problem.span.is_some()));
        prop_assert!(plan.has_errors() || plan.totals().change == 0);
    }
}
