use planscope_value::Value;

use crate::world::{World, check, show};

#[test]
fn runaway_values_are_refused_even_inside_try() {
    for source in [
        "1e999999999",
        "setproduct(range(1000), range(1000), range(1000))",
        "format(\"%999999999s\", \"a\")",
        "indent(999999999, \"a\\nb\")",
        "replace(format(\"%9999s\", \"\"), \" \", format(\"%9999s\", \"\"))",
        "[for s in [format(\"%9000000s\", \"\")] : \"${s}${s}\"]",
        "[for s in [format(\"%9000000s\", \"\")] : [for i in range(1000) : s]]",
        "templatefile(\"loop.tftpl\", {})",
    ] {
        assert_eq!(show(&format!("try({source}, 1)")), "Too large to evaluate", "{source}");
    }
}

#[test]
fn an_undeclared_reference_is_never_caught() {
    check(&[("try(local.absent, 1)", "Undeclared"), ("true ? 1 : local.absent", "Undeclared")]);
}

#[test]
fn deep_nesting_fits_the_stack() {
    check(&[(&format!("{}1{}", "abs(".repeat(190), ")".repeat(190)), "1")]);
}

#[test]
fn work_on_a_large_collection_is_shared_between_evaluations() {
    let world = World::new();
    let storage = |value: &Value| value.as_elements().unwrap().as_ptr();
    let ids = |last: &str| world.evaluate(&format!("concat(local.big[*].id, [{last}])")).unwrap();
    let (first, again, secret) = (ids("\"a\""), ids("\"a\""), ids("sensitive(\"a\")"));
    assert_eq!(storage(&first), storage(&again));
    assert!(secret.holds_sensitive() && !first.holds_sensitive());
}
