use insta::assert_snapshot;
use planscope_plan::Action;
use serde_json::json;

use crate::support::*;

#[test]
fn a_change_set_has_its_verdicts_causes_and_order() {
    let plan = read(CHANGE_SET);
    assert_snapshot!(format!("{}\n\n{}", outline(&plan), edges(&plan.apply_graph).join("\n")));
}

#[test]
fn property_values_give_a_diff() {
    let context = |name, key| json!({ "Properties": { "Name": name, "Key": key, "Size": 1 } }).to_string();
    let target = json!({ "Attribute": "Properties", "Name": "Name", "RequiresRecreation": "Always" });
    let changes = json!([{ "ResourceChange": {
        "Action": "Modify", "LogicalResourceId": "A", "ResourceType": "A::B::C", "Replacement": "True",
        "BeforeContext": context("old", "****"), "AfterContext": context("{{changeSet:KNOWN_AFTER_APPLY}}", "****"),
        "Details": [{ "Target": target, "Evaluation": "Static", "ChangeSource": "DirectModification" }],
    }}]);
    assert_snapshot!(outline(&read(&changes.to_string())));
}

#[test]
fn its_status_and_its_paging_are_reported() {
    let with = |more: &str| read(&format!(r#"{{"Changes": [], "ExecutionStatus": "UNAVAILABLE", {more}}}"#));
    let failed = with(r#""Status": "FAILED", "StatusReason": "No export named Vpc""#);
    assert_eq!((failed.has_errors(), failed.diagnostics[0].detail.as_str()), (true, "No export named Vpc"));
    let empty =
        with(r#""Status": "FAILED", "StatusReason": "The submitted information didn't contain changes.""#);
    assert_eq!(problems(&empty), []);
    assert_eq!(problems(&with(r#""Status": "CREATE_IN_PROGRESS""#)), [(1, "The change set is not ready")]);
    assert_eq!(problems(&with(r#""NextToken": "x""#)), [(1, "The change set is cut short")]);
}

#[test]
fn one_that_is_cut_short_says_where() {
    let cut: String = CHANGE_SET.split_inclusive('\n').take(30).collect();
    assert_eq!(problems(&read(&cut)), [(30, "The change set is cut short")]);
}

#[test]
fn a_drift_aware_one_tells_what_is_only_recorded_from_what_changes() {
    let detail = |name, kind| json!({ "Target": { "Attribute": "Properties", "Name": name, "AttributeChangeType": kind } });
    let changes = json!([
        { "ResourceChange": { "Action": "SyncWithActual", "LogicalResourceId": "A" } },
        { "ResourceChange": { "Action": "Modify", "LogicalResourceId": "B", "ResourceDriftStatus": "MODIFIED",
            "Details": [detail("Kept", "SyncWithActual"), detail("Size", "Modify")] } },
    ]);
    let plan = read(&json!({ "Changes": changes, "ExecutionStatus": "OBSOLETE" }).to_string());
    assert_eq!(Vec::from_iter(plan.changes.iter().map(|it| it.action)), [Action::NoOp, Action::Update]);
    assert_eq!(Vec::from_iter(plan.changes[1].diff().iter().map(|it| it.name.as_str())), ["Size"]);
    let drifted = (1, "Drifted resource");
    assert_eq!(problems(&plan), [drifted, drifted, (1, "The change set cannot be executed")]);
}
