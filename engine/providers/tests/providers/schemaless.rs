use serde_json::json;

use crate::{Instance, edit, shown};

#[test]
fn any_unwritten_attribute_is_unknown_on_create() {
    assert_eq!(
        shown(&Instance::resource("acme_box").plan(None, json!({ "size": 1 })).value, "url"),
        "<unknown>"
    );
}

#[test]
fn any_change_may_replace() {
    let outcome = |after| edit("acme_box", json!({ "size": 1 }), after);
    assert_eq!(outcome(json!({ "size": 1 })), "no-op");
    assert_eq!(outcome(json!({ "size": 2 })), "may replace for size: NoPack");
    assert_eq!(outcome(json!({})), "may replace for size: NoPack");
}

#[test]
fn a_stored_object_may_have_more_and_other_types_than_were_written() {
    let it = Instance::resource("acme_box");
    let prior =
        it.config(json!({ "id": "1", "port": 80, "rule": [{ "to": "b", "id": 2 }, { "to": "a", "id": 1 }] }));
    let planned = it.plan(Some(&prior), json!({ "port": "80", "rule": [{ "to": "a" }, { "to": "b" }] }));
    assert_eq!((planned.value, planned.may_replace), (prior, Vec::new()));
}
