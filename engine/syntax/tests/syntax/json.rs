use planscope_syntax::FileId;
use planscope_syntax::json::{self, Kind};

#[test]
fn templates_in_strings_have_their_place_in_the_file() {
    let text = r#"["\u00e9\n\ud83d\ude00 ${a.b[\"k\"]} ${c}"]"#;
    let Kind::Array(items) = json::parse(text, FileId::NONE).unwrap().kind else { panic!() };
    let Kind::String(string) = &items[0].kind else { panic!() };
    assert_eq!(string.value, "é\n😀 ${a.b[\"k\"]} ${c}");
    let (template, _) = string.to_template();
    let places: Vec<&str> = template.references().iter().map(|it| &text[it.span().range()]).collect();
    assert_eq!(places, [r#"a.b[\"k\"]"#, "c"]);
}

#[test]
fn repeated_keys_and_long_numbers_survive() {
    let object = json::parse(r#"{"a": -1.50e999, "a": 0}"#, FileId::NONE).unwrap();
    let values: Vec<_> = object.members().iter().map(|(_, node)| node.kind.clone()).collect();
    assert_eq!(values, [Kind::Number("-1.50e999".into()), Kind::Number("0".into())]);
}

#[test]
fn common_mistakes_get_a_hint() {
    let hint = |text: &str| json::parse(text, FileId::NONE).unwrap_err().hint.unwrap();
    assert_eq!(hint("[1,]"), "JSON allows no comma after the last item.");
    assert_eq!(hint("{ // note\n}"), "JSON has no comments.");
    assert_eq!(hint("{\"a\": [1"), "The file stops early. Was some of it left out?");
    assert!(json::parse(&"[".repeat(100_000), FileId::NONE).unwrap_err().detail.contains("levels deep"));
}
