use std::fmt::Write;

use crate::world::World;

#[test]
fn errors_point_at_the_fault_and_say_what_to_do() {
    let mut report = String::new();
    for source in [
        "{ name = 1 }.nmae",
        "[1, 2][2]",
        "[][0]",
        "toset([1])[0]",
        "[{ id = 1 }].id",
        "1 + \"one\"",
        "true ? [1] : { a = 1 }",
        "\"a${[1]}\"",
        "{ for v in [1, 1] : v => v }",
        "[for v in null : v]",
        "lenght([])",
        "list(1)",
        "convert(1)",
        "substr(\"a\", 1)",
        "element(toset([1]), 0)",
        "cidrsubnet(\"10.0.0.0/16\", 2, 4)",
        "format(\"%d\", 1.5)",
        "regex(\"a(?=b)\", \"ab\")",
        "jsondecode(\"{\\n  a: 1}\")",
        "yamldecode(\"a: 1\\nb: !Ref c\")",
        "file(\"files/helo.txt\")",
        "templatefile(\"files/greeting.tftpl\", { nmae = 1 })",
        "try([][0], {}.a)",
    ] {
        let error = World::new().evaluate(source).unwrap_err();
        let span = error.span.unwrap().range();
        let underline = " ".repeat(span.start) + &"^".repeat(span.len());
        let hint = error.hint.unwrap_or_default();
        writeln!(report, "{source}\n{underline} {}\n{}\n{hint}\n", error.summary, error.detail).unwrap();
    }
    insta::assert_snapshot!(report);
}

#[test]
fn no_error_shows_a_secret() {
    for source in [
        "{ a = 1 }[local.secret]",
        "sensitive({ hunter2 = 1 }).hunter3",
        "tonumber(local.secret)",
        "cidrhost(local.secret, 1)",
        "file(local.secret)",
        "lookup({}, local.secret)",
        "regex(\"\\\\p{${local.secret}}\", \"a\")",
        "{ for v in [local.secret, local.secret] : v => 1 }",
        "[for v in sensitive([\"hunter2\"]) : cidrhost(v, 1)]",
        "sensitive([{ hunter2 = 1 }])[*].hunter3",
        "true ? { (local.secret) = [] } : { a = 1 }",
        "transpose({ (local.secret) = 1 })",
        "templatestring(\"$${cidrhost(a, 1)}\", { a = local.secret })",
    ] {
        let error = World::new().evaluate(source).unwrap_err();
        assert!(!format!("{error:?}").contains("hunter2"), "{source}: {error:?}");
    }
}
