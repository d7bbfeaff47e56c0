use planscope_syntax::FileId;
use planscope_syntax::hcl;

use crate::show::{self, check};

#[test]
fn escapes() {
    check(&[
        (r#""a\n\"\\\u00e9\U0001F600""#, r#""a\n\"\\é😀""#),
        (r#""$${a} %%{b} $$ $a 5%""#, r#""${a} %{b} $$ $a 5%""#),
        (r#""\d""#, "error: Invalid escape"),
        (r#""\ud800""#, "error: Invalid escape"),
        ("<<E\n\\n \"$${a}\"\nE\n", r#""\\n \"${a}\"\n""#),
    ]);
}

#[test]
fn only_a_lone_interpolation_keeps_its_type() {
    check(&[
        (r#""${a}""#, "unwrap(a)"),
        (r#"" ${~a}""#, r#"join("", a)"#),
        ("<<E\n${a}\nE\n", r#"join(a, "\n")"#),
        ("\"${\n a\n}${\"b\"}\"", r#"join(a, "b")"#),
    ]);
}

#[test]
fn directives_nest() {
    check(&[
        (r#""%{for k, v in m}%{if v}a%{else}b%{endif}%{endfor}""#, r#"join(for(k, v: m; if(v; "a"; "b")))"#),
        (r#""%{if a}""#, "error: Invalid template directive"),
        (r#""%{if a}%{endfor}""#, "error: Invalid template directive"),
        (r#""%{if a}%{else}%{else}%{endif}""#, "error: Invalid template directive"),
        (r#""%{endif}""#, "error: Invalid template directive"),
    ]);
}

#[test]
fn a_strip_marker_in_a_heredoc_reaches_to_the_end_of_one_line() {
    check(&[
        (r#""a \n ${~b~} \n c""#, r#"join("a", b, "c")"#),
        ("<<E\na\n  ${~b~} \n  c\nE\n", r#"join("a\n", b, "  c\n")"#),
    ]);
}

#[test]
fn a_flush_heredoc_loses_its_shared_indentation() {
    check(&[
        ("<<-E\n    a\n\n      b\n  E\n", r#""a\n\n  b\n""#),
        ("<<-E\n  a\n${b}\nE\n", r#"join("  a\n", b, "\n")"#),
        ("<<-E\r\n  a\r\n  E\r\n", r#""a\r\n""#),
        ("<<E\n  a\n  EE\n  E\n", r#""  a\n  EE\n""#),
        ("<<E\nE\n", r#""""#),
    ]);
}

#[test]
fn a_template_file_has_no_quotes_or_escapes() {
    let (expr, errors) = hcl::parse_template("\"\\n\n${a}", FileId::NONE);
    assert_eq!((show::expr(&expr).as_str(), errors), (r#"join("\"\\n\n", a)"#, vec![]));
}
