use hcl_edit::Span as _;
use hcl_edit::expr::Expression;
use planscope_syntax::hcl::{self, Expr, ExprKind, Quoted};
use planscope_syntax::{FileId, json};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn soup(pieces: &'static str, most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(pieces.split('|').collect::<Vec<_>>()), 0..most)
        .prop_map(|pieces| pieces.concat())
}

const HCL: &str = "a|é|😀| |  |\n|\r|=|{|}|[|]|(|)|\"|${|%{|~|$|\\|\\u|,|.|...|*|?|:|::|=>|1|e|-|!|<<E\n|<<-E\n|E\n|#|/*|*/|for | in |if |endif|a = |a {\n";
const JSON: &str = "{|}|[|]|,|:| |\"|\"a\"|\"a\":|\\|\\n|\\u00e9|é|0|1|-|.|true|null|\n";

fn expression() -> impl Strategy<Value = String> {
    let leaf =
        select(vec!["a", "a.b[0]", "1", "2.5", "true", "null", "\"s\"", "x[*].y"]).prop_map(String::from);
    leaf.prop_recursive(4, 32, 3, |inner| {
        let operator = select(vec!["||", "&&", "==", "!=", "<", ">=", "+", "-", "*", "/", "%"]);
        let form = select(vec![
            "(@)",
            "!(@)",
            "[@, @]",
            "{ k = @, \"q\" : @ }",
            "f(@, @...)",
            "(@) ? (@) : (@)",
            "a[@].b",
            "\"x${@}y\"",
            "[for v in (@) : @ if @]",
            "(\n@ # note\n)",
        ]);
        prop_oneof![
            (inner.clone(), operator, inner.clone())
                .prop_map(|(left, op, right)| format!("{left} {op} {right}")),
            (form, [inner.clone(), inner.clone(), inner]).prop_map(|(form, parts)| {
                parts.iter().fold(form.to_owned(), |text, part| text.replacen('@', part, 1))
            }),
        ]
    })
}

/// The text with parentheses around each operation, down to the first node that is something else.
fn grouping(expr: &Expr, text: &str) -> String {
    match &expr.kind {
        ExprKind::Binary { op, left, right } => {
            format!("({} {} {})", grouping(left, text), op.symbol(), grouping(right, text))
        }
        ExprKind::Conditional { .. } => "conditional".into(),
        ExprKind::Parentheses(inner) => grouping(inner, text),
        _ => text[expr.span.range()].into(),
    }
}

fn peer_grouping(expr: &Expression, text: &str) -> String {
    match expr {
        Expression::BinaryOp(it) => {
            let [left, right] = [&it.lhs_expr, &it.rhs_expr].map(|side| peer_grouping(side, text));
            format!("({left} {} {right})", it.operator.as_str())
        }
        Expression::Conditional(_) => "conditional".into(),
        Expression::Parenthesis(inner) => peer_grouping(inner.inner(), text),
        _ => expr.span().map_or("", |span| &text[span]).into(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_gives_errors_that_lie_in_it(text in soup(HCL, 30)) {
        let errors = [
            hcl::parse_body(&text, FileId::NONE).1,
            hcl::parse_expression(&text, FileId::NONE).1,
            hcl::parse_template(&text, FileId::NONE).1,
        ];
        for error in errors.iter().flatten() {
            prop_assert!(text.get(error.span.unwrap().range()).is_some(), "{error:?}");
        }
    }

    #[test]
    fn grouping_and_spans_agree_with_another_parser(text in expression()) {
        let (own, errors) = hcl::parse_expression(&text, FileId::NONE);
        prop_assert_eq!(errors, vec![]);
        let peer = hcl_edit::parser::parse_expr(&text).unwrap();
        prop_assert_eq!(grouping(&own, &text), peer_grouping(&peer, &text));
    }

    #[test]
    fn quoted_text_reads_back(text in soup(HCL, 12)) {
        let (expr, _) = hcl::parse_expression(&Quoted(&text).to_string(), FileId::NONE);
        prop_assert_eq!(expr.kind, ExprKind::String(text.into()));
    }

    #[test]
    fn json_is_accepted_exactly_when_serde_accepts_it(text in soup(JSON, 7)) {
        let peer = serde_json::from_str::<serde_json::Value>(&text);
        prop_assert_eq!(json::parse(&text, FileId::NONE).is_ok(), peer.is_ok());
    }
}
