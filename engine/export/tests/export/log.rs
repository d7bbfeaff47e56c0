use planscope_export::write_plan_log;
use planscope_plan::{Action, Address, Change, Import, Plan};
use planscope_value::Value;
use serde_json::{Value as Json, json};

fn address(name: &str) -> Address {
    Address::parse(&format!("a_b.{name}"))
}

/// The action, previous address and import id that the log gives a change.
fn logged(action: Action, is_moved: bool, is_imported: bool) -> Option<Json> {
    let change = Change {
        address: address("new"),
        deposed: None,
        previous_address: is_moved.then(|| address("old")),
        provider: "a".into(),
        action,
        reason: None,
        before: Value::empty_object(),
        after: Value::empty_object(),
        replace_paths: Vec::new(),
        may_replace: Vec::new(),
        stated_diff: None,
        importing: is_imported.then(|| Import { id: "7".into(), identity: None, generated_config: None }),
        block_names: [].into(),
        has_schema: true,
        is_ghost: false,
        may_change_with: None,
        block: None,
        assumptions: Vec::new(),
    };
    let mut log = Vec::new();
    write_plan_log(&Plan { changes: vec![change], ..Plan::default() }, &mut log).unwrap();
    let mut messages = serde_json::Deserializer::from_slice(&log).into_iter::<Json>().map(Result::unwrap);
    let change = &messages.find(|message| message["type"] == "planned_change")?["change"];
    Some(json!([change["action"], change["previous_resource"]["addr"], change["importing"]["id"]]))
}

#[test]
fn a_move_or_an_import_stands_in_only_for_a_no_op() {
    assert_eq!(logged(Action::NoOp, false, false), None);
    assert_eq!(logged(Action::NoOp, false, true), Some(json!(["import", null, "7"])));
    assert_eq!(logged(Action::NoOp, true, true), Some(json!(["move", "a_b.old", "7"])));
    assert_eq!(logged(Action::Update, true, true), Some(json!(["update", "a_b.old", "7"])));
}

#[test]
fn forgetting_is_a_removal_unless_a_new_object_comes_first() {
    assert_eq!(logged(Action::Forget, false, false), Some(json!(["remove", null, null])));
    assert_eq!(logged(Action::CreateThenForget, false, false), Some(json!(["replace", null, null])));
}
