//! What OpenTofu 1.12 and 1.13 changed in expressions. The expectations come from their changelogs.

use crate::world::{World, check};

#[test]
fn what_was_an_error_has_a_value() {
    check(&[
        ("contains([\"a\", null], null)", "true"),
        ("contains([\"a\"], null)", "false"),
        ("convert(\"1\", number) + 1", "2"),
        ("cidrsubnets(\"fd00::/16\", 48)[0]", "\"fd00::/64\""),
        ("yamldecode(\"a: &a {x: 1}\\nb: &b {z: 3}\\nc:\\n  <<: [*a, *b]\").c == { x = 1, z = 3 }", "true"),
        ("issensitive([local.secret] == null)", "false"),
    ]);
}

#[test]
fn a_promise_about_an_unknown_value_decides_a_test_of_it() {
    check(&[
        ("assumenotnull(local.unknown_string) != null", "true"),
        ("startswith(assumestringprefix(local.unknown_string, \"vpc-\"), \"vpc\")", "true"),
        ("length(assumelistlength(assumenotnull(local.unknown_list), 2, 2))", "2"),
        ("assumeequal(local.unknown_string, \"a\")", "\"a\""),
    ]);
    for broken in ["assumenotnull(tostring(null))", "assumestringprefix(\"a\", \"b\")", "assumeequal(1, 2)"] {
        assert!(World::new().evaluate(broken).is_err(), "{broken}");
    }
}
