use planscope_plan::{EdgeKind, OrderGraph};

use crate::support::{holding, plan, summary};

fn edges(graph: &OrderGraph) -> Vec<String> {
    let lines = graph.edges().filter_map(|edge| {
        let EdgeKind::Stack(kind) = edge.reason.kind else { return None };
        Some(format!("{} -> {}: {kind:?}", graph.node(edge.from).name, graph.node(edge.to).name))
    });
    lines.collect()
}

#[test]
fn each_edge_has_its_reason_and_an_untaken_branch_has_none() {
    let sections = "Parameters: {P: {Type: String, Default: a}}\nMappings: {M: {a: {b: c}}}\nConditions: {C: !Equals [!Ref P, a]}";
    let value = "[!Ref T, !Ref T, !GetAtt T.TopicArn, !Sub '${T}', !If [C, !FindInMap [M, a, b], !Ref P]]\n    DependsOn: T";
    assert_eq!(
        edges(&plan("", &holding(sections, value)).plan_graph),
        [
            "R -> Conditions.C: Condition",
            "Conditions.C -> Parameters.P: Ref",
            "R -> T: Ref",
            "R -> T: GetAtt",
            "R -> T: Sub",
            "R -> Mappings.M: FindInMap",
            "R -> T: DependsOn",
        ]
    );
}

#[test]
fn deletions_wait_for_the_clean_up_and_run_backwards() {
    let template = |name, more| {
        format!(
            "Resources:\n  Q: {{Type: AWS::SQS::Queue, Properties: {{QueueName: {name}}}}}\n  \
             T: {{Type: AWS::SNS::Topic, Properties: {{DisplayName: !Ref Q}}}}\n  {more}"
        )
    };
    let plan = plan(&template("a", "Old: {Type: AWS::SNS::Topic, DependsOn: Q}"), &template("b", ""));
    assert_eq!(edges(&plan.plan_graph), ["T -> Q: Ref", "Old -> Q: DependsOn"]);
    assert_eq!(
        edges(&plan.apply_graph),
        [
            "T (resolve) -> Q: Ref",
            "(clean-up) -> Q: CleanUpAfterChanges",
            "(clean-up) -> T: CleanUpAfterChanges",
            "Old (delete) -> (clean-up): InCleanUp",
            "Q (delete) -> (clean-up): InCleanUp",
            "Q (delete) -> Old (delete): DependentDeletedFirst",
        ]
    );
}

#[test]
fn some_types_delete_first() {
    let template = |table| {
        format!(
            "Resources:\n  A: {{Type: AWS::EC2::SubnetRouteTableAssociation, Properties: {{RouteTableId: {table}}}}}"
        )
    };
    assert_eq!(
        edges(&plan(&template("a"), &template("b")).apply_graph),
        ["A -> A (delete): DeleteBeforeCreate"]
    );
}

#[test]
fn long_chains_are_ordinary() {
    let link = |n: usize| {
        format!(
            "  R{n}: {{Type: AWS::SNS::Topic, Condition: C{n}, Properties: {{TopicName: !Ref R{}}}}}\n",
            n + 1
        )
    };
    let conditions: String = (0..10_000).map(|n| format!("  C{n}: !Condition C{}\n", n + 1)).collect();
    let links: String = (0..10_000).map(link).collect();
    let template = |name| {
        format!(
            "Conditions:\n{conditions}  C10000: !Equals [a, a]\nResources:\n{links}  R10000: {{Type: AWS::SNS::Topic, Properties: {{TopicName: {name}}}}}"
        )
    };
    let replaced = summary(&plan(&template("a"), &template("b")))
        .into_iter()
        .filter(|line| line.ends_with("ReplaceAndDelete"));
    assert_eq!(replaced.count(), 10_001);
}
