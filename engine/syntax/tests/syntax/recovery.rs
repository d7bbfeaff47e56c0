use std::fmt::Write;

use planscope_syntax::{FileId, Side, Sources, hcl};

use crate::show;

const TYPOS: &[&str] = &[
    "x = [1 2]",
    "x = [\n    1,\n    2\n    3,\n  ]",
    "x = [1, 2",
    "x = f(1,\n    2",
    "x = {\n    a = 1 b = 2\n    c = {\n    }\n  }",
    "x = {\n    a = 1",
    "x = \"open",
    "x = \"${a\"",
    "x = 'single'",
    "x = “curly”",
    "x =\u{a0}1",
    "x =",
    "x = 1,",
    "x = a +\n    b",
    "x = a\n    ? b\n    : c",
    "x = ${a}",
    "x = <<EOT\n}\n${a:-b}\nEOT",
    "x: 1",
    "\"x\" = 1",
    "y = 0",
    "inner\n  {\n    a = 1\n  }",
    "inner \"a\"\n    a = 1\n  }",
    "inner \"a\" = {\n    a = 1\n  }",
    "inner \"${a}\" {\n    a = 1\n  }",
    "inner { a = 1, b = 2 }",
    "inner {\n    a = 1",
    "}",
];

#[test]
fn one_typo_gives_one_message_and_spares_the_rest() {
    let mut report = String::new();
    for typo in TYPOS {
        let text = format!("first {{\n  {typo}\n  y = 2\n}}\n\nsecond {{\n  z = 3\n}}\n");
        let mut sources = Sources::default();
        let file = sources.add(Side::After, "main.tf", &text);
        let (body, errors) = hcl::parse_body(&text, file);
        let [error] = errors.as_slice() else { panic!("{typo} gave {errors:#?}") };
        let tree = show::body(&body);
        assert!(tree.ends_with(", second {z = 3}"), "{typo} gave {tree}");
        let at = sources.get(file).unwrap().position(error.span.unwrap().start);
        let hint = error.hint.iter().map(|hint| format!("\n  {hint}")).collect::<String>();
        writeln!(
            report,
            "{typo:?}\n  {}:{} {}: {}{hint}\n  {tree}",
            at.line, at.column, error.summary, error.detail
        )
        .unwrap();
    }
    insta::assert_snapshot!(report);
}

#[test]
fn separate_typos_are_each_reported() {
    let (_, errors) = hcl::parse_body("a {\n  x = *\n}\nb {\n  x = *\n  y = 1\n  z = *\n}\n", FileId::NONE);
    assert_eq!(errors.len(), 3);
}

#[test]
fn what_runs_to_the_end_of_the_file_is_reported_once() {
    for (text, summary) in
        [("a {\n  /* x\n}\n", "Unclosed comment"), ("a {\n  x = <<E\n}\n", "Unclosed heredoc")]
    {
        let (_, errors) = hcl::parse_body(text, FileId::NONE);
        assert_eq!(show::joined(&errors, |error| error.summary.to_string()), summary);
    }
}

#[test]
fn line_endings_marks_and_comments_change_nothing() {
    let text = "\u{feff}// one\r\na b \"c\" { # two\r\n\tx = 1 /* three\r\n */\r\n\td { e = 2 }\r\n}";
    let (body, errors) = hcl::parse_body(text, FileId::NONE);
    assert_eq!((show::body(&body).as_str(), errors), ("a b c {x = 1, d {e = 2}}", vec![]));
    assert_eq!(&text[body.blocks[0].header.range()], "a b \"c\"");
    assert_eq!(&text[body.blocks[0].body.blocks[0].span.range()], "d { e = 2 }");
}
