use planscope_value::{AssumptionId, Origin, Type, Value, convert};
use serde_json::json;

#[test]
fn an_error_names_the_part_but_not_its_content() {
    let value = Value::from_json(&json!({ "rules": [{ "port": 1 }, { "port": "hunter2" }] }));
    let ty = Type::map(Type::list(Type::object([("port", Type::Number)])));
    let error = convert(&value, &ty).unwrap_err();
    assert_eq!(error.path.to_string(), "rules[1].port");
    assert!(!error.to_string().contains("hunter2"));
    assert!(convert(&value.sensitive(), &ty).unwrap_err().path.is_empty());
}

#[test]
fn an_open_object_supplies_what_an_object_type_needs() {
    let open =
        Value::open_object([("name", "web".into())], Value::unknown(Type::Dynamic, Origin::new("a.b", "")));
    let converted = convert(&open, &Type::object([("name", Type::String), ("id", Type::String)])).unwrap();
    assert_eq!(converted.get("id").and_then(Value::first_origin), Some(&Origin::new("a.b", "id")));
    assert_eq!(converted.attribute("arn"), None);
    assert!(convert(&open, &Type::Dynamic).unwrap().attribute("arn").is_some());
}

#[test]
fn a_placeholder_converts_to_any_type() {
    let ty = Type::object([
        ("on", Type::Bool),
        ("sizes", Type::set(Type::Number)),
        ("tags", Type::map(Type::String)),
    ]);
    let converted = convert(&Value::placeholder("var.a", AssumptionId(1)), &ty).unwrap();
    assert_eq!(converted.to_string(), r#"{ on = true, sizes = [1], tags = { key = "var.a.tags.key" } }"#);
    assert_eq!((converted.ty(), converted.marks().assumptions()), (ty, &[AssumptionId(1)][..]));
}

#[test]
fn typed_json_reads_back() {
    let ty = Type::object([("any", Type::Dynamic), ("absent", Type::Bool), ("set", Type::set(Type::Number))]);
    let stored =
        json!({ "any": { "value": ["a"], "type": ["list", "string"] }, "absent": null, "set": [1, 2.5] });
    let value = Value::from_json_as(&stored, &ty).unwrap();
    assert_eq!(value.get("any").unwrap().ty(), Type::list(Type::String));
    assert_eq!(value.to_json_as(&ty), stored);
    assert_eq!(Type::from_json(&ty.to_json()), Some(ty));
}

#[test]
fn json_text_reads_as_its_tree_does() {
    let text =
        r#"{"b": [1, -2, 0.1, 1e30, 18446744073709551615], "a": 1, "a": {"e\u0301": null}, "c": true}"#;
    let direct: Value = serde_json::from_str(text).unwrap();
    assert_eq!(direct, Value::from_json(&serde_json::from_str(text).unwrap()));
    assert_eq!(
        direct.to_string(),
        "{ a = { \u{e9} = null }, b = [1, -2, 0.1, 1000000000000000000000000000000, 18446744073709551615], c = true }"
    );
}

#[test]
fn a_stored_type_decides_what_json_alone_cannot() {
    let type_of = |value: &str, ty: &str| {
        let stored: Value = serde_json::from_str(&format!(r#"{{"value": {value}, "type": {ty}}}"#)).unwrap();
        stored.stored_as(&Type::Dynamic).unwrap().ty().to_string()
    };
    assert_eq!(type_of(r#"["a", 1]"#, r#"["tuple", ["string", "number"]]"#), "tuple([string, number])");
    assert_eq!(type_of(r#"[null]"#, r#"["tuple", ["string"]]"#), "tuple([string])");
    assert_eq!(
        type_of(r#"{"a": ["b"]}"#, r#"["object", {"a": ["set", "string"]}]"#),
        "object({a = set(string)})"
    );
    assert_eq!(type_of(r#"{"a": 1}"#, r#"["object", {"b": "number"}]"#), "object({b = number})");
    assert_eq!(type_of("1", r#""string""#), "string");
}
