use planscope_syntax::json::{Kind, Node};
use planscope_syntax::{Diagnostic, FileId, yaml};
use proptest::prelude::*;

fn parse(text: &str) -> Result<Node, Diagnostic> {
    yaml::parse(text, FileId::NONE, &|tag| format!("!{tag}").into())
}

fn show(node: &Node) -> String {
    match &node.kind {
        Kind::Null => "null".into(),
        Kind::Bool(value) => value.to_string(),
        Kind::Number(number) => number.to_string(),
        Kind::String(text) => format!("'{}'", text.value),
        Kind::Array(items) => format!("[{}]", items.iter().map(show).collect::<Vec<_>>().join(" ")),
        Kind::Object(members) => {
            let members = members.iter().map(|(key, value)| format!("{}={}", key.value, show(value)));
            format!("{{{}}}", members.collect::<Vec<_>>().join(" "))
        }
    }
}

#[test]
fn plain_scalars_have_the_types_of_yaml_1_1() {
    let tree = parse("- [yes, 'yes', 1.10, 012, 2010-09-09, ~, !!str 5]\n- on:\n").unwrap();
    assert_eq!(show(&tree), "[[true 'yes' 1.10 '012' '2010-09-09' null '5'] {on=null}]");
}

#[test]
fn a_tagged_value_is_an_object_that_spans_its_tag() {
    let text = "é: !Ref ü # note\r\nb: !If [c, 1, !GetAZs '']  \nc: !Join\n  - x\n\n# end\nd: !GetAZs\ne: 1";
    let tree = parse(text).unwrap();
    assert_eq!(show(&tree), "{é={!Ref='ü'} b={!If=['c' 1 {!GetAZs=''}]} c={!Join=['x']} d={!GetAZs=''} e=1}");
    let places: Vec<&str> = tree.members().iter().map(|(_, value)| &text[value.span.range()]).collect();
    assert_eq!(places, ["!Ref ü", "!If [c, 1, !GetAZs '']", "!Join\n  - x", "!GetAZs", "1"]);
}

#[test]
fn aliases_copy_and_merges_fill_in() {
    let tree = parse("a: &a {x: 1, y: 2}\nb: {y: 3, <<: *a}\nc: *a").unwrap();
    assert_eq!(show(&tree), "{a={x=1 y=2} b={y=3 x=1} c={x=1 y=2}}");
}

#[test]
fn aliases_and_nesting_are_bounded() {
    let chain = |count, uses: usize| -> String {
        let level = |n: usize| format!("k{n}: &k{n} [{}]\n", format!("*k{},", n - 1).repeat(uses));
        std::iter::once("k0: &k0 x\n".to_owned()).chain((1..count).map(level)).collect()
    };
    assert_eq!(parse(&chain(30, 9)).unwrap_err().summary, "YAML aliases expand too far");
    assert!(parse(&chain(300, 1)).unwrap_err().detail.contains("levels deep"));
    assert!(parse(&"- ".repeat(100_000)).unwrap_err().detail.contains("levels deep"));
    assert!(parse("&a [*a]").is_err());
}

#[test]
fn common_mistakes_get_a_hint() {
    let hint = |text| parse(text).unwrap_err().hint.unwrap();
    assert!(hint("a:\n\tb: 1").contains("never tabs"));
    assert!(hint("a: !Base64 !Sub x").contains("only one tag"));
    assert!(hint("a: {{resolve:ssm:x}}").contains("needs quotes"));
    assert!(hint("a: 1\n---\nb: 2").contains("---"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_text_gives_spans_inside_it(text in "([-a:é\\[\\]{},&*!|>'\"#? \n]|: |!R ){0,24}") {
        let span = parse(&text).map_or_else(|error| error.span.unwrap(), |node| node.span);
        prop_assert!(text.get(span.range()).is_some());
    }
}

#[test]
fn later_lines_of_brackets_and_quotes_may_start_in_any_column() {
    let text = "é:\n  a: !Join [ \"\", [\n\"]\", it's, # [\n!Ref ü\n]]\n  b: |\n    [\n  c:\n  - 'x''\ny'\n  - d: {\n\t\"e\":\"}\"}\n  f: 1";
    let tree = parse(text).unwrap();
    assert_eq!(
        show(&tree),
        "{é={a={!Join=['' [']' 'it's' {!Ref='ü'}]]} b='[\n' c=['x' y' {d={e='}'}}] f=1}}"
    );
    let members = tree.members()[0].1.members();
    let place = |index: usize| &text[members[index].1.span.range()];
    assert_eq!([place(0), place(3)], ["!Join [ \"\", [\n\"]\", it's, # [\n!Ref ü\n]]", "1"]);
    assert!(parse("a:\n  b: [\nc: 1").is_err());
}

#[test]
fn integers_have_the_forms_of_yaml_1_1() {
    let text = "[012345670123, -0x1F, 0b11, 1_000, +1, 1:30, 12, 089, 1:60, 0x, '010', !!str 010, !Ref 010]";
    let (_, features) = yaml::parse_with_features(text, FileId::NONE, &|tag| tag.into()).unwrap();
    let expected = [1_402_433_619, -31, 3, 1000, 1, 90].map(yaml::Feature::Integer);
    assert_eq!(Vec::from_iter(features.into_values()), expected);
}
