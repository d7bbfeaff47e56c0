use planscope_value::{AssumptionId, Marks, Path, PathStep, Type, Value};
use serde_json::json;

#[test]
fn a_mark_masks_one_part_and_does_not_affect_equality() {
    let plain = Value::from_json(&json!({ "a b": ["x", "y"], "c": "${d}" }));
    let path = Path::attribute("a b").join(PathStep::Index(1));
    let marked = plain.mark_at(&path, &Marks::SENSITIVE);
    assert_eq!(marked.to_string(), r#"{ "a b" = ["x", (sensitive value)], c = "$${d}" }"#);
    assert_eq!(marked.sensitive_paths(), [path]);
    assert!(marked == plain && !marked.is_same(&plain) && !marked.is_sensitive());
    assert!(!marked.without_secrecy().holds_sensitive());
}

#[test]
fn a_set_is_secret_as_a_whole_but_keeps_assumptions_in_place() {
    let set =
        Value::set(Type::String, [Value::from("b").sensitive(), Value::from("a").assuming(AssumptionId(2))]);
    assert_eq!(set.marks(), &Marks::SENSITIVE);
    let marks: Vec<Marks> = set.children().map(|(_, element)| element.marks().clone()).collect();
    assert_eq!(marks, [Marks::assuming(AssumptionId(2)), Marks::NONE]);
}

#[test]
fn a_value_names_only_its_earliest_assumptions() {
    let all = Value::tuple((0..1000).rev().map(|id| Value::NULL.assuming(AssumptionId(id))));
    assert_eq!(all.deep_marks().assumptions(), (0..32).map(AssumptionId).collect::<Vec<_>>());
}

#[test]
fn placeholder_names_stay_short_and_distinct_along_a_chain() {
    let next = |value: &Value| Some(Value::placeholder_for("f", std::slice::from_ref(value)));
    let chain: Vec<Value> =
        std::iter::successors(Some(Value::placeholder("a", AssumptionId(0))), next).take(500).collect();
    assert!(chain.iter().all(|value| value.as_str().unwrap().chars().count() <= 120));
    assert_eq!(Value::set(Type::String, chain).size(), Some(500));
}
