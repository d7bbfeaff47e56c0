use planscope_providers::{Catalog, TypeKind};
use serde_json::json;

use crate::{ASSUMED, Instance, edit, shown};

#[test]
fn planning_again_after_a_simulated_apply_changes_nothing() {
    let mut changed = Vec::new();
    for (name, stride) in
        [("aws", 13), ("azurerm", 13), ("google", 13), ("kubernetes", 3), ("random", 1), ("time", 1)]
    {
        let provider = Catalog::embedded().provider(name);
        for type_name in provider.type_names(TypeKind::Resource).into_iter().step_by(stride) {
            if edit(type_name, json!({}), json!({})) != "no-op" {
                changed.push(type_name.to_owned());
            }
        }
    }
    assert_eq!(changed, [""; 0]);
}

#[test]
fn a_stand_in_is_marked_and_depends_on_address_and_generation() {
    let vpc = Instance::resource("aws_vpc");
    let planned = vpc.plan(None, json!({})).value;
    let id = |address, generation| {
        vpc.ty
            .simulate_apply(
                &planscope_providers::InstanceRequest { address, ..vpc.request(&planned) },
                &planned,
                generation,
                ASSUMED,
            )
            .attribute("id")
            .unwrap()
    };
    assert!(id("a", 0).as_str().unwrap().starts_with("vpc-0"));
    assert_eq!(id("a", 0).marks().assumptions(), [ASSUMED]);
    assert_eq!(id("a", 0), id("a", 0));
    assert_ne!(id("a", 0), id("a", 1));
    assert_ne!(id("a", 0), id("b", 0));
}

#[test]
fn an_arn_is_built_from_the_configuration() {
    let role = Instance::resource("aws_iam_role").apply(json!({ "name": "deploy", "path": "/ci/" }));
    assert_eq!(shown(&role, "arn"), "arn:aws:iam::123456789012:role/ci/deploy");
}

#[test]
fn a_password_has_its_length_and_alphabet_and_is_sensitive() {
    let config = json!({ "length": 20, "special": false, "upper": false, "lower": false });
    let result = Instance::resource("random_password").apply(config).attribute("result").unwrap();
    assert_eq!(result.as_str().unwrap().chars().filter(char::is_ascii_digit).count(), 20);
    assert!(result.is_sensitive());
}

#[test]
fn a_month_from_the_thirty_first_runs_over() {
    let config = json!({ "base_rfc3339": "2023-01-31T10:00:00+02:00", "offset_months": 1 });
    assert_eq!(
        shown(&Instance::resource("time_offset").apply(config), "rfc3339"),
        "2023-03-03T10:00:00+02:00"
    );
}
