//! Open objects, placeholders, assumptions, origins and ephemeral values, which no recording covers.

use planscope_eval::{Bindings, Phase, evaluate_constant};
use planscope_syntax::FileId;
use planscope_syntax::hcl::parse_expression;
use planscope_value::AssumptionId;

use crate::world::{World, check};

#[test]
fn an_unknown_says_what_it_waits_for() {
    for (source, origin) in [
        ("upper(\"x-${local.unknown_string}\")", "a.new.id"),
        ("local.unknown_number + length(local.unknown_list)", "a.other.size"),
        ("[for v in local.unknown_list : v]", "a.new.id"),
        ("formatdate(\"D\", timestamp())", "timestamp()"),
        ("local.open.arn", "a.open.arn"),
        ("local.open[\"arn\"]", "a.open.arn"),
        ("lookup(local.open, \"arn\", 1)", "a.open.arn"),
        ("try(local.open.arn, 1)", "a.open.arn"),
        ("(true ? local.open : { other = [] }).arn", "a.open.arn"),
        ("(true ? [local.open] : [])[0].arn", "a.open.arn"),
        ("one([local.open][*].arn)", "a.open.arn"),
        ("[for v in tolist([local.open]) : v.arn][0]", "a.open.arn"),
        ("merge(local.open, { extra = 1 }).arn", "a.open.arn"),
        ("try(local.open, null).arn", "a.open.arn"),
        ("coalesce(null, local.open).arn", "a.open.arn"),
        ("tomap({ k = local.open }).k.arn", "a.open.arn"),
    ] {
        let value = World::new().evaluate(source).unwrap();
        assert_eq!(value.as_unknown().expect(source).origin.to_string(), origin, "{source}");
    }
    check(&[
        ("try(local.open, null).name", "\"web\""),
        ("local.open != null", "true"),
        ("can(local.open.name)", "true"),
    ]);
}

#[test]
fn a_placeholder_takes_the_shape_asked_of_it() {
    check(&[
        ("local.made_up.names[1]", "\"data.a.b.names[1]\""),
        ("length(local.made_up)", "3"),
        ("local.made_up[*].id", "[\"data.a.b[0].id\", \"data.a.b[1].id\", \"data.a.b[2].id\"]"),
        ("[for i, v in local.made_up : i]", "[0, 1, 2]"),
        ("element(local.made_up, 4)", "\"data.a.b[1]\""),
        ("length(toset(local.made_up))", "3"),
        ("length(slice(local.made_up, 0, 5))", "5"),
        ("keys(local.made_up)", "[\"key\"]"),
        ("lookup(local.made_up, \"Name\", 0)", "\"data.a.b.Name\""),
        ("merge(local.made_up, { a = 1 }).b", "\"data.a.b.b\""),
        ("local.made_up + 1", "2"),
        ("local.made_up ? \"yes\" : \"no\"", "\"yes\""),
        ("length(true ? local.made_up : [])", "3"),
        ("one(local.made_up)", "\"data.a.b[0]\""),
    ]);
}

#[test]
fn a_failure_on_made_up_input_is_not_the_users() {
    check(&[
        ("cidrsubnet(local.made_up.cidr, 4, 1)", "\"cidrsubnet(data.a.b.cidr, 4, 1)\""),
        ("cidrhost(\"${local.made_up}/16\", 1)", "\"cidrhost(data.a.b/16, 1)\""),
        ("jsondecode(local.made_up.body).a", "\"jsondecode(data.a.b.body).a\""),
        ("length(cidrsubnets(local.made_up, 1, 1, 1))", "3"),
        ("can(tostring(split(\":\", local.made_up)[4]))", "false"),
        ("split(\":\", local.made_up)[4] != split(\",\", local.made_up.other)[4]", "true"),
        ("{ a = 1 }[local.made_up] != null", "true"),
        ("tonumber(\"${local.made_up}0\")", "1"),
    ]);
}

#[test]
fn mistakes_beside_a_placeholder_are_still_errors() {
    check(&[
        ("{ a = local.made_up }.b", "Unsupported attribute"),
        ("try({ a = local.made_up }.b, \"fallback\")", "\"fallback\""),
        ("cidrsubnet(local.made_up, [], 1)", "Invalid function argument"),
        ("upper(local.made_up, 1)", "Too many arguments"),
        ("cidrsubnet(local.assumed, 4, 1)", "Invalid function argument"),
    ]);
}

#[test]
fn assumptions_reach_what_rests_on_them() {
    let ids = |source| World::new().evaluate(source).unwrap().deep_marks().assumptions().to_vec();
    assert_eq!(ids("nonsensitive(sensitive(md5(local.assumed)))"), [AssumptionId(3)]);
    assert_eq!(ids("local.assumed == local.made_up ? 1 : 2"), [AssumptionId(3), AssumptionId(7)]);
    assert_eq!(ids("length(local.made_up)"), [AssumptionId(7)]);
    assert_eq!(ids("try(local.assumed.a, 1)"), [AssumptionId(3)]);
    assert_eq!(ids("can(local.assumed.a)"), [AssumptionId(3)]);
    assert_eq!(ids("true ? \"a\" : local.assumed"), []);
    assert_eq!(ids("element([local.assumed, \"a\"], 1)"), []);
    assert_eq!(ids("lookup({ a = 1 }, \"a\", local.assumed)"), []);
}

#[test]
fn what_cannot_be_known_here_is_reported() {
    let world = World::new();
    let source = r#"[plantimestamp(), abspath("a"), pathexpand("~/a"), file("~/.ssh/id.pub"), provider::acme::parse("a").region]"#;
    let value = world.evaluate(source).unwrap();
    assert!(value.children().all(|(_, part)| part.marks().assumptions() == [AssumptionId(100)]));
    let subjects: Vec<String> =
        world.assumed.borrow().iter().map(|assumed| assumed.subject.to_string()).collect();
    assert_eq!(
        subjects,
        ["plantimestamp()", "abspath()", "pathexpand()", "file()", "provider::acme::parse()"]
    );
}

#[test]
fn a_simulated_apply_knows_the_clock_and_random_values() {
    let mut world = World::new();
    let source = "[timestamp(), uuid(), bcrypt(\"a\")]";
    assert!(world.evaluate(source).unwrap().children().all(|(_, part)| !part.is_known()));
    world.phase = Phase::Apply;
    let lengths = world.evaluate(&format!("[for text in {source} : length(text)]")).unwrap();
    assert_eq!(lengths.to_string(), "[20, 36, 60]");
}

#[test]
fn ephemeral_values_spread_and_can_be_dropped() {
    check(&[
        ("upper(\"a${local.ephemeral}\")", "(ephemeral value)"),
        ("nonsensitive(local.ephemeral)", "(ephemeral value)"),
        ("ephemeralasnull({ a = local.ephemeral, b = [1] })", "{ a = null, b = [1] }"),
    ]);
}

#[test]
fn bindings_hide_outer_names_and_constants_have_none() {
    let (world, parse) = (World::new(), |source| parse_expression(source, FileId::NONE).0);
    let scope = Bindings::over(&world).with("rule", 1.into()).with("rule", 2.into());
    assert_eq!(scope.evaluate(&parse("rule + length(local.big)")).unwrap(), 102.into());
    assert_eq!(evaluate_constant(&parse("[for n in [1] : n + 1][0]")).unwrap(), 2.into());
    let refusal = |source| evaluate_constant(&parse(source)).unwrap_err().summary;
    assert_eq!(refusal("a"), "References are not allowed here");
    assert_eq!(refusal("upper(\"a\")"), "Functions are not allowed here");
}
