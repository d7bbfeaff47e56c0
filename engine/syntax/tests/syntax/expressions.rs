use planscope_syntax::{FileId, MAX_NESTING, hcl};

use crate::show::{check, parsed};

#[test]
fn operators_group_by_precedence_and_from_the_left() {
    check(&[
        ("a || b && c == d < e + f * g", "(a || (b && (c == (d < (e + (f * g))))))"),
        ("1 - 2 - 3", "((1 - 2) - 3)"),
        ("-a.b * !c", "((-a.b) * (!c))"),
        ("a ? b : c ? d : e", "(a ? b : (c ? d : e))"),
        ("a-b - c", "(a-b - c)"),
    ]);
}

#[test]
fn numbers_keep_their_text() {
    check(&[
        ("123456789012345678901234567890.5e-3", "123456789012345678901234567890.5e-3"),
        ("1.e3", "1e3"),
        ("f(1...)", "f(1...)"),
        ("10.0.0.1", "error: Invalid number"),
    ]);
}

#[test]
fn constant_steps_form_one_traversal() {
    check(&[
        (r#"a.b[0].1["c"]"#, r#"a.b[0][1]["c"]"#),
        ("a.b[i].c", "index(a.b, i).c"),
        ("a[-1]", "index(a, (-1))"),
        ("a.0.1", "error: Invalid index"),
    ]);
}

#[test]
fn the_two_splats_reach_differently_far() {
    check(&[
        ("a[*].b[0]", "splat(a, *.b[0])"),
        ("a.*.b[0]", "splat(a, *.b)[0]"),
        ("a[*].b[*].c", "splat(a, splat(*.b, *.c))"),
        ("a.*.b.*.c", "error: Invalid attribute name"),
    ]);
}

#[test]
fn collections_and_calls() {
    check(&[
        ("{ a = 1, a = 2\n null: 3\n (k) = 4, \"q\" = 5, }", "{'a = 1, 'a = 2, 'null = 3, k = 4, \"q\" = 5}"),
        ("{ a = 1 b = 2 }", "error: Missing comma or closing brace"),
        ("[1, /* two */\n 2, # end\n]", "[1, 2]"),
        ("{\n for k, v in m : k => v... if v }", "for...(k, v: m, k, v, v)"),
        ("[for v in m : v => v]", "error: Invalid \"for\" expression"),
        ("[format]", "[format]"),
        ("provider::aws::arn(a, b,)", "provider::aws::arn(a, b)"),
        ("f(a..., b)", "error: Missing comma or closing parenthesis"),
    ]);
}

#[test]
fn references_leave_out_bound_names() {
    let text = r#"[for k, v in v.all : { k = v, (a.b[k].c) = "%{for x in y}${x}${z[0]}%{endfor}${x}" }]"#;
    let (expr, _) = hcl::parse_expression(text, FileId::NONE);
    let found: Vec<&str> =
        expr.references().iter().map(|traversal| &text[traversal.span().range()]).collect();
    assert_eq!(found, ["v.all", "a.b", "y", "z[0]", "x"]);
}

#[test]
fn every_way_to_grow_a_tall_tree_meets_the_limit() {
    let wraps = [("[", "]"), ("(", ")"), ("{a=", "}"), ("f(", ")"), ("\"${", "}\""), ("!", ""), ("a?b:", "")];
    for (open, close) in wraps.into_iter().chain([("", "+a"), ("", "[i]"), ("", "[*]"), ("", ".*[0]")]) {
        let nested = |times: usize| parsed(&format!("{}a{}", open.repeat(times), close.repeat(times)));
        assert!(!nested(MAX_NESTING / 4).starts_with("error"), "{open}{close}");
        assert_eq!(nested(100_000), "error: Nested too deeply", "{open}{close}");
    }
    let chains = (0..50).fold("a".to_owned(), |inner, _| format!("({inner}{})", "+a".repeat(50)));
    assert_eq!(parsed(&chains), "error: Nested too deeply");
    assert_eq!(parsed(&format!("\"{}\"", "%{if a}".repeat(100_000))), "error: Nested too deeply");
    let (_, errors) = hcl::parse_body(&"a {\n".repeat(100_000), FileId::NONE);
    assert_eq!(errors.iter().map(|error| error.summary.as_str()).collect::<Vec<_>>(), ["Nested too deeply"]);
}
